"""Checking a model against welds made after it was fitted."""

import pandas as pd

from weldwise.api.loading import load_as
from weldwise.api.outputs import check_outputs
from weldwise.api.study.inputs import Names, StudySource, settings_from
from weldwise.feedback import note
from weldwise.files.atomic import PathLike
from weldwise.files.options import TableOptions, as_list
from weldwise.files.tables import TableSource
from weldwise.jobs.study.fitting import fit_study
from weldwise.jobs.study.goals.parsing import parse_goals
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trust.confirmation import (
    already_known,
    compare_results,
    conclusions,
    new_results,
    weld_numbers,
    with_new_welds,
    with_old_marked,
    with_spec_verdicts,
)
from weldwise.jobs.study.trust.findings import findings


def confirm(
    model: StudySource,
    table: TableSource,
    *,
    goals: Names = (),
    given: Names = (),
    level: float = 0.9,
    output: PathLike | None = None,
    table_options: TableOptions | None = None,
) -> pd.DataFrame:
    """Each new measurement beside its prediction and any spec in `goals`. `output` saves a model refitted with them."""
    check_outputs(model, table, model=output)
    study = load_as(Study, model)
    welds, x = settings_from(study, table, table_options)
    results = new_results(study.trials, welds)
    known = already_known(study.trials, x, results)
    comparison = with_old_marked(compare_results(study, x, results, weld_numbers(welds), level), known)
    if goals:
        specs = parse_goals(study.trials, as_list(goals), as_list(given))
        comparison = with_spec_verdicts(comparison, specs, x)
    note(*conclusions(comparison, level))
    if output:
        added = {header: values[~known] for header, values in results.items()}
        trials = with_new_welds(study.trials, x[~known], added, welds.source)
        refitted = fit_study(trials, model=study.model, settings=study.settings, seed=study.seed)
        refitted.save(output)
        note(f"Refitted on {len(trials.welded)} welds.", *findings(refitted))
    return comparison.reset_index(drop=True)

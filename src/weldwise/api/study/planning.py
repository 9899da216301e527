"""Planning trial welds."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from weldwise.api.outputs import check_outputs
from weldwise.assignments import pairs
from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.atomic import PathLike, replacing
from weldwise.files.columns import find_column, matching_header
from weldwise.files.options import as_list
from weldwise.files.tables import Table, TableOptions, TableSource, read_table
from weldwise.files.writing import write_table
from weldwise.jobs.study.designs.choice import make_plan
from weldwise.jobs.study.designs.constraints import parse_constraint
from weldwise.jobs.study.designs.request import Request, check_size
from weldwise.jobs.study.designs.sheet import check_columns, result_header, run_sheet
from weldwise.jobs.study.factors import Factor, parse_factor
from weldwise.jobs.study.intake.roles import MIN_ROWS, assign_roles, headers_with, plain_header
from weldwise.jobs.study.settings import read_settings
from weldwise.learn.frozen import Array
from weldwise.wording import listed


def design(
    kind: str | None = None,
    *,
    factors: str | Sequence[str],
    responses: str | Sequence[str] = (),
    runs: int | None = None,
    replicates: int = 1,
    levels: int | None = None,
    center: int | None = None,
    rotatable: bool = False,
    resolution: int | None = None,
    terms: str | None = None,
    constraints: str | Sequence[str] = (),
    given: str | Sequence[str] = (),
    add_to: TableSource | None = None,
    seed: int = 0,
    output: PathLike | None = None,
    table_options: TableOptions | None = None,
) -> pd.DataFrame:
    """A run sheet in random order, with empty result columns. Once filled in, `analyze` reads it as it is.

    `factors` are written like `current (A)=130..170:5` or `pin=SC,SS,TC`. `runs` is the most new welds to
    make, `replicates` included. Without a `kind`, one is chosen for that number. With `add_to`, a table of
    runs already made, the sheet starts with those runs and their results.
    """
    _check_least(
        runs=(runs, 1), replicates=(replicates, 1), levels=(levels, 2), center=(center, 0), seed=(seed, 0)
    )
    if resolution not in (None, 3, 4, 5):
        raise InputError(f"--resolution must be 3, 4 or 5, not {resolution}.")
    if runs and runs < replicates:
        raise InputError(f"--runs counts every weld, so {runs} is too few for {replicates} replicates.")
    check_outputs(add_to, table=output)
    protect_results(output)
    parsed = tuple(map(parse_factor, as_list(factors)))
    earlier = None if add_to is None else read_table(add_to, table_options)
    results = _results(as_list(responses), earlier)
    stated = pairs(as_list(given), "--given", "process=TIG")
    check_columns(parsed, list(results))
    request = Request(
        factors=parsed,
        runs=runs and runs // replicates,
        levels=levels,
        center=center,
        rotatable=rotatable or None,
        resolution=resolution,
        terms=terms,
        constraints=tuple(parse_constraint(text, parsed, stated) for text in as_list(constraints)) or None,
        made=None if earlier is None else _settings_made(earlier, parsed, list(results.values())),
        seed=seed,
    )
    plan = make_plan(kind, request)
    check_size(len(plan.x) * replicates)
    note(plan.account + (f" Each run is welded {replicates} times." if replicates > 1 else ""))
    x = np.random.default_rng(seed).permutation(np.repeat(plan.x, replicates, axis=0))
    sheet = run_sheet(parsed, x if request.made is None else np.vstack([request.made, x]), list(results))
    if earlier is not None:
        sheet.insert(1, "block", np.where(sheet.index < len(earlier.frame), 1, 2))
        for result, header in results.items():
            sheet[result_header(result)] = earlier.frame[header].reset_index(drop=True)
    if len(sheet) < MIN_ROWS:
        note(f"`analyze` needs {MIN_ROWS} welds or more. Add --replicates, or allow more runs.")
    if output is not None:
        write_sheet(sheet, output)
    return sheet


def _check_least(**options: tuple[int | None, int]) -> None:
    for name, (value, least) in options.items():
        if value is not None and value < least:
            raise InputError(f"--{name} must be at least {least}, not {value}.")


def protect_results(output: PathLike | None) -> None:
    """Only a sheet that nobody has filled in may be replaced."""
    if output is None or not Path(output).is_file() or not Path(output).stat().st_size:
        return
    with suppress(InputError):
        table = read_table(output)
        # The reader's notes tell of other sheets, and of whatever else it passed over.
        frame, untouched = table.frame, table.header_row in (None, 1) and not table.notes
        first = next((i for i, header in enumerate(frame) if plain_header(header) != header), None)
        if untouched and first is not None and frame.iloc[:, first:].isna().all(axis=None):
            return
    raise InputError(f"{output} exists and may hold results. Choose another name, or delete it first.")


def write_sheet(sheet: pd.DataFrame, output: PathLike) -> None:
    """It replaces any sheet that is still blank, whatever its columns, since a plan takes several attempts."""
    protect_results(output)
    with replacing(output) as scratch:
        write_table(sheet, scratch)


def _results(names: list[str], earlier: Table | None) -> dict[str, str]:
    """Each result's name, with its header in the earlier table."""
    if earlier is None:
        if not names:
            note("The sheet has one result column. Name your own with -r, as in -r 'UTS (MPa)'.")
        return {name.strip(): name for name in names or ["response"]}
    headers = [find_column(earlier.frame, name, earlier.source) for name in names]
    headers = headers or [header for header in earlier.frame if plain_header(header) != header]
    if not headers:
        raise InputError(f"Say which columns of {earlier.source} are the results, with -r.")
    return {plain_header(header): header for header in headers}


def _settings_made(table: Table, factors: Sequence[Factor], results: list[str]) -> Array:
    note(*table.notes)
    x = read_settings(table, factors)
    named = {matching_header(table, factor.header) for factor in factors}
    varied = headers_with(assign_roles(table, responses=results), "factor")
    if others := [header for header in varied if header not in named]:
        raise InputError(
            f"{table.source} also varied {listed(map(repr, others))}, and its results mislead without that. "
            "Add each with --factor, or delete its column from a copy of the table."
        )
    for row, index in np.argwhere(~np.isfinite(x)):
        raise InputError(
            f"{table.source}, row {table.frame.index[row]}: {factors[index].header!r} is blank. "
            "Fill it in, or delete the row."
        )
    return x

"""Whether a table is too large for a study, or too thin to learn from."""

from collections.abc import Sequence

import numpy as np

from weldwise.errors import InputError, LimitError
from weldwise.files.tables import Table
from weldwise.jobs.study.intake.one_category import require_more_than_a_category
from weldwise.jobs.study.intake.roles import MIN_ROWS, Role, headers_with, plain_header
from weldwise.jobs.study.trials import Trials, group_count
from weldwise.wording import counted

MIN_SETTINGS, MIN_GROUPS = 4, 3
MAX_ROWS, MAX_FACTORS, MAX_RESPONSES, MAX_LEVELS, MAX_CLASSES = 1_000_000, 200, 50, 200, 12


def check_table(table: Table, roles: Sequence[Role]) -> None:
    responses = headers_with(roles, "response")
    sizes = {
        "rows": (len(table.frame), MAX_ROWS),
        "factors": (len(headers_with(roles, "factor")), MAX_FACTORS),
        "responses": (len(responses), MAX_RESPONSES),
    }
    for name, (size, limit) in sizes.items():
        if size > limit:
            raise LimitError(f"{table.source} has {size:,} {name}. A study takes at most {limit:,}.")
    for header in responses:
        values = table.frame[header].dropna()
        _check_count(table.source, plain_header(header), len(values))
        if values.nunique() == 1:
            raise InputError(
                f"{table.source}: {plain_header(header)!r} is {values.iloc[0]} in every row, so there is nothing "
                "to learn. Choose another response, or weld over wider ranges."
            )


def check_trials(trials: Trials) -> None:
    require_more_than_a_category(trials)
    for header, values in zip(trials.response_headers, trials.results.T, strict=True):
        known = ~np.isnan(values)
        _check_count(trials.source, header, known.sum())
        settings, groups = (group_count(labels[known]) for labels in (trials.replicates, trials.groups))
        if settings < MIN_SETTINGS:
            raise InputError(
                f"{trials.source}: {header!r} was measured at only {settings} different settings. "
                f"At least {MIN_SETTINGS} are needed. Weld at more settings, or name more factors with -f."
            )
        if groups < MIN_GROUPS:
            raise InputError(
                f"{trials.source}: --group leaves {counted(groups, 'independent group')} for {header!r}, as "
                f"groups that share a setting stay together. At least {MIN_GROUPS} are needed. "
                "Use a finer column, or none."
            )


def _check_count(source: str, header: str, count: int) -> None:
    if count < MIN_ROWS:
        raise InputError(
            f"{source} has too few rows with a value of {header!r}: {count}, where at least {MIN_ROWS} are "
            "needed. Fill in more results: a blank is a gap, not 0 or 'no'."
        )

"""From a table to checked trials."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from weldwise.errors import InputError, LimitError
from weldwise.files.columns import find_column, label_key, labels, numbers
from weldwise.files.tables import Table
from weldwise.jobs.study import vocabulary
from weldwise.jobs.study.factors import CategoryFactor, Factor, NumericFactor
from weldwise.jobs.study.intake.account import account
from weldwise.jobs.study.intake.replicates import column_labels, find_replicates
from weldwise.jobs.study.intake.roles import Role, assign_roles, headers_with, plain_header, require_clear
from weldwise.jobs.study.intake.sufficiency import MAX_CLASSES, MAX_LEVELS, check_table, check_trials
from weldwise.jobs.study.settings import parse_conditions
from weldwise.jobs.study.trials import ClassResponse, Trials
from weldwise.learn.frozen import Array
from weldwise.learn.groups import join_groups


def read_trials(
    table: Table,
    *,
    responses: Sequence[str] = (),
    factors: Sequence[str] = (),
    groups: Sequence[str] = (),
    conditions: Sequence[str] = (),
) -> Trials:
    """`conditions` are `name` for a factor that varies by itself, or `name=value` for a fixed one."""
    roles = assign_roles(table, responses=responses, factors=factors, groups=groups)
    check_table(table, roles)
    roles = [_unless_constant(role, table) for role in roles]
    require_clear(roles, table.source)
    has_settings = table.frame[headers_with(roles, "factor")].notna().any(axis=1)
    unset_rows = table.frame.index[~has_settings].to_numpy()
    trials = _build(replace(table, frame=table.frame[has_settings]), roles, groups, conditions)
    return trials.replace(notes=(*table.notes, *account(trials, roles, unset_rows)))


def _build(table: Table, roles: list[Role], groups: Sequence[str], conditions: Sequence[str]) -> Trials:
    frame = table.frame
    read = [_read_factor(table, header) for header in headers_with(roles, "factor")]
    factors, x = tuple(factor for factor, _ in read), _stack([values for _, values in read], len(frame))
    results = headers_with(roles, "response")
    classes = {h: _read_classes(table, h) for h in results if _is_class(frame[h])}
    numeric = [header for header in results if header not in classes]
    y = _stack([numbers(table, header) for header in numeric], len(frame))
    readings: dict[str, float | None] = {role.header: None for role in roles if role.is_reading}
    named = readings | parse_conditions(factors, conditions)
    settable = np.array([f.header not in named and not vocabulary.drifts(f.header) for f in factors])
    # Labels follow the columns' names, so that the folds do not depend on their order.
    by_name = np.argsort([label_key(factor.header) for factor in factors])
    replicates = find_replicates(
        x[:, by_name], settable[by_name], y, [frame[h] for h in headers_with(roles, "identifier")]
    )
    coarser = [column_labels(frame[find_column(list(frame.columns), name, table.source)]) for name in groups]
    trials = Trials(
        source=table.source,
        factors=factors,
        responses=tuple(map(plain_header, numeric)),
        classes=tuple(
            ClassResponse(header=plain_header(h), levels=levels) for h, (levels, _) in classes.items()
        ),
        conditions={},
        steps=_natural_steps(factors, x),
        x=x,
        y=y,
        class_codes=_stack([codes for _, codes in classes.values()], len(frame)),
        rows=frame.index.to_numpy(np.int64),
        run_order=_run_order(frame, roles),
        replicates=replicates,
        groups=join_groups(replicates, *coarser),
        blank=frame[numeric or _usual_measurements(frame, roles) or results].isna().all(axis=1).to_numpy(),
        notes=(),
    )
    check_trials(trials)
    return trials.replace(conditions=_recognised_conditions(trials) | named)


def _stack(columns: list[Array], rows: int) -> Array:
    return np.column_stack(columns) if columns else np.empty((rows, 0))


def _is_class(values: pd.Series) -> bool:
    return values.dtype.kind != "f" or set(values.dropna()) == {0, 1}


def _read_factor(table: Table, header: str) -> tuple[Factor, Array]:
    column = table.frame[header].dropna()
    if (
        column.dtype.kind != "f"
        or vocabulary.is_block(header)
        or vocabulary.names_kinds(header, column.unique())
    ):
        levels, codes = _read_levels(table, header, MAX_LEVELS)
        return CategoryFactor(header=header, levels=levels), codes
    values = numbers(table, header)
    low, high = np.nanmin(values), np.nanmax(values)
    # Nothing lies between off and on.
    is_switch = (low, high) in ((0, 1), (-1, 1)) and table.frame[header].nunique() == 2
    return NumericFactor(header=header, low=low, high=high, step=high - low if is_switch else None), values


def _read_classes(table: Table, header: str) -> tuple[tuple[str, ...], Array]:
    names = labels(table, header).dropna()
    if names.nunique() > len(names) / 2 and names.str.match(r"[-−<>~]?\d").mean() > 0.5:
        row = names.str.fullmatch(r"[-\d.,]+").idxmin()
        raise InputError(
            f"{table.source}, row {row}: {header!r} holds {names[row]!r}, which is not one number. "
            "Keep one number in each cell, and move remarks or further readings to columns or rows of their own."
        )
    return _read_levels(table, header, MAX_CLASSES)


def _read_levels(table: Table, header: str, most: int) -> tuple[tuple[str, ...], Array]:
    names = labels(table, header)
    levels = tuple(sorted(names.dropna().unique(), key=label_key))
    if len(levels) > most:
        raise LimitError(
            f"{table.source}: {header!r} is text with {len(levels)} different values, such as {levels[-1]!r}. "
            f"The limit is {most}. Merge categories, or leave the column out."
        )
    codes = pd.Categorical(names, levels).codes
    return levels, np.where(codes < 0, np.nan, codes.astype(float))


def _run_order(frame: pd.DataFrame, roles: list[Role]) -> Array:
    for header in headers_with(roles, "unused"):
        if (
            vocabulary.is_run_order(header)
            and frame[header].dtype.kind == "f"
            and frame[header].notna().all()
        ):
            return frame[header].to_numpy(float)
    return np.arange(1.0, len(frame) + 1)


def _usual_measurements(frame: pd.DataFrame, roles: list[Role]) -> list[str]:
    """Other results that most welds have. Without them, `no cracks` may only mean `never fused`."""
    others = headers_with(roles, "result")
    return [h for h in others if frame[h].dtype.kind == "f" and frame[h].notna().mean() >= 2 / 3]


def _recognised_conditions(trials: Trials) -> dict[str, float | None]:
    found: dict[str, float | None] = {header: None for header in trials.headers if vocabulary.drifts(header)}
    for index, header in enumerate(trials.headers):
        if vocabulary.belongs_to_the_part(header):
            found[header] = None if np.isnan(trials.typical[index]) else float(trials.typical[index])
    return found if len(found) < len(trials.factors) else {}


def _natural_steps(factors: Sequence[Factor], x: Array) -> dict[str, float]:
    """Nobody can weld 1.62 passes, or buy a wire of 1.029 mm."""
    steps = {}
    for factor, column in zip(factors, x.T, strict=True):
        if isinstance(factor, NumericFactor):
            values = column[~np.isnan(column)]
            if vocabulary.is_count(factor.header) and not (values % 1).any():
                steps[factor.header] = 1.0
            elif vocabulary.is_stock_size(factor.header) and np.allclose(values, values.round(1)):
                steps[factor.header] = float(np.gcd.reduce(np.rint(10 * values).astype(int))) / 10
    return steps


def _unless_constant(role: Role, table: Table) -> Role:
    if role.role == "factor" and table.frame[role.header].nunique() < 2:
        return Role(role.header, "unused", "it never varies, so its effect cannot be learned")
    return role

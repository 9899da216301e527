"""Sentences that say how a table was used."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from weldwise.jobs.study.factors import NUMBER, CategoryFactor
from weldwise.jobs.study.intake.roles import Role, plain_header
from weldwise.jobs.study.trials import Trials, group_count
from weldwise.learn.frozen import Array
from weldwise.welding.units import quantity_of, split_header
from weldwise.wording import counted, listed, rows_text


def account(trials: Trials, roles: Sequence[Role], unset_rows: Array) -> Iterator[str]:
    yield f"Factors: {', '.join(trials.headers)}."
    if readings := [role.header for role in roles if role.is_reading]:
        yield (
            f"Taken as a meter's readings, and so never optimised: {listed(readings)}. "
            "If one is dialled in, name all the factors with -f."
        )
    left_out: dict[str, list[str]] = {}
    for role in roles:
        if role.role not in ("factor", "response", "group"):
            left_out.setdefault(role.reason, []).append(plain_header(role.header))
    for reason, headers in left_out.items():
        yield f"Not used ({reason}): {listed(headers).removesuffix('.')}."
    yield from words_among_numbers(trials)
    yield from _rows(trials, unset_rows)
    yield from _gaps(trials)


def words_among_numbers(trials: Trials) -> Iterator[str]:
    """Such as `RT` in a column of preheat temperatures."""
    for factor in trials.factors:
        if isinstance(factor, CategoryFactor) and quantity_of(split_header(factor.header)[1]):
            words = [level for level in factor.levels if not re.fullmatch(NUMBER, level)]
            if 0 < len(words) < len(factor.levels):
                yield (
                    f"{factor.header} holds {listed(map(repr, words), 3)} among its numbers, so its values count as "
                    "categories, with nothing between them. Type numbers throughout to make it a range."
                )


def _rows(trials: Trials, unset_rows: Array) -> Iterator[str]:
    used = trials.welded
    settings, groups = (group_count(labels[used]) for labels in (trials.replicates, trials.groups))
    together = f", at {settings} settings; replicates stay together" if settings < len(used) else ""
    joined = f", in {groups} groups" if groups < settings else ""
    yield f"Rows: {len(used)} used{together}{joined}."
    for rows, lacking in ((np.delete(trials.rows, used), "result"), (unset_rows, "settings")):
        if len(rows):
            yield f"Left out, with no {lacking}: {len(rows)} ({rows_text(rows)})."


def _gaps(trials: Trials) -> Iterator[str]:
    for headers, values, treatment in (
        (trials.responses, trials.y, "Results with gaps, each learned from the rows that have it"),
        (trials.headers, trials.x, "Factors with gaps, whose rows are still used"),
    ):
        counts = np.isnan(values[trials.welded]).sum(axis=0)
        gaps = [
            f"{header} in {counted(count, 'row')}"
            for header, count in zip(headers, counts, strict=True)
            if count
        ]
        if gaps:
            yield f"{treatment}: {listed(gaps, 6)}."
    for response, codes in zip(trials.classes, trials.class_codes.T, strict=True):
        if count := np.isnan(codes).sum():
            rows = counted(count, "row")
            yield f"{response.header} is blank in {rows}, read as not inspected. For no finding, type none."

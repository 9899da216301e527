"""What `inspect` says of each kind of file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from weldwise.errors import InputError
from weldwise.feedback import track
from weldwise.files.recordings import Recording
from weldwise.files.tables import Table
from weldwise.files.thermograms import Thermogram
from weldwise.jobs.study.intake.reading import read_trials
from weldwise.jobs.study.intake.roles import Role, assign_roles, headers_with
from weldwise.report.numbers import number_text
from weldwise.welding.units import split_header
from weldwise.wording import listed

_MOST_LISTED = 5
_FRAMES_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Inspection:
    """`table` has a row per column, channel, sampled frame, or input and output of a model."""

    kind: str
    facts: dict[str, Any]
    table: pd.DataFrame
    notes: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        facts = [
            f"{name}: {number_text(value) if isinstance(value, float) else value}"
            for name, value in self.facts.items()
        ]
        return "\n".join([f"read as: {self.kind}", *facts, *self.notes])

    def __str__(self) -> str:
        return f"{self.summary}\n{self.table.to_string(index=False, na_rep='')}"


def of_table(
    table: Table, responses: Sequence[str], factors: Sequence[str], groups: Sequence[str]
) -> Inspection:
    frame = table.frame
    roles = assign_roles(table, responses=responses, factors=factors, groups=groups)
    facts = {
        "file": table.source,
        "header row": table.header_row,
        "rows": len(frame),
        "columns": frame.shape[1],
    }
    notes = table.notes
    try:
        facts |= _replicates(table, roles, groups)
    except InputError as error:
        notes = (*notes, f"Replicates were not looked for: {error}")
    role_of = {role.header: role for role in roles}
    rows = [
        {
            "column": header,
            "unit": split_header(header)[1],
            "type": "number" if column.dtype.kind == "f" else "text",
            "role": role_of[header].role,
            "why": role_of[header].reason,
            "gaps": int(column.isna().sum()),
            "distinct": column.nunique(),
            **_values(column),
        }
        for header, column in frame.items()
    ]
    return Inspection("table", _known(facts), pd.DataFrame(rows), notes)


def of_signals(recordings: Iterable[Recording], source: str) -> Inspection:
    names, counts, durations, rates = [], [], [], []
    extremes: dict[str, list[float]] = {}
    gaps, welds, details = Counter[str](), Counter[str](), dict[str, None]()
    for recording in track(recordings, "Reading welds"):
        names.append(recording.name)
        counts.append(len(recording.time))
        durations.append(1000 * np.ptp(recording.time))
        rates += [1 / np.median(np.diff(recording.time[:1000]))] if len(recording.time) > 1 else []
        details |= dict.fromkeys(recording.details)
        for header, values in recording.channels.items():
            extremes.setdefault(header, []).extend([np.fmin.reduce(values), np.fmax.reduce(values)])
            gaps[header] += int(np.isnan(values).sum())
            welds[header] += 1
    facts = {
        "file": source,
        "recordings": len(names),
        "names": _listed(names),
        "samples each": _span(counts),
        "duration (ms)": _span(durations),
        "rate (Hz)": _span(rates),
        "details": ", ".join(details),
    }
    rows = [
        {
            "channel": header,
            "unit": split_header(header)[1],
            "recordings": welds[header],
            "gaps": gaps[header],
            **_values(pd.Series(values, dtype=float)),
        }
        for header, values in extremes.items()
    ]
    return Inspection("signals", _known(facts), pd.DataFrame(rows))


def of_frames(thermogram: Thermogram, source: str) -> Inspection:
    facts = {
        "file": source,
        "frames": thermogram.count,
        "pixels": "{1} wide, {0} high".format(*thermogram.shape),
        "rate (frames/s)": thermogram.rate or "not in the file",
    }
    rows = []
    for index in np.unique(np.linspace(0, thermogram.count - 1, _FRAMES_SHOWN).astype(int)).tolist():
        frame = pd.Series(thermogram.frame(index).ravel())
        rows.append(
            {
                "frame": index + 1,
                "lowest (°C)": frame.min(),
                "median (°C)": frame.median(),
                "highest (°C)": frame.max(),
            }
        )
    return Inspection("frames", facts, pd.DataFrame(rows).round(2))


def of_model(model: Any, source: str) -> Inspection:
    facts = {"file": source, "job": model.kind, "method": model.model, "seed": model.seed}
    if model.kind == "study":
        trials = model.trials
        facts |= {"fitted to": trials.source, "rows": len(trials.rows)}
        data = trials.frame()
        rows = [
            {
                "column": header,
                "role": "response"
                if header in model.grades
                else "condition"
                if header in trials.conditions
                else "factor",
                **_values(column),
                "trust": model.grades.get(header),
            }
            for header, column in data.items()
        ]
        return Inspection("model", facts, pd.DataFrame(rows))
    if model.kind == "spot":
        roles = dict.fromkeys(model.channels, "channel")
    else:
        roles = (
            dict.fromkeys(model.slices, "slice")
            | dict.fromkeys(model.inputs, "input")
            | {model.hardness: "response"}
        )
    notes = ("It was trained on simulated data.",) if model.simulated else ()
    return Inspection(
        "model", facts, pd.DataFrame({"column": list(roles), "role": list(roles.values())}), notes
    )


def _replicates(table: Table, roles: list[Role], groups: Sequence[str]) -> dict[str, int]:
    """As `fit` would find them. Without a named response, the first measured result stands in for one."""
    responses = headers_with(roles, "response") or headers_with(roles, "result")[:1]
    if not responses:
        raise InputError("name the result with -r.")
    factors = headers_with(roles, "factor")
    trials = read_trials(table, responses=responses, factors=factors, groups=groups)
    sizes = np.bincount(trials.replicates)
    counts = {"sets of replicates": int(np.sum(sizes > 1)), "rows in them": int(sizes[sizes > 1].sum())}
    return counts | {"groups that validation keeps whole": len(np.unique(trials.groups))}


def _values(column: pd.Series) -> dict[str, Any]:
    if column.dtype.kind == "f":
        return {"lowest": column.min(), "highest": column.max()}
    return {"lowest": np.nan, "highest": np.nan, "categories": _listed(column.dropna().unique())}


def _span(values: Iterable[float]) -> str:
    known = pd.Series(values, dtype=float).dropna()
    return "" if known.empty else " to ".join(dict.fromkeys(map(number_text, (known.min(), known.max()))))


def _listed(names: Sequence[str]) -> str:
    return listed((name[:30] for name in names), _MOST_LISTED)


def _known(facts: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in facts.items() if value not in (None, "")}

"""Models and tables of predictions, brought to the indents of new traverses."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from weldwise.errors import InputError
from weldwise.files.columns import label_key, numbers
from weldwise.files.tables import Table
from weldwise.jobs.thermal import tables
from weldwise.jobs.thermal.model import ThermalModel
from weldwise.jobs.thermal.origins import beside, registered
from weldwise.jobs.thermal.pairing import match, note_left_out, section_labels
from weldwise.jobs.thermal.predicting import predict_table
from weldwise.jobs.thermal.scores import BASELINE, Scores
from weldwise.jobs.thermal.sections import Profile, Traverse, mean_curve
from weldwise.jobs.thermal.verdicts import Limits
from weldwise.learn.frozen import Array
from weldwise.welding.units import convert, split_header


def score_measured(
    entries: Mapping[str, ThermalModel | Table],
    hardness: Table,
    profiles: Table | None,
    origin: str | None,
    tolerance: float,
) -> Scores:
    """The mean profile is that of the first model's training or, without a model, of the other welds."""
    hardness = tables.long_hardness(hardness)
    header = tables.hardness_header(hardness)
    measured, thermal, rows = _measured(hardness, header, profiles, origin)
    welds, curves = _welds(hardness, measured, rows), {}
    baseline: list[Traverse] = []
    for name, entry in entries.items():
        if isinstance(entry, Table):
            curves[name] = _table_curves(entry, header)
        elif profiles is None:
            raise InputError(
                f"The model {name} needs the thermal profiles of these sections. Give --profiles."
            )
        else:
            _check_scale(name, entry.hardness, header)
            _check_unseen(name, entry, measured, welds)
            curves[name], mean = _model_curves(entry, profiles, hardness)
            baseline = baseline or mean
    if profiles is None:
        measured = beside(next(iter(curves.values())), measured, origin)
    baseline = baseline or _mean_of_others(measured, welds)
    traverses, predicted = _common_ground(measured, curves | ({BASELINE: baseline} if baseline else {}))
    marks = [
        e.simulated if isinstance(e, ThermalModel) else tables.is_simulated(e)
        for e in [hardness, *entries.values()]
    ]
    return Scores(
        traverses=traverses,
        predicted=predicted,
        hardness=header,
        simulated=any(marks),
        profiles=thermal,
        tolerance=tolerance,
    )


def _measured(
    hardness: Table, header: str, profiles: Table | None, origin: str | None
) -> tuple[Sequence[Traverse], Sequence[Profile], Sequence[Array]]:
    """The traverses, their thermal profiles if those are given, and their rows in `hardness`."""
    found = tables.read_traverses(hardness, numbers(hardness, header))
    if profiles is None:
        return [traverse for traverse, _ in found], (), [rows for _, rows in found]
    matched = match(tables.read_profiles(profiles, tables.slice_headers(profiles)), found)
    thermal, _, traverses, rows = zip(*matched, strict=True)
    return registered(thermal, traverses, origin), thermal, rows


def _welds(hardness: Table, traverses: Sequence[Traverse], rows: Sequence[Array]) -> list[str]:
    sections, weld = [traverse.section for traverse in traverses], tables.role_header(hardness, tables.WELD)
    return section_labels(hardness, weld, sections, rows) if weld else sections


def _table_curves(table: Table, measured_header: str) -> list[Traverse]:
    header = tables.hardness_header(table)
    _check_scale(table.source, header.removesuffix(" predicted"), measured_header)
    return [curve for curve, _ in tables.read_traverses(table, numbers(table, header))]


def _model_curves(
    model: ThermalModel, profiles: Table, hardness: Table
) -> tuple[list[Traverse], list[Traverse]]:
    """What the model predicts, and what its mean profile does."""
    prediction = predict_table(model, profiles, [hardness], Limits())
    own, mean = [], []
    for index, profile in enumerate(prediction.profiles):
        curve = partial(Traverse, section=profile.section, positions=profile.positions)
        distances = profile.positions - prediction.estimate.centres[index]
        own.append(curve(hardness=prediction.curve(index)[0]))
        mean.append(curve(hardness=np.interp(distances, model.grid, model.baseline.hardness)))
    return own, mean


def _check_unseen(name: str, model: ThermalModel, measured: Sequence[Traverse], welds: Sequence[str]) -> None:
    """Where a section's name recurs with other values, a new trial has reused the names of the old one."""
    held = model.validation
    learned = {traverse.hardness.tobytes() for traverse in held.traverses}
    seen = [f"section {each.section!r}" for each in measured if each.hardness.tobytes() in learned]
    if not {label_key(each.section) for each in measured} & set(map(label_key, held.sections)):
        known = set(map(label_key, held.welds))
        seen += [f"other cuts of weld {weld!r}" for weld in welds if label_key(weld) in known]
    if seen:
        raise InputError(
            f"The model {name} was trained on {seen[0]}, so this score would flatter it. Give new welds "
            "only, under new names, or leave out --hardness and --profiles for its scores on held-out welds."
        )


def _check_scale(name: str, header: str, measured_header: str) -> None:
    given, wanted = split_header(header)[1], split_header(measured_header)[1]
    try:
        convert(1.0, given or wanted, wanted or given)
    except InputError:
        raise InputError(
            f"{name} predicts {given}, but the traverses are in {wanted}. Use one scale."
        ) from None


def _mean_of_others(traverses: Sequence[Traverse], welds: Sequence[str]) -> list[Traverse]:
    """For each traverse, the mean of the other welds' traverses; nothing if there is only one weld."""
    places = np.unique(np.concatenate([traverse.positions for traverse in traverses]))
    places = places if len(places) < 500 else np.linspace(places[0], places[-1], 500)
    # Ten groups of welds keep the work in proportion to the table.
    groups = pd.factorize(np.array(welds))[0] % 10
    if not groups.any():
        return []
    curves = [(traverse.positions, traverse.hardness) for traverse in traverses]
    means = [
        mean_curve([curves[i] for i in np.flatnonzero(groups != g)], places) for g in range(groups.max() + 1)
    ]
    return [
        Traverse(section=traverse.section, positions=places, hardness=means[group])
        for traverse, group in zip(traverses, groups, strict=True)
    ]


def _common_ground(
    measured: Sequence[Traverse], curves: Mapping[str, Sequence[Traverse]]
) -> tuple[list[Traverse], dict[str, list[Array]]]:
    """The indents that every model's curves reach, and each model's hardness there."""
    by_section = [{label_key(curve.section): curve for curve in own} for own in curves.values()]
    traverses, left_out = [], []
    predicted: dict[str, list[Array]] = {model: [] for model in curves}
    for traverse in measured:
        key, positions = label_key(traverse.section), traverse.positions
        found = [own[key] for own in by_section if key in own]
        inside = np.all(
            [(positions > c.positions[0] - 1e-6) & (positions < c.positions[-1] + 1e-6) for c in found], 0
        )
        if len(found) < len(curves) or not found or not inside.any():
            left_out.append(traverse.section)
            continue
        traverses.append(
            Traverse(
                section=traverse.section, positions=positions[inside], hardness=traverse.hardness[inside]
            )
        )
        for model, curve in zip(curves, found, strict=True):
            predicted[model].append(np.interp(positions[inside], curve.positions, curve.hardness))
    if not traverses:
        raise InputError(
            "No measured indent has a prediction. Name the sections alike, and check the positions."
        )
    note_left_out(left_out, "no prediction at their indents")
    return traverses, predicted

"""Running a model on a table of profiles, or on those extracted from recordings."""

from collections.abc import Sequence

import numpy as np

from weldwise.errors import InputError
from weldwise.feedback import note, track
from weldwise.files.columns import labels
from weldwise.files.tables import Table
from weldwise.jobs.thermal import tables
from weldwise.jobs.thermal.cuts import Extraction
from weldwise.jobs.thermal.inputs import Settings, with_inputs
from weldwise.jobs.thermal.model import Estimate, ThermalModel
from weldwise.jobs.thermal.prediction import Prediction
from weldwise.jobs.thermal.sections import Profile
from weldwise.jobs.thermal.slicing import Placement
from weldwise.jobs.thermal.tables import ALONG, WELD
from weldwise.jobs.thermal.verdicts import Limits

_SECTIONS_AT_ONCE = 64


def predict_table(
    model: ThermalModel, table: Table, settings: Sequence[Settings], limits: Limits
) -> Prediction:
    _check_placement(model, tables.read_placement(table))
    profiles, rows = zip(*tables.read_profiles(table, model.slices), strict=True)
    first = Table(table.source, table.frame.iloc[[own[0] for own in rows]])
    weld, place = tables.role_header(table, WELD), tables.role_header(table, ALONG)
    welds = labels(first, weld).fillna("").tolist() if weld else None
    along = tables.role_values(first, ALONG) if place else None
    full = with_inputs(
        profiles, model.inputs, own=(table, rows), welds=welds or [""] * len(rows), settings=settings
    )
    return Prediction(
        model=model, profiles=full, estimate=_estimate(model, full), limits=limits, welds=welds, along=along
    )


def predict_extraction(
    model: ThermalModel, extraction: Extraction, settings: Sequence[Settings], limits: Limits
) -> Prediction:
    _check_placement(model, extraction.placement)
    if model.placement is None:
        note("The model does not know where its slices lay. Check that they are placed as in training.")
    profiles = [profile for seam in extraction.seams for profile in seam.profiles]
    welds = [seam.weld for seam in extraction.seams for _ in seam.profiles]
    along = np.concatenate([seam.along for seam in extraction.seams])
    full = with_inputs(profiles, model.inputs, own=None, welds=welds, settings=settings)
    return Prediction(
        model=model, profiles=full, estimate=_estimate(model, full), limits=limits, welds=welds, along=along
    )


def _check_placement(model: ThermalModel, placement: Placement | None) -> None:
    if placement and model.placement and not placement.matches(model.placement):
        raise InputError(
            f"The model learned from slices laid '{model.placement}', but these are laid '{placement}' (in "
            "mm). Extract them as in training."
        )
    if placement and len(placement.gaps) + 1 != len(model.slices):
        raise InputError(f"The model needs {len(model.slices)} slices. Give --slices {len(model.slices)}.")


def _estimate(model: ThermalModel, profiles: Sequence[Profile]) -> Estimate:
    """In batches, which bounds the memory."""
    starts = track(range(0, len(profiles), _SECTIONS_AT_ONCE), "Predicting")
    parts = [vars(model.estimate(profiles[start : start + _SECTIONS_AT_ONCE])) for start in starts]
    unfamiliar = [reason for part in parts for reason in part.pop("unfamiliar")]
    arrays = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return Estimate(**arrays, unfamiliar=unfamiliar)

"""Bringing a traverse into the coordinates of its thermal profile."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.columns import label_key
from weldwise.jobs.thermal.sections import Profile, Traverse, seam_centre
from weldwise.learn.frozen import Array

ORIGINS = ("shared", "zone")
_MIN_INDENTS = 3


def registered(
    profiles: Sequence[Profile], traverses: Sequence[Traverse], origin: str | None
) -> list[Traverse]:
    """The traverses in their profiles' coordinates, without the indents that the camera did not see."""
    centres = [seam_centre(profile.positions, profile.temperatures)[0] for profile in profiles]
    kept = []
    for profile, traverse in zip(profiles, _centred(traverses, centres, origin), strict=True):
        positions = traverse.positions
        inside = (positions >= profile.positions[0] - 1e-6) & (positions <= profile.positions[-1] + 1e-6)
        if (count := len(np.unique(positions[inside]))) < _MIN_INDENTS:
            raise InputError(
                f"Section {profile.section!r} has {count} indents within its thermal profile, which "
                f"runs from {profile.positions[0]:g} to {profile.positions[-1]:g} mm, and needs "
                f"{_MIN_INDENTS}. Check the positions and their unit, or remove the section."
            )
        kept.append(replace(traverse, positions=positions[inside], hardness=traverse.hardness[inside]))
    if lost := sum(len(old.positions) - len(new.positions) for old, new in zip(traverses, kept, strict=True)):
        note(f"{lost} indents lie beyond their thermal profiles, and are left out.")
    return kept


def beside(curves: Sequence[Traverse], traverses: Sequence[Traverse], origin: str | None) -> list[Traverse]:
    """The traverses that have one of the predicted `curves`, in its coordinates, and the rest as they are."""
    centres = {label_key(curve.section): _zone_centre(curve) for curve in curves}
    found = {
        at: centres[key] for at, each in enumerate(traverses) if (key := label_key(each.section)) in centres
    }
    moved = _centred([traverses[at] for at in found], list(found.values()), origin) if found else []
    return list((dict(enumerate(traverses)) | dict(zip(found, moved, strict=True))).values())


def _centred(
    traverses: Sequence[Traverse], centres: Sequence[float], origin: str | None
) -> Sequence[Traverse]:
    if origin not in (None, *ORIGINS):
        raise InputError(f"The origin must be {' or '.join(ORIGINS)}, not {origin!r}.")
    shifts = np.subtract(centres, [_zone_centre(traverse) for traverse in traverses])
    if origin is None:
        _check_origin(shifts, traverses)
    if origin != "zone":
        return traverses
    return [
        replace(each, positions=each.positions + shift) for each, shift in zip(traverses, shifts, strict=True)
    ]


def _zone_centre(traverse: Traverse) -> float:
    """The middle of the stretch whose hardness differs from the traverse's ends."""
    change = np.abs(traverse.hardness - np.r_[traverse.hardness[:2], traverse.hardness[-2:]].mean())
    weights = np.clip(change / (np.quantile(change, 0.9) + 1e-9) - 0.3, 0, 0.4) + 1e-9
    return float(np.average(traverse.positions, weights=weights))


def _check_origin(shifts: Array, traverses: Sequence[Traverse]) -> None:
    shift, length = np.median(shifts), np.median([np.ptp(traverse.positions) for traverse in traverses])
    if abs(shift) > 0.3 * length > 0:
        raise InputError(
            f"The traverses lie about {abs(shift):.1f} mm beside the hot seam, so their positions may count "
            "from another point, such as the first indent. Centre each on its softened or hardened zone "
            "(--origin zone), or keep the positions if they are right (--origin shared)."
        )

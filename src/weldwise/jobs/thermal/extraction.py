"""From frames to the temperature profiles across the seam."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from weldwise.errors import InputError, LimitError
from weldwise.feedback import note, track
from weldwise.files.thermograms import Thermogram
from weldwise.jobs.thermal.layout import Layout, find_layout
from weldwise.jobs.thermal.sections import Profile, despiked, longest_gap, undisturbed_centre
from weldwise.jobs.thermal.slicing import Slicing, check_positive
from weldwise.learn.frozen import Array

MAX_CUTS = 20_000
_HOTTEST_CREDIBLE = 5000.0
_MIN_PLATEAU_PIXELS = 4
_SPIKE_SHARE = 0.15
_MOST_MISS_MM = 3.0
# Few arc welds are this fast in mm/s, and most are in mm/min.
_DOUBTFUL_SPEED = 50.0


@dataclass(frozen=True, kw_only=True)
class Seam:
    """The cuts of one recording.

    along: (cuts,) in mm. centres: (cuts,) in pixels from the torch's left. saturated: (cuts,) pixel counts.
    frame: the picture in °C from which cut number `shown` was taken.
    """

    weld: str
    layout: Layout
    profiles: list[Profile]
    along: Array
    centres: Array
    saturated: Array
    frame: Array
    shown: int

    @property
    def placed(self) -> str:
        layout = self.layout
        return (
            f"The torch travels {layout.travel}. The slices lie at {', '.join(map(str, layout.lines))} pixels, "
            f"which is {', '.join(f'{mm:.1f}' for mm in layout.behind)} mm behind the hottest point."
        )


def extract_seam(
    recording: Thermogram,
    slicing: Slicing,
    *,
    speed: float,
    cuts: Sequence[float] = (),
    sections: Sequence[str] = (),
    start: float = 0.0,
    step: float = 0.5,
    weld: str | None = None,
) -> Seam:
    """Profiles at `cuts`, or else every `step` along the whole seam.

    Both are in mm from the point that lies under the first slice `start` seconds into the recording.
    `speed` is in mm/s. Unless `sections` names them, cuts are `<weld> cut <number>`, and steps are
    `<weld> at <place> mm`: a step must never be taken for the measured cut of the same number.
    """
    check_positive("welding speed", speed)
    check_positive("step", step)
    weld = weld or recording.name
    if speed >= _DOUBTFUL_SPEED:
        note(f"{weld}: the speed is taken as {speed:g} mm/s. If that was mm/min, give {speed / 60:.3g}.")
    travelled = (_times(recording) - start) * speed
    along, indices = _at_cuts(recording, travelled, cuts) if len(cuts) else _every(recording, travelled, step)
    layout = find_layout(recording, slicing)
    names = sections or [
        f"{weld} cut {number}" if len(cuts) else f"{weld} at {round(place, 3):.10g} mm"
        for number, place in enumerate(along, start=1)
    ]
    found = {}
    for cut in track(np.argsort(indices, kind="stable"), f"Reading {recording.name}"):
        values = layout.cut(recording.frame(int(indices[cut])))
        found[cut] = _profile(names[cut], values, slicing, recording)
    profiles, centres, saturated, seen = zip(*(found[cut] for cut in range(len(along))), strict=True)
    if not any(seen) and slicing.line is not None:
        note(
            f"{recording.name}: no seam shows on these slices, so positions count from the picture's middle."
        )
    elif len(cuts) and not all(seen):
        raise InputError(
            f"{recording.name}: no seam shows at the cut at {along[seen.index(False)]:g} mm. The arc may be "
            "off there, or the seam outside the picture. Check --start, the speed, the frame rate and --line."
        )
    if any(saturated):
        note(
            f"{recording.name}: the camera is saturated at {np.count_nonzero(saturated)} of {len(along)} "
            "cuts. Those pixels keep the camera's highest value, and the centre is found from the flanks."
        )
    shown = int(np.argsort(indices)[len(indices) // 2])
    return Seam(
        weld=weld,
        layout=layout,
        profiles=list(profiles),
        along=along,
        centres=np.array(centres),
        saturated=np.array(saturated),
        frame=recording.frame(int(indices[shown])),
        shown=shown,
    )


def _times(recording: Thermogram) -> Array:
    if recording.times is None:
        raise InputError(
            f"{recording.name} does not say when its frames were taken. Give --rate, in frames/s."
        )
    return recording.times


def _at_cuts(recording: Thermogram, travelled: Array, cuts: Sequence[float]) -> tuple[Array, Array]:
    along = np.asarray(cuts, dtype=float)
    _check_count(recording, len(along))
    slack = np.ptp(travelled) / max(len(travelled) - 1, 1) / 2
    outside = ~((along >= travelled[0] - slack) & (along <= travelled[-1] + slack))
    if outside.any():
        raise InputError(
            f"{recording.name} covers {travelled[0]:g} to {travelled[-1]:g} mm of the seam, so it lacks the "
            f"cut at {along[outside][0]:g} mm. Check the speed (mm/s), the frame rate and --start."
        )
    indices = np.round(np.interp(along, travelled, np.arange(len(travelled)))).astype(int)
    misses = np.abs(travelled[indices] - along)
    if misses.max() > _MOST_MISS_MM:
        raise InputError(
            f"{recording.name}: the nearest frame lies {misses.max():.3g} mm from the cut at "
            f"{along[misses.argmax()]:g} mm. Check that the speed is in mm/s, and the frame rate."
        )
    return along, indices


def _every(recording: Thermogram, travelled: Array, step: float) -> tuple[Array, Array]:
    started = np.flatnonzero(travelled >= 0)
    if not started.size:
        raise InputError(f"{recording.name} ends before --start. Give an earlier start, in seconds.")
    indices = started[np.unique(np.floor(travelled[started] / step + 1e-9), return_index=True)[1]]
    _check_count(recording, len(indices))
    return travelled[indices].round(6), indices


def _check_count(recording: Thermogram, count: int) -> None:
    if count > MAX_CUTS:
        raise LimitError(
            f"{recording.name}: {count:,} cuts are past the limit of {MAX_CUTS:,}. Raise --step."
        )


def _profile(
    section: str, values: Array, slicing: Slicing, recording: Thermogram
) -> tuple[Profile, float, int, bool]:
    """With the seam's centre in pixels, the count of saturated pixels, and whether a seam shows."""
    pixels = np.arange(len(values), dtype=float)
    known = np.isfinite(values).all(axis=1)
    values = _repaired(values, pixels)
    top = values.max()
    if top > _HOTTEST_CREDIBLE:
        raise InputError(
            f"{recording.name} reaches {top:.0f} °C, which no seam does. It may hold raw counts: "
            "check --scale, --unit and --emissivity."
        )
    centre, seen = undisturbed_centre(pixels, values)
    plateau = np.count_nonzero(values >= (recording.ceiling or top))
    saturated = plateau if seen and (recording.ceiling or plateau >= _MIN_PLATEAU_PIXELS) else 0
    half = max(slicing.width / 2 / slicing.pixel + 1e-9, 2)
    steps = np.arange(-int(min(half, centre)), int(min(half, pixels[-1] - centre)) + 1)
    temperatures = np.column_stack([np.interp(centre + steps, pixels, column) for column in values.T])
    positions = (steps * slicing.pixel).round(6)
    profile = Profile(
        section=section,
        positions=positions,
        temperatures=temperatures,
        inputs=np.empty((len(steps), 0)),
        gap=0.0 if known.all() else longest_gap(positions, known[np.round(centre + steps).astype(int)]),
    )
    return profile, centre, int(saturated), seen


def _repaired(values: Array, pixels: Array) -> Array:
    """Gaps, dead pixels and sparks take their neighbours' temperature. A lost slice becomes flat."""
    values = values.astype(float)
    known = np.isfinite(values)
    for index in np.flatnonzero(~known.all(axis=0)):
        kept = known[:, index]
        values[:, index] = np.interp(pixels, pixels[kept], values[kept, index]) if kept.mean() > 0.5 else 0
    smooth = despiked(values)
    return np.where(np.abs(values - smooth) > _SPIKE_SHARE * np.ptp(smooth), smooth, values)

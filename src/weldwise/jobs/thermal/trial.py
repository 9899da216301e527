"""A simulated trial: welds at the published settings, recorded, cut and measured."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np
import pandas as pd

from weldwise.errors import InputError
from weldwise.feedback import Silent, listening, track
from weldwise.jobs.thermal import tables
from weldwise.jobs.thermal.alloys import ALLOYS
from weldwise.jobs.thermal.cuts import Extraction
from weldwise.jobs.thermal.extraction import Seam, extract_seam
from weldwise.jobs.thermal.simulator import PIXEL, TRIAL, SimulatedWeld
from weldwise.jobs.thermal.slicing import Slicing

MAX_WELDS, MAX_SECTIONS = 200, 50


@dataclass(frozen=True, kw_only=True)
class Trial:
    """The tables for `train`, and `cuts` for `extract`.

    `truth` has, for each row of `hardness`, the `true` hardness without the tester's scatter, and the
    `undisturbed` hardness without local disturbances either.
    """

    welds: Sequence[SimulatedWeld]
    profiles: pd.DataFrame
    hardness: pd.DataFrame
    cuts: pd.DataFrame
    truth: pd.DataFrame


def simulate_trial(alloy: str, welds: int, sections: int, seed: int) -> Trial:
    if alloy.lower() not in ALLOYS:
        raise InputError(f"There is no alloy {alloy!r}. Choose from: {', '.join(ALLOYS)}.")
    for name, count, least, most in (
        ("welds", welds, 1, MAX_WELDS),
        ("sections", sections, 1, MAX_SECTIONS),
        ("seed", seed, 0, 2**32),
    ):
        if not least <= count <= most:
            raise InputError(f"--{name} must be from {least} to {most}, not {count}.")
    made = [
        SimulatedWeld(
            name=f"simulated-{number}",
            alloy=ALLOYS[alloy.lower()],
            current=current,
            speed=speed,
            seed=(seed, number),
        )
        for number, (current, speed) in enumerate(islice(cycle(TRIAL), welds), start=1)
    ]
    slicing, along = Slicing(pixel=PIXEL), np.linspace(10, 100, sections).round(1).tolist()
    seams, indents = [], []
    for weld in track(made, "Simulating"):
        # The simulated camera is meant to saturate, which needs no note.
        with listening(Silent()):
            seams.append(extract_seam(weld.recording(), slicing, speed=weld.speed, cuts=along))
        indents.append(_measured(weld, seams[-1]))
    measured = pd.concat(indents, ignore_index=True).assign(**{tables.SOURCE: "simulated"})
    cuts = measured.drop_duplicates(tables.SECTION)[[tables.WELD, tables.SECTION, tables.ALONG, tables.SPEED]]
    return Trial(
        welds=made,
        profiles=Extraction(seams=seams, placement=slicing.placement).table,
        hardness=measured.drop(columns=["true", "undisturbed", tables.ALONG]),
        cuts=cuts.reset_index(drop=True),
        truth=measured[["true", "undisturbed"]],
    )


def _measured(weld: SimulatedWeld, seam: Seam) -> pd.DataFrame:
    sections = [profile.section for profile in seam.profiles]
    places = seam.along + weld.under_row(seam.layout.lines[0])
    traverses = [weld.traverse(section, place) for section, place in zip(sections, places, strict=True)]
    positions = [traverse.positions for traverse in traverses]
    values = {"hardness (HV)": np.concatenate([traverse.hardness for traverse in traverses])}
    for name, disturbed in (("true", True), ("undisturbed", False)):
        values[name] = np.concatenate(
            [weld.hardness(*at, disturbed=disturbed) for at in zip(places, positions, strict=True)]
        )
    table = tables.long_table(sections, positions, values, {tables.ALONG: seam.along.tolist()})
    return table.assign(
        **{tables.WELD: weld.name, "current (A)": float(weld.current), tables.SPEED: float(weld.speed)}
    )

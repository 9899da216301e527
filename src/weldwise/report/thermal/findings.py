"""What validation says about a model, in words."""

import numpy as np

from weldwise.jobs.thermal.calibration import MIN_SECTIONS_TO_PASS
from weldwise.jobs.thermal.model import SIMULATED, ThermalModel
from weldwise.report.page import Callout
from weldwise.wording import counted


def findings(model: ThermalModel) -> list[Callout]:
    return [*simulated(model), _skill(model), _passes(model)]


def simulated(model: ThermalModel) -> list[Callout]:
    return [Callout(SIMULATED)] if model.simulated else []


def _skill(model: ThermalModel) -> Callout:
    held = model.validation
    own, mean = (held.accuracy(curve)["mean error"] for curve in (held.predicted, held.baseline))
    text = (
        f"On held-out welds ({len(held.sections)} sections of {len(set(held.welds))} welds) an indent is "
        f"missed by {own:.1f} on average, and by {mean:.1f} with the mean profile. The 90% band holds "
        f"{held.coverage:.0%}."
    )
    if strange := sum(map(bool, held.unfamiliar)):
        text += f" That includes {counted(strange, 'section')} unlike the other welds, where it is wider."
    if own < 0.95 * mean:
        return Callout(text, "good")
    return Callout(f"{text} The temperatures add little or nothing to the mean profile.", "bad")


def _passes(model: ThermalModel) -> Callout:
    held = model.validation
    beyond, eligible = held.beyond_bounds()
    if not model.calibration.can_pass:
        return Callout(
            f"It takes {MIN_SECTIONS_TO_PASS} sections to bound a traverse's extremes, so every verdict will "
            "be review."
        )
    if not eligible or not np.isfinite(held.extremes).all():
        return Callout("There are too few sections to count false passes on every held-out weld. Add welds.")
    text = (
        f"In {beyond} of {eligible} held-out sections an indent lay beyond the bounds on which a pass rests."
    )
    doubtful = beyond > 0.1 * eligible
    if model.limits:
        counts = held.verdicts(model.limits).set_index("verdict")
        passes, false_passes = counts.loc["pass"].sum(), counts.loc["pass", "measured outside"]
        text += f" Against a hardness of {model.limits}, {passes} passed, {false_passes} of them falsely."
        if not counts["measured outside"].any():
            text += " But no section was measured outside the limits, so a bad one has never been tried."
        doubtful |= false_passes > 0 or not counts["measured outside"].any()
    return Callout(text, "caution" if doubtful else "good")

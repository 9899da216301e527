"""The process window: a range per factor, inside which the specs hold even at the worst point."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from weldwise.errors import InputError
from weldwise.feedback import track
from weldwise.jobs.study.decisions.optimum import recommend
from weldwise.jobs.study.decisions.problem import Problem
from weldwise.jobs.study.decisions.search import search
from weldwise.jobs.study.decisions.space import Choice, Space
from weldwise.jobs.study.factors import NumericFactor
from weldwise.jobs.study.predictions.outlook import Outlook, Variation
from weldwise.jobs.study.wording import chance_text, setting_text, value_text
from weldwise.learn.frozen import Array
from weldwise.learn.groups import distinct_rows, equal_rows

NO_QUALIFICATION = (
    "This window is a prediction, not a qualification test. Use it for a preliminary procedure, and qualify "
    "that by test welds as your code requires."
)
# The worst of many corners is where the model is most likely to flatter, so a window allows for its error.
_MARGIN = 1.645
_SURVEY, _MOST_CORNERS, _FACE_POINTS = 3000, 64, 12


@dataclass(frozen=True)
class Window:
    """`low` and `high` are (factors,), equal for a category or fixed factor, NaN for a varying condition."""

    problem: Problem
    low: Array
    high: Array
    worst_chance: float

    @property
    def space(self) -> Space:
        """The settings inside the window."""
        free = {
            index: axis.replace(low=self.low[index], high=self.high[index])
            for index, axis in self.problem.space.free.items()
            if isinstance(axis, NumericFactor) and self.low[index] < self.high[index]
        }
        return Space(self.low, {**free})

    @property
    def centre(self) -> Array:
        return self.space.decode(np.full((1, len(self.space.free)), 0.5))[0]

    def table(self) -> pd.DataFrame:
        records = []
        for index, factor in enumerate(self.problem.study.trials.factors):
            low, high, is_number = self.low[index], self.high[index], isinstance(factor, NumericFactor)
            written = " to ".join(dict.fromkeys(value_text(factor, end) for end in (low, high)))
            ends = (low, self.centre[index], high) if is_number else (np.nan,) * 3
            # A spreadsheet would take a leading minus sign for a formula.
            written = f"from {written}" if low < min(0, high) else written
            written = "as it varied in the trials" if np.isnan(low) else written
            records.append((factor.header, written, *ends, self.worst_chance))
        return pd.DataFrame(records, columns=["factor", "window", "low", "centre", "high", "worst chance"])


def find_window(problem: Problem, *, seed: int = 0) -> Window:
    """Grow boxes from several starts, keep the largest, and shrink it until a search finds no weak point."""
    if problem.goals.aims or not problem.goals.specs:
        raise InputError("A window is drawn from specs only, such as 'UTS>=220' or 'hardness=47..58'.")
    problem = replace(problem, margin=_MARGIN)
    rng, surest = np.random.default_rng(seed), recommend(problem, count=1, seed=seed).x
    if not _holds(problem, surest, problem.fine_variation)[0]:
        chance = _chance(problem, surest, problem.fine_variation)[0]
        raise InputError(
            f"There is no {problem.chance:.0%} window. Allowing for the model's error, the best chance is "
            f"{chance_text(chance)}, at {setting_text(problem.study.trials.factors, surest[0])}. "
            "Relax a spec, lower --chance, or weld more trials to narrow the intervals."
        )
    starts = _starts(problem, surest, rng)
    boxes = [(start, _grow(problem, start, rng)) for start in track(starts, "Growing the window")]
    start, ends = max(boxes, key=lambda box: _size(problem, box[1]))
    return _verified(problem, start, ends, seed)


def _chance(problem: Problem, x: Array, variation: Variation) -> Array:
    """(rows,) the chance of meeting all specs, or -1 where nothing may be recommended."""
    chance = Outlook(problem.study, x, variation).chance_of_all(problem.goals.specs)
    return np.where(problem.unsupported(x) > 0, -1.0, chance)


def _holds(problem: Problem, x: Array, variation: Variation | None = None) -> Array:
    return _chance(problem, x, variation or problem.variation) >= problem.chance


def _axes(problem: Problem) -> dict[int, NumericFactor]:
    return {index: axis for index, axis in problem.space.free.items() if isinstance(axis, NumericFactor)}


def _starts(problem: Problem, surest: Array, rng: np.random.Generator) -> list[Array]:
    """The surest setting, and the middle of the good settings of each of the roomiest categories."""
    space = problem.space
    anywhere = rng.random((_SURVEY, len(space.free)))
    nearby = np.clip(space.encode(surest) + rng.normal(0, 0.15, anywhere.shape), 0, 1)
    starts = [surest[0]]
    for unit in (anywhere, nearby):
        x = space.decode(unit)
        x = x[_holds(problem, x)]
        kinds = equal_rows(x[:, [index for index, axis in space.free.items() if isinstance(axis, Choice)]])
        for kind in np.argsort(-np.bincount(kinds), kind="stable")[:3]:
            good = space.encode(x[kinds == kind])
            middle = good.mean(axis=0)
            candidates = space.decode(
                np.vstack([middle, good[np.linalg.norm(good - middle, axis=1).argmin()]])
            )
            starts.append(candidates[_holds(problem, candidates).argmax()])
        if len(x) > 30:
            break
    return [start for start in starts if _holds(problem, start[None], problem.fine_variation)[0]]


def _grow(problem: Problem, start: Array, rng: np.random.Generator) -> Array:
    """(2, factors) ends. Each face moves out in turn, by a stride that halves whenever the face fails."""
    axes, ends = _axes(problem), np.array([start, start])
    strides = {(side, index): -(-axis.step_count // 24) for index, axis in axes.items() for side in (0, 1)}
    while strides:
        for (side, index), stride in list(strides.items()):
            axis, wider = axes[index], ends.copy()
            wider[side, index] = axis.snap(ends[side, index] + (2 * side - 1) * stride * axis.resolution)
            face = wider.copy()
            face[:, index] = wider[side, index]
            if wider[side, index] != ends[side, index] and _holds(problem, _probes(face, rng)).all():
                ends = wider
            elif stride > 1:
                strides[side, index] = stride // 2
            else:
                del strides[side, index]
    return ends


def _probes(ends: Array, rng: np.random.Generator) -> Array:
    """The box's corners, or a sample of them, and a few points between."""
    wide = np.flatnonzero(ends[0] < ends[1])
    if 2 ** len(wide) <= _MOST_CORNERS:
        corners = np.arange(2 ** len(wide))[:, None] >> np.arange(len(wide)) & 1
    else:
        corners = rng.integers(0, 2, (_MOST_CORNERS, len(wide)))
    shares = np.vstack([corners, rng.random((_FACE_POINTS, len(wide)))])
    x = np.tile(ends[0], (len(shares), 1))
    x[:, wide] = (1 - shares) * ends[0, wide] + shares * ends[1, wide]
    return x


def _size(problem: Problem, ends: Array) -> float:
    """The log of the volume. An axis without width counts for little, but not for nothing."""
    return sum(np.log((ends[1, i] - ends[0, i]) / axis.span + 0.01) for i, axis in _axes(problem).items())


def _verified(problem: Problem, start: Array, ends: Array, seed: int) -> Window:
    """Ends, since the box shrinks towards a start that holds."""
    share = 0.0
    while True:
        window = Window(problem, ends[0], ends[1], np.nan)
        corners = _probes(ends, np.random.default_rng(seed))
        found = search(
            lambda x: -_chance(problem, x, problem.variation), window.space, hints=corners, seed=seed
        )
        weakest = found.x[np.sort(distinct_rows(found.x))[:16]]
        chances = _chance(problem, weakest, problem.fine_variation)
        if chances.min() >= problem.chance:
            return replace(window, worst_chance=float(chances.min()))
        share = min(2 * share + 0.01, 1)
        ends = _without(problem, start, ends, weakest[chances.argmin()], share)


def _without(problem: Problem, start: Array, ends: Array, weak: Array, share: float) -> Array:
    """The largest box that leaves `weak` out by moving one face, or all of them once that has not sufficed."""
    smaller, all_moved = [], ends.copy()
    for index, axis in _axes(problem).items():
        if gap := weak[index] - start[index]:
            inward = np.sign(gap) * min(abs(gap), max(axis.resolution, share * abs(gap)))
            smaller.append(ends.copy())
            smaller[-1][int(gap > 0), index] = all_moved[int(gap > 0), index] = axis.snap(
                weak[index] - inward
            )
    return all_moved if share > 0.03 else max(smaller, key=lambda box: _size(problem, box))

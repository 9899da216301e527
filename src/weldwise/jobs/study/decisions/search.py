"""Finding the settings of a space with the highest score."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from weldwise.jobs.study.decisions.space import Choice, Space
from weldwise.learn.frozen import Array
from weldwise.learn.groups import distinct_rows, equal_rows
from weldwise.learn.swarm import Swarm

Score = Callable[[Array], Array]

_FEW_SETTINGS = 6000
_SURVEY = 400
_POLISH_ROUNDS, _MIXED_MOVES = 25, 120


@dataclass(frozen=True)
class Found:
    """Every setting that was tried, best first, and the best score after each of the swarm's iterations."""

    x: Array
    scores: Array
    history: list[float]


def search(score: Score, space: Space, *, hints: Array, seed: int = 0) -> Found:
    """Try every setting of a small space. Otherwise survey it, fly a swarm, and settle on the machine's steps.

    `score` maps (rows, factors) to (rows,). `hints` are settings worth a look, such as the runs.
    """
    tried = _Tried(score, space)
    if math.prod(count + 1 for count in space.counts) <= _FEW_SETTINGS:
        return tried.found([float(tried(space.grid()).max())])
    rng, swarm = np.random.default_rng(seed), Swarm()
    hinted = space.encode(hints[equal_rows(hints).argsort()])
    survey = np.vstack([rng.permutation(hinted)[:_SURVEY], rng.random((_SURVEY, len(space.free)))])
    ranked = survey[np.argsort(-tried(survey), kind="stable")]
    # The leading few, then ever sparser picks, so that lesser hills are climbed too.
    picks = np.arange(swarm.particles) + np.linspace(0, 1, swarm.particles) ** 3 * len(ranked) / 3
    history = swarm.run(tried, ranked[picks.astype(int)], rng)
    _polish(tried, space, rng)
    return tried.found(history)


def fly(score: Score, space: Space, swarm: Swarm, *, seed: int = 0) -> Found:
    """A plain run of `swarm` from random points."""
    tried, rng = _Tried(score, space), np.random.default_rng(seed)
    return tried.found(swarm.run(tried, rng.random((swarm.particles, len(space.free))), rng))


def distinct(x: Array, space: Space, count: int, *, apart: float = 0.3) -> list[int]:
    """The first `count` rows that each differ from those before in a category, or by `apart` of the ranges."""
    is_choice = np.array([isinstance(axis, Choice) for axis in space.free.values()], dtype=bool)
    unit = space.encode(x) * np.where(is_choice, space.counts, 1)
    chosen: list[int] = []
    remaining = np.ones(len(x), dtype=bool)
    while remaining.any() and len(chosen) < count:
        chosen.append(int(remaining.argmax()))
        remaining &= np.linalg.norm(unit - unit[chosen[-1]], axis=1) >= apart
    return chosen


class _Tried:
    """Scores points of the cube, and remembers them."""

    def __init__(self, score: Score, space: Space) -> None:
        self._score, self._space = score, space
        self._settings: list[Array] = []
        self._scores: list[Array] = []

    def __call__(self, unit: Array) -> Array:
        self._settings.append(self._space.decode(unit))
        self._scores.append(self._score(self._settings[-1]))
        return self._scores[-1]

    def found(self, history: list[float]) -> Found:
        x, scores = np.vstack(self._settings), np.concatenate(self._scores)
        order = np.argsort(-scores, kind="stable")
        return Found(x[order], scores[order], history)


def _polish(tried: _Tried, space: Space, rng: np.random.Generator) -> None:
    """Climb by whole steps from the best setting, and from the best in each of the leading other categories."""
    found = tried.found([])
    choices = [index for index, axis in space.free.items() if isinstance(axis, Choice)]
    leading = found.x[: len(found.x) // 2, choices]
    starts = np.sort(distinct_rows(leading))[:3]
    moves = _moves(space, rng)
    for start, best in zip(found.x[starts], found.scores[starts], strict=True):
        point = space.encode(start[None])
        for _ in range(_POLISH_ROUNDS):
            around = np.clip(point + moves, 0, 1)
            scores = tried(around)
            if scores.max() <= best:
                break
            point, best = space.encode(space.decode(around[[scores.argmax()]])), scores.max()


def _moves(space: Space, rng: np.random.Generator) -> Array:
    """Steps along each axis, and mixed ones that can follow a slanted limit."""
    axes = np.eye(len(space.free))
    single = [axes * size for size in (-8, -2, -1, 1, 2, 8)]
    numeric = np.array([not isinstance(axis, Choice) for axis in space.free.values()])
    sizes = (
        rng.choice([1, 2, 5, 12], (_MIXED_MOVES, 1))
        * (rng.random((_MIXED_MOVES, len(axes))) < 4 / len(axes))
        * numeric
    )
    return np.vstack([*single, np.round(sizes * rng.normal(size=sizes.shape))]) * space.unit_steps

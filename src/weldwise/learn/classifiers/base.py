"""The two halves of a classifier: a learner, and the plain fitted object that it returns."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from weldwise.learn.frozen import Array, Form, Frozen
from weldwise.learn.groups import Split, grouped_folds
from weldwise.learn.threads import one_thread


@dataclass(frozen=True, kw_only=True)
class Labelled:
    """`x` is (rows, features), `y` (rows,) class numbers below `classes`, and `groups` (rows,) integers."""

    x: Array
    y: Array
    groups: Array
    classes: int

    def take(self, rows: Array) -> Self:
        return type(self)(x=self.x[rows], y=self.y[rows], groups=self.groups[rows], classes=self.classes)

    def folds(self, seed: int) -> list[Split]:
        """Five stratified folds that part no group, or none if there is only one group."""
        splits = grouped_folds(self.groups, 5, seed=seed, strata=self.y)
        return splits if len(splits) > 1 else []


class Classifier(Form):
    @abstractmethod
    def probabilities(self, x: Array) -> Array:
        """(rows, classes)."""


class Aligned(Classifier):
    """A classifier that saw only the `seen` classes, with a column for every class."""

    form = "aligned-classifier"

    inner: Classifier | None
    seen: tuple[int, ...]
    classes: int

    def probabilities(self, x: Array) -> Array:
        chances = np.zeros((len(x), self.classes))
        chances[:, self.seen] = self.inner.probabilities(x) if self.inner else 1 / len(self.seen)
        return chances


class Average(Classifier):
    form = "average-classifier"

    members: tuple[Classifier, ...]
    weights: tuple[float, ...]

    def probabilities(self, x: Array) -> Array:
        total, pairs = sum(self.weights), zip(self.weights, self.members, strict=True)
        first, *others = [weight / total * member.probabilities(x) for weight, member in pairs]
        return sum(others, first)


class Learner(Frozen):
    """A method. Its fields are its settings, and `grid` holds the values that tuning tries."""

    grid: ClassVar[dict[str, tuple[Any, ...]]] = {}

    def train(self, data: Labelled, *, seed: int = 0) -> Classifier:
        """A classifier with a column for every class, even one that `data` lacks."""
        seen, codes = np.unique(data.y, return_inverse=True)
        compact = Labelled(x=data.x, y=codes, groups=data.groups, classes=len(seen))
        with one_thread():
            inner = self._train(compact, seed) if len(seen) > 1 and np.ptp(data.x, axis=0).any() else None
        if inner and len(seen) == data.classes:
            return inner
        return Aligned(inner=inner, seen=tuple(seen.tolist()), classes=data.classes)

    def held_out(self, data: Labelled, *, seed: int = 0) -> Array:
        """(rows, classes) probabilities of each row, from a fit that did not see its group."""
        chances = np.full((len(data.y), data.classes), 1 / data.classes)
        for training, held in data.folds(seed):
            chances[held] = self.train(data.take(training), seed=seed).probabilities(data.x[held])
        return chances

    @abstractmethod
    def _train(self, data: Labelled, seed: int) -> Classifier:
        """`data` holds every one of its classes, and at least two."""


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)

"""From surveyed welds to a validated model."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from functools import cached_property, partial

import numpy as np

from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.columns import name_key
from weldwise.jobs.spot import validation
from weldwise.jobs.spot.bands import Bands, found_programs
from weldwise.jobs.spot.dataset import Dataset
from weldwise.jobs.spot.examples import Examples
from weldwise.jobs.spot.judges.labels import LabelJudge, Trial
from weldwise.jobs.spot.judges.numbers import Gauge, NumberJudge, NumberTrial
from weldwise.jobs.spot.judges.reference import BandJudge, band_limit
from weldwise.jobs.spot.labels import Labels, good_label
from weldwise.jobs.spot.methods.base import Welds
from weldwise.jobs.spot.model import SpotModel
from weldwise.jobs.spot.novelty import Novelty
from weldwise.jobs.spot.plan import Plan
from weldwise.jobs.spot.reasons import NOTABLE
from weldwise.jobs.spot.survey import Survey
from weldwise.learn.classifiers.scores import calibrating_power, sharpened
from weldwise.learn.frozen import Array
from weldwise.learn.groups import Split, grouped_folds


class Training:
    """One data set, ready to be learnt by any plan with the same groups."""

    def __init__(
        self, found: Survey, labels: Labels | None, plan: Plan, executor: Executor | None = None
    ) -> None:
        self._found, self._labels, self._plan, self._executor = found, labels, plan, executor
        self._data = data = Dataset.of(found, labels)
        self._groups = data.groups(plan.groups)
        self._is_numeric = labels is not None and labels.is_numeric
        self._names: tuple[str, ...] = (plan.good or "good",)
        self._targets = np.zeros(len(data.curves), dtype=int)
        if self._is_numeric:
            self._targets = np.asarray(data.values, dtype=float)
        elif data.values is not None:
            names, self._targets = np.unique(data.values.astype(str), return_inverse=True)
            self._names = tuple(names.tolist())
        if plan.minimum is not None and not self._is_numeric:
            raise InputError(
                "--min is for a numeric label. Name one with --label. Whole numbers count as classes, unless "
                "their header has a unit, as in 'nugget (mm)'."
            )
        self._splits = self._folds(self._groups)
        self._novelty, self._novel = Novelty.fit(data.vectors, self._splits, seed=plan.seed)

    @property
    def is_simulated(self) -> bool:
        return self._data.is_simulated

    @property
    def vectors(self) -> Array:
        return self._data.vectors

    def model(self) -> SpotModel:
        plan, data = self._plan, self._data
        column = self._program_column()
        decider: LabelJudge | NumberJudge | BandJudge
        if self._is_numeric:
            decider = self._number_judge()
            usual = self._targets >= (-np.inf if plan.minimum is None else plan.minimum)
            shown = np.where(usual, decider.usual, "too small")
        else:
            shown = np.array(self._names)[self._targets]
            decider = self.label_judge(plan) if len(self._names) > 1 else self._band_judge(column)
            usual = shown == decider.usual
        # Beside a learnt label, a band only shows what the reasons go by.
        limit = decider.limit if isinstance(decider, BandJudge) else NOTABLE
        programs = self._programs(np.flatnonzero(usual), column)
        bands = Bands.fit(data.vectors[usual], programs, data.outlines[0].headers, limit)
        return SpotModel(
            model=plan.model,
            channels=self._found.channels,
            timing=self._found.timing,
            sensors=self._found.sensors,
            bands=bands,
            program_column=column,
            novelty=None if isinstance(decider, BandJudge) else self._novelty,
            decider=decider,
            examples=Examples.of(data.curves, shown.tolist(), self._found.raw, self._found.channels),
            left_out=self._found.left_out,
            simulated=data.is_simulated,
            seed=plan.seed,
        )

    def label_judge(self, plan: Plan) -> LabelJudge:
        if self._is_numeric or len(self._names) < 2:
            raise InputError("Methods are compared on two or more classes of weld, such as good and cold.")
        good = good_label(self._names, plan.good)
        predict = partial(validation.label_chances, plan.method, len(self._names), plan.seed)
        outputs = self._held_out(predict, plan.model)
        power = calibrating_power(next(iter(outputs.values())), self._targets)
        return LabelJudge(
            labels=self._names,
            good=None if good is None else self._names.index(good),
            labeller=plan.method.train(self._welds, len(self._names), seed=plan.seed),
            power=power,
            max_miss=plan.max_miss,
            trials=tuple(
                Trial(name=name, truth=self._targets, chances=sharpened(chances, power), novel=self._novel)
                for name, chances in outputs.items()
            ),
        )

    @cached_property
    def _welds(self) -> Welds:
        return Welds(curves=self._data.curves, targets=self._targets, groups=self._groups)

    def _folds(self, groups: Array) -> list[Split]:
        strata = None if self._is_numeric else self._targets
        return grouped_folds(groups, validation.FOLDS, seed=self._plan.seed, strata=strata)

    def _held_out(self, predict: Callable[[validation.Fold], Array], name: str) -> dict[str, Array]:
        """Out-of-fold outputs under each kind of split, the headline first."""
        splits = {"random split": self._splits}
        if self._plan.groups:
            unseen = "unseen " + " and ".join(map(self._data.header, self._plan.groups))
            splits = {unseen: self._splits, "random split": self._folds(self._data.groups(()))}
        return {
            kind: validation.held_out(predict, self._welds, folds, f"Scoring {name}, {kind}", self._executor)
            for kind, folds in splits.items()
        }

    def _number_judge(self) -> NumberJudge:
        assert self._labels is not None
        plan, header = self._plan, self._labels.header
        if plan.model != "auto":
            raise InputError(
                f"{header!r} is a measurement, and {plan.model} learns classes only. Use --model auto."
            )
        if plan.minimum is not None and not self._targets.max() >= plan.minimum:
            raise InputError(f"No weld reaches --min {plan.minimum:g}. Give it in the unit of {header!r}.")
        outputs = self._held_out(partial(validation.gauged_values, plan.seed), plan.model)
        return NumberJudge(
            header=header,
            gauge=Gauge.train(self._welds, seed=plan.seed),
            minimum=plan.minimum,
            trials=tuple(
                NumberTrial(name=name, truth=self._targets, predicted=out) for name, out in outputs.items()
            ),
        )

    def _band_judge(self, column: str | None) -> BandJudge:
        label, rate = self._names[0], self._plan.false_alarm
        if good_label(self._names, self._plan.good) is None:
            raise InputError(f"Every weld is labelled {label!r}. If that means good, say --good {label!r}.")
        if self._plan.model != "auto":
            raise InputError(
                f"{self._plan.model} needs labelled defects. Leave out --model to draw good bands."
            )
        data = self._data
        programs, headers = self._programs(np.arange(len(data.curves)), column), data.outlines[0].headers
        scores = validation.band_scores(
            data.vectors, programs, self._groups, headers, named=column is not None, seed=self._plan.seed
        )
        if not len(scores):
            raise InputError(
                "No program has welds in two groups, so no band can be checked. Leave out --group."
            )
        if len(scores) + 1 < 1 / rate:
            note(
                f"A false-alarm rate of {rate:.2%} can be shown with {math.ceil(1 / rate) - 1} good welds. "
                f"With {len(scores)}, the band's width is an estimate."
            )
        return BandJudge(label=label, false_alarm=rate, limit=band_limit(scores, rate), scores=scores)

    def _program_column(self) -> str | None:
        if self._plan.program is not None:
            return self._data.header(self._plan.program)
        facts = self._data.facts
        return next(
            (name for name in facts if name_key(name) == "program" and facts[name].notna().all()), None
        )

    def _programs(self, rows: Array, column: str | None) -> Array:
        data = self._data
        return data.column(column)[rows] if column else found_programs([data.outlines[row] for row in rows])

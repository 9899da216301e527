"""The fitted study: trials, a model of them, and how far it can be trusted."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from weldwise.feedback import track
from weldwise.jobs.model import JobModel
from weldwise.jobs.study.surfaces import note_surfaces, with_blocks
from weldwise.jobs.study.trials import Trials
from weldwise.jobs.study.trust.judging import ClassTrust, Trust, judge, judge_classes
from weldwise.jobs.study.trust.support import Support
from weldwise.learn.classes import ClassPredictor, train_classes
from weldwise.learn.frozen import Array, to_state
from weldwise.learn.models import MODELS
from weldwise.learn.predictor import Forecast, Predictor, Trainer
from weldwise.learn.trainers import make_trainer
from weldwise.learn.validation import held_out_forecast, validation_folds


class Study(JobModel):
    """`trust` follows `trials.responses`; `classifiers` and `class_trust` follow `trials.classes`."""

    kind: ClassVar[str] = "study"
    registry: ClassVar = MODELS

    settings: dict[str, Any]
    seed: int
    trials: Trials
    predictor: Predictor | None
    trust: tuple[Trust, ...]
    classifiers: tuple[ClassPredictor, ...]
    class_trust: tuple[ClassTrust, ...]

    def predict(self, x: Array) -> Array:
        """(rows, responses) from rows like `trials.x`."""
        return self.predictor.predict(x) if self.predictor else np.empty((len(x), 0))

    def forecast(self, x: Array) -> Forecast:
        """The distribution of one new weld, widened where validation found the model too sure."""
        if self.predictor is None:
            nothing = np.empty((len(x), 0))
            return Forecast(mean=nothing, scale=nothing, noise=nothing, dof=nothing)
        forecast = self.predictor.forecast(x)
        dof = np.minimum(forecast.dof, [trust.most_dof for trust in self.trust])
        stretch = np.array([trust.widening for trust in self.trust])
        if (dof < forecast.dof).any():
            stretch = stretch * stdtrit(forecast.dof, 0.95) / stdtrit(dof, 0.95)
        return replace(forecast, scale=forecast.scale * stretch, noise=forecast.noise * stretch, dof=dof)

    def probabilities(self, x: Array) -> list[Array]:
        """Per categorical response, (rows, levels)."""
        return [
            (1 - trust.shrinkage) * classifier.probabilities(x) + trust.shrinkage * trust.rates
            for classifier, trust in zip(self.classifiers, self.class_trust, strict=True)
        ]

    @property
    def _all_trust(self) -> tuple[Trust | ClassTrust, ...]:
        return (*self.trust, *self.class_trust)

    @cached_property
    def grades(self) -> dict[str, str]:
        """Each response's header with its grade, the numeric ones first."""
        headers = [*self.trials.responses, *(response.header for response in self.trials.classes)]
        return {h: trust.grade for h, trust in zip(headers, self._all_trust, strict=True)}

    @cached_property
    def _class_outputs(self) -> list[tuple[int, int]]:
        """(class response, level) pairs. Of two levels, the chance of the second says all."""
        counts = [len(response.levels) for response in self.trials.classes]
        return [(index, level) for index, count in enumerate(counts) for level in range(count == 2, count)]

    @property
    def outputs(self) -> list[str]:
        """The numbers that the study predicts: each numeric response, then the chances of classes."""
        classes = self.trials.classes
        chances = (
            f"{classes[i].header} chance of {classes[i].levels[level]}" for i, level in self._class_outputs
        )
        return [*self.trials.responses, *chances]

    @property
    def output_owners(self) -> list[str]:
        """The response behind each of `outputs`."""
        return [
            *self.trials.responses,
            *(self.trials.classes[index].header for index, _ in self._class_outputs),
        ]

    def predict_outputs(self, x: Array) -> Array:
        """(rows, outputs)."""
        chances = self.probabilities(x)
        return np.column_stack([self.predict(x), *(chances[i][:, level] for i, level in self._class_outputs)])

    @property
    def scores(self) -> pd.DataFrame:
        """A row per response. Every figure is from welds that the model did not see."""
        return pd.DataFrame(
            {"response": header, "trust": trust.grade, **trust.figures()}
            for header, trust in zip(self.grades, self._all_trust, strict=True)
        )

    def support(self, judged: Array) -> Support:
        """Where the predictions rest on welds, seen along the factors marked in `judged`."""
        key = judged.tobytes()
        if key not in self._supports:
            self._supports[key] = Support(self.trials, judged, self._suspect_records())
        return self._supports[key]

    def _suspect_records(self) -> Array:
        """(rows,) runs that look mistyped and set a record. A search would head straight for them."""
        trials = self.trials
        records = np.zeros(len(trials.rows), dtype=bool)
        for trust, values in zip(self.trust, trials.samples.y.T, strict=True):
            suspects = np.array(trust.suspects, dtype=int)
            others = np.delete(values, suspects)
            beyond = (values[suspects] > np.nanmax(others)) | (values[suspects] < np.nanmin(others))
            records[trials.measured[suspects[beyond]]] = True
        return records

    @cached_property
    def _supports(self) -> dict[bytes, Support]:
        return {}

    def __repr__(self) -> str:
        return f"<Study of {', '.join(self.grades)}: model {self.model}, {len(self.trials.welded)} rows>"

    __str__ = __repr__


def fit_study(
    trials: Trials,
    *,
    model: str = "auto",
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    executor: Executor | None = None,
) -> Study:
    """Validate the model by grouped cross-validation, then fit it to all the trials."""
    trainer = make_trainer(model, with_blocks(trials, model, settings))
    predictor, trust = _fit_numbers(trials, trainer, seed, executor) if trials.responses else (None, ())
    classes = [_fit_class(trials, index, seed) for index in range(len(trials.classes))]
    study = Study(
        model=model.lower(),
        settings=to_state(trainer),
        seed=seed,
        trials=trials,
        predictor=predictor,
        trust=trust,
        classifiers=tuple(classifier for classifier, _ in classes),
        class_trust=tuple(judged for _, judged in classes),
    )
    note_surfaces(study)
    return study


def _fit_numbers(
    trials: Trials, trainer: Trainer, seed: int, executor: Executor | None
) -> tuple[Predictor, tuple[Trust, ...]]:
    samples = trials.samples
    splits = validation_folds(samples, seed=seed)
    held_out = held_out_forecast(trainer, samples, splits, seed=seed, executor=executor)
    trust = tuple(judge(values, held_out.response(i), trials) for i, values in enumerate(samples.y.T))
    (predictor,) = (trainer.train(whole, seed=seed) for whole in track([samples], "Fitting"))
    return predictor, trust


def _fit_class(trials: Trials, index: int, seed: int) -> tuple[ClassPredictor, ClassTrust]:
    known, samples = trials.class_samples(index)
    count = len(trials.classes[index].levels)
    held_out = np.empty((len(samples), count))
    for training, held in track(validation_folds(samples, seed=seed), "Validating"):
        held_out[held] = train_classes(samples.take(training), 0, count, seed).probabilities(samples.x[held])
    judged = judge_classes(samples.y[:, 0], held_out, trials.replicates[known])
    return train_classes(samples, 0, count, seed), judged

"""The fitted study: trials, a model of them, and how far it can be trusted."""

from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from weldwise.jobs.model import JobModel
from weldwise.jobs.study.trials import Trials
from weldwise.jobs.study.trust.grades import ClassTrust, Trust
from weldwise.jobs.study.trust.support import Support
from weldwise.learn.classes import ClassPredictor
from weldwise.learn.frozen import Array
from weldwise.learn.models import MODELS
from weldwise.learn.predictor import Forecast, Predictor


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

    def interval(self, forecast: Forecast, level: float) -> tuple[Array, Array]:
        """The default model's stops at each response's floor. Named methods stay as published."""
        floors = self.trials.floors if self.model == "auto" else -np.inf
        low, high = forecast.interval(level)
        return np.maximum(low, floors), np.maximum(high, floors)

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
        pairs = zip(self.trials.response_headers, self._all_trust, strict=True)
        return {header: trust.grade for header, trust in pairs}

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

"""Several models of the same trials, scored on the same splits."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from weldwise.errors import InputError
from weldwise.jobs.study.comparison.entrants import Protocol
from weldwise.jobs.study.trials import Trials
from weldwise.jobs.study.trust.grades import Trust
from weldwise.jobs.study.trust.judging import judge
from weldwise.learn.contest import Heat, run_heats
from weldwise.learn.frozen import Array
from weldwise.learn.predictor import Forecast, Trainer
from weldwise.learn.significance import corrected_t_test, holm, one_way_anova, paired_tests
from weldwise.learn.validation import gather, r_squared, score
from weldwise.wording import listed

_SIGNIFICANT = 0.05

# The table's columns, by topic.
ACCURACY = ("r2", "rmse", "mae", "mape", "coverage")
RANKING = ("verdict", "p corrected")
TRAINING = ("train r2", "train rmse")
COST = ("fit (s)", "predict (ms)", "size (kB)")
PAPERS_TESTS = ("p paired t", "p wilcoxon", "p anova")


def compare_models(
    trials: Trials,
    trainers: Mapping[str, Trainer],
    protocol: Protocol,
    *,
    seed: int = 0,
    executor: Executor | None = None,
) -> "Contest":
    tested = np.concatenate([held for _, held in protocol.splits])
    for response, values in zip(trials.responses, trials.samples.y[tested].T, strict=True):
        if np.count_nonzero(~np.isnan(values)) < 2:
            raise InputError(f"This split tests on fewer than 2 values of {response!r}. Leave out --split.")
    return Contest(
        trials, protocol, run_heats(trainers, trials.samples, protocol.splits, seed=seed, executor=executor)
    )


@dataclass(frozen=True)
class Contest:
    trials: Trials
    protocol: Protocol
    heats: dict[str, list[Heat]]

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per response and model, the best first."""
        return pd.concat(map(self._response_table, range(len(self.trials.responses))), ignore_index=True)

    def trust(self, model: str, response: int) -> Trust:
        """From the first round of splits."""
        samples, splits = self.trials.samples, self.protocol.rounds[0]
        forecasts = [heat.forecast for heat in self.heats[model][: len(splits)]]
        forecast = gather(forecasts, splits, samples.y.shape).response(response)
        measured = np.where(np.isnan(forecast.mean), np.nan, samples.y[:, response])
        return judge(measured, forecast, self.trials)

    def findings(self, response: int) -> tuple[str, str]:
        """The best model's grade, and what can be concluded, in words."""
        header = self.trials.responses[response]
        rows = self.table[self.table["response"] == header]
        best = rows.iloc[0]
        grade = self.trust(best["model"], response).grade
        text = (
            f"{header}: {best['model']} has the least error (RMSE {best['rmse']:.3g}, R² {best['r2']:.2f})."
        )
        if self.protocol.is_single:
            caution = (
                f"That is from a {self.protocol.label}: too little to rank by. To rank, leave out --split."
            )
            return "rough", f"{text} {caution}"
        if grade == "nothing":
            return grade, f"{text} But no model predicts new welds clearly better than their average does."
        for verdict, lead in (
            ("tied", "These welds cannot tell it apart from"),
            ("worse", "Worse beyond chance"),
        ):
            if len(own := rows[rows["verdict"] == verdict]):
                named = (f"{model} (R² {r2:.2f})" for model, r2 in zip(own["model"], own["r2"], strict=True))
                text += f" {lead}: {listed(named if verdict == 'tied' else own['model'], 20)}."
        return grade, text

    def _response_table(self, response: int) -> pd.DataFrame:
        frame = pd.DataFrame([self._scores(model, response) for model in self.heats])
        frame = frame.sort_values("rmse", kind="stable", ignore_index=True)
        frame = frame.join(self._tests(list(frame["model"]), response)).assign(protocol=self.protocol.label)
        return frame[["model", "response", *ACCURACY, *RANKING, *TRAINING, *COST, *PAPERS_TESTS, "protocol"]]

    def _scores(self, model: str, response: int) -> dict[str, object]:
        heats, y = self.heats[model], self.trials.samples.y[:, response]
        trained, held = (y[np.concatenate(rows)] for rows in zip(*self.protocol.splits, strict=True))
        fitted = np.concatenate([heat.fitted[:, response] for heat in heats])[~np.isnan(trained)]
        trained = trained[~np.isnan(trained)]
        scores = score(held, _joined([heat.forecast.response(response) for heat in heats]))
        return {
            "model": model,
            "response": self.trials.responses[response],
            **scores.model_dump(exclude={"count"}),
            "train r2": r_squared(trained, fitted),
            "train rmse": np.sqrt(np.mean((trained - fitted) ** 2)),
            # A worker's first fit also loads the libraries.
            "fit (s)": min(heat.fit_seconds for heat in heats),
            "predict (ms)": 1000 * min(heat.predict_seconds for heat in heats),
            "size (kB)": np.median([heat.size for heat in heats]) / 1000,
        }

    def _tests(self, ranked: Sequence[str], response: int) -> pd.DataFrame:
        """Each model against the first."""
        by_fold, by_row = map(
            np.array, zip(*(self._errors(model, response) for model in ranked), strict=True)
        )
        trained, held = (sum(map(len, rows)) for rows in zip(*self.protocol.splits, strict=True))
        # Logarithms, or one wild fold would swell the variance and so excuse the model that had it.
        logarithms = np.log(by_fold + 1e-18 * np.nanvar(self.trials.y[:, response]))
        differences = logarithms - logarithms[0]
        corrected = holm(np.array([np.nan, *(corrected_t_test(d, held / trained) for d in differences[1:])]))
        verdicts = np.where((corrected < _SIGNIFICANT) & (differences.mean(axis=1) > 0), "worse", "tied")
        t_test, wilcoxon = zip(*(paired_tests(own, by_row[0]) for own in by_row), strict=True)
        return pd.DataFrame(
            {
                "verdict": "not ranked" if self.protocol.is_single else ["best", *verdicts[1:].tolist()],
                "p corrected": corrected,
                "p paired t": t_test,
                "p wilcoxon": wilcoxon,
                "p anova": one_way_anova(list(by_row)),
            }
        )

    def _errors(self, model: str, response: int) -> tuple[Array, Array]:
        """The mean squared error of each split, and the mean absolute error of each tested row."""
        tested = [held for _, held in self.protocol.splits]
        rows, splits = np.concatenate(tested), np.repeat(range(len(tested)), list(map(len, tested)))
        predicted = np.concatenate([heat.forecast.mean[:, response] for heat in self.heats[model]])
        errors = pd.Series(np.abs(self.trials.samples.y[rows, response] - predicted))
        means = (errors**2).groupby(splits).mean(), errors.groupby(rows).mean()
        return means[0].dropna().to_numpy(), means[1].dropna().to_numpy()


def _joined(forecasts: Sequence[Forecast]) -> Forecast:
    return Forecast(
        **{name: np.concatenate([vars(f)[name] for f in forecasts]) for name in vars(forecasts[0])}
    )

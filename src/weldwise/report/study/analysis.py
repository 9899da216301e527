"""The report and the short summary of a whole analysis."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from weldwise.jobs.study.decisions.optimum import Recommendation
from weldwise.jobs.study.factors import NumericFactor
from weldwise.jobs.study.predictions.explanation import Explanation
from weldwise.jobs.study.predictions.table import DOUBT
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trust.findings import suspect_runs, verdicts
from weldwise.jobs.study.wording import listing
from weldwise.report.page import Block, Callout, Report, Section
from weldwise.report.study.choices import answer_blocks, expectations, settings_of
from weldwise.report.study.data import correlation_figures, data_summary
from weldwise.report.study.effects import Slices
from weldwise.report.study.importance import importance_figure, ranked_factors, shapley_figure
from weldwise.report.study.surfaces import surface_sections
from weldwise.report.study.validation import TONES, validation_figures

_MOST_CURVES = 6
_SCORE_TITLES = {
    "r2": "R²",
    "rmse": "RMSE",
    "mae": "MAE",
    "mape": "MAPE (%)",
    "coverage": "inside 90% interval",
}


@dataclass(frozen=True)
class Analysis:
    """What `analyze` found. Without a `recommendation`, `reason` says why there is none."""

    study: Study
    explanation: Explanation
    recommendation: Recommendation | None
    reason: str

    @property
    def scores(self) -> pd.DataFrame:
        return self.study.scores

    @property
    def importance(self) -> pd.DataFrame:
        return self.explanation.importance_table()

    @property
    def settings(self) -> pd.DataFrame:
        """The table of `optimize`, or an empty one."""
        return self.recommendation.table if self.recommendation else pd.DataFrame()

    def __repr__(self) -> str:
        return self.summary()

    def summary(self) -> str:
        paragraphs = ["\n".join(verdicts(self.study).values()), "\n".join(suspect_runs(self.study))]
        paragraphs.append("\n".join(self._drivers()))
        return "\n\n".join(filter(None, [*paragraphs, self._advice()]))

    def report(self) -> Report:
        study, trials = self.study, self.study.trials
        sections = [
            Section("The answer", list(self._answer())),
            Section("Can it be trusted?", list(self._trust())),
        ]
        slices = Slices(study, self.recommendation.x[0] if self.recommendation else trials.typical)
        for output in self._learned_outputs():
            sections.append(
                Section(f"What drives {study.outputs[output]}", list(self._effects(slices, output)))
            )
        sections += surface_sections(study)
        sections.append(
            Section("The data", [*trials.notes, data_summary(trials), correlation_figures(trials)])
        )
        subtitle = f"{trials.source} · {len(trials.welded)} welds · model {study.model}"
        return Report(f"Trial welds: {listing(study.grades, 4)}", subtitle, sections)

    def _learned_outputs(self) -> list[int]:
        return [
            i for i, header in enumerate(self.study.output_owners) if self.study.grades[header] != "nothing"
        ]

    def _drivers(self) -> Iterator[str]:
        for output in self._learned_outputs():
            sizes, headers = self.explanation.importance[:, output], self.study.trials.headers
            leading = ranked_factors(self.explanation, output)[:4]
            shares = (f"{headers[index]} {sizes[index] / (sizes.sum() or 1):.0%}" for index in leading)
            yield f"What drives {self.study.outputs[output]}: {', '.join(shares)}."

    def _advice(self) -> str:
        best = self.recommendation
        if best is None:
            return self.reason
        settings, expected = settings_of(best), expectations(best)
        width = max(map(len, [*settings, *expected]))
        goals = listing((goal.text for goal in best.problem.goals.all), separator="; ")
        lines = [*best.shortfalls, f"{best.title.capitalize()} setting for {goals}:"]
        lines += [f"  {name:<{width}}  {text}" for name, text in settings.items()]
        lines += [
            "Expected, with the range for nine welds in ten:" if self.study.trust else "Expected:",
            *(f"  {name:<{width}}  {text}" for name, text in expected.items()),
        ]
        doubt = best.table[DOUBT].iloc[0]
        return "\n".join(lines + [f"Caution: {doubt}."] * bool(doubt))

    def _answer(self) -> Iterator[Block]:
        if self.recommendation:
            yield from answer_blocks(self.recommendation)
        else:
            yield Callout(self.reason)
        yield from (Callout(text, TONES[self.study.grades[h]]) for h, text in verdicts(self.study).items())
        yield from self._drivers()

    def _trust(self) -> Iterator[Block]:
        yield (
            "Each weld was predicted by a model fitted without it and without its replicates. Errors are in each "
            "response's own unit. No model can do better than the scatter between replicates."
        )
        table = self.scores.dropna(axis=1, how="all")
        if "coverage" in table:
            table["coverage"] = [None if np.isnan(share) else f"{share:.0%}" for share in table["coverage"]]
        yield table.rename(columns=_SCORE_TITLES)
        if suspects := list(suspect_runs(self.study)):
            yield Callout("\n".join(suspects))
        for response in range(len(self.study.trials.responses)):
            yield validation_figures(self.study, response)

    def _effects(self, slices: Slices, output: int) -> Iterator[Block]:
        ranked, factors = ranked_factors(self.explanation, output), self.study.trials.factors
        yield [importance_figure(self.explanation, output), shapley_figure(self.explanation, output)]
        held = "the setting above" if self.recommendation else "the most central trial"
        band = " The band holds 90% of welds." if output < len(self.study.trials.responses) else ""
        yield (
            f"Each curve changes one factor and holds the others at {held} (the star).{band} "
            "A dotted stretch is outside the tested region."
        )
        yield slices.curves(output, ranked[:_MOST_CURVES])
        leading = sorted(
            ranked[:_MOST_CURVES], key=lambda index: not isinstance(factors[index], NumericFactor)
        )[:3]
        if len(leading) > 1:
            yield (
                "Each map changes two factors. Circles are trial welds, whatever their other settings. "
                "Pale areas are outside the tested region."
            )
            yield [slices.contour(output, across, up) for across, up in combinations(leading, 2)]

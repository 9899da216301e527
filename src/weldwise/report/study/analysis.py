"""The report and the short summary of a whole analysis."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from weldwise.jobs.study.decisions.optimum import Recommendation
from weldwise.jobs.study.predictions.explanation import Explanation
from weldwise.jobs.study.predictions.table import DOUBT
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trust.findings import suspect_runs, verdicts
from weldwise.report.page import Report
from weldwise.report.study.choices import expectations, settings_of
from weldwise.report.study.importance import ranked_factors
from weldwise.report.study.sections import SECTIONS
from weldwise.wording import listed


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
        paragraphs.append("\n".join(self.drivers()))
        return "\n\n".join(filter(None, [*paragraphs, self._advice()]))

    def report(self) -> Report:
        study, trials = self.study, self.study.trials
        sections = [section for name in SECTIONS for section in SECTIONS[name](self)]
        subtitle = f"{trials.source} · {len(trials.welded)} welds · model {study.model}"
        return Report(f"Trial welds: {listed(study.grades, 4)}", subtitle, sections)

    def learned_outputs(self) -> list[int]:
        """Indices into `study.outputs`."""
        return [
            i for i, header in enumerate(self.study.output_owners) if self.study.grades[header] != "nothing"
        ]

    def drivers(self) -> Iterator[str]:
        for output in self.learned_outputs():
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
        goals = listed((goal.text for goal in best.problem.goals.all), separator="; ")
        lines = [*best.shortfalls, f"{best.title.capitalize()} setting for {goals}:"]
        lines += [f"  {name:<{width}}  {text}" for name, text in settings.items()]
        lines += [
            "Expected, with the range for nine welds in ten:" if self.study.trust else "Expected:",
            *(f"  {name:<{width}}  {text}" for name, text in expected.items()),
        ]
        doubt = best.table[DOUBT].iloc[0]
        return "\n".join(lines + [f"Caution: {doubt}."] * bool(doubt))

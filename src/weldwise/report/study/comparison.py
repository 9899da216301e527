"""The report of `weldwise compare`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from weldwise.jobs.study.comparison.contest import ACCURACY, COST, PAPERS_TESTS, RANKING, TRAINING, Contest
from weldwise.jobs.study.comparison.reviews import OPTIMUM, Review
from weldwise.jobs.study.trials import decode
from weldwise.report.figure import Figure
from weldwise.report.page import Block, Callout, Report, Section
from weldwise.report.study import comparison_figures as draw
from weldwise.report.study.validation import TONES


@dataclass(frozen=True)
class Comparison:
    """`scores` is the contest's table, with the optima's columns if there were goals."""

    contest: Contest
    reviews: Mapping[str, Review]
    scores: pd.DataFrame

    def findings(self) -> list[str]:
        return [self.contest.findings(index)[1] for index in range(len(self.contest.trials.responses))]

    def report(self) -> Report:
        contest, trials = self.contest, self.contest.trials
        by_response = [self.scores[self.scores["response"] == response] for response in trials.responses]
        errors = [block for index, rows in enumerate(by_response) for block in _errors(contest, index, rows)]
        sections = [
            Section("Which model to believe", _answer(contest)),
            Section("Scores", [block for rows in by_response for block in _scores(rows)]),
            Section("Tests", _tests(self.scores)),
            Section(
                "Optima", _optima(contest, self.reviews, by_response) if OPTIMUM[0] in self.scores else []
            ),
            Section("Importance", _importance(contest, self.reviews, by_response)),
            Section("Errors", errors),
            Section("Training", _training(contest)),
            Section("Cost", _cost(by_response[0])),
            Section("The data", trials.notes),
        ]
        subtitle = f"{trials.source} · {len(trials.samples)} welds · {contest.protocol.label}"
        return Report("Models compared", subtitle, [section for section in sections if section.blocks])


def _answer(contest: Contest) -> list[Block]:
    findings = map(contest.findings, range(len(contest.trials.responses)))
    return [
        *(Callout(text, TONES[grade]) for grade, text in findings),
        "Every model was tested on the same welds, which it had not seen, with replicates kept together. A tie "
        "means that these welds are too few to show a difference, not that there is none. The winner of many "
        "models has had some luck, so its score is a little flattering.",
    ]


def _scores(rows: pd.DataFrame) -> list[Block]:
    return [
        f"{rows['response'].iloc[0]}. Coverage is the share of held-out welds inside their 90% interval. A "
        "training score far better than the held-out one means that the model has memorised the runs.",
        rows[["model", *ACCURACY, *TRAINING, RANKING[0]]],
        draw.score_bars(rows),
    ]


def _tests(table: pd.DataFrame) -> list[Block]:
    if table["model"].nunique() < 2:
        return []
    return [
        "Each model against the one with the least error. The verdict rests on the corrected t-test over the "
        "folds, with Holm's correction. The papers' paired t-test, Wilcoxon test and ANOVA (of all the models) "
        "compare absolute errors row by row. They take the rows as independent, so they find differences too "
        "readily.",
        table[["response", "model", *RANKING, *PAPERS_TESTS]],
    ]


def _optima(contest: Contest, reviews: Mapping[str, Review], by_response: list[pd.DataFrame]) -> list[Block]:
    trials, ranked = contest.trials, by_response[0]
    unset = np.full(len(trials.factors), np.nan)
    x = np.array([unset if (found := reviews[model].setting) is None else found for model in ranked["model"]])
    settings = pd.DataFrame(decode(trials.factors, x), index=ranked.index)
    blocks: list[Block] = [
        "Each model's best setting, and what it predicts there. A small deviation shows only that the search "
        "reached the target on that model, so beside it stands what the best model expects at that setting.",
        pd.concat([ranked["model"], settings, ranked["remark"]], axis=1),
    ]
    for rows in by_response:
        figures = rows[["model", *OPTIMUM[1:-1]]].round({"deviation (%)": 2}).dropna(axis=1, how="all")
        blocks += [f"{rows['response'].iloc[0]}:", figures]
    deviations = [
        draw.bars(f"{rows['response'].iloc[0]}: deviation from the target (%)", rows.assign(
            second=100 * (rows["by best model"] / rows["target"] - 1).abs()
        ), {"deviation (%)": "by the model itself", "second": "by the best model"})
        for rows in by_response
        if rows["deviation (%)"].notna().any()
    ]  # fmt: skip
    return [*blocks, deviations] if deviations else blocks


def _importance(
    contest: Contest, reviews: Mapping[str, Review], by_response: list[pd.DataFrame]
) -> list[Block]:
    trials = contest.trials
    sizes = {model: review.importance for model, review in reviews.items() if review.importance is not None}
    if not sizes:
        return []
    return [
        "Each factor's share of the mean absolute SHAP value, in percent, with the most accurate model on the "
        "left. An inaccurate model's shares say little about the process.",
        [
            draw.importance_map(
                response, trials.headers, {model: sizes[model][:, i] for model in rows["model"]}
            )
            for i, (response, rows) in enumerate(zip(trials.responses, by_response, strict=True))
        ],
    ]


def _errors(contest: Contest, response: int, rows: pd.DataFrame) -> list[Block]:
    header, measured = contest.trials.responses[response], contest.trials.samples.y[:, response]
    predicted = {model: contest.trust(model, response).predicted for model in rows["model"]}
    tested = ~np.isnan(measured + predicted[rows["model"].iloc[0]])
    measured, reach = measured[tested], 3 * rows["rmse"].median() or 1.0
    return [
        f"{header}: held-out predictions. The dotted line is perfect, and the orange one is the trend.",
        [draw.regression_plot(model, measured, values[tested]) for model, values in predicted.items()],
        f"{header}: held-out errors, all on one scale.",
        [
            draw.error_histogram(model, measured - values[tested], reach)
            for model, values in predicted.items()
        ],
    ]


def _training(contest: Contest) -> list[Block]:
    figures = list(_training_figures(contest))
    lead = "How the networks trained on the first split. Validation and test rows here are from its training part."
    return [lead, figures] if figures else []


def _training_figures(contest: Contest) -> Iterator[Figure]:
    for model, heats in contest.heats.items():
        histories = heats[0].histories
        for response, history in zip(contest.trials.responses, histories, strict=False):
            yield from draw.training_curves(f"{model}, {response}" if len(histories) > 1 else model, history)


def _cost(rows: pd.DataFrame) -> list[Block]:
    return [
        "Times are those of the quickest split, for all responses. Fitting includes the work on the intervals. "
        "Predicting is for one setting, and the size is before compression.",
        draw.cost_bars(rows, COST),
    ]

"""What each compared model makes of the trials: which factors matter, and which setting is best."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from weldwise.errors import NothingLearnedError
from weldwise.jobs.study.comparison.contest import Contest
from weldwise.jobs.study.decisions.optimum import Recommendation, recommend, recommend_as_paper_001
from weldwise.jobs.study.decisions.problem import Limits, Problem
from weldwise.jobs.study.predictions.explanation import explain_study
from weldwise.jobs.study.predictions.table import DOUBT, prediction_table
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trials import Trials
from weldwise.jobs.study.wording import setting_text
from weldwise.learn.frozen import Array, to_state
from weldwise.learn.parallel import run_all
from weldwise.learn.predictor import Trainer

OPTIMUM = ("optimum", "at optimum", "target", "deviation (%)", "by best model", "remark")


@dataclass(frozen=True)
class Review:
    """`study` is fitted to all the rows. importance: (factors, responses), if asked for.

    `setting` (factors,) is the model's optimum, and `remark` says what it misses or why there is none.
    """

    study: Study
    importance: Array | None
    setting: Array | None = None
    remark: str = ""


def review_models(
    contest: Contest,
    trainers: Mapping[str, Trainer],
    *,
    explain: bool,
    goals: Sequence[str],
    limits: Limits,
    seed: int = 0,
    executor: Executor | None = None,
) -> dict[str, Review]:
    responses = range(len(contest.trials.responses))
    tasks = [
        (trainers[model], untrained(contest.trials, model, seed).replace(
            settings=to_state(trainers[model]), trust=[contest.trust(model, index) for index in responses]
        ))
        for model in contest.heats
    ]  # fmt: skip
    reviews = run_all(partial(_review, explain, goals, limits), tasks, "Reviewing each model", executor)
    return dict(zip(contest.heats, reviews, strict=True))


def untrained(trials: Trials, model: str, seed: int) -> Study:
    return Study(
        model=model,
        settings={},
        seed=seed,
        trials=trials,
        predictor=None,
        trust=(),
        classifiers=(),
        class_trust=(),
    )


def optima_table(contest: Contest, reviews: Mapping[str, Review], problem: Problem) -> pd.DataFrame:
    """Paper 001's table 8, a row per model and response, with what the best model expects at each optimum."""
    trials, rows = contest.trials, []
    targets = {aim.quantity.header: aim.best for aim in problem.goals.aims if aim.is_target}
    best = contest.table.groupby("response")["model"].first()
    for model, review in reviews.items():
        for index, response in enumerate(trials.responses):
            row: dict[str, object] = {"model": model, "response": response}
            if review.setting is not None:
                own, second = (
                    _expected(each, review.setting, problem)[index]
                    for each in (review, reviews[best[response]])
                )
                target = targets.get(response, np.nan)
                row |= {
                    "optimum": setting_text(trials.factors, review.setting),
                    "at optimum": own,
                    "target": target,
                    "deviation (%)": 100 * abs(own - target) / abs(target) if target else np.nan,
                    "by best model": second,
                }
            rows.append(row | {"remark": review.remark})
    return pd.DataFrame(rows, columns=["model", "response", *OPTIMUM])


def _expected(review: Review, setting: Array, problem: Problem) -> Array:
    table = prediction_table(review.study, setting[None], variation=problem.fine_variation)
    return table[[f"{response} predicted" for response in review.study.trials.responses]].to_numpy()[0]


def _review(explain: bool, goals: Sequence[str], limits: Limits, task: tuple[Trainer, Study]) -> Review:
    trainer, study = task
    study = study.replace(predictor=trainer.train(study.trials.samples, seed=study.seed))
    importance = explain_study(study).importance if explain else None
    if not goals:
        return Review(study, importance)
    try:
        found = _optimum(Problem.of(study, goals, **limits), study.seed)
    except NothingLearnedError:
        return Review(study, importance, remark="no optimum: this model learned nothing")
    return Review(study, importance, found.x[0], found.table[DOUBT].iloc[0])


def _optimum(problem: Problem, seed: int) -> Recommendation:
    if not problem.goals.specs and all(aim.is_target for aim in problem.goals.aims):
        return recommend_as_paper_001(problem, seed=seed)
    return recommend(problem, count=1, seed=seed)

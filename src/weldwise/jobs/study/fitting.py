"""Fitting a study: validate the method on unseen welds, then fit it to them all."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

import numpy as np

from weldwise.feedback import track
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.surfaces import note_surfaces, with_blocks
from weldwise.jobs.study.trials import Trials
from weldwise.jobs.study.trust.grades import ClassTrust, Trust
from weldwise.jobs.study.trust.judging import judge, judge_classes
from weldwise.learn.classes import ClassPredictor, train_classes
from weldwise.learn.frozen import to_state
from weldwise.learn.models import MODELS
from weldwise.learn.predictor import Predictor, Trainer
from weldwise.learn.registry import configured
from weldwise.learn.validation import held_out_forecast, validation_folds


def fit_study(
    trials: Trials,
    *,
    model: str = "auto",
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    executor: Executor | None = None,
) -> Study:
    """Validate the model by grouped cross-validation, then fit it to all the trials."""
    trainer = configured(MODELS, model, with_blocks(trials, model, settings))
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

"""Training, with every choice and every bound made on held-out welds."""

from concurrent.futures import Executor

import numpy as np

from weldwise.jobs.thermal.calibration import Calibration
from weldwise.jobs.thermal.folds import hold_out, learn, weigh
from weldwise.jobs.thermal.model import ThermalModel
from weldwise.jobs.thermal.models.mean import MeanProfile
from weldwise.jobs.thermal.pairing import Pairs
from weldwise.jobs.thermal.sensor import Method
from weldwise.jobs.thermal.shapes import Familiar
from weldwise.jobs.thermal.validation import Validation
from weldwise.jobs.thermal.verdicts import Limits
from weldwise.learn.parallel import run_all


def train_model(
    pairs: Pairs,
    name: str,
    method: Method,
    *,
    limits: Limits,
    seed: int = 0,
    executor: Executor | None = None,
) -> ThermalModel:
    examples = pairs.examples
    learners = method.candidates(examples, seed)
    held = hold_out(examples, learners, method, seed, executor)
    weights = dict(zip(learners, weigh(held.errors, method.blends).tolist(), strict=True))
    chosen = [text for text in learners if weights[text]]
    sensors = run_all(learn, [(learners[text], examples) for text in chosen], "Training", executor)
    validation = Validation(
        sections=pairs.sections,
        welds=pairs.welds,
        unfamiliar=held.unfamiliar,
        centres=examples.aligned.centres,
        temperatures=examples.aligned.temperatures.astype(np.float32),
        extremes=held.extremes,
        owners=examples.owners,
        positions=examples.distances + examples.aligned.centres[examples.owners],
        measured=examples.hardness,
        predicted=examples.at_indents(held.guess.mean),
        margin=examples.at_indents(held.margin),
        baseline=examples.at_indents(held.baseline),
        errors=dict(zip(learners, np.sqrt((held.errors**2).mean(axis=1)).tolist(), strict=True)),
    )
    return ThermalModel(
        model=name.lower(),
        slices=pairs.slices,
        inputs=pairs.inputs,
        hardness=pairs.hardness,
        placement=pairs.placement,
        reach=examples.aligned.distances[-1],
        sensors=dict(zip(chosen, sensors, strict=True)),
        weights=weights,
        baseline=MeanProfile.train(examples),
        familiar=Familiar.of(examples.aligned),
        calibration=Calibration.of(examples, held.guess),
        validation=validation,
        minimum=limits.minimum,
        maximum=limits.maximum,
        simulated=pairs.simulated,
        settings=method.model_dump(),
        seed=seed,
    )

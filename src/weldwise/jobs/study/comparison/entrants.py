"""What a comparison is to run: which models, with which settings, on which splits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from weldwise.errors import InputError
from weldwise.jobs.study.surfaces import with_blocks
from weldwise.jobs.study.trials import Trials
from weldwise.learn.groups import Split, grouped_folds, grouped_holdout
from weldwise.learn.models import MODELS
from weldwise.learn.predictor import Trainer
from weldwise.learn.registry import configured
from weldwise.learn.samples import Samples
from weldwise.learn.validation import validation_folds

# The papers' protocols, each with the share that it tests on.
SINGLE_SPLITS = {"80/20": 0.2, "70/15/15": 0.15}
# Training rows, summed over the splits, that take as long as starting worker processes does: for all the quick
# models together, and for one slow model and response.
_QUICK_MODELS, _QUICK_ROWS, _SLOW_ROWS = {"auto", "ridge", "svr", "lm", "linear", "quadratic"}, 3000, 900


@dataclass(frozen=True)
class Protocol:
    """`rounds` has the splits of each repeat."""

    label: str
    rounds: list[list[Split]]

    @property
    def splits(self) -> list[Split]:
        return [split for splits in self.rounds for split in splits]

    @property
    def is_single(self) -> bool:
        return len(self.splits) == 1


def plan_protocol(
    samples: Samples, *, split: str | None, folds: int | None, repeats: int, seed: int
) -> Protocol:
    if split is not None:
        if split not in SINGLE_SPLITS:
            raise InputError(f"There is no split {split!r}. Choose {' or '.join(SINGLE_SPLITS)}.")
        if folds is not None or repeats != 1:
            raise InputError(
                f"--split {split} is a single split. Leave out --folds and --repeats, or --split."
            )
        kept, held = grouped_holdout(samples.groups, SINGLE_SPLITS[split], seed=seed)
        return Protocol(f"single {split} split, {len(held)} test rows", [[(kept, held)]])
    if not (2 <= (2 if folds is None else folds) <= 1000 and 1 <= repeats <= 100):
        raise InputError("--folds must be from 2 to 1000, and --repeats from 1 to 100.")
    rounds = [
        grouped_folds(samples.groups, folds, seed=own) if folds else validation_folds(samples, seed=own)
        for own in range(seed, seed + repeats)
    ]
    return Protocol(f"{len(rounds[0])} grouped folds" + f" × {repeats}" * (repeats > 1), rounds)


def choose_trainers(
    trials: Trials, models: Sequence[str], settings: Mapping[str, Any], split: str | None
) -> dict[str, Trainer]:
    """A key of `settings` is `model.setting`, or a setting of every model that has it."""
    own: dict[str, dict[str, Any]] = {model.lower(): {} for model in models or MODELS}
    if split == "70/15/15" and "lm" in own:
        # The comparison holds the test rows out, so the network has only the validation rows to set aside.
        own["lm"] = {"validation": 15 / 85, "test": 0}
    for key in sorted(settings, key=lambda key: "." in key):
        model, _, name = key.lower().rpartition(".")
        takers = [each for each in own if (each == model if model else name in MODELS[each].model_fields)]
        if not takers:
            raise InputError(
                f"{key!r} is no setting of the models compared ({', '.join(own)}). Write it like ridge.penalty=2."
            )
        for taker in takers:
            own[taker][name] = settings[key]
    return {
        model: configured(MODELS, model, with_blocks(trials, model, given)) for model, given in own.items()
    }


def repays_a_pool(trainers: Mapping[str, Trainer], protocol: Protocol, responses: int) -> bool:
    rows = sum(len(training) for training, _ in protocol.splits)
    return rows > _QUICK_ROWS or rows * responses * len(trainers.keys() - _QUICK_MODELS) > _SLOW_ROWS

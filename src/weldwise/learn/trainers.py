"""A table model's trainer from its name and settings."""

from collections.abc import Mapping
from typing import Any

from weldwise.learn.models import MODELS
from weldwise.learn.predictor import Trainer
from weldwise.learn.registry import configured


def make_trainer(model: str, settings: Mapping[str, Any] | None = None) -> Trainer:
    return configured(MODELS, model, settings)

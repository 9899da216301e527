"""The named ways to learn a label from curves. `--help` lists them, so nothing numerical is imported here."""

from typing import TYPE_CHECKING

from weldwise.learn.registry import Registry

if TYPE_CHECKING:
    from weldwise.jobs.spot.methods.base import Method

METHODS: "Registry[type[Method]]" = Registry(
    __name__,
    {
        "auto": "auto:Auto",
        "dimd-catboost": "paper:DimdCatboost",
        "dimd-xgboost": "paper:DimdXgboost",
        "svm": "paper:MultimodalSvm",
        "forest": "paper:MultimodalForest",
        "xgboost": "paper:MultimodalXgboost",
        "lightgbm": "paper:MultimodalLightgbm",
        "catboost": "paper:MultimodalCatboost",
        "voting": "paper:SoftVoting",
        "stacking": "paper:LogisticStacking",
        "stacking-xgboost": "paper:XgboostStacking",
    },
)

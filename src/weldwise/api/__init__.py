"""The public workflows. Each is imported when first used, and re-exported as `weldwise.<name>`."""

from importlib import import_module
from typing import Any

# Each public name with its module. None marks a name that is itself a module, such as `weldwise.spot`.
PUBLIC: dict[str, str | None] = {
    "load": "loading",
    "TableOptions": "study.inputs",
    "Regressor": "study.regressor",
    "inspect": "inspection",
    "design": "study.planning",
    "analyze": "study.analysis",
    "fit": "study.fitting",
    "predict": "study.predicting",
    "explain": "study.explaining",
    "optimize": "study.optimization",
    "window": "study.optimization",
    "suggest": "study.suggestion",
    "confirm": "study.confirmation",
    "compare": "study.comparison",
    "surface": "study.comparison",
    "export": "study.exporting",
    "spot": None,
    "thermal": None,
}


def resolve(name: str) -> Any:
    module = PUBLIC[name]
    return (
        getattr(import_module(f"{__name__}.{module}"), name)
        if module
        else import_module(f"{__name__}.{name}")
    )

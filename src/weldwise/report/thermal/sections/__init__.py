"""The sections of each thermal report, in their order.

To add a chart, write a module with a function that yields a `Section` with it, and add its line here.
"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from weldwise.learn.registry import Registry
from weldwise.report.page import Section

if TYPE_CHECKING:
    from weldwise.jobs.thermal.cuts import Extraction
    from weldwise.jobs.thermal.prediction import Prediction
    from weldwise.jobs.thermal.scores import Scores

OF_SLICES: Registry[Callable[["Extraction"], Iterable[Section]]] = Registry(
    __name__, {"slices": "slices:seams"}
)
# Of `train`, whose scores have a `trained` model, and of `score`.
OF_SCORES: Registry[Callable[["Scores"], Iterable[Section]]] = Registry(
    __name__,
    {
        "summary": "accuracy:summary",
        "profiles": "accuracy:profiles",
        "temperatures": "accuracy:temperatures",
        "measures": "accuracy:measures",
        "candidates": "accuracy:candidates",
    },
)
OF_PREDICTION: Registry[Callable[["Prediction"], Iterable[Section]]] = Registry(
    __name__, {"summary": "hardness:summary", "profiles": "hardness:profiles", "listed": "hardness:listed"}
)

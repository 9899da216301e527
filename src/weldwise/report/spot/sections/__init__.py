"""The sections of a spot model's report, in their order. The app shows each as a tab of its Model page.

To add a chart, write a module whose `sections(model)` yields a `Section` with it, and add its line here.
"""

from collections.abc import Callable, Iterable

from weldwise.jobs.spot.model import SpotModel
from weldwise.learn.registry import Registry
from weldwise.report.page import Section

SECTIONS: Registry[Callable[[SpotModel], Iterable[Section]]] = Registry(
    __name__,
    {
        "summary": "summary:sections",
        "scores": "scores:sections",
        "explanation": "explanation:sections",
        "kinds": "kinds:sections",
        "bands": "bands:sections",
        "signals": "signals:sections",
    },
)

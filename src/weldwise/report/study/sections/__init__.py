"""The sections of a study's report, in their order. The app shows each as a tab of its Understand page.

To add a chart, write a module whose `sections(analysis)` yields a `Section` with it, and add its line here.
"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from weldwise.learn.registry import Registry
from weldwise.report.page import Section

if TYPE_CHECKING:
    from weldwise.report.study.analysis import Analysis

SECTIONS: Registry[Callable[["Analysis"], Iterable[Section]]] = Registry(
    __name__,
    {
        "answer": "answer:sections",
        "trust": "trust:sections",
        "drivers": "drivers:sections",
        "surfaces": "surfaces:sections",
        "data": "data:sections",
    },
)

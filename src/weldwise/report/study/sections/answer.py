"""The recommended setting, and each response's verdict."""

from collections.abc import Iterator

from weldwise.report.page import Callout, Section
from weldwise.report.study.analysis import Analysis
from weldwise.report.study.choices import answer_blocks
from weldwise.report.study.validation import verdict_callouts


def sections(analysis: Analysis) -> Iterator[Section]:
    study, best = analysis.study, analysis.recommendation
    answer = answer_blocks(best) if best else [Callout(analysis.reason)]
    yield Section("The answer", [*answer, *verdict_callouts(study), *analysis.drivers()])

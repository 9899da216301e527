"""The ANOVA and equations, where the model is a response surface."""

from weldwise.report.page import Section
from weldwise.report.study.analysis import Analysis
from weldwise.report.study.surfaces import surface_sections


def sections(analysis: Analysis) -> list[Section]:
    return surface_sections(analysis.study)

"""The ANOVA, coefficients and equations of `linear` and `quadratic`."""

import pandas as pd

from weldwise.jobs.study.study import Study
from weldwise.jobs.study.surfaces import ResponseSurface, surfaces_of
from weldwise.jobs.study.trust.findings import suspect_runs
from weldwise.report.figure import BLUE, GREY, Figure
from weldwise.report.page import Block, Callout, Report, Section
from weldwise.report.study.validation import validation_figures, verdict_callouts
from weldwise.wording import listed

_MOST_BARS = 20


def surface_report(study: Study) -> Report:
    figures = [validation_figures(study, index) for index in range(len(study.trust))]
    sections = [
        Section(
            "Can it be trusted?", [*verdict_callouts(study), *map(Callout, suspect_runs(study)), *figures]
        ),
        *surface_sections(study),
        Section("The data", study.trials.notes),
    ]
    return Report("Response surface", study.trials.source, sections)


def surface_sections(study: Study) -> list[Section]:
    """A section per response; none for a model that is not a response surface."""
    return [Section(f"Response surface: {each.response}", _blocks(each)) for each in surfaces_of(study)]


def _blocks(surface: ResponseSurface) -> list[Block]:
    coefficients = surface.coefficients()
    blocks: list[Block] = [Callout(text) for text in surface.cautions()]
    blocks += [
        surface.summary(),
        "The first two R² describe the runs that were fitted. Predicted R² leaves out one row at a time, as "
        "Design-Expert and Minitab do, so a replicate vouches for its twin. Validated R² leaves out whole "
        "groups: judge the model by that one.",
    ]
    if removed := surface.fitted.removed:
        blocks.append(
            f"Removed as not significant, weakest first: {listed(map(surface.term_name, removed), 40)}. "
            "The p-values of the terms that remain look better for having been selected."
        )
    blocks += ["Analysis of variance, with each term adjusted for all the others:", surface.anova()]
    if coefficients["t"].iloc[1:].notna().any():
        blocks.append([_pareto(coefficients.iloc[1:])])
    blocks += [
        "Coefficients of the coded factors, in which a category's level is measured "
        "from the average of its levels, and a block from the first block.",
        coefficients.drop(columns="shop units"),
    ]
    if len(coding := surface.coding()):
        blocks.append(coding)
    blocks += [
        f"In coded units: {surface.equation(coded=True)}",
        f"In the table's own units, where a level in square brackets counts 1 or 0: {surface.equation()}",
    ]
    if len(points := surface.stationary()):
        blocks += ["The stationary point, where the surface is level. A saddle is no optimum.", points]
    return blocks


def _pareto(terms: pd.DataFrame) -> Figure:
    top = terms.assign(size=terms["t"].abs()).nlargest(_MOST_BARS, "size").iloc[::-1]
    colours = [BLUE if p < 0.05 else GREY for p in top["p"]]
    return Figure(
        "Standardised effects",
        [
            {
                "type": "bar",
                "orientation": "h",
                "x": top["size"],
                "y": top["term"],
                "marker": {"color": colours},
            }
        ],
        x_title="|t|",
        layout={"yaxis": {"type": "category"}},
        caption="Blue terms are significant at 5%.",
        height=max(220, 80 + 22 * len(top)),
    )

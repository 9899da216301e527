"""Recommended settings, trade-offs and the process window, for a reader."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from weldwise.errors import InputError
from weldwise.jobs.study.decisions.optimum import CHANCE, DESIRABILITY, Recommendation
from weldwise.jobs.study.decisions.window import NO_QUALIFICATION, Window
from weldwise.jobs.study.factors import NumericFactor
from weldwise.jobs.study.predictions.effects import slice_through
from weldwise.jobs.study.predictions.table import DOUBT
from weldwise.jobs.study.settings import find_factor
from weldwise.jobs.study.wording import chance_text, setting_text, value_text
from weldwise.report.figure import BLUE, INK, RED, Figure, line, points
from weldwise.report.numbers import cell_text
from weldwise.report.page import Block, Callout, Report, Section
from weldwise.report.study.effects import Slices
from weldwise.wording import listed

_MOST_MAPS = 6


def expectations(recommendation: Recommendation, row: int = 0) -> dict[str, str]:
    """What one setting is expected to give, as labelled text."""
    trials, values = recommendation.problem.study.trials, recommendation.table.iloc[row]
    texts = {}
    for header in trials.responses:
        mean, low, high = (cell_text(values[f"{header} {part}"]) for part in ("predicted", "low", "high"))
        texts[header] = f"{mean} ({low} to {high})"
    for header in (each.header for each in trials.classes):
        likeliest = values[f"{header} predicted"]
        texts[header] = f"{likeliest} ({chance_text(values[f'{header} chance of {likeliest}'])} of welds)"
    modelled = len(trials.factors) + sum(
        [3] * len(trials.responses) + [1 + len(c.levels) for c in trials.classes]
    )
    for header, value in values.iloc[modelled:].items():
        if header not in (DOUBT, DESIRABILITY):
            texts[header] = chance_text(value) if header == CHANCE else cell_text(value)
    if len(recommendation.problem.goals.aims) > 1:
        texts[DESIRABILITY] = f"{values[DESIRABILITY]:.2f}"
    return texts


def settings_of(recommendation: Recommendation, row: int = 0) -> dict[str, str]:
    pairs = zip(recommendation.problem.study.trials.factors, recommendation.x[row], strict=True)
    return {
        factor.header: "not set" if np.isnan(value) else value_text(factor, value) for factor, value in pairs
    }


def answer_blocks(recommendation: Recommendation) -> Iterator[Block]:
    """The best setting and its alternatives side by side."""
    yield f"Goals: {listed((goal.text for goal in recommendation.problem.goals.all), separator='; ')}."
    yield from (Callout(text, "bad") for text in recommendation.shortfalls)
    titles = [recommendation.title]
    titles += [f"alternative {number}" for number in range(1, min(len(recommendation.x), 3))]
    columns = {
        title: settings_of(recommendation, row)
        | {f"→ {k}": v for k, v in expectations(recommendation, row).items()}
        for row, title in enumerate(titles)
    }
    yield pd.DataFrame(columns).rename_axis("").reset_index()
    doubts = zip(titles, recommendation.table[DOUBT], strict=False)
    yield from (Callout(f"{title.capitalize()}: {doubt}.") for title, doubt in doubts if doubt)
    yield from (Callout(text) for text in recommendation.problem.notes())
    yield (
        "Rows marked → are expected results; nine welds in ten should lie in the range in brackets. "
        "They are predictions, not a qualification test: confirm them with test welds."
    )


def convergence_figure(recommendation: Recommendation) -> Figure:
    history = recommendation.history
    return Figure(
        "Convergence of the swarm",
        [line(range(len(history)), history)],
        "iteration",
        "sum of squared deviations",
    )


def pareto_figures(front: Recommendation) -> list[Figure]:
    """A figure per pair of aims, with a point per row of the front's table."""
    problem = front.problem
    outlook, factors = problem.outlook(front.x), problem.study.trials.factors
    labels = [
        f"row {n}\n" + setting_text(factors, x).replace(", ", "\n") for n, x in enumerate(front.x, start=1)
    ]
    values = [(aim, outlook.values(aim).mean(axis=1)) for aim in problem.goals.aims]
    return [
        Figure(
            "Pareto front",
            [
                points(x, y, "trade-offs", BLUE, labels, size=9),
                points(x[:1], y[:1], "most desirable", RED, labels[:1], symbol="star", size=15),
            ],
            f"{across.quantity.header}, goal: {across.text}",
            f"{up.quantity.header}, goal: {up.text}",
            height=400,
        )
        for (across, x), (up, y) in list(combinations(values, 2))[:_MOST_MAPS]
    ]


def optimum_report(recommendation: Recommendation, figures: list[Figure]) -> Report:
    sections = [Section("The answer", [*answer_blocks(recommendation), figures])]
    if len(recommendation.x) > 3:
        table = recommendation.table.set_axis(range(1, len(recommendation.x) + 1))
        table = table if table[DOUBT].any() else table.drop(columns=DOUBT)
        sections.append(Section("All settings", [table.rename_axis("row").reset_index()]))
    return Report("Recommended settings", recommendation.problem.study.trials.source, sections)


def window_maps(window: Window, over: Sequence[str] = ()) -> list[Figure]:
    """The chance of meeting all specs over the two named factors or, if none are, over each pair."""
    problem = window.problem
    trials, slices = problem.study.trials, Slices(problem.study, window.centre)
    named = [find_factor(trials.factors, name) for name in over]
    if named and (len(named) != 2 or named[0] == named[1]):
        raise InputError(
            "A map is over two different factors. Give --map twice, like --map current --map time."
        )
    numeric = [index for index in problem.space.free if isinstance(trials.factors[index], NumericFactor)]
    free = numeric if len(numeric) > 1 else list(problem.space.free)
    limit = problem.chance
    shades = [[0, "#f6d5bf"], [0.999 * limit, "#fdf1d8"], [limit, "#8fd6c0"], [1, "#8fd6c0"]]
    style = {"colorscale": shades, "zmin": 0, "zmax": 1, "showscale": False}
    figures = []
    for across, up in list(combinations(named or free, 2))[:_MOST_MAPS]:
        cut = slice_through(trials, window.centre, across, up)
        chance = problem.outlook(cut.x).chance_of_all(problem.goals.specs)
        x, y = ([window.low[index], window.high[index]] for index in (across, up))
        box = line(np.take(x, [0, 1, 1, 0, 0]), np.take(y, [0, 0, 1, 1, 0]), colour=INK, width=2.5)
        levels = {
            "start": limit - 0.8,
            "end": limit + 0.001,
            "size": 0.2,
            "coloring": "heatmap",
            "showlabels": True,
        }
        contours = {"contours": levels | {"labelformat": ".0%"}}
        figures.append(
            slices.map(
                cut, chance, f"{trials.headers[up]} against {trials.headers[across]}", style | contours, [box]
            )
        )
    return figures


def window_report(window: Window, over: Sequence[str] = ()) -> Report:
    problem = window.problem
    promise = (
        f"Anywhere inside these ranges, the chance that a weld meets "
        f"{listed((spec.text for spec in problem.goals.specs), separator=' and ')} is {problem.chance:.0%} or more."
    )
    legend = (
        f"Green: all specs hold with a chance of {problem.chance:.0%} or more. The box is the window, the star "
        "its centre, and circles are trial welds. Pale areas are outside the tested region. Factors that a map "
        "does not show are at the window's centre, so the green area may reach beyond the box."
    )
    table = window.table()[["factor", "window", "centre"]]
    notes = [Callout(text) for text in (NO_QUALIFICATION, *problem.notes())]
    sections = [
        Section("The window", [promise, table, *notes]),
        Section("Maps", [legend, window_maps(window, over)]),
    ]
    return Report("Process window", problem.study.trials.source, sections)

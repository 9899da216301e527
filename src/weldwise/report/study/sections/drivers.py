"""For each response that was learned: importance, effect curves and maps."""

from collections.abc import Iterator
from itertools import combinations

from weldwise.jobs.study.factors import NumericFactor
from weldwise.report.page import Block, Section
from weldwise.report.study.analysis import Analysis
from weldwise.report.study.effects import Slices
from weldwise.report.study.importance import importance_figure, ranked_factors, shapley_figure

_MOST_CURVES = 6


def sections(analysis: Analysis) -> Iterator[Section]:
    study, best = analysis.study, analysis.recommendation
    slices = Slices(study, best.x[0] if best else study.trials.typical)
    for output in analysis.learned_outputs():
        yield Section(f"What drives {study.outputs[output]}", list(_blocks(analysis, slices, output)))


def _blocks(analysis: Analysis, slices: Slices, output: int) -> Iterator[Block]:
    explanation, trials = analysis.explanation, analysis.study.trials
    ranked = ranked_factors(explanation, output)[:_MOST_CURVES]
    yield [importance_figure(explanation, output), shapley_figure(explanation, output)]
    held = "the setting above" if analysis.recommendation else "the most central trial"
    band = " The band holds 90% of welds." if output < len(trials.responses) else ""
    yield (
        f"Each curve changes one factor and holds the others at {held} (the star).{band} "
        "A dotted stretch is outside the tested region."
    )
    yield slices.curves(output, ranked)
    leading = sorted(ranked, key=lambda index: not isinstance(trials.factors[index], NumericFactor))[:3]
    if len(leading) > 1:
        yield (
            "Each map changes two factors. Circles are trial welds, whatever their other settings. "
            "Pale areas are outside the tested region."
        )
        yield [slices.contour(output, across, up) for across, up in combinations(leading, 2)]

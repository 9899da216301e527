"""Using a spot model, and looking at welds without one."""

from pathlib import Path
from typing import Annotated

import typer

from weldwise.cli.cluster import Scheduler, Workers
from weldwise.cli.flags import ModelFile, TableOutput, Texts, option
from weldwise.cli.output import AsJson, show
from weldwise.cli.reading import RecordingOptions, reading_options
from weldwise.cli.spot.options import MAX_MISS, Gap, Signals, Windows, arguments


@reading_options
def classify(
    model: ModelFile,
    signals: Signals,
    max_miss: Annotated[float | None, MAX_MISS] = None,
    gap_ms: Gap = None,
    output: TableOutput = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    recording_options: RecordingOptions | None = None,
) -> None:
    """Give each weld a verdict, with its confidence and reason."""
    given = arguments(locals())
    from weldwise import line

    if (table := line.classify(**given)) is not None:
        show(table, as_json)


@reading_options
def explain(
    model: ModelFile,
    signals: Annotated[
        str | None, typer.Argument(metavar="[SIGNALS]", help="Welds to explain one by one.")
    ] = None,
    weld: Annotated[Texts, option("--weld", "NAME", "Explain only this weld. May repeat.")] = None,
    as_json: AsJson = False,
    recording_options: RecordingOptions | None = None,
) -> None:
    """Show what a model goes by, or why a weld got its label."""
    given = arguments(locals())
    from weldwise.api import spot

    show(spot.explain(**given), as_json)


def report(
    model: ModelFile, output: Annotated[Path, option("-o --output", "FILE", "The HTML file to write.")]
) -> None:
    """Write a model's report: its scores, curves and explanations."""
    from weldwise.api import spot

    spot.report(model, output)


@reading_options
def features(
    signals: Signals,
    kind: Annotated[str, option("--kind", "KIND", "dimd, multimodal, measures or curve.")] = "dimd",
    windows: Windows = None,
    gap_ms: Gap = None,
    output: TableOutput = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    recording_options: RecordingOptions | None = None,
) -> None:
    """List each weld's features, measures or resistance curve."""
    given = arguments(locals())
    from weldwise import line

    if (table := line.features(**given)) is not None:
        show(table, as_json)

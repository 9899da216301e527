"""The commands that need measured hardness."""

from typing import Annotated

import typer

from weldwise.assignments import pairs
from weldwise.cli.cluster import Scheduler, on_cluster
from weldwise.cli.flags import ModelOutput, ReportFile, Seed, Texts, option
from weldwise.cli.output import AsJson, show
from weldwise.cli.reading import TableOptions, reading_options
from weldwise.cli.thermal.options import Maximum, Minimum, Origin
from weldwise.jobs.thermal.models import METHODS


@reading_options
def train(
    profiles: Annotated[str, typer.Argument(help="A table of section, position (mm) and the slices.")],
    hardness: Annotated[
        str, option("--hardness", "TABLE", "A table of section, position (mm), hardness and weld.")
    ],
    output: ModelOutput,
    group: Annotated[
        Texts,
        option(
            "--group", "COLUMN", "Names each section's weld, unless that column is called weld. May repeat."
        ),
    ] = None,
    model: Annotated[str, option("--model", "NAME", f"One of {', '.join(METHODS)}.")] = "auto",
    inputs: Annotated[
        Texts,
        option("--input", "COLUMN", "A process setting or other sensor to learn from. May repeat."),
    ] = None,
    settings: Annotated[
        Texts,
        option("--set", "NAME=VALUE", "A setting of the model, such as loss=shape or trials=20. May repeat."),
    ] = None,
    minimum: Minimum = None,
    maximum: Maximum = None,
    origin: Origin = None,
    seed: Seed = 0,
    report: ReportFile = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
) -> None:
    """Learn hardness from profiles, and score it on held-out welds."""
    from weldwise.api import thermal

    with on_cluster(scheduler) as executor:
        trained = thermal.train(
            profiles,
            hardness,
            group=group or (),
            model=model,
            inputs=inputs or (),
            settings=pairs(settings, "--set", "loss=shape"),
            minimum=minimum,
            maximum=maximum,
            origin=origin,
            seed=seed,
            table_options=table_options,
            output=output,
            report=report,
            executor=executor,
        )
    show(trained.scores, as_json)


@reading_options
def score(
    predicted: Annotated[Texts, typer.Argument(help="Tables of predictions, or .weld files.")] = None,
    hardness: Annotated[
        str | None,
        option(
            "--hardness", "TABLE", "The measured traverses. Without them, models show their held-out scores."
        ),
    ] = None,
    profiles: Annotated[
        str | None, option("--profiles", "TABLE", "The thermal profiles, for models to predict from.")
    ] = None,
    sections: Annotated[bool, option("--sections", "", "Print a row per model and section.")] = False,
    tolerance: Annotated[
        float, option("--tolerance", "HARDNESS", "Within which indents match, for lcss.")
    ] = 5.0,
    origin: Origin = None,
    report: ReportFile = None,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
) -> None:
    """Compare predicted with measured profiles, by ten measures."""
    from weldwise.api import thermal

    scores = thermal.score(
        predicted or (),
        hardness,
        profiles=profiles,
        tolerance=tolerance,
        origin=origin,
        table_options=table_options,
        report=report,
    )
    show(scores.table if sections else scores.summary, as_json)

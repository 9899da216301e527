"""`analyze`, `fit`, `predict` and `explain`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import weldwise
from weldwise.assignments import pairs
from weldwise.cli.cluster import Scheduler, on_cluster
from weldwise.cli.flags import ModelFile, ModelOutput, Seed, TableOutput, Texts, option
from weldwise.cli.output import AsJson, note_written, show, show_text, show_unless_written
from weldwise.cli.reading import TableOptions, reading_options
from weldwise.cli.study import options
from weldwise.errors import InputError

app = typer.Typer()


@app.command()
@reading_options
@options.limit_options
def analyze(
    table: options.TrialTable,
    output: Annotated[Path, option("-o --output", "FOLDER", "For the report and model.")],
    response: options.Responses = None,
    factor: options.Factors = None,
    group: options.Groups = None,
    goal: options.Goals = None,
    chance: options.Chance = 0.9,
    model: options.ModelName = "auto",
    settings: options.ModelSettings = None,
    seed: Seed = 0,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
    **limits: Any,
) -> None:
    """From trial welds to recommended settings and a report."""
    analysis = weldwise.analyze(
        table,
        response or (),
        factors=factor or (),
        group=group or (),
        goals=goal or (),
        chance=chance,
        model=model,
        settings=pairs(settings, "--set", "epochs=200"),
        seed=seed,
        output=output,
        table_options=table_options,
        **limits,
    )
    tables = {"scores": analysis.scores, "importance": analysis.importance, "settings": analysis.settings}
    show_text(analysis.summary(), tables, as_json)
    note_written(output / "report.html", output / "model.weld")


@app.command()
@reading_options
def fit(
    table: options.TrialTable,
    output: ModelOutput,
    response: options.Responses = None,
    factor: options.Factors = None,
    group: options.Groups = None,
    condition: options.Conditions = None,
    step: options.Steps = None,
    model: options.ModelName = "auto",
    settings: options.ModelSettings = None,
    seed: Seed = 0,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
) -> None:
    """Fit a model to trial welds, and score it on unseen ones."""
    with on_cluster(scheduler) as executor:
        study = weldwise.fit(
            table,
            response or (),
            factors=factor or (),
            group=group or (),
            conditions=condition or (),
            steps=step or (),
            model=model,
            settings=pairs(settings, "--set", "epochs=200"),
            seed=seed,
            output=output,
            table_options=table_options,
            executor=executor,
        )
    show(study.scores, as_json)
    note_written(output)


At = Annotated[Texts, option("--at", "NAME=VALUE", "One factor of a setting.")]
SettingsTable = Annotated[str | None, typer.Argument(metavar="[TABLE]", help="Settings, a row each.")]


@app.command()
@reading_options
def predict(
    model: ModelFile,
    table: SettingsTable = None,
    at: At = None,
    output: TableOutput = None,
    level: options.Level = 0.9,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
) -> None:
    """Predict each response, with its interval, at given settings."""
    settings = _settings(table, at)
    if settings is None:
        raise InputError("Give a table of settings, or one setting like --at current=150 --at voltage=22.")
    found = weldwise.predict(model, settings, level=level, output=output, table_options=table_options)
    show_unless_written(found, output, as_json)


@app.command()
@reading_options
def explain(
    model: ModelFile,
    table: SettingsTable = None,
    at: At = None,
    output: TableOutput = None,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
) -> None:
    """Show what drives each response, overall or at given settings."""
    found = weldwise.explain(model, _settings(table, at), output=output, table_options=table_options)
    show_unless_written(found, output, as_json)


def _settings(table: str | None, at: Texts) -> str | dict[str, str] | None:
    if table and at:
        raise InputError("Give either a table or --at, not both.")
    return pairs(at, "--at", "current=150") or table

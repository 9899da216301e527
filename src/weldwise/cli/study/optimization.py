"""`optimize` and `window`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import weldwise
from weldwise.cli.flags import ModelFile, ReportFile, Seed, Texts, option
from weldwise.cli.output import AsJson, note_written, show
from weldwise.cli.study import options

app = typer.Typer()


@app.command()
@options.limit_options
def optimize(
    model: ModelFile,
    goal: options.Goals = None,
    count: Annotated[int | None, option("-n --count", "COUNT", "The most settings to list.")] = None,
    chance: options.Chance = 0.9,
    pareto: Annotated[bool, option("--pareto", "", "List the front of trade-offs.")] = False,
    paper: Annotated[bool, option("--paper", "", "Use paper 001's swarm and objective.")] = False,
    output: Annotated[
        Path | None,
        option("-o --output", "SHEET", "A run sheet of confirmation welds."),
    ] = None,
    report: ReportFile = None,
    seed: Seed = 0,
    as_json: AsJson = False,
    **limits: Any,
) -> None:
    """Find the settings that best meet the goals."""
    found = weldwise.optimize(
        model,
        goal or (),
        count=count,
        chance=chance,
        pareto=pareto,
        paper=paper,
        report=report,
        output=output,
        seed=seed,
        **limits,
    )
    show(found, as_json)
    note_written(report, output)


@app.command()
@options.limit_options
def window(
    model: ModelFile,
    goal: options.Goals = None,
    chance: options.Chance = 0.9,
    report: ReportFile = None,
    over: Annotated[Texts, option("--map", "NAME", "A map's axis. Give two.")] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
    **limits: Any,
) -> None:
    """Find the ranges inside which all specs hold."""
    show(
        weldwise.window(
            model, goal or (), chance=chance, over=over or (), report=report, seed=seed, **limits
        ),
        as_json,
    )
    note_written(report)

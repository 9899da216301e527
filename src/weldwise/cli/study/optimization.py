"""`optimize` and `window`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import weldwise
from weldwise.cli.output import AsJson, show
from weldwise.cli.study import options

app = typer.Typer()


@app.command()
@options.limit_options
def optimize(
    model: options.ModelFile,
    goal: options.Goals = None,
    count: Annotated[int | None, typer.Option("--count", "-n", help="The most settings to list.")] = None,
    chance: options.Chance = 0.9,
    pareto: Annotated[bool, typer.Option("--pareto", help="List the front of trade-offs.")] = False,
    paper: Annotated[bool, typer.Option("--paper", help="Use paper 001's swarm and objective.")] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="SHEET", help="A run sheet of confirmation welds."),
    ] = None,
    report: options.ReportFile = None,
    seed: options.Seed = 0,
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


@app.command()
@options.limit_options
def window(
    model: options.ModelFile,
    goal: options.Goals = None,
    chance: options.Chance = 0.9,
    report: options.ReportFile = None,
    over: Annotated[
        options.Texts, typer.Option("--map", metavar="NAME", help="A map's axis. Give two.")
    ] = None,
    seed: options.Seed = 0,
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

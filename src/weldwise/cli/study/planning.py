"""`weldwise design`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import weldwise
from weldwise.cli.output import AsJson, show
from weldwise.cli.reading import TableOptions, reading_options
from weldwise.feedback import note

app = typer.Typer()


def _option(text: str, metavar: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=text, show_default=False)


@app.command()
@reading_options
def design(
    factors: Annotated[
        list[str],
        _option(
            "'current (A)=130..170:5' (the :5 is the step) or 'pin=SC,SS,TC'. May repeat.",
            "FACTOR",
            "--factor",
            "-f",
        ),
    ],
    kind: Annotated[
        str | None,
        typer.Argument(
            help="factorial, fractional, ccd, box-behnken, taguchi, screening, space-filling or optimal. "
            "Without it, one is chosen for --runs.",
        ),
    ] = None,
    responses: Annotated[
        list[str] | None,
        _option("A result to measure, such as 'UTS (MPa)'. May repeat.", "NAME", "--response", "-r"),
    ] = None,
    runs: Annotated[int | None, _option("The most new welds to make.", "COUNT", "--runs", "-n")] = None,
    output: Annotated[
        Path | None, _option("The .xlsx or .csv file to write.", "FILE", "--output", "-o")
    ] = None,
    replicates: Annotated[int, _option("Weld each run so many times.", "COUNT")] = 1,
    levels: Annotated[
        int | None, _option("factorial, taguchi: levels of each numeric factor.", "COUNT")
    ] = None,
    center: Annotated[int | None, _option("Runs at the centre.", "COUNT", "--center", "--centre")] = None,
    rotatable: Annotated[
        bool, _option("ccd: five levels, still inside the ranges.", "", "--rotatable")
    ] = False,
    resolution: Annotated[int | None, _option("fractional: 3, 4 or 5.", "NUMBER")] = None,
    terms: Annotated[
        str | None, _option("optimal: linear, interactions, squares or quadratic.", "MODEL")
    ] = None,
    constraints: Annotated[
        list[str] | None,
        _option(
            "A rule such as 'arc energy<=1.2' or 'if pin=SS: speed<=2'. May repeat.", "RULE", "--constraint"
        ),
    ] = None,
    given: Annotated[
        list[str] | None, _option("A formula's input, such as process=TIG. May repeat.", "NAME=VALUE")
    ] = None,
    add_to: Annotated[str | None, _option("A table of runs already made, to build on.", "TABLE")] = None,
    seed: Annotated[int, _option("Another number gives another order.", "NUMBER")] = 0,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
) -> None:
    """Plan trial welds: a run sheet in random order, with empty columns for the results."""
    sheet = weldwise.design(
        kind,
        factors=factors,
        responses=responses or (),
        runs=runs,
        replicates=replicates,
        levels=levels,
        center=center,
        rotatable=rotatable,
        resolution=resolution,
        terms=terms,
        constraints=constraints or (),
        given=given or (),
        add_to=add_to,
        seed=seed,
        output=output,
        table_options=table_options,
    )
    if output is None or as_json:
        show(sheet, as_json)
    if output is not None:
        note(f"Wrote {output}. Weld in its order, fill in the results, and give it to `weldwise analyze`.")

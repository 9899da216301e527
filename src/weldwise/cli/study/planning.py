"""`weldwise design`."""

from typing import Annotated

import typer

import weldwise
from weldwise.cli.flags import Seed, TableOutput, Texts, option
from weldwise.cli.output import AsJson, show
from weldwise.cli.reading import TableOptions, reading_options
from weldwise.cli.study import options
from weldwise.feedback import note

app = typer.Typer()


@app.command()
@reading_options
def design(
    factors: Annotated[
        list[str],
        option(
            "-f --factor",
            "FACTOR",
            "'current (A)=130..170:5' (the :5 is the step) or 'pin=SC,SS,TC'. May repeat.",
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
        Texts, option("-r --response", "NAME", "A result, such as 'UTS (MPa)'. May repeat.")
    ] = None,
    runs: Annotated[int | None, option("-n --runs", "COUNT", "The most new welds to make.")] = None,
    output: TableOutput = None,
    replicates: Annotated[int, option("--replicates", "COUNT", "Weld each run so many times.")] = 1,
    levels: Annotated[
        int | None, option("--levels", "COUNT", "factorial, taguchi: levels of each numeric factor.")
    ] = None,
    center: Annotated[int | None, option("--center --centre", "COUNT", "Runs at the centre.")] = None,
    rotatable: Annotated[bool, option("--rotatable", "", "ccd: five levels, inside the ranges.")] = False,
    resolution: Annotated[int | None, option("--resolution", "NUMBER", "fractional: 3, 4 or 5.")] = None,
    terms: Annotated[
        str | None, option("--terms", "MODEL", "optimal: linear, interactions, squares or quadratic.")
    ] = None,
    constraints: Annotated[
        Texts,
        option("--constraint", "RULE", "Such as 'arc energy<=1.2' or 'if pin=SS: speed<=2'. May repeat."),
    ] = None,
    given: options.Given = None,
    add_to: Annotated[str | None, option("--add-to", "TABLE", "Runs already made, to build on.")] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
) -> None:
    """Plan trial welds, as a run sheet in random order."""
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

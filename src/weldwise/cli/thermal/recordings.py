"""The commands that read or make infrared recordings."""

from pathlib import Path
from typing import Annotated, Any

import typer

from weldwise.assignments import pairs
from weldwise.cli.flags import ModelFile, ReportFile, Seed, TableOutput, Texts, option
from weldwise.cli.output import AsJson, show
from weldwise.cli.reading import TableOptions, reading_options
from weldwise.cli.thermal.frames import frame_options
from weldwise.cli.thermal.options import Cut, Maximum, Minimum, Speed, Start, Step
from weldwise.errors import InputError


@reading_options
@frame_options
def extract(
    recordings: Annotated[
        list[Path], typer.Argument(help="Infrared files, or folders with a file per frame.")
    ],
    speed: Speed = None,
    cut: Cut = None,
    cuts: Annotated[
        str | None,
        option("--cuts", "TABLE", "Cuts as a table of weld, section, along (mm) and speed (mm/s)."),
    ] = None,
    weld: Annotated[str | None, option("--weld", "NAME", "The weld's name, if not the recording's.")] = None,
    start: Start = 0.0,
    step: Step = 0.5,
    slicing: Any = None,
    camera: Any = None,
    output: TableOutput = None,
    report: ReportFile = None,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
) -> None:
    """Take the temperature profiles across the seam at each cut."""
    from weldwise.api import thermal

    if slicing is None:
        raise InputError("Give the size of a pixel on the plate with --pixel, in mm.")
    if cut and cuts:
        raise InputError("Give the cuts with --cut or with --cuts, not both.")
    extraction = thermal.extract(
        recordings,
        slicing,
        speed=speed,
        cuts=cuts or cut or (),
        start=start,
        step=step,
        camera=camera,
        weld=weld,
        table_options=table_options,
        output=output,
        report=report,
    )
    if output is None:
        show(extraction.table, as_json)


@reading_options
@frame_options
def predict(
    model: ModelFile,
    profiles: Annotated[
        str, typer.Argument(help="A table of profiles, or a recording with --pixel and --speed.")
    ],
    minimum: Minimum = None,
    maximum: Maximum = None,
    summary: Annotated[
        bool, option("--summary", "", "Print a row per section: zone, extremes, verdict.")
    ] = False,
    inputs: Annotated[
        Texts, option("--input", "NAME=VALUE", "A further input of the model. May repeat.")
    ] = None,
    input_table: Annotated[
        str | None, option("--inputs", "TABLE", "Further inputs, with a row per section or weld.")
    ] = None,
    speed: Speed = None,
    cut: Cut = None,
    start: Start = 0.0,
    step: Step = 0.5,
    slicing: Any = None,
    camera: Any = None,
    output: TableOutput = None,
    report: ReportFile = None,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
) -> None:
    """Predict each hardness profile with its band and verdict, or map a whole seam."""
    from weldwise.api import thermal

    prediction = thermal.predict(
        model,
        profiles,
        slicing,
        minimum=minimum,
        maximum=maximum,
        inputs=pairs(inputs, "--input", "current (A)=60"),
        input_table=input_table,
        speed=speed,
        cuts=cut or (),
        start=start,
        step=step,
        camera=camera,
        table_options=table_options,
        output=output,
        report=report,
    )
    show(prediction.summary if summary or output else prediction.table, as_json)


def simulate(
    output: Annotated[Path, option("-o --output", "FOLDER", "Where to write the tables and recordings.")],
    alloy: Annotated[
        str, option("--alloy", "NAME", "nickel, which softens, or steel, which hardens.")
    ] = "nickel",
    welds: Annotated[int, option("--welds", "COUNT", "How many welds.")] = 9,
    sections: Annotated[int, option("--sections", "COUNT", "Cuts in each weld.")] = 10,
    recordings: Annotated[
        int, option("--recordings", "COUNT", "How many welds get a TIFF stack, of up to 36 MB.")
    ] = 1,
    seed: Seed = 0,
) -> None:
    """Make simulated recordings, profiles and traverses to try the tools on."""
    from weldwise.api import thermal

    thermal.simulate(alloy, welds=welds, sections=sections, seed=seed, recordings=recordings, output=output)

"""`weldwise thermal`: hardness from infrared frames."""

import typer

from weldwise.cli.thermal.learning import score, train
from weldwise.cli.thermal.recordings import extract, predict, simulate

_commands = typer.Typer(
    no_args_is_help=True, help="Estimate the hardness across a seam from infrared frames."
)
for _command in (extract, train, predict, score, simulate):
    _commands.command()(_command)

app = typer.Typer()
app.add_typer(_commands, name="thermal")

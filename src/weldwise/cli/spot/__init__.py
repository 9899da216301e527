"""`weldwise spot`: verdicts on spot welds from their signals."""

import typer

from weldwise.cli.spot.judging import classify, explain, features, report
from weldwise.cli.spot.learning import compare, train
from weldwise.cli.spot.trying import replay, simulate

_commands = typer.Typer(no_args_is_help=True, help="Judge each spot weld from its current and voltage.")
for _command in (train, classify, report, explain, compare, features, simulate, replay):
    _commands.command()(_command)

app = typer.Typer()
app.add_typer(_commands, name="spot")

"""`weldwise serve`, and `weldwise verdicts` for what it has stored."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from weldwise import line
from weldwise.assignments import pairs
from weldwise.cli.flags import TableOutput, Texts, option
from weldwise.cli.output import AsJson, show
from weldwise.feedback import note
from weldwise.line.settings import DATABASE, Settings

app = typer.Typer()
commands = typer.Typer(
    no_args_is_help=True, help="Query, label and export the verdicts that a service stored."
)
app.add_typer(commands, name="verdicts")


_SHOWN = 100
_ON_A_TERMINAL = ["time", "gun", "part", "weld", "verdict", "confidence", "reason", "label"]

Db = Annotated[
    str, option("--db", "URL", "A SQLite file, or postgresql://USER@HOST/NAME.", envvar="WELDWISE_DB")
]
Gun = Annotated[str | None, option("--gun", "NAME", "Only this gun.")]
Part = Annotated[str | None, option("--part", "NAME", "Only this part.")]
Program = Annotated[str | None, option("--program", "NAME", "Only this program.")]
Since = Annotated[
    str | None, option("--since", "TIME", "From this local time on, such as '2026-03-02 06:00'.")
]
Until = Annotated[str | None, option("--until", "TIME", "Before this time.")]
Limit = Annotated[
    int | None,
    option(
        "-n --limit", "COUNT", f"Only the newest: {_SHOWN} on a terminal, if not given.", min=1, max=2**62
    ),
]


@app.command()
def serve(
    models: Annotated[
        list[Path] | None, typer.Argument(metavar="MODEL...", help="Model files of any kind.")
    ] = None,
    port: Annotated[int, option("--port", "PORT", "0 takes a free one.")] = Settings.port,
    host: Annotated[
        str, option("--host", "ADDRESS", "Any other than loopback needs a token.")
    ] = Settings.host,
    db: Db = DATABASE,
    guns: Annotated[
        Texts,
        option("--gun", "NAME=MODEL", "A gun's own spot model. NAME may hold *. May repeat."),
    ] = None,
    programs: Annotated[
        Texts, option("--program", "NAME=MODEL", "A program's own, which goes first. May repeat.")
    ] = None,
    token: Annotated[
        str | None, option("--token", "SECRET", "What callers must send.", envvar="WELDWISE_TOKEN")
    ] = None,
    cert: Annotated[Path | None, option("--cert", "FILE", "A PEM certificate, for HTTPS.")] = None,
    key: Annotated[Path | None, option("--key", "FILE", "The certificate's private key.")] = None,
    mqtt: Annotated[
        str | None,
        option("--mqtt", "URL", "Also take welds from mqtt[s]://USER@HOST/PREFIX.", envvar="WELDWISE_MQTT"),
    ] = None,
    mqtt_ca: Annotated[
        Path | None, option("--mqtt-ca", "FILE", "Who signed the broker's certificate.")
    ] = None,
    mqtt_client: Annotated[
        str | None,
        option("--mqtt-client", "ID", "The broker keeps welds under this id while the service is away."),
    ] = None,
    mqtt_group: Annotated[
        str | None,
        option("--mqtt-group", "NAME", "Share the broker's welds with the group's other services."),
    ] = None,
    false_alarm_every: Annotated[
        int, option("--false-alarm-every", "WELDS", "How rarely a steady gun may raise a drift alarm.")
    ] = Settings.false_alarm_every,
    part_welds: Annotated[
        int | None,
        option("--part-welds", "COUNT", "The welds that a part should get, unless its messages say."),
    ] = None,
    wait: Annotated[
        float, option("--wait", "SECONDS", "The silence after which a part or stream counts as finished.")
    ] = Settings.wait,
    max_body: Annotated[float, option("--max-body", "MB", "The largest message.")] = Settings.max_body,
    queue: Annotated[int, option("--queue", "COUNT", "How many requests may wait.")] = Settings.queue,
) -> None:
    """Answer welds over HTTP and MQTT, and store each verdict."""
    options: dict[str, Any] = dict(locals())
    options["guns"] = pairs(guns, "--gun", "G1=g1.weld")
    options["programs"] = pairs(programs, "--program", "P7=p7.weld")
    line.serve(options.pop("models") or [], **options)


@commands.command("list")
def list_verdicts(
    db: Db = DATABASE,
    gun: Gun = None,
    part: Part = None,
    program: Program = None,
    verdict: Annotated[str | None, option("--verdict", "NAME", "Only this verdict, such as review.")] = None,
    labelled: Annotated[
        bool | None, option("--labelled/--unlabelled", "", "Only welds with a label, or without one.")
    ] = None,
    since: Since = None,
    until: Until = None,
    limit: Limit = None,
    output: TableOutput = None,
    as_json: AsJson = False,
) -> None:
    """List stored verdicts, the newest first."""
    filters = {"gun": gun, "part": part, "program": program, "verdict": verdict, "labelled": labelled}
    most = limit if output else _most(limit, as_json)
    table = line.verdicts(db, **filters, since=since, until=until, limit=most, output=output)
    if table is not None:
        _show(table[_ON_A_TERMINAL] if _is_read(as_json) else table, as_json, limit)


@commands.command()
def label(
    weld: Annotated[str, typer.Argument(metavar="WELD", help="The weld's id.")],
    label: Annotated[str, typer.Argument(metavar="LABEL", help="What it really was. '' takes a label back.")],
    db: Db = DATABASE,
    gun: Annotated[str | None, option("--gun", "NAME", "Its gun, if several have a weld of this id.")] = None,
    inspector: Annotated[str, option("--inspector", "NAME", "Who found it.")] = "",
    as_json: AsJson = False,
) -> None:
    """Record what an inspector found."""
    show(line.label(db, weld, label or None, gun=gun, inspector=inspector), as_json)


@commands.command()
def export(
    output: Annotated[Path, option("-o --output", "FILE", "The signals: a .parquet or .csv file.")],
    labels: Annotated[
        Path | None, option("--labels", "FILE", "The labels, if not beside the signals.")
    ] = None,
    db: Db = DATABASE,
    gun: Gun = None,
    part: Part = None,
    program: Program = None,
    since: Since = None,
    until: Until = None,
) -> None:
    """Write the labelled welds as signals and labels for spot train."""
    line.export(db, output, labels=labels, gun=gun, part=part, program=program, since=since, until=until)


@commands.command()
def guns(db: Db = DATABASE, as_json: AsJson = False) -> None:
    """List each gun's verdicts, last dressing and drift alarm."""
    _show(line.guns(db), as_json)


@commands.command()
def dress(gun: Annotated[str, typer.Argument(metavar="GUN")], db: Db = DATABASE) -> None:
    """Record a tip dressing, which resets the gun's chart."""
    line.dress(db, gun)


@commands.command()
def parts(
    db: Db = DATABASE,
    part: Part = None,
    status: Annotated[
        Literal["short", "open", "complete"] | None, option("--status", "", "Only such parts.")
    ] = None,
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """List each part's welds against the number expected."""
    _show(line.parts(db, part=part, status=status, limit=_most(limit, as_json)), as_json, limit)


@commands.command()
def events(
    db: Db = DATABASE,
    kind: Annotated[str | None, option("--kind", "KIND", "Such as drift, conflict or malformed.")] = None,
    gun: Gun = None,
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """List alarms, conflicts, malformed messages and other events."""
    _show(line.events(db, kind=kind, gun=gun, limit=_most(limit, as_json)), as_json, limit)


def _is_read(as_json: bool) -> bool:
    return sys.stdout.isatty() and not as_json


def _most(limit: int | None, as_json: bool) -> int | None:
    return limit or (_SHOWN if _is_read(as_json) else None)


def _in_local_time(table: Any) -> Any:
    for column in {"time", "last_weld", "dressed"} & set(table):
        table[column] = table[column].map(
            lambda text: f"{datetime.fromisoformat(text).astimezone():%Y-%m-%d %H:%M:%S}", na_action="ignore"
        )
    return table


def _show(table: Any, as_json: bool, limit: int | None = 0) -> None:
    """A `limit` of None stands for the default, of which a terminal's reader is told."""
    show(_in_local_time(table) if _is_read(as_json) else table, as_json)
    if limit is None and len(table) == _most(limit, as_json):
        note(f"These are the newest {_SHOWN}. Give --limit for more.")

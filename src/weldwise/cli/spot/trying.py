"""`spot simulate` and `spot replay`, which stand in for a welder."""

import sys
from pathlib import Path
from typing import Annotated

from weldwise.cli.flags import Seed, option
from weldwise.cli.output import AsJson, show
from weldwise.cli.reading import RecordingOptions, reading_options
from weldwise.cli.spot.options import Signals, arguments
from weldwise.line.settings import URL


def simulate(
    output: Annotated[Path, option("-o --output", "FILE", "The signals: a .parquet or .csv file.")],
    labels: Annotated[
        Path | None, option("--labels", "FILE", "The labels, if not beside the signals.")
    ] = None,
    count: Annotated[int, option("-n --count", "COUNT", "How many welds.")] = 200,
    current: Annotated[float, option("--current", "KA", "The set current.")] = 8.0,
    duration: Annotated[float, option("--duration", "MS", "The length of a pulse.")] = 240.0,
    pulses: Annotated[int, option("--pulses", "COUNT", "Pulses a weld, 40 ms apart.")] = 1,
    wear: Annotated[float, option("--wear", "LEVEL", "Tip wear: 0 is new, 1 is due for dressing.")] = 0.25,
    rate: Annotated[float, option("--rate", "HZ", "Samples per second.")] = 10_000,
    defects: Annotated[float, option("--defects", "SHARE", "The share of welds that are disturbed.")] = 0.8,
    ac: Annotated[bool, option("--ac", "", "50 Hz AC in place of MFDC.")] = False,
    continuous: Annotated[bool, option("--continuous", "", "One recording, without weld names.")] = False,
    seed: Seed = 0,
) -> None:
    """Make simulated welds with their labels, to try things out on."""
    given = arguments(locals())
    from weldwise.api import spot

    spot.simulate(**given)


@reading_options
def replay(
    signals: Signals,
    url: Annotated[str, option("--url", "URL", "The service, or its broker as mqtt://HOST.")] = URL,
    gun: Annotated[str | None, option("--gun", "NAME", "The gun to send the welds as.")] = None,
    program: Annotated[str | None, option("--program", "NAME", "Their program.")] = None,
    part: Annotated[str | None, option("--part", "NAME", "Their part.")] = None,
    pace: Annotated[
        float | None, option("--pace", "COUNT", "Messages a second, if not at full speed.")
    ] = None,
    chunk_ms: Annotated[
        float | None, option("--chunk", "MS", "Send a stream in chunks of this length.")
    ] = None,
    token: Annotated[
        str | None, option("--token", "SECRET", "The service's token.", envvar="WELDWISE_TOKEN")
    ] = None,
    ca: Annotated[Path | None, option("--ca", "FILE", "Who signed its certificate, for TLS.")] = None,
    as_json: AsJson = False,
    recording_options: RecordingOptions | None = None,
) -> None:
    """Play recordings into a running service, as a welder would."""
    given = arguments(locals())
    from weldwise import line

    table = line.replay(**given)
    show(table.loc[:, :"reason"] if sys.stdout.isatty() and not as_json else table, as_json)

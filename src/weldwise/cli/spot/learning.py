"""`spot train` and `spot compare`."""

from typing import Annotated

from weldwise.cli.cluster import Scheduler
from weldwise.cli.flags import ModelOutput, ReportFile, Seed, Texts, option
from weldwise.cli.output import AsJson, show
from weldwise.cli.reading import RecordingOptions, TableOptions, reading_options
from weldwise.cli.spot.options import MAX_MISS, Gap, Signals, Windows, arguments
from weldwise.jobs.spot.methods import METHODS

_MODELS = f"One of {', '.join(METHODS)}."
_LABELS = option("--labels", "TABLE", "A table of weld, label and any more columns.")

Label = Annotated[
    str | None, option("--label", "COLUMN", "The column to learn, if not 'label'. It may be numeric.")
]
Group = Annotated[Texts, option("--group", "COLUMN", "Score on unseen groups, such as days. May repeat.")]
Good = Annotated[str | None, option("--good", "LABEL", "The acceptable label, if not normal, good or ok.")]
Tune = Annotated[str | None, option("--tune", "grid|random", "Search a published method's settings.")]


@reading_options
def train(
    signals: Signals,
    output: ModelOutput,
    labels: Annotated[str | None, _LABELS] = None,
    label: Label = None,
    group: Group = None,
    model: Annotated[str, option("--model", "NAME", _MODELS)] = "auto",
    good: Good = None,
    max_miss: Annotated[float, MAX_MISS] = 0.02,
    false_alarm: Annotated[
        float, option("--false-alarm", "RATE", "The share of good welds outside the band.")
    ] = 0.01,
    program: Annotated[
        str | None, option("--program", "COLUMN", "The column that names each weld's program.")
    ] = None,
    minimum: Annotated[
        float | None, option("--min", "VALUE", "The least acceptable value of a numeric label.")
    ] = None,
    windows: Windows = None,
    tune: Tune = None,
    gap_ms: Gap = None,
    test: Annotated[
        str | None, option("--test", "SIGNALS", "Independent welds to score the model on.")
    ] = None,
    test_labels: Annotated[
        str | None, option("--test-labels", "TABLE", "Their labels, if not in --labels.")
    ] = None,
    report: ReportFile = None,
    seed: Seed = 0,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
    recording_options: RecordingOptions | None = None,
) -> None:
    """Learn from labelled welds, or from good welds alone."""
    given = arguments(locals(), "scheduler")
    from weldwise.api import spot
    from weldwise.line.cluster import workers

    with workers(scheduler, _processes([model], tune)) as executor:
        trained = spot.train(**given, executor=executor)
    show(spot.scores(trained), as_json)


@reading_options
def compare(
    signals: Signals,
    labels: Annotated[str, _LABELS],
    label: Label = None,
    group: Group = None,
    model: Annotated[Texts, option("--model", "NAME", f"{_MODELS} May repeat.")] = None,
    good: Good = None,
    max_miss: Annotated[float, MAX_MISS] = 0.02,
    windows: Windows = None,
    tune: Tune = None,
    gap_ms: Gap = None,
    seed: Seed = 0,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
    recording_options: RecordingOptions | None = None,
) -> None:
    """Score several methods on the same unseen welds."""
    given = arguments(locals(), "scheduler")
    from weldwise.api import spot
    from weldwise.line.cluster import workers

    with workers(scheduler, _processes(model, tune)) as executor:
        table = spot.compare(**given, executor=executor)
    show(table, as_json)


def _processes(models: Texts, tune: str | None) -> int | None:
    """One where more would not pay for their start, and otherwise one per core."""
    return 1 if models and not tune and all(METHODS[name].pace == "quick" for name in models) else None

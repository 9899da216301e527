"""The stored verdicts as tables, straight from the store, whether or not a service is running."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from weldwise.api.outputs import check_outputs
from weldwise.errors import InputError
from weldwise.feedback import note, track
from weldwise.files.atomic import PathLike
from weldwise.files.recordings import Recording
from weldwise.files.writing import write_batches, write_table
from weldwise.line import curves
from weldwise.line.messages import Parsed, complaint
from weldwise.line.settings import DATABASE, Settings
from weldwise.line.store import queries
from weldwise.line.store.database import Database
from weldwise.line.store.ledger import Ledger
from weldwise.line.store.queries import Filter, Label, Record
from weldwise.wording import counted

_PAGE = 20_000
_WELDS_AT_ONCE = 1000


def verdicts(
    db: PathLike = DATABASE, *, limit: int | None = None, output: PathLike | None = None, **filters: Any
) -> pd.DataFrame | None:
    """Stored verdicts, the newest first, by `gun`, `part`, `program`, `verdict`, `labelled`, `since` and `until`.

    With `output` they go to that file a page at a time, however many they are, and nothing is returned.
    """
    wanted = _checked(Filter, **filters)
    with Database(db) as database:
        check_outputs(database.file, table=output)
        pages = _pages(database, wanted, limit)
        if output is None:
            return pd.concat(pages, ignore_index=True)
        write_batches(pages, output)
    return None


def label(
    db: PathLike, weld: str, label: str | None, *, gun: str | None = None, inspector: str = ""
) -> pd.DataFrame:
    """Record what a weld really was, or take its label back with None."""
    told = _checked(Label, weld=weld, label=label, gun=gun, inspector=inspector)
    with Database(db) as database, database.writing() as connection:
        return pd.DataFrame([queries.set_label(connection, told)]).drop(columns="curve")


def export(db: PathLike, output: PathLike, *, labels: PathLike | None = None, **filters: Any) -> pd.DataFrame:
    """Write the labelled welds' curves as signals for `spot train`, and return their labels.

    The labels are written to `labels`, or beside `output`.
    """
    wanted = _checked(Filter, **filters | {"labelled": True})
    labels = labels or Path(output).with_name(f"{Path(output).stem}-labels.csv")
    rows: list[Record] = []
    with Database(db) as database, database.reading() as connection:
        check_outputs(database.file, table=output, second_table=labels)
        write_batches(_signals(queries.with_curves(connection, wanted), rows), output)
    write_table(table := pd.DataFrame(rows), labels)
    note(f"Wrote {counted(len(table), 'labelled weld')} to {output}, and their labels to {labels}.")
    return table


def guns(db: PathLike = DATABASE) -> pd.DataFrame:
    """Each gun's last dressing, any alarm, and its count of each verdict."""
    with Database(db) as database, database.reading() as connection:
        rows = queries.find_guns(connection)
    counts = pd.DataFrame([row["verdicts"] for row in rows]).fillna(0).astype(int)
    return pd.concat([_table(rows, "gun welds last_weld since_dressing dressed alarm"), counts], axis=1)


def dress(db: PathLike, gun: str) -> None:
    """Record a tip dressing, which resets the gun's chart and its alarm."""
    with Database(db) as database, database.writing() as connection:
        queries.find_gun(connection, gun)
        ledger = Ledger(connection, Settings(), [gun])
        ledger.dress(gun)
        ledger.close()
    note(f"The chart of gun {gun!r} starts anew.")


def parts(
    db: PathLike = DATABASE, *, part: str | None = None, status: str | None = None, limit: int | None = None
) -> pd.DataFrame:
    """Each part's count of welds. Its `status` is `short`, `open` or `complete`."""
    with Database(db) as database, database.reading() as connection:
        return _table(
            queries.find_parts(connection, part, status, limit), "part welds expected status last_weld"
        )


def events(
    db: PathLike = DATABASE, *, kind: str | None = None, gun: str | None = None, limit: int | None = None
) -> pd.DataFrame:
    """Alarms, conflicts, malformed messages, dressings, outages and new models, the newest first."""
    with Database(db) as database, database.reading() as connection:
        return _table(queries.find_events(connection, kind, gun, limit), "time kind gun subject detail")


def _checked(shape: type[Parsed], **fields: Any) -> Parsed:
    for name in ("since", "until"):
        if isinstance(text := fields.get(name), str):
            try:
                fields[name] = datetime.fromisoformat(text.strip())
            except ValueError:
                raise InputError(
                    f"--{name} is {text!r}. Write it like 2026-03-02 or '2026-03-02 14:30'."
                ) from None
    try:
        return shape(**fields)
    except ValidationError as error:
        raise InputError(complaint(error.errors()[0])) from None


def _table(rows: list[Record], columns: str) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=columns.split())


def _pages(database: Database, wanted: Filter, limit: int | None) -> Iterator[pd.DataFrame]:
    """Each page is a transaction of its own, so a long export holds up no writer."""
    with database.reading() as connection:
        estimates = queries.estimate_headers(connection, wanted, limit)
    types = dict.fromkeys(queries.HEADERS, "str") | {"simulated": "bool", "seq": "int64"}
    types |= dict.fromkeys(["confidence", *estimates], "float64")
    while True:
        with database.reading() as connection:
            rows = queries.weld_rows(connection, wanted, min(_PAGE if limit is None else limit, _PAGE)).all()
        *stored, estimated = zip(*rows, strict=True) if rows else [()] * (len(queries.HEADERS) + 1)
        columns: dict[str, Any] = dict(zip(queries.HEADERS, stored, strict=True))
        columns["time"] = list(map(datetime.isoformat, columns["time"]))
        columns |= {header: [(one or {}).get(header) for one in estimated] for header in estimates}
        yield pd.DataFrame({header: pd.array(columns[header], kind) for header, kind in types.items()})
        limit = None if limit is None else limit - len(rows)
        if len(rows) < _PAGE or limit == 0:
            return
        wanted = wanted.model_copy(update={"before": rows[-1].seq})


def _signals(stored: Iterator[tuple[Record, bytes]], labels: list[Record]) -> Iterator[pd.DataFrame]:
    """Tables of signals in their plain form. Each weld's row is added to `labels`."""
    welds, channels = track(stored, "Exporting"), None
    while batch := list(islice(welds, _WELDS_AT_ONCE)):
        recordings = []
        for weld, curve in batch:
            recording = curves.recording_of("/".join(filter(None, (weld["gun"], weld["weld"]))), curve)
            if (channels := channels or recording.channels.keys()) != recording.channels.keys():
                raise InputError(
                    f"Weld {recording.name} has other channels than the welds before it, so they cannot "
                    "train one model. Export them apart, with --gun, --program or --since."
                )
            labels.append(_label_row(recording.name, weld))
            recordings.append(recording)
        yield _long_table(recordings)
    if not labels:
        raise InputError("No labelled weld with a curve matches. Label some with: weldwise verdicts label")


def _long_table(recordings: list[Recording]) -> pd.DataFrame:
    names = pd.array([one.name for one in recordings], "str").repeat([len(one.time) for one in recordings])
    parts = [{"time (ms)": one.time * 1000} | one.channels for one in recordings]
    numbers = {header: np.concatenate([part[header] for part in parts]).round(6) for header in parts[0]}
    return pd.DataFrame({"weld": names} | numbers)


def _label_row(name: str, weld: Record) -> Record:
    known = {field: weld[field] for field in ("label", "gun", "program", "part", "inspector", "verdict")}
    source = "simulated" if "simulated" in weld["weld"] else "line"
    return {"weld": name, **known, "day": weld["time"][:10], "source": source}

"""The tables as they are now. A change here needs a new file in migrations/versions, and a new VERSION."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

VERSION = "1"
VERSION_TABLE = "weldwise_version"


class Moment(sa.TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        if value and not value.tzinfo:
            return datetime.combine(value, value.time(), UTC)  # five times as fast as `replace`
        return value and value.astimezone(UTC)


def _columns(
    kind: Any, names: str, *, nullable: bool = False, primary_key: bool = False
) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=nullable, primary_key=primary_key) for name in names.split()]


_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_UNCHECKED = sa.text("verdict = 'review' AND label IS NULL")
_LABELLED = sa.text("label IS NOT NULL")

metadata = sa.MetaData()

welds = sa.Table(
    "welds",
    metadata,
    *_columns(_SERIAL, "seq", primary_key=True),
    *_columns(sa.Text, "weld gun program part verdict likeliest reason model fingerprint"),
    *_columns(Moment, "time received"),
    *_columns(sa.Boolean, "simulated"),
    *_columns(sa.Double, "confidence level rise fall", nullable=True),
    *_columns(sa.JSON(none_as_null=True), "estimates", nullable=True),
    *_columns(sa.Text, "label inspector", nullable=True),
    *_columns(Moment, "labelled", nullable=True),
    *_columns(sa.LargeBinary, "digest"),
    *_columns(sa.LargeBinary, "curve", nullable=True),
    sa.Index("welds_key", "weld", "gun", unique=True),
    sa.Index("welds_gun", "gun", "time", "seq"),
    sa.Index("welds_part", "part", "time", "seq"),
    sa.Index("welds_time", "time", "seq"),
    sa.Index("welds_unchecked", "time", "seq", sqlite_where=_UNCHECKED, postgresql_where=_UNCHECKED),
    sa.Index("welds_labelled", "time", "seq", sqlite_where=_LABELLED, postgresql_where=_LABELLED),
)

guns = sa.Table(
    "guns",
    metadata,
    *_columns(sa.Text, "gun", primary_key=True),
    *_columns(sa.JSON, "verdicts"),
    *_columns(sa.BigInteger, "since_dressing"),
    *_columns(sa.Double, "rise fall"),
    *_columns(sa.Text, "measure alarm", nullable=True),
    *_columns(Moment, "last_weld dressed", nullable=True),
)

baselines = sa.Table(
    "baselines",
    metadata,
    *_columns(sa.Text, "gun baseline", primary_key=True),
    *_columns(sa.LargeBinary, "history"),
)

# `due` is when the part is given up for finished. It is null from then on.
parts = sa.Table(
    "parts",
    metadata,
    *_columns(sa.Text, "part", primary_key=True),
    *_columns(sa.BigInteger, "welds"),
    *_columns(sa.BigInteger, "expected", nullable=True),
    *_columns(Moment, "last_weld"),
    *_columns(Moment, "due", nullable=True),
    sa.Index("parts_due", "due"),
    sa.Index("parts_last_weld", "last_weld"),
)

events = sa.Table(
    "events",
    metadata,
    *_columns(_SERIAL, "seq", primary_key=True),
    *_columns(Moment, "time"),
    *_columns(sa.Text, "kind gun subject detail"),
    sa.Index("events_kind", "kind", "seq"),
)

# Places count samples: those before `settled` are done with, and those from `next` on are yet to be read.
# `resumed` is where the stream last went on after a break.
streams = sa.Table(
    "streams",
    metadata,
    *_columns(sa.Text, "gun stream", primary_key=True),
    *_columns(sa.Text, "layout"),
    *_columns(sa.BigInteger, "settled next welds"),
    *_columns(sa.BigInteger, "resumed", nullable=True),
    *_columns(Moment, "due", nullable=True),
    sa.Index("streams_due", "due"),
)

# A chunk keeps its `body` until it is settled. Its answer held the welds after `welds_before`, to `welds_after`.
chunks = sa.Table(
    "chunks",
    metadata,
    *_columns(sa.Text, "gun stream", primary_key=True),
    *_columns(sa.BigInteger, "start", primary_key=True),
    *_columns(sa.BigInteger, "stop welds_before welds_after"),
    *_columns(sa.LargeBinary, "digest"),
    *_columns(sa.LargeBinary, "body", nullable=True),
)

"""Reading the store, and recording an inspector's label. Every result is ready for JSON."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import Field

from weldwise.errors import InputError
from weldwise.jobs.spot.verdict import NO_WELD, REVIEW, SENSOR_FAULT
from weldwise.line import curves
from weldwise.line.errors import NotFoundError
from weldwise.line.messages import Name, Shape, Text, Time
from weldwise.line.store import schema
from weldwise.line.store.schema import welds

Record = dict[str, Any]
PartStatus = Literal["short", "open", "complete"]

_ANSWER = "weld verdict likeliest confidence reason gun program part time model fingerprint simulated"
_FIELDS = _ANSWER.split()
ANSWERED = [welds.c[name] for name in [*_FIELDS, "estimates"]]
HEADERS = [*_FIELDS, "label", "inspector", "seq"]
_LISTED = [welds.c[name] for name in [*HEADERS, "estimates"]]
_NEWEST_FIRST = welds.c.time.desc(), welds.c.seq.desc()


class Filter(Shape):
    gun: Text | None = None
    part: Text | None = None
    program: Text | None = None
    verdict: Name | None = None
    labelled: bool | None = None
    since: Time | None = None
    until: Time | None = Field(default=None, description="The first time that is left out.")
    before: int | None = Field(
        default=None, ge=0, lt=2**63, description="For the next page: the last weld's seq."
    )

    model_config = Shape.model_config | {"extra": "forbid"}


class Label(Shape):
    weld: Name
    label: Name | None = Field(description="What the weld really was. Null takes the label back.")
    gun: Text | None = Field(default=None, description="Needed where several guns have a weld of this id.")
    inspector: Text = ""


def answer_of(row: Mapping[Any, Any]) -> Record:
    return plain({name: row[name] for name in _FIELDS}) | (row["estimates"] or {})


def plain(row: Mapping[Any, Any]) -> Record:
    return {name: value.isoformat() if isinstance(value, datetime) else value for name, value in row.items()}


def find_welds(connection: sa.Connection, wanted: Filter, limit: int | None) -> list[Record]:
    """The newest first."""
    return [_listed(row) for row in weld_rows(connection, wanted, limit).mappings()]


def weld_rows(connection: sa.Connection, wanted: Filter, limit: int | None) -> sa.CursorResult[Any]:
    """As they are stored: `HEADERS`, and then the estimates."""
    query = sa.select(*_LISTED).where(*_conditions(wanted)).order_by(*_NEWEST_FIRST).limit(limit)
    return connection.execute(query)


def estimate_headers(connection: sa.Connection, wanted: Filter, limit: int | None) -> list[str]:
    """The further fields of these welds' verdicts, from models of a numeric label."""
    found = sa.select(*welds.c["seq", "fingerprint", "estimates"]).where(*_conditions(wanted))
    latest = found.order_by(*_NEWEST_FIRST).limit(limit).subquery()
    firsts = sa.select(sa.func.min(latest.c.seq)).where(latest.c.estimates.is_not(None))
    query = sa.select(welds.c.estimates).where(welds.c.seq.in_(firsts.group_by(latest.c.fingerprint)))
    return list(dict.fromkeys(header for estimates in connection.scalars(query) for header in estimates))


def with_curves(connection: sa.Connection, wanted: Filter) -> Iterator[tuple[Record, bytes]]:
    """The oldest first, a few at a time."""
    query = sa.select(*_LISTED, welds.c.curve).where(*_conditions(wanted), welds.c.curve.is_not(None))
    for row in connection.execute(
        query.order_by(welds.c.time, welds.c.seq).execution_options(yield_per=500)
    ).mappings():
        yield _listed(row), row["curve"]


def find_weld(connection: sa.Connection, weld: str, gun: str | None) -> Record:
    query = sa.select(*_LISTED, welds.c.curve).where(welds.c.weld == weld, *_conditions(Filter(gun=gun)))
    rows = connection.execute(query.order_by(welds.c.gun).limit(2)).mappings().all()
    if not rows:
        raise NotFoundError(f"No weld {weld!r}{'' if gun is None else f' of gun {gun!r}'} is stored.")
    if len(rows) > 1:
        raise InputError(
            f"Guns {rows[0]['gun']!r} and {rows[1]['gun']!r} both have a weld {weld!r}. Name the gun."
        )
    return _listed(rows[0]) | {"curve": rows[0]["curve"] and curves.points(rows[0]["curve"])}


def set_label(connection: sa.Connection, told: Label) -> Record:
    if (told.label or "").lower() in (REVIEW, SENSOR_FAULT, NO_WELD):
        raise InputError(f"{told.label!r} is a verdict, and cannot be a label. Say what the weld really was.")
    weld = find_weld(connection, told.weld, told.gun)
    values = {"label": told.label, "inspector": told.label and told.inspector}
    now = datetime.now(UTC)
    connection.execute(
        welds.update().where(welds.c.seq == weld["seq"]), values | {"labelled": told.label and now}
    )
    if weld["label"] not in (None, told.label):
        detail = f"The label {weld['label']!r} by {weld['inspector']!r} was changed to {told.label!r}."
        change = {"time": now, "kind": "label", "gun": weld["gun"], "subject": told.weld, "detail": detail}
        connection.execute(schema.events.insert(), change)
    return weld | values


def find_guns(connection: sa.Connection) -> list[Record]:
    names = "verdicts", "last_weld", "since_dressing", "dressed", "alarm"
    return [
        plain(
            {"gun": row["gun"], "welds": sum(row["verdicts"].values())} | {name: row[name] for name in names}
        )
        for row in connection.execute(sa.select(schema.guns).order_by(schema.guns.c.gun)).mappings()
    ]


def find_gun(connection: sa.Connection, gun: str) -> Record:
    guns = schema.guns.c
    query = sa.select(guns.gun, guns.measure, guns.alarm, guns.dressed).where(guns.gun == gun)
    if (row := connection.execute(query).mappings().first()) is None:
        raise NotFoundError(f"No weld of gun {gun!r} is stored.")
    return plain(row)


def chart_points(connection: sa.Connection, gun: str, limit: int) -> list[Record]:
    query = sa.select(*welds.c["seq", "weld", "time", "level", "rise", "fall"])
    query = query.where(welds.c.gun == gun, welds.c.level.is_not(None)).order_by(*_NEWEST_FIRST)
    return [plain(row) for row in connection.execute(query.limit(limit)).mappings()][::-1]


def find_parts(
    connection: sa.Connection, part: str | None, status: str | None, limit: int | None
) -> list[Record]:
    parts = schema.parts.c
    state = sa.case(
        (parts.expected.is_(None), "open"),
        (parts.welds >= parts.expected, "complete"),
        (parts.due >= datetime.now(UTC), "open"),
        else_="short",
    ).label("status")
    query = sa.select(parts.part, parts.welds, parts.expected, state, parts.last_weld)
    query = query.where(*_equal((parts.part, part), (state, status))).order_by(
        parts.last_weld.desc(), parts.part
    )
    return [plain(row) for row in connection.execute(query.limit(limit)).mappings()]


def find_events(
    connection: sa.Connection, kind: str | None, gun: str | None, limit: int | None
) -> list[Record]:
    events = schema.events
    query = sa.select(events).where(*_equal((events.c.kind, kind), (events.c.gun, gun)))
    return [
        plain(row) for row in connection.execute(query.order_by(events.c.seq.desc()).limit(limit)).mappings()
    ]


def _listed(row: Mapping[Any, Any]) -> Record:
    return answer_of(row) | {name: row[name] for name in ("label", "inspector", "seq")}


def _equal(*pairs: tuple[Any, str | None]) -> list[Any]:
    return [column == value for column, value in pairs if value is not None]


def _conditions(wanted: Filter) -> list[Any]:
    conditions = _equal(
        (welds.c.gun, wanted.gun), (welds.c.part, wanted.part), (welds.c.program, wanted.program)
    )
    if wanted.verdict is not None:
        # Only a literal lets the planner use the index of unchecked welds.
        conditions.append(
            welds.c.verdict == sa.literal(wanted.verdict, literal_execute=wanted.verdict == REVIEW)
        )
    if wanted.labelled is not None:
        conditions.append(welds.c.label.is_not(None) if wanted.labelled else welds.c.label.is_(None))
    if wanted.since is not None:
        conditions.append(welds.c.time >= wanted.since)
    if wanted.before is not None:
        last = welds.alias()
        time = sa.select(last.c.time).where(last.c.seq == wanted.before).scalar_subquery()
        conditions += [welds.c.time <= time, (welds.c.time < time) | (welds.c.seq < wanted.before)]
    if wanted.until is not None:  # after `before`, since SQLite seeks to the first upper bound only
        conditions.append(welds.c.time < wanted.until)
    return conditions

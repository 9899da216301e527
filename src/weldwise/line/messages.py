"""What senders send: a weld or a chunk of a stream, as JSON or in the binary form.

The binary form is `WELD`, the length of a JSON header as a little-endian uint32, that header, and then each
channel's samples in turn, little-endian. The header lists each channel's `name`, `type`, `scale` and `offset`.
"""

import hashlib
import json
import struct
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, Generic, Literal, TypeVar

import meteorjson
import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from weldwise.errors import InputError
from weldwise.learn.frozen import Array

_MAGIC = b"WELD"
_PREFIX = struct.Struct("<4sI")
_MOST_CHANNELS = 32


def in_utc(time: datetime) -> datetime:
    """A time without a zone is this computer's local time."""
    if not 1971 <= time.year <= 2999:
        raise ValueError("the year must lie from 1971 to 2999")
    return time.astimezone(UTC)


_PRINTABLE = r"^[^\x00-\x1f\x7f]*$"
Name = Annotated[str, Field(min_length=1, max_length=200, pattern=_PRINTABLE)]
Text = Annotated[str, Field(max_length=200, pattern=_PRINTABLE)]
Detail = Annotated[Text, BeforeValidator(lambda text: "" if text is None else text)]
Time = Annotated[datetime, AfterValidator(in_utc)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]


class Shape(BaseModel):
    """Unknown fields are ignored, so that a gateway's own additions cost no verdict."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)


class Signal(Shape):
    rate_hz: float = Field(ge=1, le=1e8, description="Samples per second.")
    gun: Detail = ""
    program: Detail = ""
    part: Detail = ""
    part_welds: Count | None = Field(default=None, description="How many welds the part should get.")
    time: Time | None = Field(default=None, description="When the first sample was taken.")


class Weld(Signal):
    weld: Name


class Chunk(Signal):
    stream: Name
    start: int = Field(ge=0, le=2**52, description="How many samples of the stream came before this chunk.")
    last: bool = False


class Dressing(Shape):
    gun: Text


class Part(Shape):
    part: Name
    part_welds: Count


class _Samples(Shape):
    channels: dict[Name, Annotated[list[float | None], Field(fail_fast=True)]] = Field(
        min_length=1, max_length=_MOST_CHANNELS, description="The samples under each header. A gap is null."
    )


class _Channel(Shape):
    name: Name
    type: Literal["int16", "float32", "float64"] = "float32"
    scale: float = Field(1.0, allow_inf_nan=False)
    offset: float = Field(0.0, allow_inf_nan=False)

    model_config = ConfigDict(extra="forbid")


class _Layout(Shape):
    channels: list[_Channel] = Field(min_length=1, max_length=_MOST_CHANNELS)


Head = TypeVar("Head", bound=Signal)
Parsed = TypeVar("Parsed", bound=BaseModel)


@dataclass(frozen=True, eq=False)
class Message(Generic[Head]):
    """Each of `channels` is (samples,)."""

    head: Head
    channels: dict[str, Array]

    def __len__(self) -> int:
        return len(next(iter(self.channels.values())))

    def seconds(self, start: int = 0) -> Array:
        return np.arange(start, start + len(self), dtype=float) / self.head.rate_hz


def decode(body: bytes, head: type[Head]) -> Message[Head]:
    if body.startswith(_MAGIC):
        header, channels = _unpack(body)
        parsed = parse(header, head)
    else:
        whole, channels = _read_json(body, json_form(head))
        parsed = head.model_construct(**{name: getattr(whole, name) for name in head.model_fields})
    lengths = {name: len(values) for name, values in channels.items()}
    if len(set(lengths.values())) > 1 or not all(lengths.values()):
        raise InputError(f"Every channel needs the same number of samples, at least one, but has {lengths}.")
    return Message(parsed, channels)


@cache
def json_form(head: type[Signal]) -> type[_Samples]:
    return type(head.__name__, (_Samples, head), {"__module__": __name__})


def parse(body: bytes, shape: type[Parsed]) -> Parsed:
    try:
        return shape.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        raise InputError(complaint(error.errors(include_input=False)[0])) from None


def complaint(error: Mapping[str, Any]) -> str:
    place = ".".join(str(step)[:60] for step in error["loc"])
    is_unprintable = error["type"] == "string_pattern_mismatch"
    cause = "Leave out tabs, line breaks and other control characters" if is_unprintable else error["msg"]
    return f"{place or 'The message'}: {cause}."


def encode(channels: Mapping[str, Array], *, dtype: str = "float32", **fields: Any) -> bytes:
    """The binary form of a message: `encode({"current (kA)": samples}, weld="17", rate_hz=100_000)`.

    With `dtype="int16"`, each channel is spread over that type's range, and may have no gaps.
    """
    layout, blocks = [], []
    for name, samples in channels.items():
        values, scaling = np.asarray(samples), {}
        if dtype == "int16":
            low, high = float(values.min()), float(values.max())
            scaling = {"scale": (high - low) / 65534 or 1.0, "offset": (high + low) / 2}
            values = np.rint((values - scaling["offset"]) / scaling["scale"])
        layout.append({"name": name, "type": dtype, **scaling})
        blocks.append(values.astype(np.dtype(dtype).newbyteorder("<")).tobytes())
    header = json.dumps(fields | {"channels": layout}, separators=(",", ":"), default=str).encode()
    return b"".join([_PREFIX.pack(_MAGIC, len(header)), header, *blocks])


def digest(channels: Mapping[str, Array], rate_hz: float) -> bytes:
    """Equal for equal samples, at float32's precision, in whichever form and order they were sent."""
    hashed = hashlib.sha256(struct.pack("<f", rate_hz))
    for name in sorted(channels):
        hashed.update(name.encode())
        with np.errstate(over="ignore"):
            hashed.update(channels[name].astype("<f4").data)
    return hashed.digest()[:16]


def _read_json(body: bytes, shape: type[_Samples]) -> tuple[_Samples, dict[str, Array]]:
    with suppress(ValueError, TypeError, LookupError, AttributeError, struct.error):
        return _read_usual_json(body, shape)
    whole = parse(body, shape)
    return whole, {name: np.array(values, dtype=float) for name, values in whole.channels.items()}


def _read_usual_json(body: bytes, shape: type[_Samples]) -> tuple[_Samples, dict[str, Array]]:
    """Twice as fast as `parse`, to which it leaves gaps and the wording of what is wrong."""
    fields = meteorjson.loads(body)
    if any(isinstance(value, float) and abs(value) >= 2**63 for value in fields.values()):
        raise ValueError("This may be a long id that was rounded.")
    whole = shape.model_validate(fields | {"channels": {name: [] for name in fields["channels"]}})
    channels = {}
    for name, values in zip(whole.channels, fields["channels"].values(), strict=True):
        channels[name] = np.empty(len(values))
        struct.Struct(f"{len(values)}d").pack_into(channels[name].data, 0, *values)  # faster than NumPy
    return whole, channels


def _unpack(body: bytes) -> tuple[bytes, dict[str, Array]]:
    place = _PREFIX.size + int.from_bytes(body[len(_MAGIC) : _PREFIX.size], "little")
    if place > len(body):
        raise InputError(
            "The message ends inside its header. Give the header's length as a little-endian uint32."
        )
    header = body[_PREFIX.size : place]
    layout = parse(header, _Layout).channels
    types = [np.dtype(channel.type).newbyteorder("<") for channel in layout]
    count, rest = divmod(len(body) - place, sum(kind.itemsize for kind in types))
    if rest:
        raise InputError(
            f"{len(body) - place} bytes of samples do not fill the channels evenly. Check each type."
        )
    channels = {}
    for channel, kind in zip(layout, types, strict=True):
        if channel.name in channels:
            raise InputError(f"The channel {channel.name!r} is listed twice. Give each its own name.")
        values = np.frombuffer(body, kind, count, place).astype(float)
        is_plain = channel.scale == 1 and channel.offset == 0
        channels[channel.name] = values if is_plain else values * channel.scale + channel.offset
        place += count * kind.itemsize
    return header, channels

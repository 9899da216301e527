"""Playing recordings into a service, as a welder's controller would send them."""

import json
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np
import pandas as pd

from weldwise.api.spot.sources import Signals, recordings
from weldwise.errors import InputError
from weldwise.feedback import Silent, listening, note, track
from weldwise.files.atomic import PathLike
from weldwise.files.columns import name_key
from weldwise.files.options import RecordingOptions
from weldwise.files.recordings import Recording
from weldwise.jobs.spot.cleaning import evenly_spaced
from weldwise.jobs.spot.survey import survey
from weldwise.line.broker import Broker
from weldwise.line.client import Client
from weldwise.line.errors import UnavailableError, error_of
from weldwise.line.messages import encode
from weldwise.line.settings import URL

# The kind of message, the fields that its answer will repeat, and its body.
Send = Callable[[str, dict[str, Any], bytes], Any]

_CHUNK_MS = 100.0
_SECONDS_FOR_AN_ANSWER = 30


def replay(
    signals: Signals,
    url: str = URL,
    *,
    gun: str | None = None,
    program: str | None = None,
    part: str | None = None,
    pace: float | None = None,
    chunk_ms: float | None = None,
    token: str | None = None,
    ca: PathLike | None = None,
    recording_options: RecordingOptions | None = None,
) -> pd.DataFrame:
    """The service's verdict on each weld. `url` is the service's, or its broker's.

    A recording of several welds goes as a stream in chunks, as does every recording if `chunk_ms` is given.
    `pace` is in messages a second. The signals' own gun, program and part are sent unless others are given.
    """
    for option, value in (("--pace", pace), ("--chunk", chunk_ms)):
        if value is not None and not 0.001 <= value <= 1e6:
            raise InputError(f"{option} is {value:g}. Give a number from 0.001 to 1000000.")
    told = {"gun": gun, "program": program, "part": part}
    messages = (
        message
        for one in recordings(signals, recording_options)
        for message in _messages(one, told, chunk_ms)
    )
    verdicts: list[dict[str, Any]] = []
    with _through_broker(url, ca) if url.startswith("mqtt") else _direct(url, token, ca) as send:
        began = time.monotonic()
        for number, (kind, key, body) in enumerate(track(messages, "Sending")):
            if pace:
                time.sleep(max(began + number / pace - time.monotonic(), 0))
            answer = send(kind, key, body)
            verdicts += answer["welds"] if kind == "chunks" else [answer]
    if not verdicts:
        raise InputError("The service found no weld in the signals. Check the current's channel and unit.")
    if repeats := sum(verdict["repeat"] for verdict in verdicts):
        note(f"{repeats} of {len(verdicts)} welds were stored already, and got their stored verdicts.")
    return pd.DataFrame(verdicts).astype({"confidence": float})


def _messages(
    recording: Recording, told: dict[str, str | None], chunk_ms: float | None
) -> Iterator[tuple[str, dict[str, Any], bytes]]:
    details = {name_key(name): value for name, value in recording.details.items()}
    fields: dict[str, Any] = {
        name: details.get(name) if text is None else text for name, text in told.items()
    }
    name, channels, interval = recording.name.strip(), recording.channels, 0.001
    if len(recording.time) > 1 and recording.time[-1] > recording.time[0]:
        channels, interval = _at_one_rate(recording)
    fields |= {"rate_hz": float(f"{1 / interval:.9g}"), "dtype": "float64"}
    if chunk_ms is None and (recording.single or not _holds_several(recording)):
        yield "welds", {"weld": name}, encode(channels, weld=name, **fields)
        return
    count, size = len(next(iter(channels.values()))), max(round((chunk_ms or _CHUNK_MS) / 1000 / interval), 1)
    for start in range(0, count, size):
        chunk = {header: values[start : start + size] for header, values in channels.items()}
        key: dict[str, Any] = {"stream": name, "start": start}
        yield "chunks", key, encode(chunk, last=start + size >= count, **key, **fields)


def _at_one_rate(recording: Recording) -> tuple[dict[str, np.ndarray], float]:
    """The channels and their interval. Rows that are absent become gaps, so that the service sees the hole."""
    channels, interval = evenly_spaced(recording.name, recording.time, recording.channels)
    if channels is recording.channels:
        return channels, interval
    time = recording.time
    even = time[0] + np.arange(len(next(iter(channels.values())))) * interval
    after = np.searchsorted(time, even).clip(1, len(time) - 1)
    absent = np.minimum(even - time[after - 1], time[after] - even) > 2 * interval
    return {header: np.where(absent, np.nan, values) for header, values in channels.items()}, interval


def _holds_several(recording: Recording) -> bool:
    try:
        with listening(Silent()):
            return len(survey([recording]).welds) > 1
    except InputError:
        return False


@contextmanager
def _direct(url: str, token: str | None, ca: PathLike | None) -> Iterator[Send]:
    with Client(url, token, ca=ca) as client:
        yield lambda kind, _, body: client.send(kind, body)


@contextmanager
def _through_broker(url: str, ca: PathLike | None) -> Iterator[Send]:
    broker, own = Broker(url, ca=ca), f"replay-{secrets.token_hex(4)}"
    replies: SimpleQueue[Any] = SimpleQueue()
    broker.client.on_message = lambda _, __, message: replies.put(json.loads(message.payload))

    def send(kind: str, key: dict[str, Any], body: bytes) -> Any:
        broker.client.publish(f"{broker.prefix}/{kind}/{own}", body, qos=1)
        while True:
            try:
                reply = replies.get(timeout=_SECONDS_FOR_AN_ANSWER)
            except Empty:
                raise UnavailableError(
                    f"No verdict came from {broker.name}. Check that weldwise serve runs with that --mqtt."
                ) from None
            if "status" in reply:
                raise error_of(reply["status"], reply["detail"])
            if key.items() <= reply.items():  # a broker may deliver an earlier reply twice
                return reply

    broker.connect([f"{broker.prefix}/{topic}/{own}" for topic in ("verdicts", "receipts", "errors")])
    try:
        yield send
    finally:
        broker.close()

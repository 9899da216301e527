"""The service and its store. Sender, broker and database share the computer with it, on loopback."""

import itertools
import json
import shutil
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from line_rig import PATIENCE, Child, Mosquitto, Postgres, Service, free_port, message, wait_for

from timing.cases import Case, each_size, feature
from timing.inputs import CSV_WELDS, GUNS, STORED, raw_welds
from timing.meter import Meter, measure
from timing.senders import UNDER_WAY, Http, Mqtt
from weldwise import line

WELD = 2500, "samples"
STEADY = 150, "welds"
PACE = 150
WARM_UP, FLAT_OUT = 20, 600


def cases():
    plain = "plain FastAPI, JSON", partial(_flat_out, _plain_endpoint, _as_json)
    for name, server, form in [
        ("POST /welds, JSON", _service, _as_json),
        ("POST /welds, binary", _service, _as_binary),
        ("POST /welds, binary, PostgreSQL", partial(_service, postgres=True), _as_binary),
        ("MQTT, binary", partial(_service, mqtt=True), _as_binary),
    ]:
        yield Case(f"{name}: a weld, flat out", "service", WELD, partial(_flat_out, server, form), *plain)
    for name, server in [("HTTP", _service), ("MQTT", partial(_service, mqtt=True))]:
        yield Case(
            f"{name} at {PACE} welds a second: 99% within", "service", STEADY, partial(_steady, server)
        )
    yield Case("other endpoints", "service", STORED, each_size(_endpoints))
    yield Case("replay", "command", CSV_WELDS, _replay)
    yield from _store()


def _store():
    columns = (
        "weld verdict likeliest confidence reason gun program part time model fingerprint label inspector"
    )
    query = f"SELECT {', '.join(columns.split())} FROM welds ORDER BY time DESC"
    yield from feature(
        "verdicts list",
        STORED,
        command="verdicts list --db store.db -o out/v.csv",
        python="line.verdicts('store.db', output='out/v.csv')",
        setup="from weldwise import line",
        peer=(
            "pandas",
            f"import sqlite3; pandas.read_sql({query!r}, sqlite3.connect('store.db')).to_csv('out/v.csv')",
        ),
    )
    for name, options, arguments in [
        ("export", "-o out/w.parquet", "'out/w.parquet'"),
        ("label", "7 cold", "'7', 'cold'"),
        ("dress", "G1", "'G1'"),
        *((name, "", "") for name in ("guns", "parts", "events")),
    ]:
        yield from feature(
            f"verdicts {name}",
            STORED,
            command=f"verdicts {name} {options} --db store.db",
            python=f"line.{name}('store.db', {arguments})",
            setup="from weldwise import line",
            seconds=0,
        )


def _as_binary(welds, rate):
    return lambda number: message(welds, number, rate, GUNS)


def _as_json(welds, rate):
    texts = [
        json.dumps({name: values.astype(float).round(3).tolist() for name, values in weld.items()}).encode()
        for weld in welds
    ]
    form = b'{"weld":"%d","gun":"G%d","part":"body %d","rate_hz":%d,"channels":%s}'
    return lambda number: form % (number, number % GUNS, number // 40, rate, texts[number % len(texts)])


@contextmanager
def _service(inputs, *, postgres=False, mqtt=False):
    """The server's process and a sender."""
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        options = ["--db", stack.enter_context(Postgres()).url if postgres else Path(folder, "verdicts.db")]
        options += ["--mqtt", stack.enter_context(Mosquitto(folder)).url] if mqtt else []
        service = stack.enter_context(Service(inputs["spot.weld"], *options))
        yield service, stack.enter_context(closing(Mqtt(options[-1]) if mqtt else Http(service.port)))


@contextmanager
def _plain_endpoint(inputs):
    port = free_port()
    with (
        TemporaryDirectory() as folder,
        Child(sys.executable, "-m", "peers.endpoint", inputs["spot.cbm"], port, folder, port=port) as server,
        closing(Http(port)) as sender,
    ):
        yield server, sender


def _send(sender, body_of, numbers, pace=None):
    """When each weld was due, and when it was answered. Without a pace, each waits only for room."""
    due = time.perf_counter() + np.arange(len(numbers)) / (pace or np.inf)
    for number, moment in zip(numbers, due, strict=True):
        time.sleep(max(moment - time.perf_counter(), 0))
        if not sender.room.acquire(timeout=PATIENCE):
            raise TimeoutError(f"{UNDER_WAY} welds got no answer.")
        sender.send(number, body_of(number))
    wait_for(lambda: all(number in sender.answered for number in numbers), "every verdict", 20)
    return due, np.array([sender.answered[number] for number in numbers])


def _flat_out(start, form, sizes):
    with start(sizes[0]) as (server, sender):
        for first, inputs in zip(itertools.count(0, WARM_UP + FLAT_OUT), sizes):
            rate = 4 * inputs.count(WELD)
            body_of, numbers = form(raw_welds(inputs, rate), rate), range(first, first + WARM_UP + FLAT_OUT)
            _send(sender, body_of, numbers[:WARM_UP])
            with Meter(server.process.pid) as meter:
                due, answered = _send(sender, body_of, numbers[WARM_UP:])
            yield "", meter.figure((answered.max() - due[0]) / FLAT_OUT, FLAT_OUT)


def _steady(start, sizes):
    body_of, first = _as_binary(raw_welds(sizes[0], 100_000), 100_000), WARM_UP
    with start(sizes[0]) as (server, sender):
        _send(sender, body_of, range(WARM_UP))
        for count in (inputs.count(STEADY) for inputs in sizes):
            with Meter(server.process.pid) as meter:
                due, answered = _send(sender, body_of, range(first, first := first + count), PACE)
            yield "", meter.figure(np.quantile(answered - due, 0.99), count)


def _endpoints(inputs):
    """One request at a time, through `line.Client`. The predictions are of 1 or 10 rows and seams."""
    models = inputs.make_for("spot.weld study.weld seam.weld")
    settings = pd.read_csv(inputs["settings.csv"]).head(inputs.scale).to_dict("records")
    profiles = pd.read_csv(inputs["new-profiles.csv"])
    profiles = json.loads(profiles[profiles["weld"].factorize()[0] < inputs.scale].to_json(orient="records"))
    welds, chunks = raw_welds(inputs, 100_000, 5), itertools.count()
    # Each weld is followed by as long a pause, and comes in chunks of 125 ms.
    stream = {
        name: np.concatenate([np.r_[weld[name][:25_000], np.zeros(25_000)] for weld in welds])
        for name in welds[0]
    }

    def chunk():
        number = next(chunks)
        samples = {name: values.reshape(-1, 12_500)[number % 20] for name, values in stream.items()}
        return client.send("chunks", line.encode(samples, stream="s", start=number * 12_500, rate_hz=100_000))

    with TemporaryDirectory() as folder:
        service = Service(*models, "--db", shutil.copy(inputs["store.db"], folder))
        began = time.perf_counter()
        with service, line.Client(service.url) as client:
            ready = time.perf_counter() - began
            yield (
                "serve: ready, with three models",
                measure(lambda: ready, Meter(service.process.pid), seconds=0),
            )
            for name, request in {
                "POST /chunks": chunk,
                "POST /models/NAME/predict, study": partial(client.predict, "study", settings),
                "POST /models/NAME/predict, thermal": partial(client.predict, "seam", profiles),
                "POST /labels": partial(client.label, "7", "cold"),
                "POST /dressings": partial(client.dress, "G2"),
                "POST /parts": partial(client.expect, "body 1", 40),
                "GET /welds": partial(client.welds, gun="G1"),
                "GET /welds, the review queue": partial(client.welds, verdict="review", labelled=False),
                "GET /welds, an unused program": partial(client.welds, program="P2"),
                "GET /welds/ID": partial(client.weld, "7"),
                "GET /guns": client.guns,
                "GET /chart": partial(client.chart, "G1"),
                "GET /parts": partial(client.parts, "short"),
                "GET /events": client.events,
                "GET /models": client.models,
                "GET /health": client.health,
            }.items():
                request()
                yield name, measure(request, Meter(service.process.pid), seconds=0.15)


def _replay(sizes):
    for inputs in sizes:
        with _service(inputs) as (service, _):
            (case,) = feature(
                "", CSV_WELDS, command=f"spot replay signals.csv --url {service.url}", seconds=0
            )
            yield from case.ours([inputs])

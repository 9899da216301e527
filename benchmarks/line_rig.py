"""The real parts of a line as child processes on loopback, for the line's benchmarks and tests."""

import getpass
import http.client
import json
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from weldwise import line, spot
from weldwise.jobs.spot.simulator import Simulation

LOOPBACK = "127.0.0.1"
PATIENCE = 120
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def wait_for(condition, what, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.02)
    return result


def free_port():
    """Below the ports that the system hands out, so none of its connections takes it during a restart."""
    for port in random.SystemRandom().sample(range(20_000, 32_000), 50):
        with suppress(OSError), socket.create_server((LOOPBACK, port)):
            return port
    raise OSError("Found no free port.")


def program(name):
    folders = [*map(str, Path("/usr/lib/postgresql").glob("*/bin")), "/usr/sbin", os.environ["PATH"]]
    return shutil.which(name, path=os.pathsep.join(folders))


def train(path, **settings):
    """A model of simulated welds."""
    recordings, labels = Simulation(count=200, rate=settings.pop("rate", 100_000)).run()
    spot.train(recordings, labels, output=path, **settings)
    return path


def raw_welds(count=50, rate=100_000):
    """Each simulated weld's channels: 250 ms of current and voltage."""
    recordings, _ = Simulation(count=count, rate=rate, seed=1).run()
    return [{name: values.astype(np.float32) for name, values in one.channels.items()} for one in recordings]


class Child:
    """A process that runs inside a `with` block, and may be stopped and started again there."""

    stop_signal = signal.SIGTERM

    def __init__(self, *command, port=None, **options):
        self.command, self.port, self.options = [str(part) for part in command], port, options
        self.process = None

    def __enter__(self):
        self._logs = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.output = Path(self._logs.name, "log").open("ab")
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.stop()
        self.output.close()
        self._logs.cleanup()

    @property
    def log(self):
        return Path(self.output.name).read_text(encoding="utf-8", errors="replace")

    def start(self):
        own = {name: value for name, value in os.environ.items() if not name.startswith("WELDWISE_")}
        options = self.options | {"env": own | ONE_THREAD | self.options.get("env", {})}
        self.process = subprocess.Popen(self.command, stdout=self.output, stderr=self.output, **options)
        wait_for(lambda: self.process.poll() is not None or self.is_ready(), self.command[0])
        if self.process.poll() is not None:
            raise RuntimeError(f"{self.command[0]} did not start:\n{self.log}")

    def is_ready(self):
        with socket.socket() as probe:
            return self.port is None or probe.connect_ex((LOOPBACK, self.port)) == 0

    def stop(self):
        if self.process is None:
            return None
        self.process.send_signal(self.stop_signal)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()


class Service(Child):
    def __init__(self, *arguments, **options):
        port = free_port()
        super().__init__(
            sys.executable, "-m", "weldwise", "serve", *arguments, "--port", port, port=port, **options
        )
        self.url = f"http://{LOOPBACK}:{port}"

    def start(self):
        self.starts = self.log.count("Serving on")
        super().start()

    def is_ready(self):
        return self.log.count("Serving on") > self.starts


class Mosquitto(Child):
    def __init__(self, folder, *lines):
        port, folder = free_port(), Path(folder)
        settings = [
            f"user {getpass.getuser()}",
            "persistence true",
            f"persistence_location {folder}/",
            "max_queued_messages 100000",
            "set_tcp_nodelay true",
            f"listener {port} {LOOPBACK}",
            *(lines or ["allow_anonymous true"]),
        ]
        (folder / "mosquitto.conf").write_text("\n".join(settings) + "\n")
        super().__init__(program("mosquitto"), "-c", folder / "mosquitto.conf", port=port)
        self.url = f"mqtt://{LOOPBACK}:{port}"


class Postgres(Child):
    """It stops as if it had crashed, without a checkpoint. It refuses to run as root."""

    PASSWORD = "test-password-of-the-store"
    stop_signal = getattr(signal, "SIGQUIT", signal.SIGTERM)

    def __init__(self):
        self.folder, port = Path(tempfile.mkdtemp()), free_port()
        self.url = f"postgresql://line:{self.PASSWORD}@{LOOPBACK}:{port}/postgres"
        options = {"cwd": self.folder} | ({"user": "postgres"} if getpass.getuser() == "root" else {})
        (self.folder / "password").write_text(self.PASSWORD)
        if "user" in options:
            shutil.chown(self.folder, "postgres")
        making = [
            "-D",
            "data",
            "-U",
            "line",
            "-A",
            "scram-sha-256",
            "--pwfile",
            "password",
            "-E",
            "UTF8",
            "-N",
        ]
        subprocess.run([program("initdb"), *making], check=True, capture_output=True, **options)
        super().__init__(
            program("postgres"), "-D", "data", "-h", LOOPBACK, "-p", port, "-k", "", port=port, **options
        )

    def __exit__(self, *error):
        super().__exit__()
        shutil.rmtree(self.folder)

    def is_ready(self):
        asking = [program("pg_isready"), "-h", LOOPBACK, "-p", str(self.port)]
        return subprocess.run(asking, capture_output=True).returncode == 0

    def emptied(self):
        """The URL of its one database, with no table left in it."""
        import psycopg

        with psycopg.connect(self.url) as connection:
            connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        return self.url


class Scheduler(Child):
    """Dask's scheduler. Its own web server, like each worker's, stays on loopback."""

    def __init__(self, folder):
        port, self.folder = free_port(), folder
        self.on_loopback = ["--host", LOOPBACK, "--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0"]
        super().__init__(
            sys.executable, "-m", "dask", "scheduler", *self.on_loopback, "--port", port, port=port
        )
        self.url = f"tcp://{LOOPBACK}:{port}"

    def worker(self):
        alone = ["--nthreads", 1, "--no-nanny", "--local-directory", self.folder, "--death-timeout", PATIENCE]
        return _Worker(sys.executable, "-m", "dask", "worker", self.url, *self.on_loopback, *alone)


class _Worker(Child):
    def is_ready(self):
        return "Registered to" in self.log


class Poster:
    """A lean HTTP sender, which leaves the cores to the service."""

    def __init__(self, port):
        self.connection = http.client.HTTPConnection(LOOPBACK, port, timeout=PATIENCE)

    def post(self, path, body):
        """The status and answer, or 0 where the connection failed."""
        try:
            self.connection.request("POST", path, body, {"Content-Type": "application/json"})
            response = self.connection.getresponse()
            return response.status, json.loads(response.read())
        except (OSError, http.client.HTTPException):
            self.connection.close()
            return 0, None


def message(welds, number, rate=100_000, guns=20):
    """The binary form of a weld whose id is its number. A part has 40 welds."""
    fields = {
        "weld": str(number),
        "gun": f"G{number % guns}",
        "program": "P1",
        "part": f"body {number // 40}",
    }
    return line.encode(welds[number % len(welds)], rate_hz=rate, **fields)


def print_table(rows):
    import pandas as pd

    print(pd.DataFrame(rows).to_string(index=False, na_rep=""), flush=True)

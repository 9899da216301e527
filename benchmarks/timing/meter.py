"""The time that some work takes, and the most memory that its processes hold meanwhile."""

import itertools
import statistics
import threading
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

PATIENCE = 300
_SECONDS_BETWEEN_LOOKS = 0.01
_LOOKS_BETWEEN_SEARCHES = 25  # searching for children takes time from them
_MOST_RUNS = 200


class Figure(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


class Meter:
    """Watches processes and their children during a `with` block. Past its patience, it kills them."""

    def __init__(self, *pids):
        self._processes, self._cpu, self._peak = set(), {}, 0
        self._ended, self._thread = threading.Event(), threading.Thread(target=self._follow, daemon=True)
        for pid in pids:
            self.watch(pid)

    def watch(self, pid):
        with suppress(psutil.Error):
            self._processes = self._processes | {psutil.Process(pid)}

    def __enter__(self):
        self._search()
        self._look()
        self._cpu_before, self._began = sum(self._cpu.values()), time.perf_counter()
        self._thread.start()
        return self

    def __exit__(self, *error):
        self.seconds = time.perf_counter() - self._began
        self._ended.set()
        self._thread.join()
        self._look()

    def figure(self, seconds, runs):
        return Figure(seconds, (sum(self._cpu.values()) - self._cpu_before) / runs, self._peak / 1e6)

    def _follow(self):
        for look in itertools.count(1):
            if self._ended.wait(_SECONDS_BETWEEN_LOOKS):
                return
            if look % _LOOKS_BETWEEN_SEARCHES == 0:
                self._search()
            self._look()
            if time.perf_counter() > self._began + PATIENCE:
                for process in self._processes:
                    with suppress(psutil.Error):
                        process.kill()

    def _search(self):
        for process in self._processes:
            with suppress(psutil.Error):
                self._processes = self._processes | set(process.children())

    def _look(self):
        held = 0
        for process in self._processes:
            with suppress(psutil.Error):
                held += process.memory_info().rss
                self._cpu[process] = sum(process.cpu_times()[:2])
        self._peak = max(self._peak, held)


def measure(work, meter, *, seconds=1.0):
    """The median of as many runs as start within `seconds`. `work` may return its own time, as a float."""
    times, began = [], time.perf_counter()
    with meter:
        while not times or (time.perf_counter() < began + seconds and len(times) < _MOST_RUNS):
            started = time.perf_counter()
            own = work()
            times.append(own if isinstance(own, float) else time.perf_counter() - started)
    return meter.figure(statistics.median(times), len(times))

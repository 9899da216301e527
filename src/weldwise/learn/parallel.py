"""Independent tasks, run on any executor: none, local processes, or a Dask cluster's."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from threading import Thread
from typing import TypeVar

from weldwise.feedback import track

Item = TypeVar("Item")
Result = TypeVar("Result")

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
# Each worker holds its own copy of the libraries, about 0.4 GB.
_MOST_WORKERS = 8


def run_all(
    function: Callable[[Item], Result], items: Sequence[Item], task: str, executor: Executor | None = None
) -> list[Result]:
    """`function` of each item, in order, with progress shown as `task`."""
    results = executor.map(function, items) if executor else map(function, items)
    return list(track(results, task, len(items)))


@contextmanager
def local_pool(workers: int | None = None) -> Iterator[Executor | None]:
    """A process per core, or None where there is to be only one. The caller's script needs no main guard."""
    from joblib.externals.loky import ProcessPoolExecutor, cpu_count

    workers = workers or min(cpu_count(), _MOST_WORKERS)
    if workers == 1:
        yield None
        return
    pool = ProcessPoolExecutor(workers, initializer=_prepare_worker, env=_ONE_THREAD)
    try:
        yield pool
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown(wait=False)


def _prepare_worker() -> None:
    from joblib.externals.loky import process_executor

    # Loky takes a worker's late import of JAX for a memory leak, and would restart it with a warning.
    process_executor._MEMORY_LEAK_CHECK_DELAY = float("inf")
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed cannot stop its workers."""
    from multiprocessing import parent_process

    if os.name == "nt" and (parent := parent_process()):
        parent.join()  # there, an orphan keeps its parent's number
    else:
        number = os.getppid()
        while os.getppid() == number:
            time.sleep(1)
    os._exit(1)

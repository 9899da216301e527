"""The options of commands that can run on several cores or computers."""

from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from typing import Annotated

from weldwise.cli.flags import option

Scheduler = Annotated[str | None, option("--scheduler", "ADDRESS", "Run on a Dask cluster: tcp://HOST:8786.")]
Workers = Annotated[int | None, option("--workers", "N", "Processes; one per core, if not given.")]


def on_cluster(scheduler: str | None) -> AbstractContextManager[Executor | None]:
    """The cluster's executor, or None if no cluster is named."""
    if scheduler is None:
        return nullcontext()
    from weldwise.line.cluster import workers

    return workers(scheduler)

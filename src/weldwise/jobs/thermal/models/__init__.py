"""The methods. To add one, write a module with a `Method` and its `Sensor`, as in `mean.py`, and list it."""

from typing import TYPE_CHECKING

from weldwise.learn.registry import Registry

if TYPE_CHECKING:
    from weldwise.jobs.thermal.sensor import Method

METHODS: Registry[type["Method"]] = Registry(
    __name__,
    {
        "auto": "auto:Auto",
        "lstm": "lstm:Lstm",
        "lstm-746": "lstm:Lstm746",
        "lstm-search": "lstm:LstmSearch",
        "mean": "mean:Mean",
    },
)

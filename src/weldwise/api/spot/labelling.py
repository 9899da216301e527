"""Spot welds with their curves, for looking through them and labelling them one by one."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from weldwise.api.spot.sources import Signals, recordings
from weldwise.api.study.worksheet import Corrections, Worksheet
from weldwise.files import columns
from weldwise.files.options import RecordingOptions
from weldwise.files.tables import Table
from weldwise.jobs.spot.labels import Labels
from weldwise.jobs.spot.survey import Weld, survey


def find_welds(signals: Signals, labels: Labels | None, options: RecordingOptions) -> list[Weld]:
    """The welds as `spot.train` finds them."""
    return survey(recordings(signals, options), labels).welds


def relabelled(labels: Labels | None, typed: Mapping[str, str]) -> Labels | None:
    """`labels` with the label of each weld in `typed` set, or taken away by an empty one."""
    if not typed:
        return labels
    if labels is None:
        blank = pd.DataFrame({"weld": pd.Series(dtype="str"), "label": pd.Series(dtype=float)})
        labels = Labels(Table("the labels", blank), "weld", "label")
    names = columns.labels(labels.table, labels.weld_header)
    table = replace(labels.table, frame=labels.table.frame.assign(**{labels.weld_header: names}))
    cells: dict[int, dict[str, str]] = {}
    for fresh, (weld, text) in enumerate(typed.items(), start=max(names.index, default=0) + 1):
        own = names.index[names == names.get(labels.row_of(weld), weld)].tolist()
        cells |= {row: {labels.header: text} for row in own} or {
            fresh: {labels.weld_header: weld, labels.header: text}
        }
    return replace(labels, table=Worksheet(table, Corrections(cells=cells)).table)

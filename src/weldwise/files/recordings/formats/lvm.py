"""LabVIEW measurement files: a header, then segments of text columns that may each have a header too."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from weldwise.errors import InputError
from weldwise.files import limits
from weldwise.files.atomic import PathLike
from weldwise.files.opening import open_binary, parsing
from weldwise.files.options import RecordingOptions
from weldwise.files.recordings.capture import Capture, Trace, evenly, headed
from weldwise.files.text import decoded

_END = re.compile(r"\*\*\*End_of_Header\*\*\*.*\n")
_SPECIAL = re.compile(r"\*\*\*Start_Special\*\*\*.*?\*\*\*End_Special\*\*\*[^\n]*\n", re.DOTALL)


def read(path: PathLike, options: RecordingOptions) -> Iterator[Capture]:
    with open_binary(path) as stream, parsing(path, "a LabVIEW measurement file"):
        limits.check_limit(path, Path(path).stat().st_size, limits.TABLE_BYTES, "bytes")
        with decoded(stream, str(path), options.table.encoding) as file:
            opening, *blocks = _END.split(_SPECIAL.sub("", file.read()))
        if not opening.startswith("LabVIEW Measurement") or len(blocks) < 2:
            raise InputError(f"{path} lacks the headers of a LabVIEW measurement file. Save it with headers.")
        separator = "," if "Separator,Comma" in opening else "\t"
        welds: list[list[list[Trace]]] = []
        heading = blocks[0]
        for block in blocks[1:]:
            # The next segment's header follows this one's values.
            following = re.search(rf"\n(?!NaN|Inf)[A-Za-z]\w*{separator}", block)
            end = following.start() if following else len(block)
            traces = _segment(heading, block[:end], separator)
            heading = block[end:]
            if welds and _continues(welds[-1][-1], traces):
                welds[-1].append(traces)
            elif traces:
                welds.append([traces])
    for part, segments in enumerate(welds, start=1):
        yield Capture(_joined(segments), part=part if len(welds) > 1 else None)


def _segment(heading: str, body: str, separator: str) -> list[Trace]:
    fields = {cells[0]: cells for line in heading.splitlines() if (cells := line.split(separator))}
    first, _, rows = body.partition("\n")
    names = first.split(separator)
    if not rows.strip():
        return []
    rows = rows if separator == "," else rows.replace(",", ".")
    frame = pd.read_csv(io.StringIO(rows), sep=separator, names=range(len(names)), index_col=False, quoting=3)
    traces, times = [], None
    for place, name in enumerate(names):
        if name in ("", "Comment"):
            continue
        values = frame[place].to_numpy(float)
        filled = np.flatnonzero(~np.isnan(values))
        if name == "X_Value":
            times = values if len(filled) else None
        elif len(filled):
            count = filled[-1] + 1
            step, start = (
                float(_field(fields, key, place).replace(",", ".") or 0) for key in ("Delta_X", "X0")
            )
            time = evenly(count, step, start) if step > 0 else None
            # Times are printed to six places, which is too few for a fast recording.
            if times is not None and (
                time is None or not np.allclose(times[:count], time, rtol=0, atol=1e-6)
            ):
                time = times[:count]
            traces.append(Trace(headed(name, _field(fields, "Y_Unit_Label", place)), values[:count], time))
    return traces


def _field(fields: dict[str, list[str]], key: str, place: int) -> str:
    return "".join(fields.get(key, [])[place : place + 1])


def _continues(before: list[Trace], after: list[Trace]) -> bool:
    """Whether a segment starts where the last one ended, as when one weld is saved in pieces."""
    if [trace.header for trace in before] != [trace.header for trace in after]:
        return False
    ended, begun = before[0].time, after[0].time
    if ended is None or begun is None or len(ended) < 2:
        return False
    return bool(0 < begun[0] - ended[-1] < 1.5 * (ended[-1] - ended[-2]))


def _joined(segments: list[list[Trace]]) -> list[Trace]:
    return [
        Trace(
            pieces[0].header,
            np.concatenate([piece.values for piece in pieces]),
            None if pieces[0].time is None else np.concatenate([np.asarray(piece.time) for piece in pieces]),
        )
        for pieces in zip(*segments, strict=True)
    ]

"""DataFrames, and other tables whose columns have types already."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from weldwise.files import limits
from weldwise.files.tables.grid import Grid, Sheet, cell_text, trimmed
from weldwise.files.tables.headers import tidied

FIRST_ROW = 2


def open_frame(frame: pd.DataFrame, most_columns: int) -> Sheet:
    source = "the table"
    limits.check_limit(source, frame.shape[1], most_columns, "columns")
    if all(name is not None and name not in frame for name in frame.index.names):
        frame = frame.reset_index()
    columns, stored = [], {}
    for place, (_, column) in enumerate(frame.items()):
        if column.dtype.kind in "fiu" or isinstance(column.dtype, pd.StringDtype):
            columns.append(plain_column(pa.array(column, from_pandas=True)))
            continue
        cells = column.astype(object).where(column.notna(), "").tolist()
        columns.append(plain_column(pa.array(map(_object_text, cells), pa.large_string())))
        stored[place] = np.array([isinstance(cell, float) for cell in cells], bool)
    headers = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    grid = Grid(np.arange(len(frame)) + FIRST_ROW, columns, stored)
    return Sheet(source, [tidied(header) for header in headers], iter([grid]), has_types=True)


def _object_text(cell: object) -> str:
    return str(cell.tolist()) if isinstance(cell, np.ndarray) else cell_text(cell)


def plain_column(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Numbers as they are, and all else as text."""
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    if pa.types.is_dictionary(column.type):
        return plain_column(column.dictionary).take(column.indices)
    if pa.types.is_floating(column.type) or pa.types.is_integer(column.type):
        return column
    if pa.types.is_decimal(column.type):
        return pc.cast(pc.cast(column, pa.string()), pa.float64())
    if not (pa.types.is_string(column.type) or pa.types.is_large_string(column.type)):
        column = pa.array(
            ["" if cell is None else cell_text(cell) for cell in column.to_pylist()], pa.string()
        )
    return trimmed(pc.cast(column, pa.large_string()))

"""Parquet files, read a batch at a time."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from weldwise.files import limits
from weldwise.files.opening import parsing
from weldwise.files.options import TableOptions
from weldwise.files.tables.frames import FIRST_ROW, plain_column
from weldwise.files.tables.grid import Grid, Sheet, count
from weldwise.files.tables.headers import tidied

_BATCH_CELLS = 2_000_000


def read(stream: BinaryIO, source: str, options: TableOptions, most_columns: int) -> Sheet:
    with parsing(source, "a Parquet file"):
        file = ParquetFile(stream)
        fields = [field for field in file.schema_arrow if not field.name.startswith("__index_level_")]
        limits.check_limit(source, len(fields), most_columns, "columns")
        # Text is read as codes, so that its size is known before it is unpacked.
        texts = [field.name for field in fields if field.type in (pa.string(), pa.large_string())]
        file = ParquetFile(
            stream, metadata=file.metadata, read_dictionary=texts, buffer_size=1 << 20, pre_buffer=False
        )
        names, size = [field.name for field in fields], _batch_rows(file.metadata)

    def parts() -> Iterator[Grid]:
        row = FIRST_ROW
        with stream, parsing(source, "a Parquet file"):
            for batch in file.iter_batches(size, columns=names, use_threads=False):
                limits.check_limit(
                    source, sum(map(_text_bytes, batch.columns)), limits.TABLE_BYTES, "bytes when unpacked"
                )
                yield Grid(
                    np.arange(row, row + len(batch)), [plain_column(column) for column in batch.columns]
                )
                row += len(batch)

    return Sheet(source, [tidied(name) for name in names], parts(), has_types=True)


def _batch_rows(metadata: Any) -> int:
    """Fewer where a cell holds a whole curve."""
    if not metadata.num_row_groups:
        return 1
    group = metadata.row_group(0)
    cells = sum(group.column(place).num_values for place in range(group.num_columns))
    return max(_BATCH_CELLS * group.num_rows // max(cells, group.total_byte_size // 8, 1), 1)


def _text_bytes(column: pa.Array) -> int:
    if not pa.types.is_dictionary(column.type) or column.type.value_type not in (
        pa.string(),
        pa.large_string(),
    ):
        return 0
    return count(pc.binary_length(column.dictionary).take(column.indices))

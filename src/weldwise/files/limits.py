"""The largest inputs that are read. Each is far above real use, and is checked before the memory is spent."""

from weldwise.errors import LimitError

TABLE_ROWS = 5_000_000
TABLE_COLUMNS = 2_000
TABLE_CELLS = 50_000_000
TABLE_BYTES = 1_000_000_000
LINE_CHARACTERS = 50_000_000
WORKBOOK_BYTES = 500_000_000
WORKBOOK_CELLS = 10_000_000
SIGNAL_COLUMNS = 100_000
WELD_SAMPLES = 20_000_000
RECORDER_SAMPLES = 100_000_000
FRAMES = 1_000_000
FRAME_PIXELS = 4096 * 4096
WHOLE_FRAMES_BYTES = 200_000_000
MODEL_BYTES = 1_000_000_000
MODEL_JSON_BYTES = 50_000_000


def check_limit(source: object, count: float, limit: int, what: str, remedy: str = "Split it up.") -> None:
    if count > limit:
        raise LimitError(f"{source} has more than {limit:,} {what}, which is the limit. {remedy}")

"""Reading files. pandas is told the separator and the decimal mark, and checks nothing."""

from timing.cases import feature, in_python
from timing.inputs import CSV_WELDS, FRAMES, LOG, WELDS, WORKBOOK

TABLES = "from weldwise.files.tables import read_table"
SIGNALS = "from weldwise.files.recordings import read_recordings"


def cases():
    for name, size, file, peer in [
        ("read a CSV table", LOG, "log.csv", "pandas.read_csv(%r)"),
        ("read a German CSV table", LOG, "german-log.csv", "pandas.read_csv(%r, sep=';', decimal=',')"),
        ("read a workbook", WORKBOOK, "log.xlsx", "pandas.read_excel(%r, engine='calamine')"),
    ]:
        yield from in_python(name, size, (TABLES, f"read_table({file!r})"), "pandas", ("", peer % file))
    for name, size, file in [("CSV", CSV_WELDS, "signals.csv"), ("Parquet", WELDS, "signals.parquet")]:
        ours, peer = f"for _ in read_recordings({file!r}): pass", f"for _ in peers.spot.welds({file!r}): pass"
        yield from in_python(f"read {name} signals", size, (SIGNALS, ours), "pandas", ("", peer))
    yield from feature(
        "inspect a table",
        LOG,
        command="inspect log.csv",
        python="weldwise.inspect('log.csv')",
        peer=("pandas' describe", "pandas.read_csv('log.csv').describe(include='all')"),
    )
    yield from feature(
        "inspect signals",
        WELDS,
        command="inspect signals.parquet",
        python="weldwise.inspect('signals.parquet')",
    )
    yield from feature("inspect frames", FRAMES, command="inspect frames.tif --rate 60 --scale 0.1")

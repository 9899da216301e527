"""Places in a table, as messages name them."""

import pandas as pd

from weldwise.wording import quoted, rows_text


def cells_text(cells: pd.Series) -> str:
    """Cells indexed by row, such as `rows 4, 9 ('<5', '<10')`."""
    values = cells.unique()
    shown = ", ".join(quoted(value) if isinstance(value, str) else f"{value:g}" for value in values[:3])
    return f"{rows_text(cells.index)} ({shown}{', ...' * (len(values) > 3)})"


def column_letter(place: int) -> str:
    before, letter = divmod(place, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + letter)

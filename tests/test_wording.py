import pytest

from weldwise.wording import counted, listed, quoted, rows_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (counted(1, "weld"), "1 weld"),
        (counted(1200, "weld"), "1,200 welds"),
        (counted(0, "batch", "batches"), "0 batches"),
        (listed("abc"), "a, b, c"),
        (listed(range(5), 2), "0, 1 and 3 more"),
        (quoted("x" * 50), f"'{'x' * 37}...'"),
        (rows_text([4]), "row 4"),
        (rows_text([4, 5, 9, 10, 11, 12]), "rows 4, 5, 9 to 12"),
        (rows_text([1, 3, 4, 5, 7, 8], most=2), "rows 1, 3 to 5 and 2 more"),
    ],
)
def test_wording(text, expected):
    assert text == expected

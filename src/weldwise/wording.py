"""Lists and counts as they read in a message."""

from collections.abc import Iterable


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Such as `1 weld` or `1,200 welds`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 12, separator: str = ", ") -> str:
    """Such as `a, b and 3 more`. For names in quotes, pass `map(repr, names)` or `map(quoted, cells)`."""
    every = list(items)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return separator.join(map(str, every[:most])) + more


def quoted(text: str) -> str:
    """In quotes, and cut short if it is long."""
    return repr(text if len(text) <= 40 else f"{text[:37]}...")


def rows_text(rows: Iterable[int], most: int = 8) -> str:
    """Such as `row 4` or `rows 4, 9 to 12`, naming at most `most` stretches."""
    numbers = list(rows)
    stretches: list[list[int]] = []
    for row in numbers:
        if stretches and row == stretches[-1][-1] + 1:
            stretches[-1].append(row)
        elif len(stretches) < most:
            stretches.append([row])
        else:
            break
    named = ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 2 else listed(run) for run in stretches)
    rest = len(numbers) - sum(map(len, stretches))
    return f"row{'s' * (len(numbers) > 1)} {named}" + (f" and {rest:,} more" if rest else "")

"""One unique header per column, from however many rows the names, groups and units take up."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import zip_longest

from weldwise.welding.units import is_unit, split_header

_ID_WORDS = {"id", "no", "nr", "number", "nummer", "serial", "code", "name", "#"}
_ID_NAMES = re.compile(
    r"(?:weld|run|trial|test|sample|specimen|section|part|piece|workpiece|coupon|plate|batch|lot|heat|charge"
    r"|spot|joint|seam|file|gun|program|probe|versuch|naht)(?:id|no|nr|number|name)?"
)
_PLAIN = str.maketrans("（）［］", "()[]", "\ufeff\u200b")
_NO_UNIT = re.compile(r"[-–—/1]*|units?:?|einheit|none|n/a", re.IGNORECASE)
_NEEDS_GROUP = re.compile(r"\d+|min\.?|max\.?|mean|avg\.?|average|sd|std\.?|actual|coded", re.IGNORECASE)


def is_id_header(header: str) -> bool:
    """Whether the column names things, such as `weld` or `Sample ID`, and measures nothing."""
    name, unit = split_header(header)
    words = re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    if not words or (unit and is_unit(unit)):
        return False
    return words[-1] in _ID_WORDS or words[0] == "id" or bool(_ID_NAMES.fullmatch("".join(words)))


def is_units_row(line: Sequence[str], names: Sequence[str], numeric: Collection[int]) -> bool:
    """Whether `line` gives the units of `names`. Only `numeric` columns have units: over text, `A` is a category."""
    is_blank = all(map(_NO_UNIT.fullmatch, line))
    line = [cell if column in numeric else "" for column, cell in enumerate(line)]
    pairs = [(cell, name) for cell, name in zip_longest(line, names, fillvalue="") if cell]
    named = [name for _, name in pairs if name]
    if not pairs or 2 * len(named) <= len(pairs) or (len(set(named)) == 1 < len(named)):
        return False
    marked = sum(cell != _unbracketed(cell) and not re.search(r"^.[\d.,]+.$", cell) for cell, _ in pairs)
    known = sum(is_unit(cell) and cell.lower() != "n/a" for cell, _ in pairs)
    others = [cell for cell, _ in pairs if cell != "-" and not is_unit(_unbracketed(cell))]
    if any(re.fullmatch(r"[-+.,\deE]*\d", cell) and cell != "1" for cell in others):
        return False
    telling = [cell for cell, _ in pairs if not _NO_UNIT.fullmatch(cell)]
    dashes = sum(cell in ("-", "–", "—") for cell, _ in pairs)
    if not marked + known:
        return is_blank and 2 * dashes > len(pairs) > 1 and "1" not in line
    return 2 * (marked + known) >= len(telling)


def merged_headers(groups: Sequence[str], names: Sequence[str], units: Sequence[str]) -> list[str]:
    width = max(len(names), len(units))
    groups, names, units = ([*map(tidied, line), *[""] * width][:width] for line in (groups, names, units))
    if any(groups):
        names = _with_groups(groups, names)
    return [_with_unit(name, _unbracketed(unit)) for name, unit in zip(names, units, strict=True)]


def numbered(headers: list[str]) -> list[str]:
    """Repeats of `Ra (µm)` become `Ra 1 (µm)` and `Ra 2 (µm)`, so that none is ever taken for another."""
    counts, taken, unique = Counter(headers), set(headers), []
    last = Counter[str]()
    for header in headers:
        candidate = header
        while counts[header] > 1 and candidate in taken:
            name, unit = split_header(header)
            last[header] += 1
            candidate = f"{name} {last[header]}" + (f" ({unit})" if unit else "")
        taken.add(candidate)
        unique.append(candidate)
    return unique


def tidied(header: str) -> str:
    return re.sub(
        r"^'(?='*\s*[=+\-@])", "", " ".join(unicodedata.normalize("NFC", header).translate(_PLAIN).split())
    )


def _with_groups(groups: list[str], names: list[str]) -> list[str]:
    """A group's name is added only where the names below need it, and its unit where they have none."""
    spread = list(groups)
    for place in range(1, len(spread)):
        spread[place] = spread[place] or spread[place - 1]
    counts = Counter(names)
    needed = {
        group
        for group, name in zip(spread, names, strict=True)
        if name and (counts[name] > 1 or _NEEDS_GROUP.fullmatch(split_header(name)[0]))
    }
    is_title = len(set(filter(None, groups))) == 1 and bool(groups[0])
    is_wrapped = len(set(filter(None, groups))) >= max(3, len(list(filter(None, names))))
    merged = []
    for own, group, name in zip(groups, spread, names, strict=True):
        title, unit = split_header(group)
        if is_title or name == group or not name:
            merged.append(name or ("" if is_title else own))
        else:
            full = f"{title} {name}" if group in needed or is_wrapped else name
            merged.append(_with_unit(full.strip(), unit if unit and is_unit(unit) else ""))
    return merged


def _with_unit(name: str, unit: str) -> str:
    own = split_header(name)[1]
    if not name or _NO_UNIT.fullmatch(unit) or unit == name or (own and (is_unit(own) or own == unit)):
        return name
    return f"{name} ({unit})"


def _unbracketed(cell: str) -> str:
    return re.sub(r"^(?:\((.*)\)|\[(.*)\]|in (\S+))$", r"\1\2\3", cell).strip()

"""One cell's text as a number, however it was typed."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from weldwise.welding.units import is_unit

# In any column. `None`, `N` and `-` are real categories, so they are gaps only among numbers.
GAPS = frozenset(
    {"n/a", "n.a.", "n.a", "na", "nan", "null", "<na>", "missing", "?", "k.a."}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"}
    | {"#nv", "#wert!", "#bezug!", "#zahl!"}
)
_NUMERIC_GAPS = re.compile(
    r"[-–—−_.*/?#]+|n|x|n[./]?[dm]\.?|tb[dc]|unknown|not (?:measured|tested|available)"
)

_PLAIN_SIGNS = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys("−–—‐‑‒", "-")
    | dict.fromkeys("\u00a0\u2009\u202f\u2007\u3000", " ")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff", "")
    | {"’": "'"}
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_DIGITS = r"(?:[0-9]{1,3}(?:[ '][0-9]{3})+(?![0-9])[0-9.,]*|[0-9][0-9.,]*|[.,][0-9]+)"
_NUMERAL = re.compile(
    rf"""(?P<bound>(?:[<>]=?|[≤≥])\ ?)? (?:(?:[~≈]|ca\.?|approx\.?|about)\ ?)?
    (?P<sign>[+-]?)\ ? (?P<digits>{_DIGITS})
    (?:[eE](?P<power>[+-]?[0-9]{{1,3}}) | \ ?[x×*·]\ ?10(?:\^|(?=[-⁰¹²³⁴-⁹⁻⁺]))(?P<raised>[-+⁻⁺]?[0-9⁰¹²³⁴-⁹]{{1,3}}))?
    (?:\ ?(?P<link>±|\+/?-|-|\.\.\.?|to)\ ?(?P<second>{_DIGITS}))?
    \ ?(?P<unit>[^\s0-9.,+-].*)?""",
    re.VERBOSE,
)
_GROUPED = {
    mark: re.compile(rf"[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{2,3}})*[{mark}][0-9]{{3}}") for mark in ".,"
}
_PLAIN = re.compile(r"(-?)([0-9]+(?:[.,][0-9]+)?)")
_MARKS_ONLY = str.maketrans("", "", "0123456789 '")
_LONGEST = 60


class Numeral(NamedTuple):
    """`digits` is one number's, or a range's two. `mark` is the decimal mark that they show, "?" if either."""

    digits: tuple[str, ...]
    sign: str
    power: int
    unit: str
    kind: Literal["exact", "spread", "range", "bound"]
    mark: str

    def value(self, mark: str) -> float:
        """The number, or the middle of the range. `mark` decides where the digits themselves do not."""
        ends = []
        for sign, digits in zip((self.sign, ""), self.digits, strict=False):
            own = _mark_of(digits)
            decimal = mark if own == "?" else own or "."
            plain = re.sub(f"[^0-9{decimal}]", "", digits).replace(",", ".")
            ends.append(float(f"{sign}{plain}e{self.power}"))
        return sum(ends) / len(ends)


def is_gap(text: str) -> bool:
    """Whether `text` says that a number is missing."""
    if text[:1].isdigit():
        return False
    text = text.lower()
    return not text or text in GAPS or _NUMERIC_GAPS.fullmatch(text) is not None


def is_number(text: str) -> bool:
    """Whether `text` is a number, alone or with a known unit."""
    numeral = parse_numeral(text)
    return numeral is not None and (not numeral.unit or is_unit(numeral.unit))


@lru_cache(maxsize=4096)
def parse_numeral(text: str) -> Numeral | None:
    """Reads `1.234,5`, `−3`, `(3)`, `3-`, `1.2×10³`, `150 A`, `231 ± 4`, `150-200` and `<5`."""
    if len(text) > _LONGEST:
        return None
    if plain := _PLAIN.fullmatch(text):
        return Numeral((plain[2],), plain[1], 0, "", "exact", _mark_of(plain[2]) or "")
    text = text.translate(_PLAIN_SIGNS).strip()
    if negative := re.fullmatch(r"\(([0-9., ]+)\)|([0-9.,]+)-", text):
        text = f"-{negative[1] or negative[2]}"
    match = _NUMERAL.fullmatch(text)
    if match is None:
        return None
    is_range = match["link"] in ("-", "..", "...", "to")
    digits = (match["digits"], match["second"]) if is_range else (match["digits"],)
    marks = {_mark_of(part) for part in digits}
    power = int((match["power"] or match["raised"] or "0").translate(_RAISED))
    if None in marks:
        return None
    numeral = Numeral(
        digits,
        match["sign"],
        power,
        re.sub(r"^\((.*)\)$", r"\1", match["unit"] or ""),
        "bound" if match["bound"] else "range" if is_range else "spread" if match["link"] else "exact",
        next((mark for mark in "?.," if mark in marks), ""),
    )
    if numeral.mark == "?" and (match["power"] or match["raised"]):
        numeral = numeral._replace(digits=tuple(f"{part}0" for part in digits), mark=digits[0][-4:-3])
    if is_range and numeral._replace(digits=digits[:1]).value(".") >= numeral.value("."):
        return None
    return numeral if math.isfinite(numeral.value(",")) and math.isfinite(numeral.value(".")) else None


def agreed_mark(marks: Iterable[str]) -> str | None:
    """The decimal mark that nine in ten of the telling cells show."""
    telling = [mark for mark in marks if mark in (".", ",")]
    return next((mark for mark in ".," if telling and telling.count(mark) >= 0.9 * len(telling)), None)


def _mark_of(digits: str) -> str | None:
    """The decimal mark, "" where there is no mark, "?" for the likes of 1,234, and None for no number."""
    marks = digits.translate(_MARKS_ONLY)
    if not marks:
        return ""
    last, other = (".", ",") if marks[-1] == "." else (",", ".")
    if len(marks) == 1:
        return "?" if _GROUPED[last].fullmatch(digits) else last
    if other not in marks:
        return other if _GROUPED[last].fullmatch(digits) else None
    return last if _GROUPED[other].fullmatch(digits.rpartition(last)[0]) else None

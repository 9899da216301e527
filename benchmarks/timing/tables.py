"""The figures as Markdown tables, and their place in a page."""

import os
import platform
import re
from contextlib import suppress
from pathlib import Path

import psutil

_HEAD = (
    "| Feature | Way | Small input | Small | Large | Growth | Peak MB | Peer | Its small | Its large "
    "| Its peak MB | Times as fast |\n|---|---|---|--:|--:|--:|--:|---|--:|--:|--:|--:|"
)


def rows(case, ours, peer, clock):
    """`ours` and `peer` hold each step's figures. `clock` names the field of a figure that is shown."""
    for step, figures in ours.items():
        theirs = peer.get(step, [])
        own, other = ([getattr(figure, clock) for figure in side] for side in (figures, theirs))
        yield _row(
            step or case.name,
            case.way,
            "{:,} {}".format(*case.size) if case.size else "",
            *_times(own),
            _number(own[1] / own[0]) if len(own) == 2 and own[0] else "",
            _memory(figures),
            case.peer_name if theirs else "",
            *_times(other),
            _memory(theirs),
            " / ".join(_number(slow / fast) for fast, slow in zip(own, other, strict=False) if fast),
        )


def failure(case, side, error):
    said = " ".join(f"{error}".split()).replace("|", "/")[:200]
    return _row(case.name, case.way, f"**Failed** ({side}): {type(error).__name__}: {said}", *[""] * 9)


def table(lines):
    return "\n".join([_HEAD, *lines])


def machine():
    processor = platform.processor()
    with suppress(OSError, TypeError):  # Linux names it only here
        processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))[1]
    return (
        f"{os.cpu_count()} cores of {processor}, {psutil.virtual_memory().total / 2**30:.0f} GB of memory, "
        f"{platform.system()}, Python {platform.python_version()}"
    )


def write(page, blocks):
    """Each block replaces what stands between `<!-- NAME -->` and the next `<!-- end -->`."""
    text = page.read_text(encoding="utf-8")
    for name, block in blocks.items():
        before, marker, rest = text.partition(f"<!-- {name} -->")
        _, end, after = rest.partition("<!-- end -->")
        if not end:
            raise SystemExit(f"{page} lacks the markers for {name}.")
        text = f"{before}{marker}\n\n{block}\n\n{end}{after}"
    page.write_text(text, encoding="utf-8", newline="\n")


def _row(*cells):
    return f"| {' | '.join(cells)} |"


def _number(value):
    return f"{value:.0f}" if value >= 9.95 else f"{value:.1f}" if value >= 0.995 else f"{value:.2f}"


def _times(seconds):
    texts = [f"{_number(1000 * one)} ms" if one < 0.9995 else f"{_number(one)} s" for one in seconds]
    return [*texts, "", ""][:2]


def _memory(figures):
    return " / ".join(f"{figure.megabytes:.0f}" for figure in figures)

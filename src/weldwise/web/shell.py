"""The frame around every page."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from nicegui import ui

from weldwise.web.widgets import heading
from weldwise.web.workspace import Project

# Each job's pages, by their part of the address.
PAGES = {
    "study": {"data": "Data", "profiler": "Profiler", "understand": "Understand", "decide": "Decide"},
    "spot": {"welds": "Welds", "model": "Model", "verdicts": "Verdicts"},
    "thermal": {"slices": "Slices", "model": "Model", "hardness": "Hardness"},
}


def address(project: Project[Any], job: str, page: str) -> str:
    return f"/{job}/{project.folder.name}/{page}"


@contextmanager
def frame(
    title: str,
    links: Mapping[str, str] | None = None,
    current: str = "",
    renamed: Callable[[str], object] | None = None,
) -> Iterator[None]:
    """`links` are titles with their addresses, and `current` is one of the titles."""
    ui.page_title(" · ".join(filter(None, [current, title, "weldwise"])))
    with ui.element("header").classes("bar"):
        ui.link("weldwise", "/").classes("brand").props('title="Start page"')
        with heading("" if renamed else title, 1):
            if renamed:
                box = ui.element("input").props('aria-label="Name of the project" maxlength=100')
                # Not `value`, which each redraw would write back over what is being typed.
                box.props["defaultValue"] = title
                box.on("change", lambda event: renamed(event.args), js_handler="(e) => emit(e.target.value)")
        with ui.element("nav"):
            for text, target in (links or {}).items():
                ui.link(text, target).props("aria-current=page" if text == current else "")
    with ui.element().classes("sheet stack"):
        yield

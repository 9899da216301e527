"""Files on their way into a project, and out to the browser's downloads."""

import asyncio
import re
import secrets
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from nicegui import ui
from nicegui.elements.upload_files import FileUpload

from weldwise.errors import InputError
from weldwise.files.atomic import replacing
from weldwise.web.widgets import button, line_up
from weldwise.web.work import Place

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_ZONE = """
<button type="button" class="drop-target" @click="props.pickFiles">
  <q-icon :name="props.isUploading ? 'hourglass_top' : 'upload_file'" />
  <span v-if="props.isUploading">Copying {{ props.uploadProgressLabel }}</span>
  <span v-else class="drop-text"></span>
</button>
<q-uploader-add-trigger tabindex="-1" style="display: none" />
"""


def drop_zone(
    text: str, dropped: Callable[[list[FileUpload]], object], *, multiple: bool = False
) -> ui.upload:
    """A box to drop files on, or to click."""

    def arrived(files: list[FileUpload]) -> None:
        zone.reset()
        dropped(files)

    zone = ui.upload(multiple=multiple, auto_upload=True, on_multi_upload=lambda event: arrived(event.files))
    zone.add_slot("header", _ZONE.replace("></span>", f">{text}</span>"))
    return zone.props("flat").classes("drop")


def keep(project: Path, files: Sequence[FileUpload]) -> str:
    """Copy dropped files beside those that came before. Returns the file, or their folder, within `project`."""
    folder = new_inputs(project) / (safe_name(Path(files[0].name).stem) if len(files) > 1 else "")
    paths = [folder / safe_name(file.name) for file in files]
    if len(set(paths)) < len(paths):
        raise InputError("Two of the files have one name. Rename one of them.")
    for file, path in zip(files, paths, strict=True):
        with replacing(path) as scratch:
            asyncio.run(file.save(scratch))
    return (paths[0] if len(paths) == 1 else folder).relative_to(project).as_posix()


def new_inputs(project: Path) -> Path:
    """A folder of its own for each drop, so that no input is ever overwritten."""
    return project / "inputs" / secrets.token_hex(4)


def is_model_file(name: str | Path) -> bool:
    return Path(name).suffix.lower() == ".weld"


def safe_name(name: str) -> str:
    return _UNSAFE.sub("_", name).strip(" .")[-100:] or "file"


class Downloads:
    """Buttons that each write a file and hand it to the browser."""

    def __init__(self) -> None:
        self.row = line_up()
        self._place = Place()

    def add(self, label: str, name: str, write: Callable[[Path], object]) -> "Downloads":
        name = safe_name(name)

        def content() -> bytes:
            with tempfile.TemporaryDirectory() as folder:
                write(Path(folder, name))
                return Path(folder, name).read_bytes()

        def start() -> None:
            self._place.start(
                f"Writing {name}", content, lambda data: ui.download.content(data, name), notes=False
            )

        with self.row:
            button(label, start, icon="download")
        return self

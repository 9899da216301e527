"""A dropped model file as a new project."""

import asyncio
import tempfile
from pathlib import Path
from typing import Any

from nicegui.elements.upload_files import FileUpload

from weldwise.api.loading import load
from weldwise.api.study.analysis import MODEL_FILE
from weldwise.errors import ModelFileError
from weldwise.web.forms import OPENED
from weldwise.web.shell import address
from weldwise.web.spot.state import SpotState
from weldwise.web.study.state import StudyState, adopt
from weldwise.web.thermal.state import ThermalState
from weldwise.web.transfer import new_inputs, safe_name
from weldwise.web.workspace import Project, Workspace


def open_model(workspace: Workspace, file: FileUpload) -> str:
    """Returns the address of the page on which the model is used. A damaged file leaves no project behind."""
    name, title = safe_name(file.name), Path(file.name).stem
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        asyncio.run(file.save(path))
        try:
            model = load(path)
        except ModelFileError as error:
            raise ModelFileError(str(error).replace(str(path), name)) from error
    states = {
        "study": (StudyState(title=title, file=""), "profiler"),
        "spot": (SpotState(title=title, trained=OPENED), "verdicts"),
        "thermal": (ThermalState(title=title, trained=OPENED), "hardness"),
    }
    state, page = states[model.kind]
    project: Project[Any] = workspace.create(state)
    # Training again replaces the project's model, but not the one that was dropped.
    original = new_inputs(project.folder) / name
    model.save(original)
    model.save(project.folder / MODEL_FILE)
    if model.kind == "study":
        with project.editing() as saved:
            saved.file = original.relative_to(project.folder).as_posix()
        adopt(project, model)
    return address(project, model.kind, page)

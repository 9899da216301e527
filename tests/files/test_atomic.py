import time
from pathlib import Path

import pytest

from weldwise.errors import InputError
from weldwise.files.atomic import write_text


@pytest.fixture
def held_open(tmp_path, monkeypatch):
    """A file that Windows would not replace during the given number of pauses."""

    def hold(pauses):
        path, waited, replace = tmp_path / "project.json", [], Path.replace
        path.write_text("old", encoding="utf-8")

        def refuse(source, target):
            if len(waited) < pauses:
                raise PermissionError(13, "Access is denied")
            return replace(source, target)

        monkeypatch.setattr(time, "sleep", waited.append)
        monkeypatch.setattr(Path, "replace", refuse)
        return path

    return hold


def test_a_file_that_is_open_for_a_moment_is_replaced(held_open):
    write_text(path := held_open(2), "new")
    assert path.read_text(encoding="utf-8") == "new"


def test_a_file_that_stays_open_is_left_whole(held_open):
    path = held_open(100)
    with pytest.raises(InputError, match="Close it if it is open"):
        write_text(path, "new")
    assert [file.read_text(encoding="utf-8") for file in path.parent.iterdir()] == ["old"]

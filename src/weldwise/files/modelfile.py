"""The `.weld` file: a zip of versioned JSON, plain arrays and native tree files. No pickle."""

import hashlib
import io
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from weldwise.errors import ModelFileError
from weldwise.files import limits
from weldwise.files.atomic import PathLike, protect_other_kinds, replacing
from weldwise.files.containers import plain_array, unpacked_bytes

FORMAT_VERSION = 1
_MANIFEST = "model.json"
_CHECKSUM = "sha256"
_PART = "$part"


def write_model(path: PathLike, kind: str, state: dict[str, Any]) -> None:
    """`state` nests dicts, lists, JSON scalars, numeric arrays and bytes. Equal states give equal files."""
    protect_other_kinds(path, ".weld")
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        checksum = hashlib.sha256()

        def add(name: str, content: bytes) -> None:
            checksum.update(content)
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)

        def add_part(value: np.ndarray | bytes) -> dict[str, str]:
            name = f"parts/{len(archive.filelist)}" + (".bin" if isinstance(value, bytes) else ".npy")
            add(name, value if isinstance(value, bytes) else _array_bytes(value))
            return {_PART: name}

        manifest = {"format": FORMAT_VERSION, "kind": kind, "state": state}
        add(_MANIFEST, json.dumps(manifest, default=add_part, ensure_ascii=False).encode())
        add(_CHECKSUM, checksum.hexdigest().encode())
        _check_size(archive, path)


def read_model(path: PathLike) -> tuple[str, dict[str, Any]]:
    """The kind and state that `write_model` was given."""
    if Path(path).is_dir():
        raise ModelFileError(f"{path} is a folder. Name the .weld file in it.")
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(archive, path)
            text = archive.read(_MANIFEST)
            if json.loads(text)["format"] > FORMAT_VERSION:
                raise ModelFileError(f"{path} was written by a newer weldwise. Upgrade weldwise to open it.")
            manifest = _checked_manifest(archive, text)
            return str(manifest["kind"]), dict(manifest["state"])
    except (FileNotFoundError, PermissionError) as error:
        raise ModelFileError(f"Cannot open the model file {path}: {error.strerror}.") from error
    except ModelFileError:
        raise
    except Exception as error:  # the zip, JSON and array parsers each have many ways to fail
        raise damaged(path) from error


def damaged(path: PathLike) -> ModelFileError:
    return ModelFileError(
        f"{Path(path)} is damaged, or is not a weldwise model file. Restore a copy, or train the model again."
    )


def _check_size(archive: zipfile.ZipFile, path: PathLike) -> None:
    for size, limit in (
        (unpacked_bytes(archive), limits.MODEL_BYTES),
        (archive.getinfo(_MANIFEST).file_size, limits.MODEL_JSON_BYTES),
    ):
        if size > limit:
            raise ModelFileError(f"{path} unpacks to more than {limit:,} bytes, the limit for a model file.")


def _checked_manifest(archive: zipfile.ZipFile, text: bytes) -> dict[str, Any]:
    """With its parts in place. An edited model would predict nonsense, so its checksum must hold."""
    checksum, unread = hashlib.sha256(), set(archive.namelist())

    def load(node: dict[str, Any]) -> Any:
        if node.keys() != {_PART}:
            return node
        unread.remove(node[_PART])
        content = archive.read(node[_PART])
        checksum.update(content)
        is_array = node[_PART].endswith(".npy")
        return plain_array(io.BytesIO(content)) if is_array else content

    manifest = json.loads(text, object_hook=load)
    checksum.update(text)
    if archive.read(_CHECKSUM) != checksum.hexdigest().encode():
        raise ValueError("the checksum differs")
    return dict(manifest)


def _array_bytes(array: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()

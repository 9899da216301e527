"""TIFF stacks, with a page for each frame."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np
import tifffile

from weldwise.files.thermograms.frames import Camera, Frames, check_frames


def read(path: Path, camera: Camera, files: ExitStack) -> Frames:
    tiff = files.enter_context(tifffile.TiffFile(path))
    first, count = tiff.pages.first, len(tiff.pages)
    check_frames(path.name, count, first.shape)
    images = (tiff.imagej_metadata or {}).get("images", count)
    if count == 1 and images > 1 and first.is_contiguous:
        # Past 4 GB, ImageJ lists the first page only and lays the other frames behind it.
        def following(index: int) -> np.ndarray:
            tiff.filehandle.seek(first.dataoffsets[0] + index * first.nbytes)
            stored = np.dtype(first.dtype).newbyteorder(tiff.byteorder)
            return np.frombuffer(tiff.filehandle.read(first.nbytes), stored).reshape(first.shape)

        return Frames(images, first.shape, following)

    def page(index: int) -> np.ndarray:
        check_frames(path.name, count, tiff.pages[index].shape)
        return tiff.pages[index].asarray()

    return Frames(count, first.shape, page)

"""From recordings to profiles."""

import os
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from weldwise.api.thermal.handling import check_clear_of_frames, read
from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.atomic import PathLike
from weldwise.files.tables import Table, TableOptions, TableSource
from weldwise.files.thermograms import Camera, FrameSource, open_thermogram
from weldwise.files.writing import write_table
from weldwise.jobs.thermal.cuts import Cuts, Extraction, cuts_of, read_cuts
from weldwise.jobs.thermal.extraction import extract_seam
from weldwise.jobs.thermal.slicing import Slicing
from weldwise.report.thermal import report as report_of
from weldwise.wording import counted


def extract(
    recordings: FrameSource | Sequence[FrameSource],
    slicing: Slicing,
    *,
    speed: float | None = None,
    cuts: Sequence[float] | TableSource = (),
    start: float = 0.0,
    step: float = 0.5,
    camera: Camera | None = None,
    weld: str | None = None,
    table_options: TableOptions | None = None,
    output: PathLike | None = None,
    report: PathLike | None = None,
) -> Extraction:
    """The profiles across the seam at each cut or, without cuts, every `step` mm.

    A recording is a file, a folder of frames, or an array of (frames, rows, columns). `speed` is in mm/s.
    `cuts` are in mm from the point that lies under the first slice `start` seconds into the recording. As a
    table they have `along (mm)`, and may have `weld`, `section`, `speed (mm/s)` and `start (s)`.
    """
    sources = (
        [recordings] if isinstance(recordings, str) or not isinstance(recordings, Sequence) else recordings
    )
    check_clear_of_frames(*sources, cuts, table=output, report=report)
    listed = (
        read_cuts(read(cuts, table_options))
        if isinstance(cuts, str | os.PathLike | pd.DataFrame | Table)
        else cuts
    )
    seams = []
    for source in sources:
        with open_thermogram(source, camera) as recording:
            name = weld or recording.name
            own = cuts_of(listed, name) if isinstance(listed, Table) else Cuts(along=listed)
            own_speed = speed if own.speed is None else own.speed
            if own_speed is None:
                raise InputError(f"The welding speed of {name} is not known. Give --speed, in mm/s.")
            seam = extract_seam(
                recording,
                slicing,
                speed=own_speed,
                cuts=own.along,
                sections=own.sections,
                start=start if own.start is None else own.start,
                step=step,
                weld=name,
            )
        seams.append(seam)
    _check_names([profile.section for seam in seams for profile in seam.profiles])
    extraction = Extraction(seams=seams, placement=slicing.placement)
    if output is not None:
        write_table(extraction.table, output)
        note(*(f"{seam.weld}: {counted(len(seam.profiles), 'cut')}. {seam.placed}" for seam in seams))
    if report is not None:
        report_of(extraction).save(report)
    return extraction


def _check_names(sections: list[str]) -> None:
    if not sections:
        raise InputError("No recording was given. Name at least one.")
    name, count = Counter(sections).most_common(1)[0]
    if count > 1:
        raise InputError(
            f"{count} cuts are named {name!r}. Give each recording and each section a name of its own."
        )

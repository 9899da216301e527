"""Each recording's slices on a frame, and its cuts."""

from collections.abc import Iterator

import pandas as pd

from weldwise.jobs.thermal.cuts import Extraction
from weldwise.report.page import Section
from weldwise.report.thermal import figures, pictures


def seams(extraction: Extraction) -> Iterator[Section]:
    for seam in extraction.seams:
        cuts = {
            "section": [profile.section for profile in seam.profiles],
            "along (mm)": seam.along,
            "centre (pixel)": seam.centres.round(1),
            "saturated pixels": seam.saturated,
        }
        shown = [pictures.frame_figure(seam), figures.slices_figure(seam.profiles[seam.shown], 420)]
        yield Section(seam.weld, [shown, pd.DataFrame(cuts).head(figures.MOST_ROWS)])

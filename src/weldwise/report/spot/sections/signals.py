"""One weld, raw against filtered."""

from collections.abc import Iterator

import numpy as np

from weldwise.jobs.spot.channels import channel_name
from weldwise.jobs.spot.model import SpotModel
from weldwise.jobs.spot.windows import smoothed
from weldwise.report.figure import BLUE, GREY, Figure, line
from weldwise.report.page import Section
from weldwise.report.spot.curves import TIME


def sections(model: SpotModel) -> Iterator[Section]:
    examples, curve = model.examples, model.examples.raw_curve
    raw = dict(zip(model.channels, examples.raw, strict=True))
    rows = []
    for header, values in curve.values.items():
        filtered = smoothed(values)
        levels = [line(curve.ms, filtered, "filtered", BLUE)]
        slopes = [line(curve.ms[1:], np.diff(filtered) / np.diff(curve.ms), "filtered", BLUE)]
        if header in raw:
            levels.insert(0, line(examples.raw_ms, raw[header], "raw", GREY, width=0.6))
            raw_slope = np.diff(raw[header]) * (len(examples.raw_ms) - 1) / np.ptp(examples.raw_ms)
            slopes.insert(0, line(examples.raw_ms[1:], raw_slope, "raw", GREY, width=0.6))
        name = channel_name(header)
        rows.append(
            [
                Figure(name.capitalize(), levels, TIME, header, height=240),
                Figure(f"Slope of {name}", slopes, TIME, f"{header} per ms", height=240),
            ]
        )
    text = "One training weld, as recorded and as the model sees it. Filtered values are RMS, less any sensor offset."
    yield Section("Signals", [text, *rows])

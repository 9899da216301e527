"""The good welds' band of each program."""

from collections.abc import Iterator

import pandas as pd

from weldwise.jobs.spot.channels import channel_name
from weldwise.jobs.spot.model import SpotModel
from weldwise.report.figure import Figure
from weldwise.report.page import Section
from weldwise.report.spot.curves import TIME, band_traces

_MOST_BANDS = 6


def sections(model: SpotModel) -> Iterator[Section]:
    bands, usual = model.bands, model.decider.usual
    table = pd.DataFrame({"program": bands.programs, "welds": bands.counts})
    table = table.sort_values("welds", ascending=False, kind="stable")
    shown = [model.band(program) for program in table["program"][:_MOST_BANDS]]
    if len(shown) == 1:
        shown = [model.band(channel=channel) for channel in bands.headers]
    figures = [
        Figure(
            f"Program {good.program}: {channel_name(good.channel)}",
            band_traces(good, usual),
            TIME,
            good.channel,
        )
        for good in shown
    ]
    text = f"Each weld's reason compares it with the {usual} welds of its program."
    text += f" The band reaches {bands.limit:.1f} standard deviations to each side of their mean."
    yield Section("Bands", [text, figures, *([table] if len(table) > 1 else [])])

"""An Excel workbook that predicts with live formulas."""

import io
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import xlsxwriter
from python_calamine import CalamineError, CalamineWorkbook
from scipy.special import stdtrit

from weldwise.errors import InputError
from weldwise.files.atomic import PathLike
from weldwise.jobs.study.export.check import BOUNDS, LEVEL, largest_difference, random_settings
from weldwise.jobs.study.export.formulas import Cells
from weldwise.jobs.study.export.sheet import WEIGHTS, Sheet
from weldwise.jobs.study.factors import NumericFactor
from weldwise.jobs.study.predictions.table import DOUBT
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.surfaces import surfaces_of
from weldwise.jobs.study.trials import decode
from weldwise.jobs.study.trust.findings import verdicts
from weldwise.learn.estimates import parts_of
from weldwise.learn.frozen import Array
from weldwise.learn.networks.network import Network
from weldwise.learn.surfaces.surface import Surface

_PREDICT = "Predict"
_SHOWN_ROWS, _CHECKED_ROWS = 20, 20
_INSTRUCTIONS = (
    "Type settings into the yellow cells of the Predict sheet. Low and high bound one new weld with 90% chance.",
    "For more rows, select a whole row by its number, copy it and paste it below: hidden columns hold the working.",
    "The caution checks each factor's range. Only 'weldwise predict' also spots untested combinations.",
)


def workbook(study: Study) -> tuple[bytes, Array]:
    """The file, and how far its formulas are from the study, per response."""
    trials = study.trials
    sheet = Sheet(trials.factors, start=len(trials.factors) + len(BOUNDS) * len(trials.responses) + 1)
    results = _results(study, sheet)
    shown = _first_runs(study)
    x = np.vstack([shown, random_settings(study, _CHECKED_ROWS)])
    cells = _calculated(sheet, results, x)
    numbers = range(len(trials.factors), sheet.start - 1)
    found = np.array(
        [[cells.values[_PREDICT, 1 + row, column] for column in numbers] for row in range(len(x))]
    )
    difference = largest_difference(study, x, found.reshape(len(x), -1, len(BOUNDS)).transpose(2, 0, 1))
    return _written(study, sheet, [header for header, _ in results], cells, len(shown)), difference


def protect_other_workbooks(path: PathLike) -> None:
    """Only an earlier export is replaced: any other workbook may hold the trials."""
    with suppress(CalamineError, OSError), CalamineWorkbook.from_path(path) as existing:
        if _PREDICT in existing.sheet_names:
            return
    if Path(path).is_file() and Path(path).stat().st_size:
        raise InputError(f"{path} exists, and is not an export. Choose another name, or delete it first.")


def _results(study: Study, sheet: Sheet) -> list[tuple[str, str]]:
    """The header and formula of each visible column after the factors."""
    known = (
        "+".join(cells) + ">0" if index in sheet.levels else f"ISNUMBER({cells[0]})"
        for index, cells in enumerate(sheet.expanded)
    )
    (complete,) = sheet.columns("complete", [f"AND({','.join(known)})"])
    results = [
        (f"{response} {bound}", f'IF({complete},{formula},"")')
        for response, (value, half) in zip(study.trials.responses, _forecasts(study, sheet), strict=True)
        for bound, formula in zip(BOUNDS, (value, f"{value}-{half}", f"{value}+{half}"), strict=True)
    ]
    return [
        *results,
        (DOUBT, f'IF({complete},{_caution(study, sheet)},"fill in each factor with a valid value")'),
    ]


def _forecasts(study: Study, sheet: Sheet) -> Iterator[list[str]]:
    """Per response, the cells of its value and of half its interval."""
    widenings = (trust.widening for trust in study.trust)
    for part in parts_of(study.predictor) or [None]:
        if part is None or not isinstance(part.estimate, Network | Surface):
            raise InputError(
                f"The model {study.model} cannot be written as formulas. For a workbook, fit a response surface or "
                "a network, such as --model quadratic or bayesian-ann. Any model exports as .onnx."
            )
        values, doubt = sheet.estimate(part.estimate)
        for value, scale, noise, dof in zip(values, part.scale, part.noise, part.dof, strict=True):
            quantile = stdtrit(dof, 0.5 + LEVEL / 2) * next(widenings)
            spread = sheet.constants("interval factor, scale and noise", [[quantile, scale, noise]])
            half = f"{spread.cell(0, 0)}*MAX({spread.cell(0, 1)}*{doubt},{spread.cell(0, 2)})"
            yield sheet.columns("value and half interval", [value, half])


def _caution(study: Study, sheet: Sheet) -> str:
    beyond = []
    for cell, factor in zip(sheet.given, sheet.factors, strict=True):
        if isinstance(factor, NumericFactor):
            ends = sheet.constants(f"range of {factor.header}", [[factor.low, factor.high]])
            beyond += [f"{cell}<{ends.cell(0, 0)}", f"{cell}>{ends.cell(0, 1)}"]
    inside = '"not reliable: see the About sheet"' if "nothing" in study.grades.values() else '""'
    return f'IF(OR({",".join(beyond)}),"outside the tested range",{inside})' if beyond else inside


def _first_runs(study: Study) -> Array:
    x = study.trials.x[study.trials.welded]
    complete = x[~np.isnan(x).any(axis=1)][:_SHOWN_ROWS]
    return complete if len(complete) else random_settings(study, 1)


def _calculated(sheet: Sheet, results: list[tuple[str, str]], x: Array) -> Cells:
    cells = Cells()
    for row, values in enumerate(sheet.weights):
        for column, value in enumerate(values):
            cells.values[WEIGHTS, row, column] = value if isinstance(value, str) else float(value)
    in_order = [*enumerate(sheet.working, sheet.start), *enumerate(results, len(sheet.factors))]
    for row, setting in enumerate(zip(*decode(sheet.factors, x).values(), strict=True), 1):
        cells.values |= {(_PREDICT, row, column): value for column, value in enumerate(setting)}
        for column, (_, formula) in in_order:
            cells.calculate((_PREDICT, row, column), formula.replace("#", str(row + 1)))
    return cells


def _written(study: Study, sheet: Sheet, results: list[str], cells: Cells, rows: int) -> bytes:
    content = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(content, options) as book:
        pages = {name: book.add_worksheet(name) for name in (_PREDICT, "About", WEIGHTS)}
        typed = book.add_format({"bg_color": "#FFF8DC"})
        for place, value in cells.values.items():
            name, row, column = place
            if name == _PREDICT and row > rows:
                continue
            if place in cells.formulas:
                pages[name].write_formula(row, column, cells.formulas[place], None, value)
            else:
                write = pages[name].write_string if isinstance(value, str) else pages[name].write_number
                write(row, column, value, typed if name == _PREDICT else None)
        _lay_out(book, pages[_PREDICT], sheet, [*study.trials.headers, *results], rows)
        pages[WEIGHTS].set_column(0, 0, 36)
        pages["About"].set_column(0, 0, 120, book.add_format({"text_wrap": True, "valign": "top"}))
        for row, text in enumerate(_about(study)):
            pages["About"].write_string(row, 0, text)
    return content.getvalue()


def _lay_out(book: Any, page: Any, sheet: Sheet, headers: list[str], rows: int) -> None:
    bold = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
    for column, header in enumerate([*headers, *(header for header, _ in sheet.working)]):
        page.write_string(0, column, header, bold)
    page.set_row(0, 48)
    page.freeze_panes(1, 0)
    page.set_column(0, sheet.start - 2, 14)
    page.set_column(sheet.start - 1, sheet.start - 1, 36)
    page.set_column(sheet.start, sheet.start + len(sheet.working) - 1, options={"hidden": True})
    for column, block in sheet.levels.items():
        page.data_validation(1, column, rows, column, {"validate": "list", "source": f"={block.whole}"})


def _about(study: Study) -> Iterator[str]:
    yield f"The weldwise model {study.model}, fitted to {len(study.trials.samples)} welds."
    yield from _INSTRUCTIONS
    yield from (verdicts(study)[response] for response in study.trials.responses)
    yield from (surface.equation() for surface in surfaces_of(study))

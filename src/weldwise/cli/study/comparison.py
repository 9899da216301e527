"""`compare` and `surface`."""

import sys
from typing import Annotated, Any, Literal, get_args

import typer

import weldwise
from weldwise.assignments import pairs
from weldwise.cli.cluster import Scheduler, Workers, on_cluster
from weldwise.cli.flags import ReportFile, Seed, Texts, option
from weldwise.cli.output import AsJson, note_written, show, show_text
from weldwise.cli.reading import TableOptions, reading_options
from weldwise.cli.study import options

app = typer.Typer()

# Too many columns for a terminal's width are shown as several tables.
_SCREENS = (
    ["r2", "rmse", "mae", "mape", "coverage", "verdict"],
    ["train r2", "fit (s)", "predict (ms)", "size (kB)", "p corrected"],
    ["optimum", "at optimum", "deviation (%)", "by best model", "remark"],
)
Part = Literal["summary", "anova", "coefficients", "coding", "stationary"]


@app.command()
@reading_options
@options.limit_options
def compare(
    table: options.TrialTable,
    response: options.Responses = None,
    factor: options.Factors = None,
    group: options.Groups = None,
    model: Annotated[Texts, option("--model", "NAME", "A method; all, if none. May repeat.")] = None,
    settings: Annotated[
        Texts, option("--set", "[MODEL.]NAME=VALUE", "Such as ridge.penalty=2. May repeat.")
    ] = None,
    folds: Annotated[int | None, option("--folds", "N", "Grouped folds: 10, or 5 above 300 rows.")] = None,
    repeats: Annotated[int, option("--repeats", "N", "Deal the folds this many times.")] = 1,
    split: Annotated[str | None, option("--split", "80/20|70/15/15", "A paper's single split.")] = None,
    goal: options.Goals = None,
    seed: Seed = 0,
    report: ReportFile = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
    **limits: Any,
) -> None:
    """Score the published methods on the same unseen welds."""
    with on_cluster(scheduler) as executor:
        scores = weldwise.compare(
            table,
            response or (),
            factors=factor or (),
            group=group or (),
            models=model or (),
            settings=pairs(settings, "--set", "ridge.penalty=2"),
            folds=folds,
            repeats=repeats,
            split=split,
            goals=goal or (),
            seed=seed,
            report=report,
            workers=workers,
            table_options=table_options,
            **limits,
            executor=executor,
        )
    if as_json or not sys.stdout.isatty():
        show(scores, as_json)
    else:
        for header, rows in scores.groupby("response", sort=False):
            print(f"\n{header}; {rows['protocol'].iloc[0]}")
            for columns in _SCREENS if goal else _SCREENS[:2]:
                show(rows[["model", *columns]])
    note_written(report)


@app.command()
@reading_options
def surface(
    table: options.TrialTable,
    response: options.Responses = None,
    factor: options.Factors = None,
    group: options.Groups = None,
    block: Annotated[Texts, option("--block", "COLUMN", "A block, such as the day. May repeat.")] = None,
    terms: Annotated[str, option("--terms", "KIND", "linear, interactions or quadratic.")] = "quadratic",
    reduce: Annotated[float, option("--reduce", "P", "Drop terms above this p-value, such as 0.1.")] = 0,
    part: Annotated[
        Part | None, option("--show", "|".join(get_args(Part)), "One table. In a pipe, anova by default.")
    ] = None,
    report: ReportFile = None,
    output: Annotated[str | None, option("-o --output", "MODEL", "A model file to write.")] = None,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
) -> None:
    """Fit a response surface, with its ANOVA and equation."""
    found = weldwise.surface(
        table,
        response or (),
        factors=factor or (),
        group=group or (),
        blocks=block or (),
        terms=terms,
        reduce=reduce,
        report=report,
        output=output,
        table_options=table_options,
    )
    tables = {name: getattr(found, name) for name in get_args(Part)}
    if part or not (as_json or sys.stdout.isatty()):
        show(tables[part or "anova"], as_json)
    elif as_json:
        show_text("\n".join(found.equations), tables, as_json)
    else:
        for header, equation in zip(found.study.trials.responses, found.equations, strict=True):
            for name, frame in tables.items():
                if len(rows := frame[frame.iloc[:, 0] == header].iloc[:, 1:]):
                    print(f"{header}: {name}")
                    show(rows.drop(columns=["95% low", "95% high", "shop units"], errors="ignore"))
            print(f"{equation}\n")
    note_written(report, output)

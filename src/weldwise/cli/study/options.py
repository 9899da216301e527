"""The options that the study's commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from weldwise.cli.flags import with_flags
from weldwise.errors import InputError


def _repeated(metavar: str, text: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=f"{text} May repeat.", show_default=False)


Texts = list[str] | None
TrialTable = Annotated[
    str, typer.Argument(metavar="TABLE", help="The trial welds: CSV, Excel, or - to pipe.")
]
ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="A model file from fit or analyze.")]
Responses = Annotated[Texts, _repeated("COLUMN", "A measured result to model.", "--response", "-r")]
Factors = Annotated[
    Texts, _repeated("COLUMN", "A setting. Found unasked where that is clear.", "--factor", "-f")
]
Groups = Annotated[Texts, _repeated("COLUMN", "A unit to keep together, such as the plate.", "--group")]
Goals = Annotated[Texts, _repeated("GOAL", "Such as 'max UTS', 'hardness=55' or 'UTS>=220'.", "--goal", "-g")]
Conditions = Annotated[
    Texts,
    _repeated("NAME[=VALUE]", "A factor that nobody sets: it varies, or stays at VALUE.", "--condition"),
]
Steps = Annotated[Texts, _repeated("NAME=STEP", "The machine's step, such as current=5.", "--step")]
Given = Annotated[Texts, _repeated("NAME=VALUE", "For a derived goal, such as process=TIG.", "--given")]
ModelName = Annotated[str, typer.Option("--model", metavar="NAME", help="The method.")]
ModelSettings = Annotated[
    Texts, _repeated("NAME=VALUE", "A setting of the method, such as epochs=200.", "--set")
]
Chance = Annotated[float, typer.Option("--chance", help="How sure a weld must be to meet the specs.")]
Level = Annotated[float, typer.Option("--level", help="The share of welds that an interval holds.")]
Seed = Annotated[int, typer.Option("--seed", min=0, max=2**31 - 1, metavar="N", help="Seeds what is random.")]
ReportFile = Annotated[Path | None, typer.Option("--report", metavar="FILE", help="An HTML report to write.")]

_LIMITS = {
    "fix": Annotated[Texts, _repeated("NAME=VALUE", "Hold a factor, such as thickness=5.", "--fix")],
    "ranges": Annotated[
        Texts, _repeated("NAME=RANGE", "Such as current=140..160:5 or pin=SC,SS.", "--range")
    ],
    "steps": Steps,
    "conditions": Conditions,
    "scatter": Annotated[
        Texts, _repeated("NAME=SD", "A factor's standard deviation in production.", "--scatter")
    ],
    "given": Given,
    "blanks": Annotated[
        str | None, typer.Option("--blanks", metavar="WHY", help="Why results are blank: failed or untested.")
    ],
    "extrapolate": Annotated[
        bool | None, typer.Option("--extrapolate", help="Allow settings outside the tested region.")
    ],
}


def limit_options(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a command's `**limits` into the flags that say which settings may be chosen."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        command(**{name: value for name, value in arguments.items() if value or name not in _LIMITS})

    return with_flags(run, _LIMITS, instead_of=("limits",))


def assignments(texts: Texts, flag: str) -> dict[str, str]:
    pairs = [text.rpartition("=") for text in texts or ()]
    for name, sign, value in pairs:
        if not name.strip():
            raise InputError(f"{flag} {sign + value!r} is not understood. Write it like {flag} NAME=VALUE.")
    return {name.strip(): value.strip() for name, _, value in pairs}

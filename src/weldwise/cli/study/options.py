"""The options that the study's commands share."""

import functools
from collections.abc import Callable
from typing import Annotated, Any

import typer

from weldwise.cli.flags import Texts, option, with_flags

TrialTable = Annotated[
    str, typer.Argument(metavar="TABLE", help="The trial welds: CSV, Excel, or - to pipe.")
]
Responses = Annotated[Texts, option("-r --response", "COLUMN", "A measured result to model. May repeat.")]
Factors = Annotated[
    Texts, option("-f --factor", "COLUMN", "A setting. Found unasked where that is clear. May repeat.")
]
Groups = Annotated[
    Texts, option("--group", "COLUMN", "A unit to keep together, such as the plate. May repeat.")
]
Goals = Annotated[
    Texts, option("-g --goal", "GOAL", "Such as 'max UTS', 'hardness=55' or 'UTS>=220'. May repeat.")
]
Conditions = Annotated[
    Texts,
    option(
        "--condition", "NAME[=VALUE]", "A factor that nobody sets: it varies, or stays at VALUE. May repeat."
    ),
]
Steps = Annotated[Texts, option("--step", "NAME=STEP", "The machine's step, such as current=5. May repeat.")]
Given = Annotated[Texts, option("--given", "NAME=VALUE", "For a formula, such as process=TIG. May repeat.")]
ModelName = Annotated[str, option("--model", "NAME", "The method.")]
ModelSettings = Annotated[
    Texts, option("--set", "NAME=VALUE", "A setting of the method, such as epochs=200. May repeat.")
]
Chance = Annotated[float, option("--chance", "SHARE", "How sure a weld must be to meet the specs.")]
Level = Annotated[float, option("--level", "SHARE", "The share of welds that an interval holds.")]

_LIMITS = {
    "fix": Annotated[Texts, option("--fix", "NAME=VALUE", "Hold a factor, such as thickness=5. May repeat.")],
    "ranges": Annotated[
        Texts, option("--range", "NAME=RANGE", "Such as current=140..160:5 or pin=SC,SS. May repeat.")
    ],
    "steps": Steps,
    "conditions": Conditions,
    "scatter": Annotated[
        Texts, option("--scatter", "NAME=SD", "A factor's standard deviation in production. May repeat.")
    ],
    "given": Given,
    "blanks": Annotated[str | None, option("--blanks", "WHY", "Why results are blank: failed or untested.")],
    "extrapolate": Annotated[
        bool | None, option("--extrapolate", "", "Allow settings outside the tested region.")
    ],
}


def limit_options(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a command's `**limits` into the flags that say which settings may be chosen."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        command(**{name: value for name, value in arguments.items() if value or name not in _LIMITS})

    return with_flags(run, _LIMITS, instead_of=("limits",))

"""The kinds of design, and the choice of one for a number of runs."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, replace

from weldwise.errors import InputError
from weldwise.feedback import Silent, listening
from weldwise.jobs.study.designs import classical
from weldwise.jobs.study.designs.filling import space_filling
from weldwise.jobs.study.designs.optimal import optimal
from weldwise.jobs.study.designs.request import Plan, Request
from weldwise.jobs.study.designs.terms import Terms

# Each kind with the options that it takes.
KINDS: dict[str, tuple[Callable[[Request], Plan], set[str]]] = {
    "factorial": (classical.factorial, {"levels", "center"}),
    "fractional": (classical.fractional, {"resolution", "center"}),
    "ccd": (classical.central_composite, {"rotatable", "center"}),
    "box-behnken": (classical.box_behnken, {"center"}),
    "taguchi": (classical.taguchi, {"levels"}),
    "screening": (classical.screening, {"center"}),
    "space-filling": (space_filling, {"constraints", "made"}),
    "optimal": (optimal, {"constraints", "made", "terms"}),
}
_FOR_ALL = {"factors", "runs", "seed"}
_FLAGS = {"constraints": "constraint", "made": "add-to"}
_USUAL_MOST_RUNS, _MANY_FACTORS, _LEAST_USED = 32, 7, 0.75


def make_plan(kind: str | None, request: Request) -> Plan:
    if kind is None:
        kind, reason = _choose(request)
        plan = make_plan(kind, request)
        return replace(plan, account=f"Chose `{kind}`, because {reason}.\n{plan.account}")
    kind = kind.lower().replace("_", "-")
    if kind not in KINDS:
        raise InputError(f"There is no design {kind!r}. Choose from: {', '.join(KINDS)}, or name none.")
    build, takes = KINDS[kind]
    for option in sorted(_options(request) - takes):
        others = " or ".join(f"`{name}`" for name, (_, taken) in KINDS.items() if option in taken)
        raise InputError(f"The design `{kind}` takes no --{_FLAGS.get(option, option)}. Use {others}.")
    return build(request)


def _options(request: Request) -> set[str]:
    return {field.name for field in fields(request) if getattr(request, field.name) is not None} - _FOR_ALL


def _choose(request: Request) -> tuple[str, str]:
    if _options(request) - KINDS["optimal"][1]:
        raise InputError(f"Name the kind of design that the options are for: {', '.join(KINDS)}.")
    if _options(request):
        return "optimal", "it can follow constraints, chosen terms and runs already made"
    quadratic, numeric = int(Terms(request).of("quadratic").sum()), int(request.continuous.sum())
    if not numeric and _suits("factorial", request):
        return "factorial", "the runs suffice for every combination"
    few_runs = numeric >= _MANY_FACTORS if request.runs is None else request.runs < quadratic
    if few_runs and numeric >= 4 and _suits("screening", request, most=2 * _USUAL_MOST_RUNS):
        return "screening", f"a full response surface would take at least {quadratic} runs"
    for kind in ("ccd", "box-behnken"):
        if numeric > 1 and _suits(kind, request):
            return kind, "it is the usual plan for a full response surface, and the runs suffice"
    if request.runs is None:
        return "optimal", "no standard plan gives the whole surface in as few runs"
    return "optimal", f"no standard plan makes good use of {request.runs} runs"


def _suits(kind: str, request: Request, *, most: int = _USUAL_MOST_RUNS) -> bool:
    """Whether the kind exists for these factors, and uses most of the runs allowed."""
    with suppress(InputError), listening(Silent()):
        runs = len(make_plan(kind, request).x)
        return runs >= _LEAST_USED * request.runs if request.runs else runs <= most
    return False

"""Designs of fixed shape. A category that the shape has no column for gets a whole copy per level."""

from itertools import combinations

import numpy as np

from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.jobs.study.designs.request import Plan, Request, check_size, grid
from weldwise.learn.frozen import Array
from weldwise.wording import counted

_RESOLUTIONS = {
    3: "resolution III: a factor's effect can be mistaken for the interaction of two others",
    4: "resolution IV: each factor's effect is clear, but interactions can be mistaken for each other",
    5: "resolution V or higher: every effect and every interaction of two factors is clear",
}


def factorial(request: Request) -> Plan:
    columns = request.continuous if request.continuous.any() else request.counts > 1
    core = grid(_levels(request, 2)[columns])
    return _plan(request, columns, core, 0, "Full factorial", "It holds every combination.")


def fractional(request: Request) -> Plan:
    columns = request.continuous | (request.counts == 2)
    count = _needed(columns, 3, "A fractional design", "numeric or two-level")
    resolution = request.resolution or 4
    if request.runs and not request.resolution:
        room = request.runs // _copies(request, columns) - (request.center or 0)
        resolution = next((r for r in (5, 4) if len(_fraction(count, r, most=room))), 3)
    core = _fraction(count, resolution)
    reached = _RESOLUTIONS[_resolution(core)]
    return _plan(request, columns, core, 0, "Two-level fraction", f"It has {reached}. It shows no curvature.")


def central_composite(request: Request) -> Plan:
    count = _needed(request.continuous, 1, "A composite design", "numeric")
    cube, star = _fraction(count, 5), np.kron(np.eye(count), [[-1], [1]])
    # The star points stay on the limits and the cube shrinks, so that no run leaves the stated ranges.
    core = np.vstack([cube / len(cube) ** 0.25 if request.rotatable else cube, star])
    title = "Rotatable composite design" if request.rotatable else "Face-centred composite design"
    shows = "It shows every effect, curvature and interaction of two factors."
    return _plan(request, request.continuous, core, 6 if count > 2 else 5, title, shows)


def box_behnken(request: Request) -> Plan:
    import pydoe

    count = _needed(request.continuous, 3, "A Box-Behnken design", "numeric")
    if request.center == 0:
        raise InputError("A Box-Behnken design cannot show curvature without a centre run. Raise --center.")
    shows = "It shows every effect, curvature and interaction of two factors, and avoids the corners."
    core = pydoe.bbdesign(count, center=0)
    return _plan(request, request.continuous, core, 3 if count < 5 else 6, "Box-Behnken design", shows)


def screening(request: Request) -> Plan:
    import pydoe

    numeric = _needed(request.continuous, 2, "A definitive screening design", "numeric")
    paired = request.counts == 2
    columns = request.continuous | paired
    # With few factors, the design for six costs a few runs more and is far better at telling effects apart.
    for padded in (True, False):
        core = pydoe.definitive_screening_design(numeric, int(paired.sum()), min_13=padded)
        if request.runs is None or len(core) * _copies(request, columns) <= request.runs:
            break
    core[:, numeric:] = np.where(core[:, numeric:] == core[:, numeric:].max(axis=0), 1, -1)
    core = core[:, np.argsort(np.argsort(paired[columns], kind="stable"))]
    shows = "It finds the few factors that matter, clear of any curvature or interaction."
    return _plan(request, columns, core, 0, "Definitive screening design", shows)


def taguchi(request: Request) -> Plan:
    import pydoe

    columns = request.counts > 1
    wanted = _levels(request, 3)[columns]
    arrays = {name: pydoe.get_orthogonal_array(name) for name in pydoe.list_orthogonal_arrays()}
    for name, array in sorted(arrays.items(), key=lambda item: len(item[1])):
        free = {count: list(np.flatnonzero(array.max(axis=0) == count - 1)) for count in set(wanted)}
        if all(len(places) >= (wanted == count).sum() for count, places in free.items()):
            core = 2 * array[:, [free[count].pop(0) for count in wanted]] / (wanted - 1) - 1
            shows = "It shows each factor's effect, provided that the factors do not interact."
            return _plan(request, columns, core, 0, f"Taguchi array {name.partition('(')[0]}", shows)
    raise InputError(
        f"No Taguchi array has columns of {', '.join(map(str, wanted))} levels. "
        "Change --levels, or use the kind `optimal`."
    )


def _plan(request: Request, columns: Array, core: Array, center: int, title: str, shows: str) -> Plan:
    """`core` on the factors `columns`, plus centre runs, once for each combination of the other factors."""
    others = grid(request.counts[~columns])
    if request.center is not None:
        center = request.center
    elif request.runs and center:
        center = max(min(center, request.runs // len(others) - len(core)), 1)
    if center and not request.continuous.any():
        raise InputError("Categories have no centre. Leave out --center, and use --replicates.")
    check_size((len(core) + center) * len(others))
    # A category has no middle, so its centre runs alternate between its levels.
    middle = np.where(request.continuous[columns], 0, (-1.0) ** np.arange(center)[:, None])
    core = np.vstack([core, middle])
    coded = np.empty((len(others), len(core), len(columns)))
    coded[..., columns], coded[..., ~columns] = core, others[:, None]
    x = request.decode(coded.reshape(-1, len(columns)))
    size = f"{len(core)} runs" + (f" ({center} at the centre)" if center else "")
    if len(others) > 1:
        crossed = np.flatnonzero(~columns & (request.counts > 1))
        size += f" for each {' and '.join(request.factors[i].header for i in crossed)}, {len(x)} in all"
    if request.runs and len(x) > request.runs:
        raise InputError(
            f"{title}: it takes {size}, and --runs allows {request.runs}. Allow more, or leave out the kind."
        )
    _note_uneven(request, coded.reshape(x.shape), x)
    return Plan(x, f"{title}: {size}. {shows}")


def _note_uneven(request: Request, coded: Array, x: Array) -> None:
    for index in np.flatnonzero(request.continuous):
        values = x[:, index]
        exact = values.min() + (coded[:, index] + 1) / 2 * np.ptp(values)
        if np.abs(values - exact).max() > 0.02 * np.ptp(values):
            levels = ", ".join(f"{value:g}" for value in np.unique(values))
            note(f"The steps of {request.factors[index].header!r} move its levels to {levels}.")


def _levels(request: Request, default: int) -> Array:
    return np.where(request.continuous, np.minimum(request.levels or default, request.counts), request.counts)


def _copies(request: Request, columns: Array) -> int:
    return len(grid(request.counts[~columns]))


def _needed(columns: Array, least: int, design: str, sort: str) -> int:
    if columns.sum() < least:
        raise InputError(
            f"{design} needs at least {counted(least, sort + ' factor')}, and has {columns.sum()}. "
            "A numeric factor is written like 130..170 and has three settings or more. "
            "Use the kind `factorial` or `optimal`."
        )
    return int(columns.sum())


def _fraction(count: int, resolution: int, *, most: int | None = None) -> Array:
    """The smallest two-level fraction of at least that resolution; empty if it has over `most` runs."""
    if resolution > count:
        core = grid([2] * count)
    else:
        import pydoe

        core = pydoe.fracfact_by_res(count, resolution)
    return core if most is None or len(core) <= most else core[:0]


def _resolution(core: Array) -> int:
    """The fewest columns whose product is constant, up to 5."""
    pairs = np.column_stack([a * b for a, b in combinations(core.T, 2)])
    if np.abs(core.T @ pairs).max() == len(core):
        return 3
    return 4 if np.abs(np.triu(pairs.T @ pairs, 1)).max() == len(core) else 5

"""Least squares on the terms that can be estimated, and dropping those that do not matter."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import fdtrc

from weldwise.learn.frozen import Array
from weldwise.learn.surfaces.coding import Coding, Term, products
from weldwise.learn.surfaces.surface import Alias, Surface

# What is left of a column beside the others; this is a variance inflation of a million.
_ALIAS_TOLERANCE = 1e-3


def fit_surface(coding: Coding, terms: Sequence[Term], x: Array, y: Array) -> Surface:
    """Least squares on those of `terms` that can be estimated. Earlier terms take precedence."""
    basis = coding.basis(x)
    kept, aliased = _estimable(coding, terms, basis)
    orthogonal, triangle = np.linalg.qr(products(basis, coding.columns(kept)))
    root = solve_triangular(triangle, np.eye(len(triangle)))
    coefficients, lost = root @ (y @ orthogonal), products(basis, coding.columns(aliased))
    shares = root @ (orthogonal.T @ lost)
    owners, lost_owners = (np.array(_owners(coding, some), dtype=int) for some in (kept, aliased))
    involved = np.abs(shares) > _ALIAS_TOLERANCE
    aliases = [
        Alias(
            term=term,
            partners=tuple(kept[i] for i in np.unique(owners[involved[:, lost_owners == place].any(axis=1)])),
        )
        for place, term in enumerate(aliased)
    ]
    size = _effect_over_noise(coefficients, y, y - orthogonal @ (y @ orthogonal))
    blind_spots = size * np.vstack([-shares, np.eye(lost.shape[1])])
    return Surface(
        coding=coding,
        terms=tuple(kept),
        coefficients=coefficients,
        root=root,
        blind_spots=blind_spots,
        aliases=tuple(aliases),
    )


def reduce_terms(surface: Surface, x: Array, y: Array, level: float, keep: Collection[Term]) -> Surface:
    """Drop the weakest term while its p-value is above `level`. A term inside another one stays."""
    spans = dict(surface.spans)
    removed: list[Term] = []
    coefficients, covariance = surface.coefficients, surface.root @ surface.root.T
    residual, dof = np.sum((y - surface.predict(x)[:, 0]) ** 2), len(y) - len(coefficients)
    # Where no error is left to test against, the smallest quarter of the effects has to serve as one.
    to_pool = 0 if dof else max(len(spans) // 4, 1)
    while True:
        needed = {(), *keep, *((index,) for term in spans if len(term) == 2 for index in term)}
        free = [term for term in spans if term not in needed]
        squares = np.array([adjusted_squares(coefficients, covariance, spans[term]) for term in free])
        sizes = np.array([spans[term].stop - spans[term].start for term in free])
        pooling = len(removed) < to_pool
        weakness = -squares / sizes if pooling else f_test(squares, sizes, residual, dof)[1]
        if not free or not (pooling or weakness.max() > level):
            break
        weakest = int(weakness.argmax())
        span = spans.pop(free[weakest])
        share = np.linalg.solve(covariance[span, span], covariance[span]).T
        coefficients, covariance = (
            coefficients - share @ coefficients[span],
            covariance - share @ covariance[span],
        )
        residual, dof = residual + squares[weakest], dof + sizes[weakest]
        removed.append(free[weakest])
    # A term that was aliased stays unknown for as long as all that it is aliased with is in the model.
    unknown = [alias.term for alias in surface.aliases if set(alias.partners) <= spans.keys()]
    return fit_surface(surface.coding, [*spans, *unknown], x, y).replace(removed=removed)


def adjusted_squares(coefficients: Array, covariance: Array, columns: slice | Array) -> float:
    """How much the residual sum of squares would grow without these columns."""
    own, block = coefficients[columns], covariance[columns][:, columns]
    return float(own[0] ** 2 / block[0, 0] if len(own) == 1 else own @ np.linalg.solve(block, own))


def f_test(squares: Array | float, dof: Array | int, error: float, error_dof: int) -> tuple[Array, Array]:
    """F and its p-value; NaN where there is no error to test against."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.divide(squares, dof) / (error / error_dof if error and error_dof else np.nan)
    return ratio, fdtrc(dof, error_dof, ratio)


def _estimable(coding: Coding, terms: Sequence[Term], basis: Array) -> tuple[list[Term], list[Term]]:
    """A term goes whole or not at all, or what is left of it would depend on the order of the levels."""
    kept: list[Term] = []
    aliased = []
    design = products(basis, coding.columns(terms))
    least = (_ALIAS_TOLERANCE * np.linalg.norm(design - design.mean(axis=0), axis=0) + 1e-9).tolist()
    directions = np.empty((min(design.shape), len(basis)))
    rank = end = 0
    for term in terms:
        start, end = end, end + len(coding.pairs(term))
        if len(term) == 2 and not (term[:1] in kept and term[1:] in kept):
            continue
        rest, known, width = design[:, start:end], directions[:rank], end - start
        for _ in range(2):  # once leaves rounding errors that build up
            rest = rest - known.T @ (known @ rest)
        new, shortest = _directions(rest)
        if rank + width > len(basis) or shortest <= min(least[start:end]):
            aliased.append(term)
        else:
            directions[rank : rank + width] = new.T
            rank += width
            kept.append(term)
    return kept, aliased


def _directions(columns: Array) -> tuple[Array, float]:
    """An orthonormal basis of `columns`, and their least singular value."""
    if columns.shape[1] == 1:
        length = float(np.vdot(columns, columns)) ** 0.5
        return columns / (length or 1), length
    basis, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    return basis, lengths[-1]


def _effect_over_noise(coefficients: Array, y: Array, residuals: Array) -> float:
    """A term that cannot be estimated may be as large as those that can."""
    dof = len(y) - len(coefficients)
    if not dof or len(coefficients) == 1 or not y.std():
        return 1.0
    effect = min(np.sqrt(np.mean(coefficients[1:] ** 2)), y.std())
    return float(effect / max(np.linalg.norm(residuals) / np.sqrt(dof), 1e-12 * y.std()))


def _owners(coding: Coding, terms: Sequence[Term]) -> list[int]:
    return [place for place, term in enumerate(terms) for _ in coding.pairs(term)]

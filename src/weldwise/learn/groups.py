"""Groups of rows that belong together, and splits that never part one."""

import numpy as np

from weldwise.learn.frozen import Array

Split = tuple[Array, Array]


def equal_rows(x: Array) -> Array:
    """(rows,) labels from 0, shared by equal rows and independent of the order of rows. Gaps are equal."""
    labels = np.zeros(len(x), dtype=np.intp)
    for column in x.T:
        values, codes = np.unique(column, return_inverse=True)
        labels = np.unique(labels * len(values) + codes, return_inverse=True)[1]
        if labels.max(initial=0) == len(x) - 1:  # every row stands alone already
            break
    return labels


def distinct_rows(x: Array) -> Array:
    """The index of the first of each set of equal rows, in the order of their `equal_rows` labels."""
    return np.unique(equal_rows(x), return_index=True)[1]


def join_groups(first: Array, *others: Array) -> Array:
    """The finest grouping that parts no group of any of the given integer labellings."""
    joined = np.unique(first, return_inverse=True)[1]
    if not others:
        return joined
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = joined.max() + 1
    for other in others:
        _, first_rows, codes = np.unique(other, return_index=True, return_inverse=True)
        links = coo_array((np.ones(len(joined)), (joined, joined[first_rows][codes])), shape=(count, count))
        joined = connected_components(links, directed=False)[1][joined]
    return np.unique(joined, return_inverse=True)[1]


def grouped_folds(groups: Array, folds: int, *, seed: int = 0, strata: Array | None = None) -> list[Split]:
    """(training rows, held-out rows) per fold; fewer folds where there are fewer groups.

    Groups are dealt out in random order. With `strata` (a label per row) they are dealt stratum by stratum,
    each group counting under its rarest label, so that rare labels spread over the folds.
    """
    codes = np.unique(groups, return_inverse=True)[1]
    count = int(codes.max()) + 1
    order = np.random.default_rng(seed).permutation(count)
    if strata is not None:
        _, labels, sizes = np.unique(strata, return_inverse=True, return_counts=True)
        rarest = np.full(count, len(sizes))
        np.minimum.at(rarest, codes, np.argsort(np.argsort(sizes))[labels])
        order = order[np.argsort(rarest[order], kind="stable")]
    fold_of_row = (np.argsort(order) % folds)[codes]
    return [
        (np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold))
        for fold in range(min(folds, count))
    ]


def grouped_holdout(groups: Array, share: float, *, seed: int = 0) -> Split:
    """One split that holds out about `share` of the groups: at least one, and never all."""
    distinct = np.random.default_rng(seed).permutation(np.unique(groups))
    count = min(max(round(share * len(distinct)), 1), len(distinct) - 1)
    held = np.isin(groups, distinct[:count])
    return np.flatnonzero(~held), np.flatnonzero(held)

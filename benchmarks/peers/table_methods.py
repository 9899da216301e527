"""The published table methods as a researcher would write them, with scikit-learn and eager PyTorch.

They work out no intervals.
"""

import warnings
from functools import partial

import numpy as np
import torch
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor, StackingRegressor
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GroupKFold, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures
from sklearn.svm import SVR
from torch import nn

from peers.study import read_trials


def train_network(x, y, *, hidden, dropout, sigmoid, epochs, batch, curriculum=False, validation=0.0):
    layers, width = [], x.shape[1]
    for depth, units in enumerate(hidden):
        layers += [nn.Linear(width, units), nn.ReLU(), *map(nn.Dropout, dropout[depth : depth + 1])]
        width = units
    layers.append(nn.Sequential(nn.Linear(width, y.shape[1]), *[nn.Sigmoid()] * sigmoid))
    network = nn.Sequential(*layers)
    optimiser = torch.optim.Adam(network.parameters(), lr=0.001)
    kept = torch.randperm(len(x))[round(validation * len(x)) :]
    x, y = torch.tensor(x).float()[kept], torch.tensor(y).float()[kept]
    for _ in range(epochs):
        order = y.sum(dim=1).argsort(descending=True) if curriculum else torch.randperm(len(x))
        for rows in order.split(batch):
            optimiser.zero_grad()
            ((network(x[rows]) - y[rows]) ** 2).mean(dim=0).sum().backward()
            optimiser.step()
    return network.eval()


PAPER_000 = partial(
    train_network, hidden=(128, 64), dropout=(0.2,), sigmoid=False, epochs=50, batch=8, validation=0.2
)
PAPER_001 = partial(
    train_network, hidden=(128, 64, 32), dropout=(0.1, 0.1), sigmoid=True, epochs=500, batch=4
)


def run(network, x):
    return network(torch.tensor(x).float()).detach().numpy()


def by_response(make):
    return lambda x, y, new: np.column_stack([make().fit(x, values).predict(new) for values in y.T])


def tree_learners(**settings):
    return [kind(random_state=42, **settings) for kind in (RandomForestRegressor, GradientBoostingRegressor)]


def hybrid_votes(x, y, new):
    network = PAPER_000(x, y)
    old, fresh = (np.hstack([rows, run(network[:-1], rows), run(network, rows)]) for rows in (x, new))
    trees = [
        [tree.fit(old, values).predict(fresh) for tree in tree_learners(max_features="sqrt")]
        for values in y.T
    ]
    return np.dstack([np.transpose(trees, (2, 0, 1)), run(network, new)])


def hybrid(x, y, new):
    votes = np.empty((*y.shape, 3))
    for kept, held in KFold(5, shuffle=True, random_state=0).split(x):
        votes[held] = hybrid_votes(x[kept], y[kept], x[held])
    final = hybrid_votes(x, y, new)
    return np.column_stack(
        [LinearRegression().fit(votes[:, i], y[:, i]).predict(final[:, i]) for i in range(y.shape[1])]
    )


def process():
    return GaussianProcessRegressor(1.0 * kernels.Matern(nu=2.5) + kernels.WhiteKernel(), normalize_y=True)


# Neither library has Levenberg-Marquardt, so lm and bayesian-ann cost this loop nothing.
METHODS = {
    "auto": by_response(process),
    "mtnn": lambda x, y, new: run(PAPER_000(x, y), new),
    "stacking": by_response(
        lambda: StackingRegressor(list(zip("fb", tree_learners(), strict=True)), LinearRegression())
    ),
    "hybrid": hybrid,
    "mtnn-curriculum": lambda x, y, new: run(PAPER_001(x, y, curriculum=True), new),
    "ann": lambda x, y, new: np.hstack([run(PAPER_001(x, values[:, None]), new) for values in y.T]),
    "ridge": by_response(lambda: Ridge(1.15)),
    "svr": by_response(SVR),
    "forest": by_response(lambda: RandomForestRegressor(random_state=42)),
    "linear": by_response(LinearRegression),
    "quadratic": by_response(lambda: make_pipeline(PolynomialFeatures(), LinearRegression())),
}


def compare(path, folds, names=METHODS):
    """Prints each method's held-out RMSE."""
    warnings.simplefilter("ignore")
    torch.manual_seed(0)
    _, x, y, groups = read_trials(path)
    for name in names:
        predicted = np.empty(y.shape)
        for kept, held in GroupKFold(folds).split(x, groups=groups):
            inputs, outputs = MinMaxScaler().fit(x[kept]), MinMaxScaler().fit(y[kept])
            scaled = METHODS[name](
                inputs.transform(x[kept]), outputs.transform(y[kept]), inputs.transform(x[held])
            )
            predicted[held] = outputs.inverse_transform(scaled)
        print(name, *np.sqrt(np.mean((predicted - y) ** 2, axis=0)))


def curriculum(rows):
    x, y = np.hsplit(np.random.default_rng(0).random((rows, 9)), [7])
    return partial(PAPER_001, x, y, curriculum=True, epochs=100)

"""The default model's accuracy beside BoTorch's.

python benchmarks/default_model.py [welding] [seeds] [other] [simulated] [between] [scaling]. All take 4 minutes.
"""

import sys
import warnings
from functools import partial

import default_model_tables as tables
import numpy as np
import pandas as pd

from weldwise import Regressor


class BoTorch:
    """`SingleTaskGP` with its defaults, one per response, on min-max scaled inputs with gaps filled."""

    def fit(self, x, y, groups=None):
        import torch
        from botorch.fit import fit_gpytorch_mll
        from botorch.models import SingleTaskGP
        from gpytorch.mlls import ExactMarginalLogLikelihood

        numbers = pd.get_dummies(x).astype(float)
        self.fill, self.low = numbers.median().fillna(0), numbers.min().fillna(0)
        self.span = (numbers.max() - self.low).fillna(1).replace(0, 1)
        self.models = []
        for values in y.T:
            known = ~np.isnan(values)
            model = SingleTaskGP(self._scaled(x)[known], torch.tensor(values[known, None]))
            fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
            self.models.append(model)
        return self

    def _scaled(self, x):
        import torch

        numbers = pd.get_dummies(x).astype(float).reindex(columns=self.fill.index, fill_value=0)
        return torch.tensor(((numbers.fillna(self.fill) - self.low) / self.span).to_numpy())

    def predict_interval(self, x):
        posteriors = [model.posterior(self._scaled(x), observation_noise=True) for model in self.models]
        mean = np.hstack([posterior.mean.detach().numpy() for posterior in posteriors])
        half = 1.645 * np.hstack([posterior.variance.detach().numpy() for posterior in posteriors]) ** 0.5
        return mean - half, mean + half


def scored(table, make):
    """The logarithm of the error relative to predicting the training mean, and the 90% interval's coverage."""
    parts = []
    for training, held in table.splits:
        model = make().fit(table.x.iloc[training], table.y[training], groups=table.groups[training])
        baseline = np.broadcast_to(np.nanmean(table.y[training], axis=0), table.y[held].shape)
        parts.append([table.y[held], baseline, *model.predict_interval(table.x.iloc[held])])
    y, baseline, low, high = np.concatenate(parts, axis=1)
    ratio = np.nanmean((y - (low + high) / 2) ** 2, axis=0) / np.nanmean((y - baseline) ** 2, axis=0)
    return 0.5 * np.log(ratio).mean(), ((low <= y) & (y <= high)).sum() / np.isfinite(y).sum()


def accuracy(suite, **models):
    rows = [(table.name, name, *scored(table, make)) for table in suite() for name, make in models.items()]
    scores = pd.DataFrame(rows, columns=["table", "model", "error", "coverage"])
    scores = scores.pivot_table(index="table", columns="model", sort=False)
    scores.loc["all"] = scores.mean()
    scores["error"] = np.exp(scores["error"])
    return scores


def seeds():
    """How much of the welding tables' error is the sampler's luck."""
    others = {f"seed {seed}": partial(Regressor, seed=seed) for seed in (1, 2, 3)}
    return accuracy(tables.welding, **others).loc[["all"]]


def scaling():
    """Simulated: Friedman's first function of 10 inputs, with noise of deviation 1."""
    from sklearn.datasets import make_friedman1

    new, measured = make_friedman1(3000, noise=1, random_state=1)
    rows = {}
    for count in (8, 30, 64, 200, 2000, 10_000, 100_000):
        low, high = Regressor().fit(*make_friedman1(count, noise=1, random_state=0)).predict_interval(new)
        rows[count] = {
            "RMSE": np.sqrt(np.mean(((low + high) / 2 - measured) ** 2)),
            "coverage": np.mean((low < measured) & (measured < high)),
        }
    return pd.DataFrame(rows).T


PARTS = {
    "welding": partial(accuracy, tables.welding, auto=Regressor),
    "seeds": seeds,
    "other": partial(accuracy, tables.other, auto=Regressor, BoTorch=BoTorch),
    "simulated": partial(accuracy, tables.simulated, auto=Regressor, BoTorch=BoTorch),
    "between": partial(accuracy, tables.between_levels, auto=Regressor, BoTorch=BoTorch),
    "scaling": scaling,
}

if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="botorch|gpytorch|linear_operator")
    for part in sys.argv[1:] or PARTS:
        print(f"\n{part}\n{PARTS[part]().round(3).to_string()}", flush=True)

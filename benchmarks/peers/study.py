"""A table of trials whose last two columns are its responses."""

import numpy as np
import pandas as pd

SWARM = {"c1": 0.9, "c2": 0.9, "w": 0.7}


def read_trials(path):
    """The encoded factors' names, (runs, those), (runs, 2), and each run's group of replicates."""
    table = pd.read_csv(path)
    x = pd.get_dummies(table.iloc[:, :-2], dtype=float)
    return x.columns, x.to_numpy(), table.iloc[:, -2:].to_numpy(), x.groupby(list(x)).ngroup()


def _process(inputs):
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MinMaxScaler

    kernel = 1.0 * kernels.Matern(np.ones(inputs), nu=2.5) + kernels.WhiteKernel(0.1)
    return make_pipeline(MinMaxScaler(), GaussianProcessRegressor(kernel, normalize_y=True))


def fit(path, output):
    import joblib

    names, x, y, _ = read_trials(path)
    joblib.dump((names, [_process(len(names)).fit(x, values) for values in y.T]), output)


def validate_and_fit(path, output):
    from sklearn.model_selection import GroupKFold, cross_val_score

    names, x, y, groups = read_trials(path)
    for values in y.T:
        print(cross_val_score(_process(len(names)), x, values, groups=groups, cv=GroupKFold(10)).mean())
    fit(path, output)


def predict(model, path):
    import joblib

    (names, processes), table = joblib.load(model), pd.read_csv(path)
    x = pd.get_dummies(table, dtype=float)[names].to_numpy()
    for number, process in enumerate(processes):
        mean, sd = process.predict(x, return_std=True)
        table[[f"{end} {number}" for end in ("predicted", "low", "high")]] = np.c_[
            mean, mean - 1.645 * sd, mean + 1.645 * sd
        ]
    return table


def importance(predict, x):
    """Of up to 100 runs, against up to 100 others."""
    import shap

    return np.abs(shap.explainers.Exact(predict, x)(x[:100], silent=True).values).mean(axis=0)


def swarm(cost, low, high):
    """The least cost and its place, with the published settings."""
    from contextlib import chdir
    from tempfile import TemporaryDirectory

    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        chdir(folder),
    ):  # pyswarms writes a log there
        from pyswarms.single import GlobalBestPSO

        return GlobalBestPSO(100, len(low), SWARM, bounds=(low, high)).optimize(
            cost, iters=500, verbose=False
        )


def explain(model):
    import weldwise

    study = weldwise.load(model)
    return importance(study.predict, study.trials.x)


def optimize(model):
    """The greatest last response. The last factor is a category."""
    import weldwise

    study = weldwise.load(model)
    x = study.trials.x
    return swarm(lambda at: -study.predict(np.c_[at[:, :-1], at[:, -1].round()])[:, -1], x.min(0), x.max(0))


def analyze(path):
    """Stacking for each response in ten grouped folds, Shapley values, a swarm on the last, and charts."""
    from pathlib import Path

    import joblib
    import plotly.express as px
    from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor, StackingRegressor
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import GroupKFold, cross_val_predict

    (names, x, y, groups), figures = read_trials(path), []
    for number, values in enumerate(y.T):
        bases = [
            (kind.__name__, kind(random_state=42))
            for kind in (RandomForestRegressor, GradientBoostingRegressor)
        ]
        model = StackingRegressor(bases, LinearRegression())
        held_out = cross_val_predict(model, x, values, groups=groups, cv=GroupKFold(10), n_jobs=-1)
        joblib.dump(model.fit(x, values), f"out/{number}.joblib")
        figures += [px.scatter(x=values, y=held_out), px.bar(x=names, y=importance(model.predict, x))]
    print(swarm(lambda at: -model.predict(at), x.min(axis=0), x.max(axis=0)))
    page = "".join(
        figure.to_html(full_html=False, include_plotlyjs=not i) for i, figure in enumerate(figures)
    )
    Path("out/report.html").write_text(page, encoding="utf-8")


def surface(path):
    import statsmodels.formula.api as smf
    from statsmodels.stats.anova import anova_lm

    table = pd.read_csv(path, header=0, names=[*"abcd", "gas", "y", "z"])
    terms = "(a + b + c + d + gas) ** 2 + " + " + ".join(f"I({name} ** 2)" for name in "abcd")
    fits = [smf.ols(f"{response} ~ {terms}", table).fit() for response in "yz"]
    return [(one.summary(), anova_lm(one, typ=3)) for one in fits]


def suggest(path, limits):
    _, x, y, _ = read_trials(path)
    return next_runs((x - x.min(axis=0)) / np.ptp(x, axis=0), y, limits, numeric=4, count=2, seed=0)


def next_runs(x, y, limits, *, numeric, count, seed):
    """BoTorch maximises the smallest margin to a limit, in standard deviations of the results so far.

    `x` runs from 0 to 1, with a column per level of one category after the `numeric` ones. `limits` is
    (2, responses).
    """
    import torch
    from botorch.acquisition.logei import qLogNoisyExpectedImprovement
    from botorch.acquisition.objective import GenericMCObjective
    from botorch.fit import fit_gpytorch_mll
    from botorch.models import SingleTaskGP
    from botorch.optim import optimize_acqf, optimize_acqf_mixed
    from gpytorch.mlls import ExactMarginalLogLikelihood

    torch.manual_seed(seed)
    x, y, (low, high) = torch.tensor(x), torch.tensor(y), torch.tensor(np.clip(limits, -1e9, 1e9))
    model = SingleTaskGP(x, y)
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    margin = GenericMCObjective(
        lambda new, X=None: (torch.minimum(new - low, high - new) / y.std(0)).amin(-1)
    )
    acquisition = qLogNoisyExpectedImprovement(model, x, objective=margin)
    bounds = torch.tensor([[0.0], [1.0]], dtype=x.dtype).expand(2, x.shape[1])
    options = {"bounds": bounds, "q": count, "num_restarts": 10, "raw_samples": 256}
    if numeric == x.shape[1]:
        return optimize_acqf(acquisition, **options)[0].numpy()
    each = [dict(enumerate(row, numeric)) for row in np.eye(x.shape[1] - numeric).tolist()]
    return optimize_acqf_mixed(acquisition, fixed_features_list=each, **options)[0].numpy()

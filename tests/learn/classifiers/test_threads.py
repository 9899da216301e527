import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from weldwise.learn.classifiers.base import Labelled
from weldwise.learn.classifiers.linear import Logistic


def test_training_does_not_set_numpy_and_scipy_threads_against_each_other(monkeypatch):
    seen, solve = [], Logistic._solve

    def spy(*arguments):
        seen.extend(pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"])
        return solve(*arguments)

    monkeypatch.setattr(Logistic, "_solve", spy)
    x = np.random.default_rng(0).normal(size=(20, 2))
    with threadpool_limits(2):
        Logistic().train(Labelled(x=x, y=(x[:, 0] > 0).astype(int), groups=np.arange(20), classes=2))
    assert set(seen) <= {1}

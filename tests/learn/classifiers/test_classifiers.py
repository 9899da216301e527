import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.datasets import make_classification
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from weldwise.learn.classifiers import scores
from weldwise.learn.classifiers.base import Labelled, softmax
from weldwise.learn.classifiers.boosting import Xgboost
from weldwise.learn.classifiers.ensembles import Components, Stacking, Tuned, Voting
from weldwise.learn.classifiers.forests import Forest
from weldwise.learn.classifiers.linear import Logistic
from weldwise.learn.classifiers.svm import Svm


def labelled(classes=3):
    x, y = make_classification(150, 8, n_informative=5, n_classes=classes, random_state=0)
    return Labelled(x=scale(x), y=y, groups=np.arange(150), classes=classes)


def test_logistic_matches_scikit_learn():
    data = labelled()
    expected = LogisticRegression(C=0.5, tol=1e-8).fit(data.x, data.y).predict_proba(data.x)
    assert Logistic(penalty=2).train(data).probabilities(data.x) == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("classes", [2, 4])
def test_svm_matches_scikit_learn(classes):
    data = labelled(classes)
    found = Svm().train(data).probabilities(data.x).argmax(axis=1)
    assert np.mean(found == SVC().fit(data.x, data.y).predict(data.x)) > 0.98


def test_columns_stay_aligned_when_a_class_is_absent():
    data = labelled()
    lacking = data.take(np.flatnonzero(data.y != 1))
    chances = Xgboost(rounds=20).train(lacking).probabilities(lacking.x)
    assert not chances[:, 1].any()
    assert (chances.argmax(axis=1) == lacking.y).all()


def test_voting_weighs_its_members():
    data, members = labelled(), (Logistic(), Svm())
    first, second = (member.train(data).probabilities(data.x) for member in members)
    found = Voting(members=members, weights=(2, 1)).train(data).probabilities(data.x)
    assert found == pytest.approx((2 * first + second) / 3)


def test_stacking_learns_nothing_from_replicated_noise():
    random, groups = np.random.default_rng(0), np.repeat(np.arange(60), 3)
    data = Labelled(x=random.normal(size=(60, 5))[groups], y=(groups % 2), groups=groups, classes=2)
    stack = Stacking(members=(Forest(trees=10),), top=Logistic()).train(data)
    assert (stack.probabilities(data.x)[np.arange(180), data.y]).mean() < 0.8


def test_tuning_mends_a_poor_setting():
    data, poor = labelled(), Svm(cost=0.001, narrowness=0.001)
    right = [
        np.mean(one.held_out(data).argmax(axis=1) == data.y) for one in (poor, Tuned(learner=poor, tries=5))
    ]
    assert right[1] > right[0] + 0.05


def test_components_drop_a_repeated_feature_and_match_pca():
    x = np.random.default_rng(0).normal(size=(200, 6)) @ np.triu(np.ones((6, 6)))
    found = Components.fit(np.c_[x, -2 * x[:, 0], np.ones(200)])(np.c_[x, -2 * x[:, 0], np.ones(200)])
    assert np.abs(found) == pytest.approx(np.abs(PCA(0.95).fit_transform(scale(x))))


def test_calibration_undoes_overconfidence():
    random = np.random.default_rng(0)
    logits = random.normal(size=(4000, 3))
    truth = (logits + random.gumbel(size=logits.shape)).argmax(axis=1)
    assert scores.calibrating_power(softmax(2 * logits), truth) == pytest.approx(0.5, abs=0.07)


def test_scores_match_other_libraries():
    truth, guess = np.random.default_rng(0).integers(0, 3, (2, 90))
    found = scores.precision_recall_f1(scores.confusion(truth, guess, 3))
    assert np.array(found) == pytest.approx(np.array(precision_recall_fscore_support(truth, guess)[:3]))
    assert scores.upper_share(3, 200) == pytest.approx(
        binomtest(3, 200, alternative="less").proportion_ci().high
    )


def test_a_ranked_limit_keeps_its_rate():
    draws = np.random.default_rng(0).normal(size=(4000, 40))
    exceeded = [row[0] > scores.rarely_exceeded(row[1:], 0.05) for row in draws]
    assert np.mean(exceeded) == pytest.approx(0.05, abs=0.012)
    assert scores.rarely_exceeded(draws[0, :18], 0.05) is None


def test_reweighing_mutes_features_that_tell_nothing():
    random = np.random.default_rng(0)
    x = random.normal(size=(4200, 40))
    y = (x[:, 0] - x[:, 1] + random.normal(0, 0.7, 4200) > 0).astype(int)
    data = Labelled(x=x[:200], y=y[:200], groups=np.arange(200), classes=2)
    plain, reweighed = (
        np.mean(Logistic(reweighings=count).train(data).probabilities(x[200:]).argmax(axis=1) == y[200:])
        for count in (0, 3)
    )
    assert reweighed > plain + 0.01

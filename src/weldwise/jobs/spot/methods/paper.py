"""The paper's methods: boosting on DIMD, and single learners and ensembles on the multimodal features."""

from typing import ClassVar

from weldwise.jobs.spot.features import Features
from weldwise.jobs.spot.features.dimd import PAPER_WINDOWS, Dimd
from weldwise.jobs.spot.features.multimodal import Multimodal
from weldwise.jobs.spot.methods.base import Labeller, Method, Welds
from weldwise.learn.classifiers.base import Labelled, Learner
from weldwise.learn.classifiers.boosting import Catboost, Lightgbm, Xgboost
from weldwise.learn.classifiers.ensembles import Reduced, Stacking, Tuned, Voting
from weldwise.learn.classifiers.forests import Forest
from weldwise.learn.classifiers.linear import Logistic
from weldwise.learn.classifiers.svm import Svm

_RANDOM_TRIES = 4
_BOOSTERS = (Xgboost(), Lightgbm(), Catboost())


class _Published(Method):
    learners: ClassVar[tuple[Learner, ...]]
    takes: ClassVar[tuple[str, ...]] = ("tune",)

    def train(self, welds: Welds, classes: int, *, seed: int = 0) -> Labeller:
        tries = _RANDOM_TRIES if self.tune == "random" else None
        learner = self._joined(
            tuple(Tuned(learner=one, tries=tries) if self.tune else one for one in self.learners)
        )
        features: Features
        if "windows" in self.takes:
            features = Dimd.fit(welds.curves, self.windows or PAPER_WINDOWS)
        else:
            features, learner = Multimodal(channels=tuple(welds.curves[0].values)), Reduced(learner=learner)
        data = Labelled(x=features.rows(welds.curves), y=welds.targets, groups=welds.groups, classes=classes)
        return Labeller(features=features, classifier=learner.train(data, seed=seed))

    def _joined(self, learners: tuple[Learner, ...]) -> Learner:
        return learners[0]


class DimdCatboost(_Published):
    learners, takes = (Catboost(),), ("tune", "windows")


class DimdXgboost(_Published):
    learners, takes = (Xgboost(),), ("tune", "windows")


class MultimodalSvm(_Published):
    learners, pace = (Svm(),), "quick"


class MultimodalForest(_Published):
    learners, pace = (Forest(),), "quick"


class MultimodalXgboost(_Published):
    learners = (Xgboost(),)


class MultimodalLightgbm(_Published):
    learners = (Lightgbm(),)


class MultimodalCatboost(_Published):
    learners = (Catboost(),)


class SoftVoting(_Published):
    learners = _BOOSTERS

    def _joined(self, learners: tuple[Learner, ...]) -> Learner:
        return Voting(members=learners, weights=(2, 2, 1))


class LogisticStacking(_Published):
    learners, pace = _BOOSTERS, "slow"
    top: ClassVar[Learner] = Logistic()

    def _joined(self, learners: tuple[Learner, ...]) -> Learner:
        return Stacking(members=learners, top=self.top)


class XgboostStacking(LogisticStacking):
    top = Xgboost(depth=3, rate=0.1)

"""How far a model can be trusted, as stored with it."""

from typing import Literal

from weldwise.learn.frozen import Array, Frozen
from weldwise.learn.validation import Scores

Grade = Literal["good", "rough", "nothing"]


class Trust(Frozen):
    """One numeric response's validation. The arrays have an entry per row of `Trials.samples`.

    `scatter` is the standard deviation between replicates, NaN without any. `widening` multiplies the
    model's intervals where they held clearly too few welds, and `most_dof` thickens their tails where gross
    misses were too common. `suspects` are indices of runs that look mistyped.
    """

    grade: Grade
    scores: Scores
    scatter: float
    widening: float
    most_dof: float
    predicted: Array
    low: Array
    high: Array
    suspects: tuple[int, ...]

    def figures(self) -> dict[str, float]:
        scores = self.scores
        return {
            "rows": scores.count,
            "r2": scores.r2,
            "rmse": scores.rmse,
            "mae": scores.mae,
            "mape": scores.mape,
            "replicate scatter": self.scatter,
            "coverage": scores.coverage,
        }


class ClassTrust(Frozen):
    """One categorical response's validation. `skill` is the share of the Brier score that the model saves
    over always giving the overall rates. `baseline` is the accuracy of always naming the commonest class.
    `shrinkage` pulls the chances towards the overall `rates`, as far as unseen welds showed to be needed.
    """

    grade: Grade
    count: int
    accuracy: float
    baseline: float
    skill: float
    rates: Array
    shrinkage: float

    def figures(self) -> dict[str, float]:
        return {"rows": self.count, "accuracy": self.accuracy, "baseline": self.baseline, "skill": self.skill}

"""The default table model: a Gaussian process per response, helped by trees on larger tables."""

import numpy as np

from weldwise.errors import InputError
from weldwise.learn.frozen import Array
from weldwise.learn.gp.inputs import Inputs
from weldwise.learn.gp.kernel import blocks
from weldwise.learn.gp.response import Response, fit_response
from weldwise.learn.gp.sites import Sites
from weldwise.learn.groups import distinct_rows
from weldwise.learn.predictor import Forecast, Predictor, Trainer
from weldwise.learn.samples import Samples
from weldwise.learn.threads import one_thread

_ROWS_AT_A_TIME = 4096
_ROWS_FOR_GAPS = 100


class ProcessPredictor(Predictor):
    """`gap_variances` (inputs, responses) is what a gap or an unseen level adds to a squared scale."""

    form = "gaussian-process"

    inputs: Inputs
    responses: tuple[Response, ...]
    gap_variances: Array

    def predict(self, x: Array) -> Array:
        mean = np.empty((len(x), len(self.responses)))
        with one_thread():
            for rows in blocks(len(x), _ROWS_AT_A_TIME):
                columns = self.inputs.bounded(self.inputs.columns_of(x[rows]))
                for index, response in enumerate(self.responses):
                    mean[rows, index] = response.mean(columns)
        return mean

    def forecast(self, x: Array) -> Forecast:
        mean, scale = np.empty((2, len(x), len(self.responses)))
        with one_thread():
            for rows in blocks(len(x), _ROWS_AT_A_TIME):
                unbounded = self.inputs.columns_of(x[rows])
                columns = self.inputs.bounded(unbounded)
                for index, response in enumerate(self.responses):
                    mean[rows, index], scale[rows, index] = response.mean_and_scale(columns, unbounded)
        scale = np.sqrt(scale**2 + np.isnan(x) @ self.gap_variances)
        noise, dof = np.array([(response.noise, response.blend.dof) for response in self.responses]).T
        return Forecast(mean=mean, scale=scale, noise=noise, dof=dof)


class Auto(Trainer):
    """The default. It has no settings."""

    def train(self, samples: Samples, *, seed: int = 0) -> ProcessPredictor:
        measured = ~np.isnan(samples.y)
        if not measured.any(axis=0).all():
            raise InputError("A response has no measured value among the training rows. Leave it out.")
        with one_thread():
            inputs = Inputs.fit(samples)
            x = inputs.columns_of(samples.x)
            responses = tuple(
                fit_response(Sites.collapse(x[rows], y[rows], samples.groups[rows]), inputs.owners, seed)
                for y, rows in zip(samples.y.T, measured.T, strict=True)
            )
            gaps = _gap_variances(inputs, responses, samples.x[distinct_rows(x)])
        return ProcessPredictor(inputs=inputs, responses=responses, gap_variances=gaps)


def _gap_variances(inputs: Inputs, responses: tuple[Response, ...], x: Array) -> Array:
    """The mean squared change in a prediction when an input is hidden.

    It fades where gaps were common in training, since the noise then allows for them already.
    """
    known = (~np.isnan(x)).mean(axis=0)
    x = x[:: 1 + len(x) // _ROWS_FOR_GAPS]

    def means(rows: Array) -> Array:
        columns = inputs.columns_of(rows)
        return np.array([response.mean(columns) for response in responses])

    whole = means(x)
    changes = [means(np.where(hidden, np.nan, x)) - whole for hidden in np.eye(x.shape[1], dtype=bool)]
    return np.square(changes).mean(axis=2) * known[:, None] ** 4

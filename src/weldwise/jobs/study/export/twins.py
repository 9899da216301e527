"""Traceable twins of the stored parts that, for speed, work in place or call compiled code."""

import json
from typing import Any

import numpy as np

from weldwise.jobs.study.export.tracing import look_up, pick, rounded_to_single
from weldwise.learn.encoding import Encoding
from weldwise.learn.frozen import Array, Frozen
from weldwise.learn.gp.inputs import Inputs
from weldwise.learn.gp.process import Process
from weldwise.learn.gp.response import Response
from weldwise.learn.models.auto import ProcessPredictor
from weldwise.learn.predictor import Forecast
from weldwise.learn.trees import Trees


def traceable(value: Any) -> Any:
    """`value`, with every part that has a twin replaced by it."""
    if isinstance(value, Frozen):
        fields = {name: traceable(getattr(value, name)) for name in type(value).model_fields}
        return _TWINS.get(type(value), type(value))(**fields)
    return tuple(map(traceable, value)) if isinstance(value, tuple) else value


class _Encoding(Encoding):
    def encode(self, x: Array) -> Array:
        spread = x[:, self.sources]
        own_level = np.concatenate([np.arange(max(count, 1)) for count in self.levels])
        is_level = np.array(self.levels)[self.sources] > 0
        expanded = np.where(is_level, np.where(spread == own_level, 1, 0), spread)
        return (np.where(np.isnan(spread), self.fill, expanded) - self.shift) * self.gain


class _Trees(Trees):
    def predict(self, x: Array) -> Array:
        """All the trees descend together, a level at a time. A leaf leads back to itself."""
        model = self._runtime.model
        dump = json.loads(model.dump_as_json(pretty_print=False))
        roots = np.cumsum([0, *(tree["num_nodes"] for tree in dump["trees"])])[:-1]
        nodes = [
            (
                node.get("split_feature_id", 0),
                node.get("threshold", 0),
                *(root + node.get(side, node["node_id"]) for side in ("left_child", "right_child")),
                node.get("leaf_value", 0),
            )
            for root, tree in zip(roots, dump["trees"], strict=True)
            for node in sorted(tree["nodes"], key=lambda node: node["node_id"])
        ]
        columns, thresholds, left, right, values = np.array(nodes, dtype=float).T
        x = rounded_to_single(x) if self.single_precision else x
        at = 0 * x[:, :1] + roots
        for _ in range(model.get_tree_depth().max()):
            above = pick(x, look_up(columns, at)) > look_up(thresholds, at)
            at = np.where(above, look_up(right, at), look_up(left, at))
        total = look_up(values, at).sum(axis=1, keepdims=True)
        return dump["base_scores"][0] + total / (len(roots) if dump["average_tree_output"] else 1)


class _Inputs(Inputs):
    def columns_of(self, x: Array) -> Array:
        unit, bends = self.encoding.encode(x)[:, self.columns], np.where(self.bends > 0, self.bends, 1)
        bent = (np.log(1 + np.maximum(unit * bends, 0)) + np.minimum(unit * bends, 0)) / np.log1p(bends)
        return (np.where(self.bends > 0, bent, unit) - self.centre) * self.gain


class _Process(Process):
    def mean(self, x: Array) -> Array:
        return self.kernel.terms(x) @ self.coefficients + self._correlation(x) @ self.weights

    def variance(self, x: Array) -> Array:
        kernel = self.kernel
        by_terms = (kernel.terms(x) * kernel.variances) @ kernel.terms(self.sites).T
        explained = (by_terms + kernel.amplitude * self._correlation(x)) @ self._whitener
        return np.maximum(kernel.diagonal(x) - (explained**2).sum(axis=1), 0)

    def _correlation(self, x: Array) -> Array:
        ((_, correlation),) = self.kernel.correlations(x, self.sites)
        return correlation


class _Response(Response):
    def mean_and_scale(self, x: Array, unbounded: Array) -> tuple[Array, Array]:
        mean, blend = self.blend.mix(self.process.mean(x), x), self.blend
        departure = mean - self.process.mean(unbounded)
        variance = blend.doubt * self.process.variance(unbounded) + departure**2 + blend.noise
        return self.centre + self.spread * mean, self.spread * np.sqrt(variance)


class _ProcessPredictor(ProcessPredictor):
    def forecast(self, x: Array) -> Forecast:
        unbounded = self.inputs.columns_of(x)
        pairs = [each.mean_and_scale(self.inputs.bounded(unbounded), unbounded) for each in self.responses]
        mean, scale = map(np.column_stack, zip(*pairs, strict=True))
        scale = np.sqrt(scale**2 + np.where(np.isnan(x), 1.0, 0.0) @ self.gap_variances)
        noise, dof = np.array([(each.noise, each.blend.dof) for each in self.responses]).T
        return Forecast(mean=mean, scale=scale, noise=noise, dof=dof)


_TWINS: dict[type, type] = {
    twin.__bases__[0]: twin for twin in (_Encoding, _Trees, _Inputs, _Process, _Response, _ProcessPredictor)
}

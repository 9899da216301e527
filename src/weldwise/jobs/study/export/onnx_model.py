"""An ONNX graph from `settings` (rows, factors) to `predicted`, `low` and `high` (rows, responses)."""

import json
from typing import Any

import numpy as np
import onnxruntime
from onnx import ModelProto, TensorProto, helper

from weldwise.jobs.study.export.check import BOUNDS, LEVEL, largest_difference, random_settings
from weldwise.jobs.study.export.tracing import Graph, Tensor
from weldwise.jobs.study.export.twins import traceable
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trust.findings import verdicts
from weldwise.learn.frozen import Array

_INPUT = "settings"
_OPSET, _IR_VERSION = 17, 8
_CHECKED_ROWS = 200


def onnx_model(study: Study) -> tuple[bytes, Array]:
    """The file, and how far ONNX Runtime's results are from the study's, per response."""
    content = _built(study).SerializeToString()
    x = np.vstack([study.trials.x[:_CHECKED_ROWS], random_settings(study, _CHECKED_ROWS)])
    session = onnxruntime.InferenceSession(content, providers=["CPUExecutionProvider"])
    return content, largest_difference(study, x, np.array(session.run(BOUNDS, {_INPUT: x})))


def _built(study: Study) -> ModelProto:
    trials, graph = study.trials, Graph()
    x: Any = Tensor(graph, _INPUT, (1, len(trials.factors)))
    forecast = study.replace(predictor=traceable(study.predictor)).forecast(x)
    unknown = _unknown_levels(x, trials.samples.levels)
    for name, values in zip(BOUNDS, (forecast.mean, *study.interval(forecast, LEVEL)), strict=True):
        graph.nodes.append(helper.make_node("Identity", [graph.name_of(values + unknown)], [name]))
    ends = [
        [helper.make_tensor_value_info(name, TensorProto.DOUBLE, ["rows", len(columns)]) for name in names]
        for names, columns in (([_INPUT], trials.factors), (BOUNDS, trials.responses))
    ]
    model = helper.make_model(
        helper.make_graph(graph.nodes, study.model, ends[0], ends[1], list(graph.constants.values())),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
        producer_name="weldwise",
        doc_string="\n".join(verdicts(study)[response] for response in trials.responses),
    )
    factors = [factor.model_dump() for factor in trials.factors]
    helper.set_model_props(model, {"factors": json.dumps(factors), "responses": json.dumps(trials.responses)})
    return model


def _unknown_levels(x: Array, levels: tuple[int, ...]) -> Array | float:
    """(rows, 1) NaN where a category's number is neither a level's nor a gap, and otherwise 0."""
    unknown: Array | float = 0.0
    for index in np.flatnonzero(levels):
        matches = np.where(x[:, [index]] == np.arange(levels[index]), 1, 0).sum(axis=1, keepdims=True)
        unknown = unknown + np.where(np.isnan(x[:, [index]]), 0, np.where(matches > 0, 0, np.nan))
    return unknown

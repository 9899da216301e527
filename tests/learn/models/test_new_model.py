import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import weldwise
from weldwise.learn import models

ARCHITECTURE = Path(__file__).parents[3] / "docs" / "architecture.md"


def test_the_documented_model_takes_one_file_and_one_line(tmp_path, monkeypatch):
    (code,) = re.findall(r"```py\n(.*?)```", ARCHITECTURE.read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "nearest.py").write_text(code, encoding="utf-8")
    monkeypatch.setattr(models, "__path__", [*models.__path__, str(tmp_path)])
    monkeypatch.setitem(models.MODELS.entries, "nearest", "nearest:Nearest")
    monkeypatch.delitem(sys.modules, "weldwise.learn.models.nearest", raising=False)
    current, speed = np.random.default_rng(0).uniform(100, 200, (2, 40)).round()
    table = pd.DataFrame(
        {"current (A)": current, "speed (mm/min)": speed, "UTS (MPa)": 2 * current - speed / 2}
    )

    weldwise.fit(table, "UTS", model="nearest", settings={"count": 3}, output=tmp_path / "model.weld")
    study = weldwise.load(tmp_path / "model.weld")

    assert study.settings == {"count": 3}
    assert weldwise.explain(study)["importance"].max() > 0
    best = weldwise.optimize(study, "max UTS").iloc[0]
    assert study.trials.y.mean() < best["UTS (MPa) predicted"] <= study.trials.y.max()
    scores = weldwise.compare(table, "UTS", models=["nearest", "linear"], workers=1)
    assert set(scores["model"]) == {"nearest", "linear"}
    with pytest.raises(weldwise.WeldwiseError, match="Its settings: count"):
        weldwise.fit(table, "UTS", model="nearest", settings={"count": 0})

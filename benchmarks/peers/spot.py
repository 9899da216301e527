"""The published spot-weld pipeline: resistance, its means in 5 ms and then 10 ms windows, and CatBoost.

It checks no sensor, gives no reason, and does not validate its model.
"""

from pathlib import Path

import numpy as np
import pandas as pd

EDGES_MS = np.r_[np.arange(0, 100, 5), np.arange(100, 241, 10)]
CHANNELS = "current (kA)", "voltage (V)"


def features(channels, rate, *, smooth=False):
    current, voltage = (np.asarray(channels[name]) for name in CHANNELS)
    if smooth:
        from scipy.signal import savgol_filter

        current, voltage = (
            savgol_filter(values, 2 * round(rate / 4000) + 1, 3) for values in (current, voltage)
        )
    flowing = np.flatnonzero(current > 0.1 * current.max())
    resistance = 1000 * voltage[flowing] / current[flowing]
    edges = np.minimum((EDGES_MS * rate / 1000).astype(int), len(resistance))
    return np.add.reduceat(resistance[: edges[-1]], edges[:-1]) / np.diff(edges)


def welds(path):
    table = pd.read_csv(path) if Path(path).suffix == ".csv" else pd.read_parquet(path)
    return table.groupby("weld", sort=False)


def feature_table(path):
    return pd.DataFrame({name: _features_of(weld) for name, weld in welds(path)}).T


def train(signals, labels, output, **settings):
    from catboost import CatBoostClassifier

    x, known = feature_table(signals), pd.read_csv(labels, index_col="weld")["label"]
    model = CatBoostClassifier(verbose=False, allow_writing_files=False, **settings)
    model.fit(x, known[x.index]).save_model(str(output))


def load(path):
    from catboost import CatBoostClassifier

    return CatBoostClassifier().load_model(str(path))


def classify(model, signals):
    return _verdicts(model, feature_table(signals))


def classify_folder(model, folder):
    from joblib import Parallel, delayed

    files = sorted(Path(folder).glob("*.csv"))
    return _verdicts(model, pd.DataFrame(Parallel(-1)(map(delayed(_read), files)), index=files))


def explain(model, signals):
    from catboost import Pool

    return load(model).get_feature_importance(Pool(feature_table(signals)), type="ShapValues")


def _read(path):
    return _features_of(pd.read_csv(path))


def _features_of(weld):
    time = weld["time (ms)"].to_numpy()
    return features(weld, 1000 / (time[1] - time[0]), smooth=True)


def _verdicts(path, x):
    model = load(path)
    chances = model.predict_proba(x)
    return pd.DataFrame({"verdict": model.classes_[chances.argmax(1)], "confidence": chances.max(1)}, x.index)

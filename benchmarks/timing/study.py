"""Trial welds: four numeric factors, a category and two responses."""

from dataclasses import replace

from timing.cases import feature, in_python, with_small_peer
from timing.inputs import FACTORS, GASES, RUNS, SETTINGS

R, RESPONSES = "-r depth -r UTS", ["depth", "UTS"]
SPECS = ["UTS>=480", "depth=3.5..5"]
WIDE_SPECS = ["UTS>=430", "depth=2.5..6"]  # so that 36 runs leave a window
GOALS = " ".join(f"--goal {spec}" for spec in SPECS)
RANGES = [*(f"{name}={low}..{high}:0.1" for name, (low, high) in FACTORS.items()), f"gas={','.join(GASES)}"]
DESIGN = " ".join(f"-f {text!r}" for text in RANGES)
TABLE = "table = pandas.read_csv(%r); x, y = table.iloc[:, :-2], table.iloc[:, -2:].to_numpy()"


def cases():
    yield from _fitting()
    yield from _using()
    yield from _methods()


def _fitting():
    yield from feature(
        "design optimal",
        (30, "runs"),
        command=f"design optimal {DESIGN} --runs {{size}} -o out/runs.xlsx",
        python=f"weldwise.design('optimal', factors={RANGES}, runs={{size}})",
    )
    yield from with_small_peer(
        feature(
            "analyze",
            RUNS,
            command=f"analyze trials.csv {R} --goal 'max UTS' -o out/analysis",
            python=f"weldwise.analyze('trials.csv', {RESPONSES}, goals='max UTS', output='out/analysis')",
            peer=("scikit-learn, shap and pyswarms", "peers.study.analyze('trials.csv')"),
            peer_in_python=False,
        )
    )
    yield from feature(
        "fit",
        RUNS,
        command=f"fit trials.csv {R} -o out/m.weld",
        python=f"weldwise.fit('trials.csv', {RESPONSES})",
        peer=(
            "scikit-learn's Gaussian process",
            "peers.study.validate_and_fit('trials.csv', 'out/m.joblib')",
        ),
        peer_in_python=False,
    )
    yield from in_python(
        "Regressor.fit",
        RUNS,
        (TABLE % "trials.csv", "weldwise.Regressor().fit(x, y)"),
        "BoTorch",
        (TABLE % "trials.csv" + "; from default_model import BoTorch", "BoTorch().fit(x, y)"),
    )
    yield from feature(
        "Regressor.fit, a long log",
        (2000, "rows"),
        setup=TABLE % "log.csv",
        python="weldwise.Regressor().fit(x[:{size}], y[:{size}, 0])",
    )


def _using():
    yield from feature(
        "predict",
        SETTINGS,
        command="predict study.weld settings.csv",
        peer=("scikit-learn", "print(peers.study.predict('study.joblib', 'settings.csv').to_csv())"),
    )
    yield from feature(
        "predict",
        SETTINGS,
        python="weldwise.predict('study.weld', 'settings.csv')",
        peer=("scikit-learn", "peers.study.predict('study.joblib', 'settings.csv')"),
    )
    yield from feature(
        "explain",
        RUNS,
        command="explain study.weld",
        python="weldwise.explain('study.weld')",
        peer=("shap, on the same model", "peers.study.explain('study.weld')"),
    )
    yield from feature(
        "optimize",
        RUNS,
        command="optimize study.weld --goal 'max UTS'",
        python="weldwise.optimize('study.weld', 'max UTS')",
        peer=("pyswarms, on the same model", "peers.study.optimize('study.weld')"),
    )
    yield from feature(
        "optimize --pareto",
        RUNS,
        command="optimize study.weld --goal 'max UTS' --goal 'min depth' --pareto",
        python="weldwise.optimize('study.weld', ['max UTS', 'min depth'], pareto=True)",
    )
    yield from feature(
        "window",
        RUNS,
        command="window study.weld " + " ".join(f"--goal {spec}" for spec in WIDE_SPECS),
        python=f"weldwise.window('study.weld', {WIDE_SPECS})",
    )
    yield from feature(
        "suggest",
        RUNS,
        command=f"suggest study.weld {GOALS} -n 2",
        python=f"weldwise.suggest('study.weld', {SPECS}, count=2)",
    )
    yield from with_small_peer(
        feature(
            "fit, then suggest",
            RUNS,
            python=f"weldwise.suggest(weldwise.fit('trials.csv', {RESPONSES}), {SPECS}, count=2)",
            peer=("BoTorch", "peers.study.suggest('trials.csv', [[3.5, 480], [5, 1e9]])"),
        )
    )
    yield from feature(
        "confirm",
        RUNS,
        command="confirm study.weld new-trials.csv",
        python="weldwise.confirm('study.weld', 'new-trials.csv')",
    )
    for model, suffix in (("quadratic.weld", "xlsx"), ("study.weld", "onnx")):
        yield from feature(
            f"export to .{suffix}",
            RUNS,
            command=f"export {model} -o out/m.{suffix}",
            python=f"weldwise.export({model!r}, 'out/m.{suffix}')",
        )


def _methods():
    yield from feature(
        "surface",
        RUNS,
        command=f"surface trials.csv {R}",
        python=f"weldwise.surface('trials.csv', {RESPONSES})",
        peer=("statsmodels", "peers.study.surface('trials.csv')"),
    )
    (first,) = feature(
        "compare all methods, 2 folds of 36 runs, the first time",
        None,
        command=f"compare trials.csv {R} --folds 2",
        peer=("scikit-learn and PyTorch", "peers.table_methods.compare('trials.csv', 2)"),
    )
    yield first
    yield replace(first, name="compare all methods, again", ours=lambda sizes: first.ours(sizes))
    models = ["ridge", "svr", "forest", "mtnn"]
    yield from feature(
        "compare four methods, 3 folds",
        RUNS,
        command=f"compare trials.csv {R} --folds 3 " + " ".join(f"--model {name}" for name in models),
        python=f"weldwise.compare('trials.csv', {RESPONSES}, models={models}, folds=3)",
        peer=("scikit-learn and PyTorch", f"peers.table_methods.compare('trials.csv', 3, {models})"),
        peer_in_python=False,
    )
    yield from in_python(
        "train mtnn-curriculum, 100 epochs",
        RUNS,
        ("train = timing.networks.curriculum({size})", "train()"),
        "PyTorch",
        ("train = peers.table_methods.curriculum({size})", "train()"),
    )

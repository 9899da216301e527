from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import weldwise
from weldwise.errors import InputError
from weldwise.files.recordings import Recording
from weldwise.jobs.spot.methods import METHODS, paper
from weldwise.jobs.spot.methods.base import Welds
from weldwise.jobs.spot.scoring import cautions
from weldwise.jobs.spot.survey import survey
from weldwise.learn.classifiers.boosting import Catboost, Lightgbm, Xgboost
from weldwise.learn.classifiers.linear import Logistic

spot = weldwise.spot
QUICK = {Catboost: Catboost(rounds=10, depth=3), Xgboost: Xgboost(rounds=5), Lightgbm: Lightgbm(rounds=10)}


@pytest.fixture(scope="module")
def few(welds):
    return welds[0][:60], welds[1][:60]


@pytest.mark.parametrize("name", [name for name in METHODS if name != "auto"])
def test_each_published_method_trains_with_a_class_of_two(name, few, unseen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    method = METHODS[name]
    monkeypatch.setattr(method, "learners", tuple(QUICK.get(type(one), one) for one in method.learners))
    monkeypatch.setattr(paper.XgboostStacking, "top", QUICK[Xgboost])
    labels = few[1].assign(label=np.where(few[1]["nugget (mm)"] < 4.5, "small", "normal"))
    labels.loc[labels.query("label == 'normal'").index[:2], "label"] = "burnt"
    model = spot.train(few[0], labels, model=name)
    assert not list(tmp_path.iterdir())
    model.save("m.weld")
    table = spot.classify("m.weld", unseen[0][:50])
    assert table.equals(spot.classify(model, unseen[0][:50]))
    assert ((table["likeliest"] == "small") == (unseen[1]["nugget (mm)"][:50] < 4.5)).mean() > 0.8


def test_lost_leads_are_left_out_and_counted(few, changed):
    lost = [changed(weld, voltage=lambda volts: 0.03 * volts) for weld in few[0][:12]]
    model = spot.train([*lost, changed(few[0][12], np.zeros_like), *few[0][13:]], few[1], model="svm")
    assert model.left_out == {"sensor fault": 12, "no weld": 1}
    assert spot.scores(model)["welds"][0] == 47


def test_groups_and_repeated_welds_do_not_leak(few):
    random = np.random.default_rng(0)
    labels = few[1].assign(label=random.choice(["ok", "bad"], 60))
    twins = [replace(weld, name=f"{weld.name}b") for weld in few[0]]
    both = pd.concat([labels, labels.assign(weld=labels["weld"] + "b")])
    assert spot.scores(spot.train(few[0] + twins, both))["accuracy"][0] < 0.7


def test_unseen_groups_are_the_headline(few, changed):
    days = np.arange(60) // 6
    marked = [
        changed(weld, voltage=lambda v, day=day: v * 1.4**day) for weld, day in zip(few[0], days, strict=True)
    ]
    labels = few[1].assign(day=days, label=np.where(days % 2, "ok", "bad"))
    table = spot.scores(spot.train(marked, labels, group="day", model="dimd-xgboost"))
    assert table["scored on"].tolist() == ["unseen day", "random split"]
    assert table["accuracy"][0] < 0.5 < table["accuracy"][1]


def test_rare_defects_do_not_hide_behind_good_welds(simulated):
    def blurred(seed):
        recordings, labels = simulated(count=600, defects=0.12, seed=seed, rate=500)
        is_bad = labels["nugget (mm)"] + np.random.default_rng(seed).normal(0, 0.5, 600) < 4.2
        return recordings, labels.assign(label=np.where(is_bad, "NOK", "OK"))

    model, (recordings, labels) = spot.train(*blurred(0), max_miss=0.1, model="svm"), blurred(1)
    defects = spot.classify(model, recordings)[labels["label"] == "NOK"]
    assert (defects["likeliest"] == "OK").mean() > 0.3
    assert (defects["verdict"] == "OK").mean() < 0.2
    assert spot.scores(model)["always OK"][0] > 0.8


def test_a_band_per_program_keeps_its_false_alarm_rate(simulated, changed, unseen):
    def good(seed):
        first = simulated(count=300, defects=0, seed=seed)[0]
        return first + simulated(count=300, defects=0, seed=seed + 1, current=9, duration=160)[0]

    model = spot.train(good(10), false_alarm=0.05)
    assert len(model.bands.programs) == 2
    assert 0.01 < (spot.classify(model, good(20))["verdict"] == "review").mean() < 0.12
    verdicts = spot.classify(model, unseen[0])["verdict"]
    assert (verdicts[unseen[1]["label"].isin(["expulsion", "cold"])] == "review").mean() > 0.95
    band = model.band()
    assert (band.low < band.centre).all() and (band.centre < band.high).all()


def test_a_named_program_is_held_to_its_own_band(simulated, changed):
    low, high = (simulated(count=30, defects=0, current=current)[0] for current in (7.5, 9.5))
    model = spot.train([changed(w, program="1") for w in low] + [changed(w, program="2") for w in high])
    assert model.judge(changed(low[0], program="1")).verdict == "good"
    assert model.judge(changed(low[0], program="2")).verdict == "review"
    assert "program 3 has no band" in model.judge(changed(low[0], program="3")).reason
    assert "Program 2" in spot.report(model).html()


@pytest.mark.parametrize("options", [{}, {"label": "nugget", "minimum": 4}])
def test_a_weld_that_is_good_for_another_program_does_not_pass(few, changed, options):
    welds, labels = few
    stronger = [changed(w, lambda amps: 2 * amps, lambda volts: 2 * volts, program="2") for w in welds]
    stronger = [replace(weld, name=f"{weld.name}b") for weld in stronger]
    both = pd.concat([labels, labels.assign(weld=labels["weld"] + "b")], ignore_index=True)
    model = spot.train([changed(weld, program="1") for weld in welds] + stronger, both, **options)
    passed = [w for w in welds if model.judge(changed(w, program="1")).verdict == model.decider.passing]
    mistaken = [model.judge(changed(weld, program="2")) for weld in passed]
    assert {verdict.verdict for verdict in mistaken} == {"review"}
    assert "match program 1, not program 2" in mistaken[0].reason


def test_a_numeric_label_gets_an_interval_that_holds(welds, unseen, changed):
    model = spot.train(*welds, label="nugget", minimum=4)
    table, truth = spot.classify(model, unseen[0]), unseen[1]["nugget (mm)"]
    assert 0.82 < truth.between(table["nugget (mm) low"], table["nugget (mm) high"]).mean() < 0.97
    assert (table["nugget (mm) predicted"] - truth).std() < 0.3 * truth.std()
    assert (truth[table["verdict"] == "good"] < 4).mean() < 0.03
    strange = model.judge(changed(unseen[0][0], voltage=lambda volts: 2 * volts)).fields()
    assert strange["nugget (mm) high"] - strange["nugget (mm) low"] > 5
    assert "Predicted against measured" in spot.report(model).html()


@pytest.mark.parametrize("electrical", [True, False])
def test_a_further_channel_is_used_in_any_unit(few, electrical):
    random = np.random.default_rng(0)
    labels = few[1].assign(label=np.tile(["good", "slipped"], 30))

    def with_force(weld, label, header="force (kN)", factor=1):
        force = random.normal(3, 0.05, len(weld.time)) - (label != "good") * (weld.time > 0.1)
        return Recording(
            weld.name, weld.time, (weld.channels if electrical else {}) | {header: factor * force}
        )

    model = spot.train(map(with_force, few[0], labels["label"]), labels)
    assert spot.scores(model)["accuracy"][0] > 0.95
    assert model.judge(with_force(few[0][0], "slipped", "Force [N]", 1000)).likeliest == "slipped"


def test_short_logs_of_mixed_lengths_train(simulated):
    parts = [simulated(count=12, rate=500, duration=ms, seed=ms) for ms in (10, 16, 50, 200, 470)]
    recordings = [weld for part, _ in parts for weld in part]
    model = spot.train(recordings, pd.concat([labels for _, labels in parts]))
    assert model.left_out == {}
    assert len(spot.classify(model, recordings)) == 60
    assert "PCA map" in spot.report(model).html()


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda t: t.assign(weld="x" + t["weld"]), {}, "No weld of the signals has a label"),
        (lambda t: t.assign(label=np.nan), {}, "'label' is empty"),
        (lambda t: t[:5], {}, "Only 5 of 60"),
        (lambda t: pd.concat([t, t[:1].assign(label="other")]), {}, "is both"),
        (lambda t: t.replace("edge", "Review"), {}, "cannot be a label"),
        (lambda t: t.replace("edge", "OK"), {}, "Choose one with --good"),
        (lambda t: t.assign(label="cold"), {}, "Every weld is labelled 'cold'"),
        (lambda t: t.drop(columns="label"), {}, "--label"),
        (lambda t: t, {"good": "fine"}, "--good is 'fine'"),
        (lambda t: t, {"group": "source"}, "all welds in one group"),
        (lambda t: t, {"max_miss": 2}, "0.02 for 2%"),
        (lambda t: t, {"tune": "grid"}, "nothing to tune"),
        (lambda t: t, {"minimum": 4}, "numeric label"),
        (lambda t: t, {"label": "nugget", "model": "svm"}, "classes only"),
    ],
)
def test_bad_labels_and_options(few, change, options, message):
    with pytest.raises(InputError, match=message):
        spot.train(few[0], change(few[1]), **options)


def test_training_welds_are_refused_as_a_test_set(few):
    with pytest.raises(InputError, match="training welds too"):
        spot.train(*few, model="svm", test=few[0][:5])


def test_nuggets_in_whole_millimetres_are_measurements(simulated):
    recordings, labels = simulated(count=30)
    whole = labels[["weld", "nugget (mm)"]].round()
    model = spot.train(recordings, whole, minimum=4)
    assert "nugget (mm) predicted" in spot.classify(model, recordings[:1])


def test_labels_inside_the_signals_are_not_all_taken_for_good():
    signals, labels = spot.simulate(count=30, rate=1000)
    both = signals.merge(labels[["weld", "label"]])
    with pytest.raises(InputError, match="--labels"):
        spot.train(both)
    assert set(spot.train(both, both).decider.labels) == set(labels["label"])


def test_clipping_throughout_and_a_number_without_skill_are_named(simulated, changed):
    recordings, labels = simulated(count=30)
    labels["nugget (mm)"] = np.random.default_rng(0).normal(5, 0.3, 30)
    clipped = [
        changed(weld, voltage=lambda volts: np.minimum(volts, np.median(volts))) for weld in recordings
    ]
    clipping, skill = cautions(spot.train(clipped, labels, label="nugget"))
    assert "clipped" in clipping
    assert "no better than its mean" in skill


def test_low_voltages_are_learnt_and_a_lost_lead_is_still_found(few, unseen, changed):
    def copper(weld):
        return changed(weld, voltage=lambda volts: 0.06 * volts)

    model = spot.train(map(copper, few[0]), few[1], model="svm")
    assert not model.left_out
    assert "check the voltage's leads" in cautions(model)[0]
    assert model.judge(copper(unseen[0][0])).verdict != "sensor fault"
    assert model.judge(copper(copper(unseen[0][0]))).verdict == "sensor fault"


@pytest.mark.parametrize("lost", [45, 60])
def test_a_majority_of_lost_leads_is_not_taken_for_low_voltage(few, changed, lost):
    random = np.random.default_rng(0)

    def faint(volts):
        return 0.03 * volts if lost < 60 else random.normal(0, 0.012, len(volts)) + 0.01 * volts

    welds = [changed(weld, voltage=faint) for weld in few[0][:lost]] + few[0][lost:]
    assert (spot.features(welds)["status"] == "sensor fault").sum() == lost


def test_a_new_method_needs_only_its_registration(few, monkeypatch):
    class Mine(paper.MultimodalSvm):
        learners = (Logistic(),)

    monkeypatch.setattr(paper, "Mine", Mine, raising=False)
    monkeypatch.setitem(METHODS.entries, "mine", "paper:Mine")
    assert spot.compare(*few, model="mine", windows=[10])["accuracy"][0] > 0.5


@pytest.mark.parametrize("header", ["Sample ID", "File name", "Weld point"])
def test_a_weld_time_is_not_taken_for_the_welds_names(few, header):
    labels = pd.DataFrame(
        {"Welding time (ms)": 240, header: few[1]["weld"] + ".CSV", "label": few[1]["label"]}
    )
    assert spot.scores(spot.train(few[0], labels, model="svm"))["welds"][0] == 60
    with pytest.raises(InputError, match="--weld-column"):
        spot.train(few[0], labels.rename(columns={header: "x"}))


def test_a_channel_of_pure_noise_is_not_learnt_by_heart(few):
    random = np.random.default_rng(0)
    noisy = [
        replace(weld, channels=weld.channels | {"force (daN)": random.normal(350, 2, len(weld.time))})
        for weld in few[0]
    ]
    importance = spot.explain(spot.train(noisy, few[1])).set_index("feature")["importance"]
    assert importance["force"] < 0.1 * importance.sum()


def test_a_fold_of_the_default_learns_nothing_of_the_labels_that_it_holds_out(few):
    curves, rows = [curve for _, curve in survey(few[0]).sound], np.arange(59, 19, -1)
    targets = (few[1]["label"] == "normal").to_numpy(dtype=int)

    def chances(targets):
        welds = Welds(curves=curves, targets=targets, groups=np.arange(60))
        return METHODS["auto"]().train(welds.take(rows), 2).probabilities(curves)

    found = chances(targets)
    assert (found == chances(np.r_[1 - targets[:20], targets[20:]])).all()
    assert (found.argmax(axis=1) == targets)[rows].mean() > 0.9

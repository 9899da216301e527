import json
import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import weldwise
from weldwise.errors import InputError
from weldwise.files.recordings import Recording

RANDOM = np.random.default_rng(0)


def test_unseen_welds_are_judged_well_and_confidence_is_calibrated(model, unseen):
    table = weldwise.spot.classify(model, unseen[0])
    right = table["likeliest"] == unseen[1]["label"]
    assert right.mean() > 0.85
    assert table["confidence"].mean() == pytest.approx(right.mean(), abs=0.05)
    assert (table["verdict"][unseen[1]["label"] != "normal"] == "normal").mean() < 0.05
    assert not table["verdict"].isin(["sensor fault", "no weld"]).any()


def test_a_batch_gives_each_weld_its_own_verdict(model, unseen, changed):
    welds = list(unseen[0][:140])
    welds[0], welds[127] = changed(welds[0], np.zeros_like), changed(welds[127], np.zeros_like)
    welds[5] = changed(welds[5], voltage=lambda volts: volts / 100)
    batch = [verdict.fields() for verdict in model.judge_each(welds)]
    assert batch == [pytest.approx(model.judge(weld).fields(), abs=2e-4) for weld in welds]
    assert [batch[row]["verdict"] for row in (0, 5, 127)] == ["no weld", "sensor fault", "no weld"]


@pytest.mark.parametrize("shift", [{"current": 8.5}, {"duration": 320}, {"rate": 1000}, {"rate": 50_000}])
def test_the_likeliest_label_holds_at_other_settings(model, simulated, shift):
    recordings, labels = simulated(count=100, seed=2, **shift)
    assert (weldwise.spot.classify(model, recordings)["likeliest"] == labels["label"]).mean() > 0.75


def test_the_reason_gives_the_size_and_time_of_a_drop(model, unseen, changed):
    weld = next(weld for weld in unseen[0] if model.judge(weld).verdict == "normal")
    verdict = model.judge(changed(weld, voltage=lambda volts: np.where(weld.time > 0.185, 0.82, 1) * volts))
    size, ms = map(int, re.search(r"resistance fell (\d+)% at (\d+) ms", verdict.reason).groups())
    assert verdict.verdict != "normal"
    assert (size, ms) == (pytest.approx(18, abs=2), pytest.approx(180, abs=3))


@pytest.mark.parametrize(
    ("change", "verdict", "words"),
    [
        ({"voltage": lambda v: RANDOM.normal(0.02, 0.008, len(v))}, "sensor fault", "voltage leads"),
        ({"voltage": lambda v: 0.04 * v / v.max()}, "sensor fault", "voltage leads"),
        ({"voltage": lambda v: RANDOM.normal(0, 1, len(v))}, "sensor fault", "voltage leads"),
        ({"voltage": lambda v: v * (np.arange(len(v)) < 300)}, "sensor fault", "vanishes at 14"),
        ({"voltage": lambda v: np.full(len(v), 0.9)}, "sensor fault", "voltage is flat"),
        ({"voltage": lambda v: np.minimum(v, np.quantile(v, 0.7))}, "sensor fault", "voltage is clipped"),
        ({"voltage": lambda v: v * np.nan}, "sensor fault", "missing"),
        ({"voltage": lambda v: np.r_[v[:300], [np.nan] * 80, v[380:]]}, "sensor fault", "missing for 4"),
        ({"current": np.zeros_like}, "no weld", "check the current sensor"),
        ({"current": lambda i: np.minimum(i, 0.7 * i.max())}, "sensor fault", "current is clipped"),
        ({"current": lambda i: np.full(len(i), 8.0)}, "sensor fault", "current is flat"),
        ({"current": np.zeros_like, "voltage": np.zeros_like}, "no weld", "no welding current"),
        ({"current": lambda i: RANDOM.normal(0.1, 0.03, len(i))}, "no weld", "no welding current"),
        ({"voltage": lambda v: 2 * v}, "review", "unlike any training weld"),
    ],
)
def test_bad_signals_get_no_label(model, unseen, changed, change, verdict, words):
    for weld in unseen[0][:5]:
        (found,) = model.classify(changed(weld, **change))
        assert found.verdict == verdict
        assert words in found.reason
        assert found.likeliest in model.decider.labels


@pytest.mark.parametrize("rate", [500, 20_000])
@pytest.mark.parametrize("duration", [10, 30, 470])
def test_a_regulated_current_and_a_coarse_log_are_sound(model, simulated, changed, rate, duration):
    for weld in simulated(count=20, rate=rate, duration=duration)[0]:
        flowing = weld.channels["current (kA)"][weld.channels["current (kA)"] > 1]
        top = np.quantile(flowing, 0.6)
        logged = changed(
            weld, lambda amps, top=top: np.minimum(amps, top).round(2), lambda volts: volts.round(3)
        )
        assert model.judge(logged).verdict not in ("sensor fault", "no weld")


def test_a_model_says_what_it_cannot_convert(model, simulated, unseen):
    assert "this weld is AC" in model.judge(simulated(count=1, ac=True)[0][0]).reason
    weld = unseen[0][0]
    slow = Recording("w", weld.time[::20], {header: values[::20] for header, values in weld.channels.items()})
    assert "sampled at 100 Hz" in model.judge(slow).reason
    with pytest.raises(InputError, match=r"needs the channel 'voltage \(V\)'"):
        model.judge(Recording("w", weld.time, {"current (kA)": weld.channels["current (kA)"]}))


def test_a_stricter_miss_rate_passes_fewer(model, unseen):
    strict, lax = (weldwise.spot.classify(model, unseen[0], max_miss=rate) for rate in (0.001, 0.2))
    assert set(strict.query("verdict == 'normal'").weld) < set(lax.query("verdict == 'normal'").weld)
    assert strict["likeliest"].equals(lax["likeliest"])


def test_files_workers_and_threads_give_the_same_verdicts(model, unseen, tmp_path):
    model.save(tmp_path / "m.weld")
    expected = [model.judge(weld).fields() for weld in unseen[0][:40]]
    for copy in (weldwise.load(tmp_path / "m.weld"), pickle.loads(pickle.dumps(model))):
        with ThreadPoolExecutor(4) as pool:
            assert [verdict.fields() for verdict in pool.map(copy.judge, unseen[0][:40])] == expected


def test_measures_are_physical(model):
    time = np.arange(480) / 2000
    current = 8 + RANDOM.normal(0, 0.01, 480)
    found = model.judge(
        Recording("w", time, {"current (kA)": current, "voltage (V)": current / 8})
    ).measures()
    assert found["end resistance (µΩ)"] == pytest.approx(125)
    assert found["energy (J)"] == pytest.approx(8000 * 1 * 0.24, rel=0.01)


def test_shap_values_add_up_to_the_confidence(model, unseen):
    table = weldwise.spot.explain(model, unseen[0][:3]).groupby("weld")
    expected = [model.judge(weld).confidence for weld in unseen[0][:3]]
    assert (table["shap"].sum() + table["base"].first()).tolist() == pytest.approx(expected, abs=2e-4)


SAMPLES = st.sampled_from([0, 0, 8, 8, -8, 7.5, 1, -1, 0.001, 1e30, 1e300, np.nan, np.inf])


@pytest.mark.filterwarnings("error")
@settings(max_examples=300)
@given(
    st.lists(st.tuples(SAMPLES, SAMPLES, st.sampled_from([1, 2, 5, 40])), max_size=12),
    st.sampled_from([100, 500, 2000, 20_000]),
)
def test_junk_gets_a_verdict_and_never_passes(model, runs, rate):
    current, voltage, counts = np.reshape(runs, (-1, 3)).T
    channels = {
        "current (kA)": current.repeat(counts.astype(int)),
        "voltage (V)": voltage.repeat(counts.astype(int)),
    }
    for verdict in model.classify(Recording("w", np.arange(counts.sum()) / rate, channels)):
        assert verdict.verdict in ("review", "sensor fault", "no weld")
        json.dumps([verdict.fields(), verdict.measures()], allow_nan=False)


def without(weld, lost):
    channels = {header: values[~lost] for header, values in weld.channels.items()}
    return Recording(weld.name, weld.time[~lost], channels, single=True)


def test_a_weld_with_absent_rows_is_not_passed(model, unseen):
    weld = next(weld for weld in unseen[0] if model.judge(weld).verdict == "normal")
    verdict = model.judge(without(weld, (weld.time > 0.13) & (weld.time < 0.2)))
    assert verdict.verdict == "sensor fault"
    assert "missing for 7" in verdict.reason
    assert (
        model.judge(without(weld, np.random.default_rng(0).random(len(weld.time)) < 0.4)).verdict == "normal"
    )


def test_a_hole_that_every_training_weld_has_is_no_fault(simulated):
    welds, _ = simulated(count=20, defects=0, duration=100, pulses=2)
    logged = [without(weld, weld.channels["current (kA)"] < 1) for weld in welds]
    band = weldwise.spot.train(logged)
    assert band.sensors.usual_hole > 0.03
    assert not band.left_out


@pytest.mark.parametrize(("amps", "volts"), [(0.3, 0.04), (-0.4, 0), (0, -0.08), (1.5, 0), (-2, 0.9)])
def test_offsets_change_no_verdict(model, amps, volts):
    line, _ = weldwise.spot.simulate(count=20, rate=4000, continuous=True, seed=4)
    shifted = line.copy()
    shifted[["current (kA)", "voltage (V)"]] += [amps, volts]
    expected, found = (weldwise.spot.classify(model, table) for table in (line, shifted))
    assert found["likeliest"].equals(expected["likeliest"])
    assert found["confidence"].tolist() == pytest.approx(expected["confidence"].tolist(), abs=0.1)
    assert len(weldwise.spot.features(shifted)) == 20


def test_a_current_that_never_stops_is_named(model):
    current = 1.5 + RANDOM.normal(0, 0.03, 12_000)
    endless = Recording("w", np.arange(12_000) / 2000, {"current (kA)": current, "voltage (V)": current / 8})
    (verdict,) = model.classify(endless)
    assert verdict.verdict == "sensor fault"
    assert "zero the current sensor" in verdict.reason


@pytest.mark.parametrize(("rate", "decimals"), [(500, 1), (1000, 2), (4000, 1)])
@pytest.mark.parametrize("held", [0.8, 1])
def test_a_regulated_current_may_hold_its_value_in_a_coarse_log(
    model, simulated, changed, rate, decimals, held
):
    for weld in simulated(count=5, rate=rate)[0]:
        amps = weld.channels["current (kA)"]
        top = np.quantile(amps[amps > 5], 1 - held)
        logged = changed(weld, lambda amps, top=top: np.minimum(amps, top).round(decimals))
        assert model.judge(logged).verdict != "sensor fault"


def test_a_clipped_current_in_a_coarse_log_never_passes(model, unseen, changed):
    clipped = [changed(weld, lambda amps: np.minimum(amps, 0.85 * amps.max()).round(1)) for weld in unseen[0]]
    verdicts = weldwise.spot.classify(model, clipped)["verdict"]
    assert (verdicts[unseen[1]["label"] != "normal"] == "normal").mean() < 0.02


def test_a_list_of_files_is_read_and_protected(model, tmp_path):
    paths = [weldwise.spot.simulate(tmp_path / f"{n}.csv", count=2, rate=1000, seed=n)[0] for n in (1, 2)]
    assert len(weldwise.spot.classify(model, paths)) == len(weldwise.spot.classify(model, iter(paths))) == 4
    with pytest.raises(InputError, match="is an input"):
        weldwise.spot.classify(model, iter(paths), output=paths[1])


@pytest.mark.parametrize("signals", [np.ones((9, 2)), [1.0, 2.0], [np.ones(9)], {"current (kA)": [1]}, None])
def test_bare_numbers_are_refused_with_the_way_to_give_them(model, signals):
    for call in (
        lambda: weldwise.spot.classify(model, signals),
        lambda: model.judge(signals),
        lambda: model.classify(signals),
    ):
        with pytest.raises(InputError, match="Recording"):
            call()


def test_a_wild_current_sample_or_a_blank_end_of_the_voltage_changes_no_verdict(model, unseen, changed):
    weld = next(weld for weld in unseen[0] if model.judge(weld).verdict == "normal")
    end = weld.time[weld.channels["current (kA)"] > 4][-1]
    wild = changed(weld, current=lambda amps: np.r_[amps[:200], 9999, amps[201:]])
    blank = changed(weld, voltage=lambda volts: np.where(abs(weld.time - end) < 0.008, np.nan, volts))
    assert [model.judge(wild).verdict, model.judge(blank).verdict] == ["normal", "normal"]


@pytest.mark.parametrize("kind", [list, pd.Series])
def test_a_recording_takes_lists_and_columns_of_one_length(model, unseen, kind):
    weld = unseen[0][0]
    channels = {header: kind(values) for header, values in weld.channels.items()}
    (verdict,) = model.classify(Recording(weld.name, kind(weld.time), channels))
    assert verdict.fields() == model.judge(weld).fields()
    with pytest.raises(InputError, match="one time for each sample"):
        Recording(weld.name, weld.time[1:], channels)

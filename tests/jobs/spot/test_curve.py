import numpy as np
import pytest

from weldwise.errors import InputError, LimitError
from weldwise.files.recordings import Recording
from weldwise.jobs.spot.channels import CURRENT, RESISTANCE, VOLTAGE, channels_of
from weldwise.jobs.spot.curve import NoCurve
from weldwise.jobs.spot.measuring import measure


def true_resistance(ms):
    return 120 + 30 * np.sin(ms / 40)


def made(wave, rate, ms_long=200, henry=2e-7, noise=0.003):
    """A weld with known resistance; `wave` gives kA from ms."""
    ms = np.arange(-10, ms_long + 10, 1000 / rate)

    def current(at):
        return wave(at) * np.minimum(at / 5, (ms_long - at) / 2).clip(0, 1)

    slope = (current(ms + 1e-4) - current(ms - 1e-4)) / 2e-4 * 1e6
    voltage = current(ms) * true_resistance(ms) / 1000 + henry * slope
    errors = np.random.default_rng(0).normal(0, noise, (2, len(ms)))
    return Recording("w", ms / 1000, {CURRENT: current(ms) + 8 * errors[0], VOLTAGE: voltage + errors[1]})


def measured(recording):
    return measure(recording, channels_of(recording))


def errors(curve):
    return np.abs(curve.values[RESISTANCE] / true_resistance(curve.start * 1000 + curve.ms) - 1)


@pytest.mark.parametrize("rate", [20_000, 44_100, 100_000, 200_000])
@pytest.mark.parametrize("ripple_khz", [1.3, 2.0])
def test_inductive_ripple_and_upslope_are_not_resistance(rate, ripple_khz):
    curve = measured(made(lambda ms: 8 + 0.2 * np.sin(2 * np.pi * ripple_khz * ms), rate))
    assert not curve.alternating
    assert errors(curve).max() < 0.06
    assert errors(curve).mean() < 0.004
    assert curve.duration == pytest.approx(0.2, abs=0.004)


@pytest.mark.parametrize(("rate", "tolerance"), [(500, 0.05), (5000, 0.01), (100_000, 0.01)])
@pytest.mark.parametrize("mains", [50, 60])
def test_ac_gives_a_point_each_half_cycle(rate, tolerance, mains):
    curve = measured(made(lambda ms: 11.3 * np.sin(2 * np.pi * mains * ms / 1000), rate))
    assert curve.alternating
    assert curve.step == pytest.approx(0.5 / mains, rel=0.02)
    assert errors(curve)[1:-1].max() < tolerance
    assert np.median(curve.values[CURRENT]) == pytest.approx(8, rel=0.02)


def test_phase_controlled_ac_is_one_pulse():
    def wave(ms):
        return 12 * np.sign(np.sin(np.pi * ms / 10)) * np.sin(np.pi * ((ms % 10 - 4) / 6).clip(0)) ** 2

    curve = measured(made(wave, 20_000))
    assert errors(curve)[1:-1].max() < 0.02
    assert not len(curve.pauses)


def test_a_pause_is_found_and_its_noise_is_not_divided():
    curve = measured(made(lambda ms: 8 * ((np.abs(ms - 100) - 15) / 2).clip(0, 1), 10_000, henry=0))
    assert curve.pauses == pytest.approx([0.03], abs=0.003)
    assert errors(curve).max() < 0.03


@pytest.mark.parametrize(("rate", "ms_long"), [(500, 10), (500, 2000), (200_000, 10), (200_000, 2000)])
def test_the_extremes_of_rate_and_length(rate, ms_long):
    curve = measured(made(lambda ms: 8 + 0 * ms, rate, ms_long, henry=0))
    assert curve.duration * 1000 == pytest.approx(ms_long, abs=3)
    assert np.median(errors(curve)) < 0.01


def test_uneven_sampling_gaps_units_and_swapped_leads_change_little():
    weld = made(lambda ms: 8 + 0 * ms, 10_000, henry=0)
    kept = np.random.default_rng(1).random(len(weld.time)) < np.linspace(0.3, 0.9, len(weld.time))
    amps, millivolts = -1000 * weld.channels[CURRENT][kept], 1000 * weld.channels[VOLTAGE][kept]
    millivolts[300:305] = np.nan
    curve = measured(Recording("w", weld.time[kept], {"U [mV]": millivolts, "Schweißstrom (A)": amps}))
    assert errors(curve).mean() < 0.005
    assert np.median(curve.values[CURRENT]) == pytest.approx(8, rel=0.01)


def test_a_spike_of_interference_is_not_the_weld():
    weld = made(lambda ms: 8 + 0 * ms, 100_000, henry=0)
    weld.channels[CURRENT][100] = 200
    assert measured(weld).duration == pytest.approx(0.2, abs=0.003)


@pytest.mark.parametrize("size", [0, 0.01, 0.5])
def test_noise_alone_is_no_weld(size):
    noise = np.random.default_rng(0).normal(0, size, (2, 3000))
    found = measured(Recording("w", np.arange(3000) / 1e4, {CURRENT: noise[0], VOLTAGE: noise[1]}))
    assert isinstance(found, NoCurve)
    assert found.reason.startswith("no welding current flowed")
    assert not found.is_fault


@pytest.mark.parametrize(
    ("headers", "message"),
    [
        (["current", "voltage (V)"], "has no unit"),
        (["current (V)", "voltage (V)"], "Cannot convert V to kA"),
        (["current 1 (kA)", "current 2 (kA)"], "may be the welding current"),
    ],
)
def test_a_doubtful_channel_is_refused(headers, message):
    with pytest.raises(InputError, match=message):
        measured(Recording("w", np.arange(9) / 1e3, dict.fromkeys(headers, np.ones(9))))


def test_a_wild_time_is_refused_before_it_fills_the_memory():
    with pytest.raises(LimitError, match="time column"):
        measured(Recording("w", np.r_[np.arange(99) / 1e5, 1e6], {CURRENT: np.ones(100)}))


def test_a_logged_resistance_is_converted_and_its_idle_zeros_do_no_harm():
    milliohms = np.r_[0, -0.001, np.linspace(0.1, 0.2, 20), 0]
    curve = measured(Recording("w", np.arange(23) / 1e3, {"R (mΩ)": milliohms}))
    assert curve.values[RESISTANCE][curve.landmarks.peak] == pytest.approx(200)


@pytest.mark.parametrize("rate", [2000, 50_000])
@pytest.mark.parametrize("mains", [50, 60])
def test_a_single_cycle_is_ac_and_free_of_inductance(rate, mains):
    curve = measured(made(lambda ms: 11.3 * np.sin(2 * np.pi * mains * ms / 1000), rate, 1000 / mains))
    assert (curve.alternating, len(curve)) == (True, 2)
    assert errors(curve).max() < 0.02


@pytest.mark.parametrize("mains", [0, 50])
@pytest.mark.parametrize("rate", [1000, 100_000])
def test_offsets_are_removed(mains, rate):
    weld = made(lambda ms: 8 * np.cos(2 * np.pi * mains * ms / 1000), rate, henry=0)
    weld.channels[CURRENT][:] -= 0.35
    weld.channels[VOLTAGE][:] += 0.07
    assert errors(measured(weld)).mean() < 0.006


@pytest.mark.parametrize("has_voltage", [True, False])
@pytest.mark.parametrize(
    ("ms", "amps"),
    [
        ([0, 60, 62, 200, 202, 260], [3, 3, 8, 8, 3, 3]),  # preheat and temper
        ([0, 60, 62, 200, 202, 260], [8, 8, 0, 0, 8, 8]),  # two pulses
        ([0, 60, 62, 260], [0.6, 0.6, 8, 8]),  # a faint preheat
        ([0, 200, 260], [0, 8, 8]),  # a long upslope
    ],
)
def test_a_real_current_at_the_start_is_no_offset(ms, amps, has_voltage):
    time = np.arange(2600) / 10
    current = np.interp(time, ms, amps)
    channels = {CURRENT: current} | ({VOLTAGE: current / 8} if has_voltage else {})
    assert measured(Recording("w", time / 1000, channels)).peak == pytest.approx(8)


def test_the_open_circuit_voltage_is_no_offset():
    weld = made(lambda ms: 8 + 0 * ms, 10_000, henry=0)
    weld.channels[VOLTAGE][weld.time < 0] = 4
    assert np.median(errors(measured(weld))) < 0.005

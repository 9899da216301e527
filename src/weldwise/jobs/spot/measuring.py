"""From the raw samples of one weld to its reduced curve."""

from dataclasses import replace

import numpy as np

from weldwise.files.recordings import Recording
from weldwise.jobs.spot import resistance as electrical
from weldwise.jobs.spot.channels import CURRENT, RESISTANCE, VOLTAGE, signals
from weldwise.jobs.spot.cleaning import OVERRANGE, evenly_spaced, filled, is_whole, peak_current
from weldwise.jobs.spot.curve import FAST_SAMPLING_HZ, FLOWING, RESOLUTION, Curve, NoCurve
from weldwise.jobs.spot.offsets import zeroed
from weldwise.learn.frozen import Array

_LEAST_CURRENT = 0.02  # kA
_MOST_POINTS = 4000
_MOST_GAPS = 0.2
_POINTS_TO_SPARE = 30
_LEAST_RESISTANCE = 0.1  # µΩ
_HOLE_SAMPLES = 8
_WELDING_VOLTS = 0.25


def measure(
    recording: Recording, channels: tuple[str, ...], *, resolution: float = RESOLUTION, threshold: float = 0
) -> Curve | NoCurve:
    """The curve of one weld, in steps of about `resolution` seconds, or of half a cycle for AC."""
    logged = dict(zip(channels, signals(recording, channels), strict=True))
    raw = logged.copy()
    time = np.asarray(recording.time, dtype=float)
    if len(time) < 2 or not time[-1] > time[0]:
        return NoCurve("the recording has fewer than two samples")
    sampled = []
    for header, values in raw.items():
        if not is_whole(values):
            known = np.abs(values) < OVERRANGE
            if known.mean() < 1 - _MOST_GAPS:
                return NoCurve(f"{1 - known.mean():.0%} of the samples of {header} are missing")
            raw[header] = filled(time, values, known, raw.get(CURRENT) if header == VOLTAGE else None)
            sampled.append(np.r_[time[0], time[known], time[-1]])
    even, interval = evenly_spaced(recording.name, time, raw)
    if even is not raw:
        sampled.append(time)
    if CURRENT in raw:
        curve = _electrical_curve(recording, zeroed(even, interval), interval, resolution, threshold)
        if isinstance(curve, Curve) and curve.held[CURRENT] > 0.5 and not curve.alternating:
            curve = replace(curve, is_rounded=_is_rounded(logged[CURRENT], curve.peak, interval))
    else:
        curve = _plain_curve(recording, even, interval, resolution)
    if not sampled or isinstance(curve, NoCurve):
        return curve
    return replace(curve, hole=max(_hole(times, curve, interval) for times in sampled))


def _hole(sampled: Array, curve: Curve, interval: float) -> float:
    longest = float(np.diff(sampled.clip(curve.start, curve.start + curve.duration)).max())
    return longest if longest > _HOLE_SAMPLES * interval else 0.0


def _plain_curve(recording: Recording, raw: dict[str, Array], interval: float, resolution: float) -> Curve:
    if RESISTANCE in raw:
        raw[RESISTANCE] = np.maximum(raw[RESISTANCE], _LEAST_RESISTANCE)
    samples = len(next(iter(raw.values())))
    block = _block(samples, interval, resolution)
    return Curve(
        values={header: electrical.block_means(values, block) for header, values in raw.items()},
        start=float(recording.time[0]),
        step=block * interval,
        samples=samples,
        held={header: _held(np.abs(values)) for header, values in raw.items()},
        details=recording.details,
    )


def _block(samples: int, interval: float, resolution: float) -> int:
    return max(min(round(resolution / interval), samples // 4), -(-samples // _MOST_POINTS))


def _held(size: Array) -> float:
    return np.count_nonzero(size == size.max()) / len(size)


def _is_rounded(current: Array, peak: float, interval: float) -> bool:
    """Whether the current is logged in decimal steps that hide its scatter, as a controller logs it."""
    tenths_of_amps = np.rint(current[np.abs(current) < OVERRANGE] * 10_000).astype(np.int64)
    step = np.gcd.reduce(np.diff(tenths_of_amps)) / 10_000
    # A slow log holds means, which scatter less than single samples.
    return bool(step >= (0.005 if 1 / interval > FAST_SAMPLING_HZ else 0.0004) * peak)


def _electrical_curve(
    recording: Recording, raw: dict[str, Array], interval: float, resolution: float, threshold: float
) -> Curve | NoCurve:
    size = np.abs(raw[CURRENT])
    highest = float(size.max())
    peak = peak_current(size, interval, highest)
    if highest > peak:  # a spike, or a logger's 9999, would outweigh the whole weld
        raw = raw | {CURRENT: raw[CURRENT].clip(-peak, peak)}
    above = size > FLOWING * peak
    lasting = above[1:] & above[:-1]
    # NumPy has no quick search from the end.
    first, end = int(lasting.argmax()), lasting.tobytes().rfind(1) + 2
    current = raw[CURRENT][first:end]
    # Successive samples of a current are alike, even of AC at 500 Hz. Those of noise are not.
    is_noise = current[1:] @ current[:-1] < 0.25 * (current @ current)
    if peak < max(threshold, _LEAST_CURRENT) or not lasting[first] or is_noise:
        return NoCurve(_no_current(raw.get(VOLTAGE), interval), is_fault=False)

    raw = {header: values[first:end] for header, values in raw.items()}
    values, offset, width, alternating = _reduce(raw, interval, resolution, peak)
    flowing = (values[CURRENT] >= FLOWING * values[CURRENT].max()).nonzero()[0]
    kept = slice(int(flowing[0]), int(flowing[-1]) + 1)
    values = {header: points[kept] for header, points in values.items()}
    held = {header: _held(np.abs(samples)) for header, samples in raw.items() if header != CURRENT}
    if RESISTANCE in values:
        values[RESISTANCE] = _bridged(values[RESISTANCE], values[CURRENT], alternating)
    return Curve(
        values=values,
        start=float(recording.time[0] + (first + offset + kept.start * width) * interval),
        step=width * interval,
        samples=end - first,
        held={CURRENT: np.count_nonzero(size[first:end] == peak) / (end - first)} | held,
        peak=peak,
        alternating=alternating,
        details=recording.details,
    )


def _no_current(voltage: Array | None, interval: float) -> str:
    volts = 0.0 if voltage is None else peak_current(np.abs(voltage), interval)
    hint = f", yet the voltage reached {volts:.1f} V: check the current sensor, and the tips for insulation"
    return "no welding current flowed" + (hint if volts > _WELDING_VOLTS else "")


def _reduce(
    raw: dict[str, Array], interval: float, resolution: float, peak: float
) -> tuple[dict[str, Array], float, float, bool]:
    """The points of each channel, where they start and how wide they are in samples, and whether it is AC."""
    current, voltage = raw[CURRENT], raw.get(VOLTAGE)
    square = current * current
    others = {header: values for header, values in raw.items() if header not in (CURRENT, VOLTAGE)}
    edges = electrical.half_cycles(current, interval, peak)
    if edges is None:
        block = _block(len(current), interval, resolution)
        offset, width = (block / 2 if block > 1 else 0.0), float(block)
        means = {header: electrical.block_means(values, block) for header, values in others.items()}
        mean_square = electrical.block_means(square, block)
        power = None if voltage is None else electrical.direct_power(current, voltage, square, block)
    else:
        offset, width = float(edges[0]), float(edges[1] - edges[0])
        means = {header: electrical.half_cycle_means(values, edges) for header, values in others.items()}
        mean_square = electrical.half_cycle_means(square, edges)
        power = None if voltage is None else electrical.half_cycle_means(current * voltage, edges)
    rms = np.sqrt(np.maximum(mean_square, 1e-12))
    points = {CURRENT: rms}
    if power is not None:
        # Swapped leads change only the sign.
        points[VOLTAGE] = (power if power.sum() > 0 else -power) / rms
        points[RESISTANCE] = 1000 * points[VOLTAGE] / rms
    return points | means, offset, width, edges is not None


def _bridged(resistance: Array, current: Array, alternating: bool) -> Array:
    """Resistance where enough current flows and is not being switched, with straight lines between."""
    sound = current >= 1.5 * FLOWING * current.max()
    if not alternating:
        sound[1:] &= current[1:] > 0.7 * current[:-1]
        if len(current) >= _POINTS_TO_SPARE:
            steady = np.abs(current[1:] - current[:-1]) < 0.15 * current[1:]
            sound[:-1] &= steady
            sound[1:] &= steady
            sound[-1] = False
    if not sound.all() and sound.any():
        resistance = np.interp(np.arange(len(current)), sound.nonzero()[0], resistance[sound])
    return np.maximum(resistance, _LEAST_RESISTANCE)

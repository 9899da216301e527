"""A trained spot-weld model: from a recording to its verdicts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Self

from weldwise.errors import InputError
from weldwise.files.columns import name_key
from weldwise.files.recordings import Recording
from weldwise.jobs.model import JobModel
from weldwise.jobs.spot.bands import Band, Bands, Deviation
from weldwise.jobs.spot.channels import CURRENT
from weldwise.jobs.spot.curve import RESOLUTION, Curve, NoCurve
from weldwise.jobs.spot.examples import Examples
from weldwise.jobs.spot.faults import Sensors
from weldwise.jobs.spot.judges import Ruling
from weldwise.jobs.spot.judges.labels import LabelJudge
from weldwise.jobs.spot.judges.numbers import NumberJudge
from weldwise.jobs.spot.judges.reference import BandJudge
from weldwise.jobs.spot.measuring import measure
from weldwise.jobs.spot.methods import METHODS
from weldwise.jobs.spot.novelty import Novelty
from weldwise.jobs.spot.outline import Outline
from weldwise.jobs.spot.reasons import differences
from weldwise.jobs.spot.segments import Segmenter, checked_gap, split
from weldwise.jobs.spot.verdict import NO_WELD, SENSOR_FAULT, Verdict
from weldwise.learn.frozen import Frozen
from weldwise.wording import listed

_WELDS_AT_ONCE = 128
_COARSER = 1.5
_OUTSIDE = 4.5  # standard scores


class Timing(Frozen):
    """What the training welds were like. Times are in seconds, and `threshold` in kA."""

    threshold: float
    gap: float
    longest: float
    resolution: float
    coarsest: float
    supplies: tuple[str, ...]


class SpotModel(JobModel):
    """Nothing in it changes once it is built, so any number of threads may judge with it at once."""

    kind = "spot"
    registry = METHODS

    channels: tuple[str, ...]
    timing: Timing
    sensors: Sensors
    bands: Bands
    program_column: str | None
    novelty: Novelty | None
    decider: LabelJudge | NumberJudge | BandJudge
    examples: Examples
    left_out: dict[str, int]
    simulated: bool
    seed: int

    def __repr_args__(self) -> list[tuple[str, object]]:
        return [("model", self.model), ("channels", self.channels), ("programs", self.bands.programs)]

    def classify(self, recording: Recording) -> list[Verdict]:
        """A verdict for each weld in `recording`, or one `no weld` if it holds none."""
        return list(self.judge_each(self.welds(recording)))

    def welds(self, recording: Recording) -> list[Recording]:
        """`recording`, cut into its welds."""
        seconds = recording.time[-1] - recording.time[0] if len(_checked(recording).time) else 0
        if CURRENT not in self.channels or not seconds > (
            2.5 * self.timing.longest if recording.single else 0
        ):
            return [recording]
        return split(recording, self.channels, threshold=self.timing.threshold, gap=self.timing.gap)

    def segmenter(self) -> Segmenter:
        """A fresh segmenter for one stream. Pass the welds that it returns to `judge`."""
        if CURRENT not in self.channels:
            raise InputError("This model has no current channel to find welds by. Send one weld at a time.")
        return Segmenter(threshold=self.timing.threshold, gap=self.timing.gap)

    def judge(self, recording: Recording) -> Verdict:
        """The verdict on a recording of one weld."""
        (verdict,) = self.judge_each([recording])
        return verdict

    def judge_each(self, recordings: Iterable[Recording]) -> Iterator[Verdict]:
        """As `judge`, and faster for many: the learner is asked about a batch of welds at once."""
        measured = ((one.name, self.measure(one)) for one in map(_checked, recordings))
        while batch := list(islice(measured, _WELDS_AT_ONCE)):
            curves = [curve for _, curve in batch if isinstance(curve, Curve)]
            outlines = [Outline.of(curve) for curve in curves]
            deviations = [
                self.bands.deviation(outline.vector, self._program(curve))
                for curve, outline in zip(curves, outlines, strict=True)
            ]
            rulings = self.decider.rule(curves, deviations) if curves else []
            found = zip(outlines, deviations, rulings, strict=True)
            for name, curve in batch:
                if isinstance(curve, Curve):
                    yield self._vetted(name, curve, *next(found))
                else:
                    verdict = SENSOR_FAULT if curve.is_fault else NO_WELD
                    yield _verdict(name, replace(self.decider.guess(), verdict=verdict, reason=curve.reason))

    def measure(self, recording: Recording) -> Curve | NoCurve:
        return measure(
            recording, self.channels, resolution=self.timing.resolution, threshold=self.timing.threshold
        )

    def band(self, program: str | None = None, channel: str | None = None) -> Band:
        """The good welds' band: by default of the commonest program, and of resistance if there is any."""
        bands = self.bands
        program = bands.programs[bands.counts.index(max(bands.counts))] if program is None else program
        for name, known in ((program, bands.programs), (channel or bands.headers[0], bands.headers)):
            if name not in known:
                raise InputError(f"The model has no band for {name!r}. Choose from: {listed(known)}.")
        return bands.band(program, channel or bands.headers[0])

    def adjusted(self, *, max_miss: float | None = None, gap_ms: float | None = None) -> Self:
        """The same model with another allowed miss rate, or another gap between welds."""
        model = self
        if max_miss is not None:
            if not isinstance(self.decider, LabelJudge) or self.decider.good is None:
                raise InputError("--max-miss needs a model that was trained on good and defective welds.")
            model = model.replace(decider=self.decider.with_max_miss(max_miss))
        return (
            model
            if gap_ms is None
            else model.replace(timing=self.timing.replace(gap=checked_gap(gap_ms / 1000)))
        )

    def _vetted(
        self, name: str, curve: Curve, outline: Outline, deviation: Deviation, ruling: Ruling
    ) -> Verdict:
        if fault := self.sensors.fault(curve):
            blind = replace(
                self.decider.guess(), verdict=SENSOR_FAULT, likeliest=ruling.likeliest, reason=fault
            )
            return _verdict(name, blind, curve)
        if doubt := self._doubt(curve, outline) or self._other_program(outline, deviation, ruling):
            ruling = self.decider.doubted(ruling, doubt)
        return _verdict(name, self._explained(ruling, outline, deviation), curve, deviation.program)

    def _program(self, curve: Curve) -> str | None:
        if self.program_column is None:
            return None
        key = name_key(self.program_column)
        return next((value for name, value in curve.details.items() if name_key(name) == key), None)

    def _doubt(self, curve: Curve, outline: Outline) -> str | None:
        if curve.supply not in self.timing.supplies:
            return f"this weld is {curve.supply}, and the training welds were {self.timing.supplies[0]}"
        # A coarser record loses the first milliseconds, which the model has learnt to go by.
        if curve.step > (step := _COARSER * max(self.timing.coarsest, RESOLUTION)):
            return f"sampled at {1 / curve.step:.0f} Hz, and this model needs {1 / step:.0f} Hz or more"
        if self.novelty is None:
            program = self._program(curve)
            is_new = program is not None and program not in self.bands.programs
            return f"program {program} has no band" if is_new else None
        return "unlike any training weld" if self.novelty.is_novel(outline.vector) else None

    def _other_program(self, outline: Outline, own: Deviation, ruling: Ruling) -> str | None:
        """The learner is not told the program, so it would pass a weld that is good for another one."""
        if own.worst <= _OUTSIDE or ruling.verdict != self.decider.passing:
            return None
        best = self.bands.deviation(outline.vector).program
        return None if best == own.program else f"the curves match program {best}, not program {own.program}"

    def _explained(self, ruling: Ruling, outline: Outline, deviation: Deviation) -> Ruling:
        if not ruling.tell_differences:
            return ruling
        found = differences(outline, deviation, self.decider.usual)
        return replace(ruling, reason=f"{ruling.reason}; {found}" if ruling.reason else found)


def _checked(recording: Recording) -> Recording:
    if not isinstance(recording, Recording):
        raise InputError(
            f"A model judges a Recording, and this is of type {type(recording).__name__}. For files and "
            "tables, call weldwise.spot.classify(model, signals)."
        )
    return recording


def _verdict(name: str, ruling: Ruling, curve: Curve | None = None, program: str | None = None) -> Verdict:
    return Verdict(
        weld=name,
        verdict=ruling.verdict,
        likeliest=ruling.likeliest,
        confidence=None if ruling.confidence is None else min(round(ruling.confidence, 4), 0.9999),
        reason=ruling.reason,
        curve=curve,
        program=program,
        estimates=ruling.estimates,
    )

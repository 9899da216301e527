"""Seams of five sections each, and recordings of 640 × 480 at 60 frames a second in a TIFF stack."""

from dataclasses import replace

from timing.cases import feature, in_python
from timing.inputs import FRAMES, SEAMS

# A step shorter than the torch's travel between frames gives every frame a profile.
READING = "frames.tif --rate 60 --scale 0.1 --pixel 0.08 --speed 3 --step 0.01"
ARGUMENTS = (
    "'frames.tif', weldwise.thermal.Slicing(pixel=0.08), speed=3, step=0.01, "
    "camera=weldwise.thermal.Camera(rate=60, scale=0.1)"
)


def cases():
    yield from feature(
        "simulate",
        SEAMS,
        command="thermal simulate --welds {size} --sections 5 --recordings 0 -o out/trial",
        python="weldwise.thermal.simulate(welds={size}, sections=5)",
    )
    yield from feature(
        "extract every frame",
        FRAMES,
        command=f"thermal extract {READING} -o out/p.parquet",
        python=f"weldwise.thermal.extract({ARGUMENTS})",
    )
    yield from feature(
        "train",
        SEAMS,
        command="thermal train profiles.csv --hardness hardness.csv -o out/m.weld",
        python="weldwise.thermal.train('profiles.csv', 'hardness.csv')",
    )
    yield from feature(
        "predict from profiles",
        SEAMS,
        command="thermal predict seam.weld new-profiles.csv",
        python="weldwise.thermal.predict('seam.weld', 'new-profiles.csv')",
    )
    yield from feature(
        "predict every frame",
        FRAMES,
        command=f"thermal predict seam.weld {READING} -o out/map.parquet --report out/map.html",
        python=f"weldwise.thermal.predict('seam.weld', {ARGUMENTS})",
    )
    yield from feature(
        "score",
        SEAMS,
        command="thermal score seam.weld --profiles new-profiles.csv --hardness new-hardness.csv",
        python="weldwise.thermal.score(['seam.weld'], 'new-hardness.csv', profiles='new-profiles.csv')",
    )
    ours = "steps = timing.networks.lstm_steps(16, 48, 851)", "steps()"
    peer = "steps = peers.thermal.lstm_steps(16, 48, 851, bfloat16=%s)"
    (case,) = in_python(
        "lstm: ten training steps on 16 sections", None, ours, "PyTorch", (peer % False, "steps()")
    )
    (rounded,) = in_python("lstm: the same", None, ours, "PyTorch in bfloat16", (peer % True, "steps()"))
    yield from (case, replace(rounded, ours=case.ours))

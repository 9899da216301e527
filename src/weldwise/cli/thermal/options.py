"""Options that several thermal commands share."""

from typing import Annotated

from weldwise.cli.flags import option

Minimum = Annotated[
    float | None, option("--min", "HARDNESS", "The lowest hardness that any indent may have.")
]
Maximum = Annotated[
    float | None, option("--max", "HARDNESS", "The highest hardness that any indent may have.")
]
Origin = Annotated[
    str | None,
    option(
        "--origin",
        "shared|zone",
        "Traverses share the profiles' positions, or are each centred on their softened or hardened zone.",
    ),
]
Speed = Annotated[float | None, option("--speed", "MM/S", "The welding speed.")]
Cut = Annotated[list[float] | None, option("--cut", "MM", "A cut's place along the seam. May repeat.")]
Start = Annotated[float, option("--start", "SECONDS", "When the seam's 0 mm passes under the first slice.")]
Step = Annotated[float, option("--step", "MM", "Without cuts, the distance between profiles.")]

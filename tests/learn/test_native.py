import pytest

from weldwise.errors import WeldwiseError
from weldwise.learn.native import importing


def test_a_library_that_cannot_load_names_the_remedy_and_the_cause():
    with (
        pytest.raises(WeldwiseError, match=r"JAX cannot be loaded.*Redistributable.*VCOMP140"),
        importing("JAX"),
    ):
        raise OSError("VCOMP140.dll was not found")

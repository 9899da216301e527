from weldwise.web.thermal.state import ThermalState


def test_a_recording_that_is_replaced_under_its_name_outdates_the_model():
    first, second = (ThermalState(title="Seams", recordings=[f"inputs/{drop}/seam.tif"]) for drop in "ab")
    assert first.fingerprint != second.fingerprint
    for state in (first, second):
        state.form["profiles"] = "inputs/c/profiles.csv"
    assert first.fingerprint == second.fingerprint

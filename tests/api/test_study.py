import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import weldwise
from weldwise.errors import InputError, ModelFileError, NothingLearnedError
from weldwise.files.writing import write_table

CENTRE = {"current": 150, "voltage": 22, "gas flow": 22, "welding speed": 8}
PREDICTED, LOW, HIGH = (f"transverse distortion (mm) {part}" for part in ("predicted", "low", "high"))


def noise_table(seed, replicates=3):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(0, 5, (20, 3)), columns=["current", "voltage", "speed"])
    frame["UTS"] = rng.normal(200, 10, 20)
    frame = frame.loc[np.repeat(frame.index, replicates)].reset_index(drop=True)
    return frame.assign(UTS=frame["UTS"] + rng.normal(0, 0.5, len(frame)))


def test_scores_are_scikit_learns_on_the_held_out_predictions(tig):
    measured, predicted, scores = tig.trials.y[:, 0], tig.trust[0].predicted, tig.scores.iloc[0]
    assert scores["r2"] == pytest.approx(metrics.r2_score(measured, predicted))
    assert scores["rmse"] == pytest.approx(metrics.root_mean_squared_error(measured, predicted))
    assert scores["mae"] == pytest.approx(metrics.mean_absolute_error(measured, predicted))
    assert scores["mape"] == pytest.approx(100 * metrics.mean_absolute_percentage_error(measured, predicted))
    assert scores["replicate scatter"] == pytest.approx(np.std([0.3006, 0.3036, 0.32, 0.3055], ddof=1))
    assert scores["trust"] == "good"


@pytest.mark.parametrize("seed", range(3))
def test_replicated_noise_teaches_nothing_and_gets_no_recommendation(seed):
    analysis = weldwise.analyze(noise_table(seed), "UTS", goals="max UTS")
    assert analysis.scores["r2"][0] < 0.15
    assert "Nothing was learned about UTS" in analysis.summary()
    assert analysis.settings.empty
    with pytest.raises(NothingLearnedError):
        weldwise.optimize(analysis.study, "UTS>=200")
    assert "nothing was learned" in weldwise.predict(analysis.study, noise_table(seed))["caution"].iloc[0]


def test_a_mistyped_result_is_named_by_row(examples, tmp_path, notes):
    (tmp_path / "typo.csv").write_text(
        (examples / "tig-distortion.csv").read_text().replace("0.3528", "0.5328")
    )
    weldwise.fit(tmp_path / "typo.csv", "distortion")
    assert [text[:13] for text in notes if text.startswith("Check row")][:1] == ["Check row 18:"]


def test_a_saved_model_predicts_the_same(stir, examples, tmp_path):
    stir.save(tmp_path / "m.weld")
    table = examples / "fsw-simulated.csv"
    pd.testing.assert_frame_equal(weldwise.predict(tmp_path / "m.weld", table), weldwise.predict(stir, table))


def test_a_damaged_model_gets_one_message(tig, tmp_path):
    tig.save(path := tmp_path / "m.weld")
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(ModelFileError, match="damaged"):
        weldwise.load(path)


def test_columns_may_come_in_another_order_case_and_unit(tig):
    other = {"Welding Speed (mm/min)": 80, "VOLTAGE (V)": 22, "gas flow (L/min)": 22, "current (kA)": 0.15}
    pd.testing.assert_frame_equal(weldwise.predict(tig, other), weldwise.predict(tig, CENTRE))


def test_an_unknown_category_is_refused(stir):
    with pytest.raises(InputError, match=r"'pin' called 'XX'.*SC, SS, TC"):
        weldwise.predict(stir, stir.trials.frame().assign(pin="XX"))


def test_predictions_outside_the_tested_region_are_marked(tig):
    assert not weldwise.predict(tig, tig.trials.frame())["caution"].any()
    assert (
        weldwise.predict(tig, CENTRE | {"current": 200})["caution"][0]
        == "outside the tested range of current (A)"
    )


def test_an_untested_combination_of_correlated_factors_is_marked():
    rng = np.random.default_rng(0)
    current = rng.uniform(100, 200, 40)
    frame = pd.DataFrame({"current": current, "voltage": current / 10 + rng.normal(0, 0.4, 40)})
    study = weldwise.fit(frame.assign(width=current / 20 + rng.normal(0, 0.1, 40)), "width")
    marks = weldwise.predict(study, {"current": [150, 120], "voltage": [15, 18]})["caution"]
    assert marks.tolist() == ["", "outside the tested combinations"]


def test_a_missing_setting_widens_the_interval(tig):
    found = weldwise.predict(tig, pd.DataFrame([CENTRE, CENTRE | {"gas flow": np.nan}]))
    widths = (found[HIGH] - found[LOW]).tolist()
    assert widths[1] > 1.5 * widths[0]
    assert found["caution"].tolist() == ["", "no value for gas flow (L/min)"]


def test_contributions_add_up_to_the_prediction(tig):
    setting = CENTRE | {"current": 165, "gas flow": 20}
    found = weldwise.explain(tig, setting)
    assert len(found) == 4
    total = found["average"][0] + found["contribution"].sum()
    assert total == pytest.approx(weldwise.predict(tig, setting)[PREDICTED][0])


def test_an_inert_factor_with_twenty_levels_ranks_last():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"current": rng.random(100), "speed": rng.random(100)})
    frame["wire"] = rng.permutation([f"w{i % 20}" for i in range(100)])
    frame["UTS"] = 4 * frame["current"] + frame["speed"] + rng.normal(0, 0.2, 100)
    assert weldwise.explain(weldwise.fit(frame, "UTS"))["factor"].tolist() == ["current", "speed", "wire"]


def test_confirmation_tells_agreement_from_a_shift(stir, stir_process, notes, tmp_path):
    settings = weldwise.optimize(stir, "max UTS")[stir.trials.headers]
    predicted = weldwise.predict(stir, settings)
    welds = settings.assign(
        **{"UTS (MPa)": predicted["UTS (MPa) predicted"] * 1.01, "result: hardness (HV)": 30}
    )
    found = weldwise.confirm(stir, welds, output=tmp_path / "refit.weld").groupby("response")
    strength, hardness = found.get_group("UTS (MPa)"), found.get_group("hardness (HV)")
    np.testing.assert_allclose(strength["deviation (%)"], 1)
    assert strength["inside"].all()
    assert not hardness["inside"].any()
    assert any(text.startswith("hardness") and "not confirmed" in text for text in notes)
    assert len(weldwise.load(tmp_path / "refit.weld").trials.welded) == 90 + len(settings)


def test_confirmation_needs_results(tig):
    with pytest.raises(InputError, match="no measured results"):
        weldwise.confirm(tig, pd.DataFrame([CENTRE]))


def test_steps_and_the_confirmation_sheet_carry_through(examples, tmp_path):
    study = weldwise.fit(examples / "tig-distortion.csv", "distortion", steps=["current=5", "voltage=1"])
    best = weldwise.optimize(study, "min distortion", output=tmp_path / "sheet.csv")
    sheet = pd.read_csv(tmp_path / "sheet.csv")
    assert set(sheet["current (A)"]) == {best["current (A)"][0]}
    sheet["result: transverse distortion (mm)"] = [0.17, 0.18, 0.21, np.nan]
    found = weldwise.confirm(study, sheet, goals="distortion<=0.2", output=tmp_path / "refit.weld")
    assert found["meets spec"].tolist() == [True, True, False]
    assert found["run"].tolist() == ["31", "32", "33"]
    assert (weldwise.optimize(tmp_path / "refit.weld", "min distortion")["current (A)"] % 5 == 0).all()


def test_the_order_of_rows_and_columns_does_not_change_the_scores(tig):
    shuffled = tig.trials.frame().sample(frac=1, random_state=0).iloc[:, [3, 1, 2, 0, 4]]
    assert weldwise.fit(shuffled, "distortion").scores["rmse"][0] == pytest.approx(
        tig.scores["rmse"][0], rel=0.05
    )


def test_no_model_report_or_export_replaces_a_table(tmp_path):
    study = weldwise.fit(linear_table(), "UTS", model="quadratic")
    table = tmp_path / "trials.xlsx"
    write_table(study.trials.frame(), table)
    before = table.read_bytes()
    for write, name in (
        (study.save, "model"),
        (lambda path: weldwise.optimize(study, "max UTS", report=path), "page.htm"),
        (lambda path: weldwise.export(study, path), "export.xlsx"),
    ):
        with pytest.raises(InputError, match="delete it first"):
            write(table)
        write(tmp_path / name)
        write(tmp_path / name)
    assert table.read_bytes() == before


def linear_table():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        rng.integers(0, 3, (16, 3)) * [20, 2, 50] + [120, 20, 200], columns=["I", "U", "speed"]
    )
    return frame.assign(UTS=(frame @ [1.2, 5, -0.2] + 170 + rng.normal(0, 3, 16)).round(1))


def test_a_mistyped_setting_is_named_and_opens_no_new_region():
    frame = linear_table()
    frame.loc[frame["I"].idxmin(), "U"] = 42
    analysis = weldwise.analyze(frame, "UTS", goals="max UTS")
    assert "U is 42, where the other welds have 20 to 24" in analysis.summary()
    assert analysis.settings["U"].max() < 24.5


@pytest.mark.parametrize("row", range(6))
def test_a_mistyped_result_casts_no_doubt_on_its_neighbour(row):
    frame = linear_table()
    frame.loc[row, "UTS"] /= 10
    assert set(weldwise.fit(frame, "UTS").trust[0].suspects) <= {row}


def test_old_welds_confirm_nothing_and_count_once(notes, tmp_path):
    frame = linear_table()
    study = weldwise.fit(frame[:13], "UTS")
    found = weldwise.confirm(study, frame, output=tmp_path / "refit.weld")
    assert (found["caution"] == "already in the model").tolist() == [True] * 13 + [False] * 3
    assert any("of 3 new welds" in text for text in notes)
    assert len(weldwise.load(tmp_path / "refit.weld").trials.welded) == 16
    weldwise.confirm(study, frame[:13], output=tmp_path / "same.weld")
    assert len(weldwise.load(tmp_path / "same.weld").trials.welded) == 13


def test_porosity_is_never_predicted_below_zero():
    frame = linear_table()
    frame["porosity (%)"] = np.maximum(frame.pop("UTS") - 400, 0) / 10
    found = weldwise.predict(weldwise.fit(frame, "porosity"), frame).filter(like="porosity")
    assert found.min().min() == 0


def test_a_depths_interval_stops_at_zero():
    frame = linear_table()
    frame["depth (mm)"] = np.exp((frame.pop("UTS") - 400) / 12) / 10
    found = weldwise.predict(weldwise.fit(frame, "depth"), frame)
    assert found["depth (mm) low"].min() == 0


def test_a_spec_from_zero_does_not_shun_the_welds_without_pores():
    frame = linear_table()
    frame["porosity (%)"] = np.maximum(frame.pop("UTS") - 400, 0) / 10
    study = weldwise.fit(frame, "porosity")
    for command in (weldwise.optimize, weldwise.suggest, weldwise.window):
        pd.testing.assert_frame_equal(command(study, "porosity=0..3"), command(study, "porosity<=3"))
    assert weldwise.optimize(study, "porosity>0", fix=_lowest(frame))["chance of meeting spec"][0] < 0.6


def _lowest(frame):
    return [f"{header}={frame[header][frame['porosity (%)'].idxmin()]}" for header in frame.columns[:-1]]


def test_the_effect_of_wear_is_not_counted_as_scatter():
    current, wear, error = (grid.ravel() for grid in np.meshgrid(np.arange(6.0, 14), [0, 900], [-0.1, 0.1]))
    frame = pd.DataFrame({"current (kA)": current, "wear": wear, "nugget": current - wear / 500 + error})
    assert weldwise.fit(frame, "nugget").trust[0].scatter == pytest.approx(0.1 * 2**0.5)


def test_predictions_replace_their_own_file_but_no_other_table(tig, examples, tmp_path):
    trials, own, other = examples / "tig-distortion.csv", tmp_path / "own.csv", tmp_path / "other.csv"
    for level in (0.5, 0.9):
        found = weldwise.predict(tig, trials, level=level, output=own)
    assert pd.read_csv(own).iloc[:, -2].tolist() == pytest.approx(found.iloc[:, -2].tolist())
    other.write_bytes(trials.read_bytes())
    with pytest.raises(weldwise.WeldwiseError, match="holds another table"):
        weldwise.predict(tig, trials, output=other)
    assert other.read_bytes() == trials.read_bytes()

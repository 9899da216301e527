import json
import socket

from playwright.sync_api import expect


def test_work_is_there_after_a_restart_in_the_folder_that_was_chosen(start_app, visit, tmp_path):
    chosen = tmp_path / "my welds ä"
    with start_app(tmp_path, "--folder", tmp_path / "work") as app:
        user = visit(app)
        user.type("in the folder", "somewhere")
        user.sees_error("'somewhere' is not a whole path")
        user.type("in the folder", f'"{chosen}"')
        user.press("TIG distortion")
        user.type("Value of current", "141.5")
        user.type("at least", "0.1")
        user.type("Name of the project", "Bracket")
        user.press("Lock voltage")
        user.press("Keep this setting")
        user.sees("Load #1")
        user.page.close()
    (model,) = chosen.glob("*/model.weld")
    fitted_at = model.stat().st_mtime_ns

    with start_app(tmp_path) as app:
        user = visit(app)
        user.page.locator(".saved").get_by_text("Bracket").click()
        expect(user.value("current")).to_have_value("141.5")
        expect(user.page.get_by_label("at least")).to_have_value("0.1")
        expect(user.page.get_by_label("Lock voltage")).to_have_attribute("aria-pressed", "true")
        user.sees("Load #1")
        assert model.stat().st_mtime_ns == fitted_at

        model.write_bytes(b"damaged")
        user.page.reload()
        user.at_profiler()
        user.open().press("to the subfolder 'removed'")
        expect(user.page.locator(".saved")).to_have_count(0)
        assert (chosen / "removed" / model.parent.name / "tig-distortion.csv").exists()
        user.page.close()


def test_two_tabs_keep_their_own_sliders_and_each_others_changes(user, visit, app):
    user.press("Friction stir")
    user.at_profiler()
    other = visit(app, user.page.url.removeprefix(app.url))
    other.at_profiler()
    before = other.readout("UTS").inner_text()

    user.type("Value of axial force", "3.2")
    user.type("at least", "200", "Goal for UTS")
    user.press("Keep this setting")
    user.sees("Load #1")
    other.type("at most", "57", "Goal for hardness")
    other.press("Keep this setting")
    other.sees("Load #2")

    expect(other.value("axial force")).to_have_value("4")
    assert other.readout("UTS").inner_text() == before
    saved = json.loads((user.project / "project.json").read_text(encoding="utf-8"))
    assert [kept["setting"]["axial force (kN)"] for kept in saved["kept"]] == [3.2, 4]
    assert (saved["goals"]["UTS (MPa)"]["low"], saved["goals"]["hardness (HV)"]["high"]) == ("200", "57")


def test_a_change_that_cannot_be_saved_says_so(user):
    user.press("TIG distortion")
    user.at_profiler()
    (user.project / "project.json").unlink()
    user.press("Lock current")
    user.sees_error("project.json is missing")


def test_an_unknown_project_is_named(visit, app):
    visit(app, "/study/gone-123456/profiler").sees("There is no project 'gone-123456'")


def test_a_port_that_is_taken_is_one_message(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        outcome = cli("app", "--port", port, "--folder", tmp_path, "--no-browser")
    assert (outcome.code, outcome.err) == (
        2,
        f"Error: Port {port} is taken, or not allowed. Choose another with --port.\n",
    )


def test_a_name_that_is_being_typed_outlasts_a_redraw(user):
    user.press("TIG distortion")
    user.at_profiler()
    name = user.page.get_by_label("Name of the project")
    expect(name).to_have_value("TIG distortion", timeout=5000)
    name.fill("Bracket")
    user.page.get_by_role("button", name="Keep this setting").dispatch_event("click")
    user.sees("Load #1")
    assert name.input_value() == "Bracket"

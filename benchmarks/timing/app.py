"""The app in headless Chromium. Each step lasts from a user's action until its result shows."""

import itertools
import re
import shutil
import sys
import time
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from line_rig import Child, Service

from timing.cases import Case, each_size
from timing.inputs import FRAMES, RUNS, SEAMS, STORED, WELDS
from timing.meter import PATIENCE, Meter, measure

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-gpu", "--disable-sync"]
_ADDRESS = r"http://127\.0\.0\.1:\d+(?= )"
_FIGURE, _ROW = ".main-svg", "table tbody tr"
_SHOWS = """(selector) => {
    const shown = (selector) => [...document.querySelectorAll(selector)].find((one) => one.checkVisibility());
    return shown("[role=alert]")?.innerText || (shown(selector) && !shown(".busy") && "shown");
}"""
# The clock stops in the first task after the frame that shows the new curves.
_MOVE = """async (number) => {
    const sliders = document.querySelectorAll("input[type=range]"), matrix = document.querySelector(".matrix");
    const slider = sliders[number % sliders.length], steps = slider.max - slider.min;
    const jump = 1 + Math.floor(((number * 0.618) % 1) * steps), started = performance.now();
    await new Promise((drawn) => {
        const watcher = new MutationObserver(() => drawn(watcher.disconnect()));
        watcher.observe(matrix, {attributeFilter: ["data-drawn"]});
        slider.value = +slider.min + ((slider.value - slider.min + jump) % (steps + 1));
        slider.dispatchEvent(new Event("input"));
    });
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    return (performance.now() - started) / 1000;
}"""


def cases():
    yield Case("study", "app", RUNS, each_size(_study))
    yield Case("spot", "app", WELDS, each_size(_spot))
    yield Case("frames", "app", FRAMES, each_size(_frames))
    yield Case("thermal", "app", SEAMS, each_size(_thermal))
    yield Case("line", "app", STORED, each_size(_line))


class _App(Child):
    def is_ready(self):
        return re.search(_ADDRESS, self.log)


class _Tab:
    def __init__(self, page, pid):
        self.page, self.pid = page, pid

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name).filter(visible=True).first.click()

    def go(self, name):
        self.page.get_by_role("link", name=name, exact=True).click()
        self.page.locator("nav [aria-current]", has_text=name).wait_for()

    def type(self, label, text):
        box = self.page.get_by_label(label).filter(visible=True).last
        box.fill(str(text))
        box.blur()

    def drop(self, zone, path):
        self.page.locator(".drop", has_text=zone).locator("input[type=file]").set_input_files(path)

    def download(self, name):
        with self.page.expect_download():
            self.press(name)

    def wait(self, selector):
        if (said := self.page.wait_for_function(_SHOWS, arg=selector).json_value()) != "shown":
            raise RuntimeError(said)

    def timed(self, shows, action, *arguments):
        def step():
            action(*arguments)
            self.wait(shows)

        return measure(step, Meter(self.pid), seconds=0)


@contextmanager
def _opened():
    """A tab of a freshly started app, and the time until its first page showed."""
    from playwright.sync_api import sync_playwright

    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS) as browser,
    ):
        page, began = browser.new_page(viewport={"width": 1440, "height": 900}), time.perf_counter()
        page.set_default_timeout(200 * PATIENCE)
        with _App(
            sys.executable, "-m", "weldwise", "app", "--port", 0, "--no-browser", "--folder", folder
        ) as app:
            page.goto(app.is_ready()[0])
            page.wait_for_function("window.did_handshake")
            yield _Tab(page, app.process.pid), time.perf_counter() - began
            page.close()


def _study(inputs):
    trials, moves = inputs["trials.csv"], itertools.count()
    with _opened() as (tab, ready):
        yield "start, until the first page", measure(lambda: ready, Meter(tab.pid), seconds=0)
        yield "drop a table, until the profiler", tab.timed(".band", tab.drop, "Drop an Excel", trials)
        tab.type("at least", 430)
        tab.page.locator(".readout", has_text="Chance of meeting").first.wait_for()
        yield "move a slider", measure(lambda: float(tab.page.evaluate(_MOVE, next(moves))), Meter(tab.pid))
        yield "Understand", tab.timed(_FIGURE, tab.go, "Understand")
        yield "Contours", tab.timed(".contour", tab.press, "Contours", "tab")
        yield "Decide: best settings", tab.timed(_ROW, tab.go, "Decide")
        yield "Decide: process window", tab.timed(_FIGURE, tab.press, "Process window", "tab")
        tab.press("Next welds", "tab")
        yield "Decide: next welds", tab.timed(_ROW, tab.press, "Suggest")
        tab.press("Download", "tab")
        yield "download the report", tab.timed("body", tab.download, "Report")


def _spot(inputs):
    signals, labels = inputs.make_for("signals.parquet labels.csv")
    with _opened() as (tab, _):
        tab.press("Judge spot welds")
        tab.drop("Drop a table of labels", labels)
        tab.page.get_by_text(labels.name).last.wait_for()
        yield "spot: drop signals", tab.timed(_FIGURE, tab.drop, "Drop recordings", signals)
        tab.go("Model")
        yield "spot: train", tab.timed("[role=tab]", tab.press, "Train")
        tab.go("Verdicts")
        yield "spot: verdicts", tab.timed(_FIGURE, tab.drop, "Drop recordings", signals)


def _frames(inputs):
    frames = inputs["frames.tif"]
    with _opened() as (tab, _):
        tab.press("Estimate hardness")
        tab.page.get_by_text("Too large to copy?").click()
        tab.type("File or folder", frames)
        tab.page.get_by_text("More", exact=True).click()
        for label, text in [("Speed", 3), ("Frames per second", 60), ("Degrees per count", 0.1)]:
            tab.type(label, text)
        yield "thermal: place the slices", tab.timed(_FIGURE, tab.type, "Size of a pixel", 0.08)


def _thermal(inputs):
    hardness, profiles, new = inputs.make_for("hardness.csv profiles.csv new-profiles.csv")
    with _opened() as (tab, _):
        tab.press("Estimate hardness")
        tab.go("Model")
        for zone, path in [("Drop the hardness", hardness), ("table of profiles", profiles)]:
            tab.drop(zone, path)
            tab.page.get_by_text(path.name).last.wait_for()
        yield "thermal: train", tab.timed("[role=tab]", tab.press, "Train")
        tab.go("Hardness")
        yield "thermal: hardness", tab.timed(_FIGURE, tab.drop, "table of profiles", new)


def _line(inputs):
    with Service(inputs["spot.weld"], "--db", inputs["store.db"]) as service, _opened() as (tab, _):
        tab.press("Watch a line")
        tab.type("Address", service.url)
        yield "line: connect", tab.timed(_FIGURE, tab.press, "Connect")

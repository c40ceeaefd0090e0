"""The page, in Chromium."""

import contextlib
import math
import os
import re
import shutil
import signal
import subprocess
import sys
import types

import pytest

from searchkit.cli import packs
from sources import ROOT, SAMPLES

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
pytestmark = pytest.mark.skipif(
    not CHROMIUM, reason="there is no browser: put chromium on PATH, or name one in CHROMIUM"
)
HOSTILE = "</script><script>document.title = 'broken'</script><img src=x>"


@contextlib.contextmanager
def served(*arguments):
    command = [sys.executable, "-m", "searchkit", "view", *map(str, arguments), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[4]
        finally:
            server.send_signal(signal.SIGTERM)


@pytest.fixture(scope="module")
def address():
    with served() as found:
        yield found


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


class Viewer:
    def __init__(self, page):
        self.page = page

    def open(self, address):
        self.page.goto("about:blank")
        self.page.goto(address)
        return self.settle()

    def settle(self):
        self.page.wait_for_selector("#panels[aria-busy=false]")
        self.page.evaluate(
            "new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))"
        )
        return self

    def click(self, name):
        is_made = name in ("Pocket", "Maze", "Empty", "New", "3 × 3")
        with self.page.expect_response("**/search") if is_made else contextlib.nullcontext():
            self.page.get_by_role("button", name=name, exact=True).first.click()
        return self.settle()

    def control(self, name, panel=0):
        return self.page.get_by_label(name, exact=True).nth(panel)

    def counter(self, name):
        return self.page.locator(f"[data-counter={name}]").all_inner_texts()

    def picture(self):
        return self.settle().page.evaluate("document.querySelector('canvas').toDataURL()")

    def cell(self, row, column):
        """Of the pocket map, in the first panel."""
        box = self.page.locator("canvas").first.bounding_box()
        side = min((box["width"] - 20) / 18, (box["height"] - 20) / 9)
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        return x + side * (column - 8.5), y + side * (row - 4)

    def drag(self, first, last):
        self.page.mouse.move(*self.cell(*first))
        self.page.mouse.down()
        self.page.mouse.move(*self.cell(*last), steps=5)
        self.page.mouse.up()
        return self.settle()


@pytest.fixture
def viewer(browser):
    page, complaints = browser.new_page(viewport={"width": 1366, "height": 768}), []
    page.set_default_timeout(120_000)
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    yield Viewer(page)
    assert page.title() == "searchkit"
    page.close()
    assert complaints == []


def test_the_pocket_preset(viewer, address):
    viewer.open(address).click("Maze").control("Ties", 2).select_option("lifo")
    viewer.settle().click("Pocket")
    assert viewer.counter("expanded") == ["125", "27", "28"]
    assert viewer.counter("excess") == ["none", "+23.5%", "none"]
    viewer.page.mouse.move(*viewer.cell(2, 3))
    tip = viewer.page.get_by_role("tooltip").inner_text()
    assert tip == "(2, 3), closed\ng = 2, h = 0, f = 2\nparent (2, 2)"


def test_painting_and_dragging_change_the_path_and_the_address_keeps_them(viewer, address):
    assert viewer.open(address).drag((5, 5), (8, 5)).counter("cost")[0] == "21"
    assert viewer.drag((7, 13), (2, 8)).counter("cost") == ["7"] * 3
    before = viewer.picture()
    assert viewer.open(viewer.page.url).picture() == before


def test_the_slider_changes_the_counters(viewer, address):
    viewer.open(address).control("Weight", 2).fill("0")
    assert viewer.settle().counter("expanded")[2] not in ("28", "–")


def test_stepping_back_and_forth_returns_to_the_same_picture(viewer, address):
    viewer.open(address).control("Step").fill("40")
    viewer.control("Step").blur()
    pictures = [viewer.picture()]
    for key in "ArrowRight", "ArrowLeft", "End", "Home":
        viewer.page.keyboard.press(key)
        pictures.append(viewer.picture())
    viewer.control("Step").fill("40")
    assert pictures[0] == pictures[2] == viewer.picture() and len(set(pictures)) == 4


def test_every_search_draws_and_an_overestimate_is_told(viewer, address):
    viewer.open(address).click("8 moves").click("The four heuristics")
    assert viewer.page.locator(".note").all_inner_texts()[0].startswith("manhattan overestimates")
    assert viewer.page.locator(".note").count() == 1
    pictures = set()
    for name in "jps", "theta-star", "flow-field", "bidirectional-astar", "d-star-lite", "beam":
        viewer.control("Search", 3).select_option(name)
        assert float(viewer.settle().counter("cost")[3]) > 13
        pictures.add(viewer.page.locator("canvas").nth(3).screenshot())
    assert len(pictures) == 6


def test_a_map_file_is_loaded_or_its_fault_is_named(viewer, address, tmp_path):
    (tmp_path / "bad.txt").write_text("...\n..?\n")
    viewer.open(address).control("Map file").set_input_files(tmp_path / "bad.txt")
    assert "bad.txt: line 2" in viewer.page.get_by_role("alert").inner_text()
    with viewer.page.expect_response("**/search"):
        viewer.control("Map file").set_input_files(SAMPLES / "marsh.csv")
    assert viewer.settle().counter("expanded")[0] not in ("125", "–")


def test_editing_a_graph_and_its_caption(viewer, address):
    viewer.open(address).click("Graph").control("Step").fill("5")
    caption = viewer.settle().page.locator(".caption").inner_text()
    assert "Take Pitesti: its f = 317 + 100 = 417 is the least" in caption
    assert "Improve Bucharest (g from 450 to 418)" in caption and "Timisoara" in caption
    viewer.click("New").click("+ Node").page.locator("canvas").click(position={"x": 500, "y": 60})
    for other, cost in ("S", "3"), ("G", "4"):
        viewer.control("Selected").select_option(label="A")
        viewer.control("Join to").select_option(label=other)
        viewer.control("Cost").fill(cost)
        viewer.control("Cost").press("Enter")
    assert viewer.settle().counter("cost") == ["7"]
    viewer.control("Selected").select_option(label="A")
    assert viewer.click("Delete").counter("cost") == ["10"]


def test_a_typed_board_slides(viewer, address):
    viewer.open(address).click("Puzzle").control("Type a board").fill("1 2 3/4 5 6/0 7 8")
    with viewer.page.expect_response("**/search"):
        viewer.control("Type a board").press("Enter")
    assert viewer.settle().counter("cost") == ["2"] * 3
    assert viewer.picture() != viewer.click("Step forward").picture()


def test_a_damaged_address_gives_the_first_scene(viewer, address):
    assert viewer.open(f"{address}#nonsense").counter("cost")[0] == "17"
    assert "damaged" in viewer.page.locator(".note").inner_text()


def test_names_stay_text_and_a_saved_replay_plays(viewer, cli, tmp_path):
    (tmp_path / "own.py").write_text(
        f"import searchkit as sk\nroads = {{'a': [{HOSTILE!r}], {HOSTILE!r}: ['z'], 'z': []}}\n"
        "trip = sk.problem('a', lambda a: [(b, b) for b in roads[a]], goal='z')\n"
    )
    (tmp_path / "roads.csv").write_text(f'from,to,cost\na,"{HOSTILE}",1\n"{HOSTILE}",z,1\n')
    for given in (
        [f"{tmp_path}/own.py:trip"],
        ["graph", tmp_path / "roads.csv", "--start=a", "--goal=z"],
    ):
        assert cli("view", *given, "--save", tmp_path / "replay.html").status == 0
        with served(*given) as live:
            for where in live, (tmp_path / "replay.html").as_uri():
                viewer.open(where).click("To the start").click("Step forward")
                assert HOSTILE in viewer.page.locator(".caption").inner_text()
                assert viewer.page.locator("img").count() == 0
                viewer.click("Play").page.get_by_text("3 of 3").wait_for()


def test_the_manual_s_pack_is_drawn_on_its_board(viewer, cli, tmp_path, monkeypatch):
    source = re.search(r"(?s)# knight.py\n.*?(?=```)", (ROOT / "docs/packs.md").read_text())[0]
    exec(source, knight := {"__name__": "knight"})
    others = packs.installed()
    point = types.SimpleNamespace(load=lambda: knight["KnightPack"])
    monkeypatch.setattr(packs, "installed", lambda: others | {"knight": point})
    command = "view", "knight", "c2", "--save", tmp_path / "replay.html"
    assert cli(*command).status == 0
    assert viewer.open((tmp_path / "replay.html").as_uri()).counter("cost") == ["1"]
    box = viewer.page.locator("canvas").bounding_box()
    side = (min(box["width"], box["height"]) - 60) / 8
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    viewer.page.mouse.move(x - 1.5 * side, y + 2.5 * side)
    assert viewer.page.locator("#tip").inner_text().startswith("(2, 1)")
    assert viewer.picture() != viewer.click("To the start").picture()
    knight["Board"].point = lambda self, square: (0, math.inf)
    assert "two finite numbers (x, y), not (0, inf)" in cli(*command).err


def test_controls_have_labels_and_fit_a_phone(viewer, address):
    viewer.page.set_viewport_size({"width": 360, "height": 740})
    for tab in "Grid", "Graph", "Puzzle":
        page = viewer.open(address).click(tab).page
        names = page.locator("button, input, select, canvas").evaluate_all(
            "all => all.map(each => each.ariaLabel ?? each.textContent)"
        )
        assert all(names) and page.evaluate("document.documentElement.scrollWidth") <= 360

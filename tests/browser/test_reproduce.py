"""The Reproduce tab, with real runs in real processes."""

import csv
import re
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.browser import running_app
from htm.experiments import Trial
from htm.runs import Run, formats

FIGURE = (
    "?tab=reproduce&rep.figure=reber&rep.seeds=2&rep.models=htm"
    "&rep.settings=preset%3Dclassroom+steps%3D1000&rep.sedes=1"
)
AT_LOW_PRIORITY = {"timeout": 240_000}


@pytest.fixture(scope="module")
def server(chromium_is_installed, tmp_path_factory):
    """Its own, so that no run is stored yet."""
    folder = tmp_path_factory.mktemp("reproduce")
    with running_app(folder, {"HTM_EXPLORER_RESULTS": str(folder / "results")}) as app:
        yield app


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def runners(server):
    """The server's processes of low priority."""
    found, parent = [], psutil.Process(server.pid)
    for child in parent.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found += [child] * (child.nice() > parent.nice())
    return found


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def until(page, condition):
    for _ in range(600):
        if found := condition():
            return found
        page.wait_for_timeout(50)
    raise AssertionError("It never came to that.")


def opened_run(page, step):
    page.locator(f"canvas[data-step='{step}']").wait_for()

    def recipe():
        link = parse_qs(urlsplit(page.url).query).get("run")
        found = link and formats.from_link(link[0])
        return found and found.digest and found.step == step and found

    found = until(page, recipe)
    page.get_by_role("tab", name="Reproduce").click()
    return found


def test_a_figure_and_a_sweep_from_the_link_to_their_runs(open_page, server, serious_faults):
    page = open_page(FIGURE)
    table = page.get_by_role("region", name="Ours beside the published")
    expect(table).to_contain_text("0.984")
    expect(page.get_by_text("rep.sedes was left out")).to_be_visible()
    expect(page.get_by_text("0 of 4 runs done")).to_be_visible()
    assert runners(server) == []

    page.get_by_role("checkbox", name="Markov").check()
    page.get_by_role("combobox", name="Rule set").select_option("nupic")
    expect(page.locator("code")).to_have_text(re.compile("rules=nupic.* --models htm,markov"))
    button(page, "Run").click()
    expect(button(page, "Run again")).to_be_enabled(**AT_LOW_PRIORITY)
    expect(table).to_contain_text("±")
    assert serious_faults(page) == []
    trial = Trial.of("reber", seed=1, preset="classroom", rules="nupic", steps=1_000)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
        page.get_by_role("menuitem", name="Runs as CSV").click()
    rows = csv.DictReader(download.value.path().read_text(encoding="utf-8").splitlines())
    [row] = [r for r in rows if (r["task"], r["model"], r["seed"]) == ("reber", "htm", "1")]
    assert float(row["accuracy"]) == trial.run().measures["accuracy"]

    page.get_by_role("img", name="Letters").focus()
    for key in ("ArrowDown", "End", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.get_by_text("HTM, seed 1 at 995")).to_be_visible()
    page.keyboard.press("Enter")
    assert opened_run(page, 995).digest == Run.open(trial.recipe(995)).memory.digest()
    expect(page.get_by_text("8 of 8 runs done")).to_be_visible()
    plot = page.get_by_role("img", name="State numbers")
    plot.focus()
    page.keyboard.press("PageDown")
    ring = page.locator(".ring").filter(visible=True).bounding_box()
    page.mouse.click(ring["x"] + 7, ring["y"] + 7)
    said = page.get_by_text(re.compile(r"at step \d\d\.")).inner_text()
    assert opened_run(page, int(re.search(r"step (\d+)", said)[1])).stream.grammar == "reber_states"

    button(page, "Sweep").click()
    page.get_by_role("checkbox", name="Reber grammar: letters").check()
    page.get_by_role("checkbox", name="Figure 4: endings swap").uncheck()
    grid = page.get_by_role("textbox", name="Grid")
    grid.fill("<b>=1")
    expect(page.get_by_text("No setting is called '<b>'")).to_be_visible()
    grid.fill("preset=classroom\nsteps=300\nactivation_threshold=4,6")
    page.get_by_role("combobox", name="Add a setting").select_option(label="Require count > θ")
    expect(page.get_by_text("0 of 8 runs done")).to_be_visible()
    button(page, "Run").click()
    expect(button(page, "Run again")).to_be_enabled(**AT_LOW_PRIORITY)
    expect(page.get_by_role("region", name="The runs").locator("tbody tr")).to_have_count(8)
    assert serious_faults(page) == []
    page.get_by_role("combobox", name="A click opens seed").select_option("1")
    page.get_by_role("button", name="activation_threshold 6, strict false").click()
    recipe = opened_run(page, 300)
    assert (recipe.settings.min_overlap, recipe.settings.strict, recipe.seed) == (6, False, 1)

    grid.fill("steps=200000 noise=9")
    expect(page.get_by_text("0 of 2 runs done")).to_be_visible()
    button(page, "Run").click()
    page.get_by_role("button", name=re.compile(": …$")).wait_for(**AT_LOW_PRIORITY)
    working = runners(server)
    button(page, "Cancel").click()
    until(page, lambda: any(map(has_ended, working)))
    button(page, "Run").click()
    working = until(page, lambda: [each for each in runners(server) if each not in working])
    page.goto("about:blank")
    until(page, lambda: all(map(has_ended, working)))

"""The Diagnose section, in Chromium."""

import gzip
import json
from pathlib import Path

import pytest

from htm.runs import traces
from tests.htm.runs.diagnosis.foreign import record, without

expect = pytest.importorskip("playwright.sync_api").expect

ADDRESS = "?tab=compare&cmp.view=diagnose"
FOREIGN = Path(__file__).parents[1] / "traces" / "runs_foreign.json.gz"
TIES = FOREIGN.parent / "others" / "ties_to_oldest.json.gz"


def upload(page, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a trace").click()
    chooser.value.set_files({"name": name, "mimeType": "application/json", "buffer": content})


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return Path(download.value.path()).read_bytes()


def test_from_the_recorder_to_a_verdict_which_a_bad_file_does_not_lose(open_page):
    page = open_page(ADDRESS)
    expect(page.get_by_text("Which rules does your temporal memory follow?")).to_be_visible()
    assert downloaded(page, "Download the recorder") == traces.recorder_source()
    page.locator(".picture").evaluate_all("all => all.forEach(e => e.classList.remove('picture'))")
    page.get_by_role("button", name="Export").click()  # As if nothing had been drawn yet.
    page.get_by_text("View as PNG").click()
    expect(page.get_by_role("alert").filter(has_text="nothing to save")).to_be_visible()

    upload(page, FOREIGN.name, FOREIGN.read_bytes())
    verdict = page.get_by_role("heading", name="Fits NuPIC’s rules in all 120 steps.")
    expect(page.get_by_text(": 3 cases, 0 unexplained")).to_be_visible()
    expect(verdict).to_be_visible()
    page.get_by_role("button", name="✗ full").click()
    expect(page.get_by_text("against regrow = full")).to_be_visible()
    page.get_by_label("Case").select_option(index=1)
    expect(page.get_by_text("declared 0, confirmed")).to_be_visible()

    upload(page, "<b>cut</b>.json", gzip.decompress(FOREIGN.read_bytes())[:5000])
    expect(page.get_by_role("alert")).to_contain_text("<b>cut</b>.json. The JSON is cut short")
    expect(verdict).to_be_visible()
    saved = json.loads(downloaded(page, "Save as JSON"))
    assert [case["explained"] for case in saved["cases"]] == [True] * 3


def test_a_linked_example_opens_each_cause_and_causes_can_be_accepted(open_page, fits_every_screen):
    page = open_page(f"{ADDRESS}&diag.example=bug&theme=dark")
    page.get_by_role("button", name="+0.2 instead of +0.1").click()
    expect(page.get_by_text("Step 58 against the closest rules")).to_be_visible()
    expect(page.locator(".evidence .segment-title")).to_have_text(["Expected", "Recorded"])
    page.get_by_role("button", name="Next", exact=True).click()
    expect(page.locator(".stepper")).to_contain_text("2 of")
    last = page.locator(".causes .cause").first.locator(".chip.step").last
    last.click()
    expect(page.get_by_text(f"Step {last.inner_text()} against")).to_be_visible()
    expect(page.locator(".message")).to_contain_text("Punishing (eq. 4)")
    expect(last).to_have_attribute("aria-pressed", "true")
    fits_every_screen(page, ".diagnose")

    accept = page.get_by_role("button", name="Accept", exact=True)
    accept.first.click()
    expect(page.get_by_role("heading", name="1 of 160 steps unexplained")).to_be_visible()
    accept.click()
    expect(page.get_by_role("heading", name="apart from 2 accepted causes")).to_be_visible()
    page.get_by_role("button", name="Take back").first.click()
    expect(page.get_by_role("heading", name="from 1 cause")).to_be_visible()

    upload(page, TIES.name, TIES.read_bytes())
    page.wait_for_url("**cmp.trace=*")
    page.reload()
    page.get_by_role("button", name="go to the oldest segment").click()
    titles = page.locator(".evidence .segment-title")
    expect(titles).to_have_text(["Cell 80 won", "Cell 81 tied"])
    page.get_by_role("button", name="Open this state in Sequence memory").click()
    expect(titles.first).to_be_hidden()


def test_a_long_diagnosis_shows_progress_and_can_be_cancelled(open_page):
    page = open_page(ADDRESS)
    slow = without(record(100, width=6), "after") | {"name": "<img src=x>"}
    upload(page, "long.json.gz", traces.to_bytes([slow] * 200))
    expect(page.get_by_text("of 200:")).to_be_visible()
    expect(page.get_by_label("Case")).to_contain_text("<img src=x>")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".busy")).to_be_hidden()

    page.get_by_role("button", name="Examples").click()
    page.get_by_role("menuitem", name="Wrong values").click()
    expect(page.get_by_role("button", name="declared 7, behaves as 5")).to_be_visible()
    page.wait_for_url("**diag.example=values*")

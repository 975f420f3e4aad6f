"""The Novelty tab, by hand: probing, drawing, stepping, failing, and the other three benches."""

import csv
import re

import numpy as np
from playwright.sync_api import expect


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def settled(page):
    page.locator(".playground[data-settled=true]").wait_for()


def verdict(page, key, wanted):
    expect(page.locator(f"[data-detector={key}]")).to_have_attribute("data-verdict", wanted)


def drag(page, canvas, *shares):
    box = canvas.bounding_box()
    for place, (across, down) in enumerate(shares):
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=4)
        if not place:
            page.mouse.down()
    page.mouse.up()


def exported(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
        entry = page.locator("li", has_text="Results as CSV")
        entry.click()
    entry.wait_for(state="detached")
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def test_points_are_probed_drawn_stepped_and_kept_in_the_link(open_page, serious_faults):
    page = open_page("?tab=novelty&nov.points.rate=lots")
    expect(page.get_by_text("nov.points.rate").first).to_be_visible()
    verdict(page, "mahalanobis", "normal")
    verdict(page, "gwr", "novel")
    plane, account = page.locator(".panel canvas[tabindex]").first, page.locator(".account > b")
    drag(page, plane, (0.5, 0.5), (0.9, 0.1))
    verdict(page, "mahalanobis", "novel")
    page.get_by_label("Probe up").fill("0")
    page.get_by_label("Probe across").fill("0")
    page.keyboard.press("Enter")
    verdict(page, "mahalanobis", "normal")

    page.get_by_role("checkbox", name="Parzen window").check()
    verdict(page, "parzen", "novel")
    automatic = page.get_by_role("checkbox", name=re.compile("from the data"))
    page.get_by_label("Width, σ, exact value").fill("0,2")
    page.keyboard.press("Enter")
    expect(automatic).not_to_be_checked()
    press(page, "Draw")
    plane.focus()
    for _ in range(15):
        page.keyboard.press("Enter")
    expect(account).to_contain_text("315 points")
    verdict(page, "parzen", "normal")
    drag(page, plane, (0.2, 0.1), (0.4, 0.1))
    expect(account).to_contain_text("320 points")

    press(page, "Reset")
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    expect(account).to_contain_text("step 1 of 960")
    press(page, "Play")
    expect(account).to_contain_text(re.compile(r"step \d\d+ of"))
    press(page, "Pause")
    settled(page)
    step = page.locator(".playground").get_attribute("data-step")
    expect(page).to_have_url(re.compile(f"nov.points.step={step}(&|$)"))
    readings = page.locator(".figures").all_inner_texts()
    page.reload()
    settled(page)
    assert page.locator(".figures").all_inner_texts() == readings
    assert serious_faults(page) == []

    press(page, "Remove Grow When Required")
    expect(page.get_by_role("checkbox", name="Grow When Required")).not_to_be_checked()
    press(page, "Show where it fails")
    expect(page.locator(".failure")).to_contain_text("Parzen window fails.")
    expect(page.locator("[data-detector=parzen]")).to_contain_text("Novel test points found: 0%")
    settled(page)
    assert {row["parzen verdict"] for row in exported(page) if row["role"] == "novel test"} == {
        "normal"
    }


def test_patterns_series_and_a_leaderboard_of_ones_own(open_page, serious_faults, tmp_path):
    page = open_page("?tab=novelty&nov.bench=patterns&nov.series.show=kalman,knn&theme=dark")
    press(page, "Stored pattern 2")
    verdict(page, "hopfield", "normal")
    drag(page, page.locator(".pad canvas"), (0.05, 0.05), (0.2, 0.05))
    expect(page.locator("[data-detector=hopfield]")).to_contain_text("score 2 >")
    expect(page.get_by_role("img", name="Flipped in sweep 1")).to_be_visible()
    page.get_by_role("checkbox", name="FamE").check()
    page.get_by_role("checkbox", name=re.compile("as printed", re.IGNORECASE)).check()
    expect(page).to_have_url(re.compile(r"fame=[^&]*as_printed:1"))
    assert serious_faults(page) == []

    press(page, "Series")
    expect(page.locator("[data-detector=knn]")).to_contain_text("Faults hit: 3 of 3")
    page.get_by_role("img", name="The series").click()
    expect(page.locator("[data-detector=knn]")).to_contain_text("Faults hit: 0 of 0")

    rng, name = np.random.default_rng(0), "<img src=x onerror=alert(1)>"
    rows = np.vstack([rng.normal(size=(40, 2)), rng.normal(8, 1, (5, 2))])
    lines = [f"{a:.2f};{b:.2f};{'ok' if a < 4 else 'worn'}".replace(".", ",") for a, b in rows]
    (tmp_path / "pumps.csv").write_text("\n".join([f"heat;hum;{name}", *lines]), encoding="utf-8")
    press(page, "Leaderboard")
    for button in ("Reset", "Back", "Play", "Step", "To the end"):
        expect(page.get_by_role("button", name=button, exact=True)).to_be_disabled()
    page.locator("input[type=file]").set_input_files(tmp_path / "pumps.csv")
    page.get_by_role("combobox", name="Label").select_option(name)
    expect(page.locator("tr[data-detector=mahalanobis]")).to_contain_text("1.000")
    settled(page)
    ranked = exported(page)
    assert len(ranked) == page.locator("tbody tr").count() > 30
    assert page.locator("img[onerror]").count() == 0
    assert serious_faults(page) == []

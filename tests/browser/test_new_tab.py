"""The manual's example of a new tab, put into a copy of the app and used."""

import re
import shutil
from pathlib import Path

from playwright.sync_api import expect

import explorer
from benchmarks.browser import running_app

MANUAL = Path(__file__).parents[2] / "docs" / "extending.md"


def test_the_manuals_tab_works_with_no_other_change(open_page, tmp_path):
    top = Path(explorer.__file__).parent
    shutil.copytree(top, tmp_path / "explorer")  # The server runs there, and so imports this one.
    files = re.findall(r"```py\n# (explorer/tabs/\S+)\n(.*?)```", MANUAL.read_text("utf-8"), re.S)
    assert sum(source.count("\n") for _, source in files) < 100
    for name, source in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source, encoding="utf-8")

    with running_app(tmp_path) as app:
        page = open_page(f"{app.address}?tab=logistic&log.growth=2&log.step=0&hide=start")
        caption = page.locator(".chart-view p")
        page.get_by_role("button", name="Step", exact=True).click()
        expect(caption).to_have_text("Step 1: 0.320")
        expect(page.get_by_role("tab", name="Logistic map")).to_be_visible()
        expect(page.get_by_role("slider")).to_have_count(1)
        page.get_by_role("slider", name="Growth").fill("3")
        expect(caption).to_have_text("Step 1: 0.480")
        expect(page).to_have_url(re.compile(r"log\.growth=3&"))
        expect(page.get_by_role("button", name="Undo")).to_be_enabled()

        page.reload()
        expect(caption).to_have_text("Step 1: 0.480")
        page.get_by_role("button", name="Undo").click()
        expect(caption).to_have_text("Step 1: 0.320")
        page.keyboard.press("Control+Shift+Z")
        expect(caption).to_have_text("Step 1: 0.480")

        page.get_by_role("button", name="Export").click()
        with page.expect_download() as download:
            page.get_by_role("menuitem", name="Values as text").click()
        assert download.value.path().read_text().split()[0] == "0.2"
        page.close()
        assert "Traceback" not in app.log()

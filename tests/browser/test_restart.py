"""An upload, the history and Branches outlive the server."""

import random
import re
import socket

from playwright.sync_api import expect

from benchmarks.browser import running_app


def test_a_table_comes_back_from_the_browser_and_elsewhere_its_link_waits(chromium, tmp_path):
    expect.set_options(timeout=60_000)
    draw, table = random.Random(0), tmp_path / "mine.csv"
    table.write_text("level\n" + "".join(f"{draw.random()}\n" for _ in range(2_000)))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        options = ["--port", str(probe.getsockname()[1])]

    def has_read(page, rows):
        expect(page.get_by_text(f"{rows} of 2,000 rows read").first).to_be_visible()

    def press(page, name):
        page.get_by_role("button", name=name, exact=True).click()

    with chromium.new_context() as mine, chromium.new_context() as theirs:
        page = mine.new_page()
        with running_app(tmp_path, options=options) as app:
            page.goto(f"{app.address}?tab=data&data.set=nile&hide=")
            page.locator("input[type=file]").set_input_files(table)
            has_read(page, 400)
            press(page, "Reset")
            expect(page.get_by_role("button", name="Branches")).to_be_visible()
            expect(page.get_by_text("400 of 2,000 rows read")).to_have_count(0)
            press(page, "Step")
            has_read(page, 1)
            page.wait_for_timeout(300)  # The address bar follows ten times a second.
            link = page.url
        mine.set_offline(True)  # Or it would bring the table back before the other looks.
        with running_app(tmp_path, options=options) as app:
            other = theirs.new_page()
            other.goto(link)
            expect(other.get_by_text("This link needs mine.csv")).to_be_visible()
            press(other, "Step")

            mine.set_offline(False)
            expect(page.get_by_text("Connected again")).to_be_visible()
            has_read(page, 1)
            press(page, "Undo")
            has_read(page, 400)
            press(page, "Branches")
            expect(page.get_by_role("menuitem", name=re.compile("before Reset"))).to_be_visible()

            assert other.url == link
            other.locator("input[type=file]").set_input_files(table)
            has_read(other, 1)
            assert "Traceback" not in app.log()

"""A real server and a real Chromium. Any console error or outside request fails the test."""

import os
import shutil

import pytest

from benchmarks.browser import launch_chromium, running_app


@pytest.fixture(scope="session")
def chromium():
    if not (os.environ.get("CHROMIUM") or shutil.which("chromium")):
        reason = "needs Chromium: put `chromium` on PATH, or its path in CHROMIUM"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with launch_chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(chromium, tmp_path_factory):
    with running_app(tmp_path_factory.mktemp("server")) as app:
        yield app


@pytest.fixture
def open_page(chromium, server):
    """`open_page("?tab=dynamics")` gives a Playwright page at 1366 × 768."""
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    context = chromium.new_context(viewport={"width": 1366, "height": 768})
    context.set_default_timeout(60_000)
    log_start = len(server.log())
    faults = []

    def on_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:", "file:")):
            faults.append(f"outside request: {request.url}")

    def open_at(address=""):
        page = context.new_page()
        page.on("request", on_request)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda entry: entry.type == "error" and faults.append(entry.text))
        page.goto(address if "://" in address else server.address + address)
        return page

    yield open_at
    context.close()
    assert faults == []
    assert "Traceback" not in server.log()[log_start:]

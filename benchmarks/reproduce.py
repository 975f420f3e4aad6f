"""The Reproduce tab: how soon it opens, what its jobs cost a neighbour, and a class pressing Run.

python -m benchmarks.reproduce
"""

import os
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.browser import launch_chromium, running_app
from benchmarks.measure import report, spread
from benchmarks.page import Tab
from explorer.kit.values import packed
from explorer.kit.workspace import Workspace
from explorer.shell.worker import Worker
from explorer.tabs import TABS
from htm.experiments.store import FOLDER_VARIABLE

STUDENTS = 30


def steps(tab: Tab) -> str:
    times = []
    for _ in range(30):
        pressed = tab.press("Step")
        times.append(tab.wait_for("true")[0, 0] - pressed)
    return spread(times)


def in_the_browser(folder: Path) -> None:
    with running_app(folder) as app, launch_chromium() as browser:
        neighbour, page = browser.new_page(), browser.new_page()
        for each in (neighbour, page):
            each.goto(app.address)
            each.locator("canvas[data-step]").wait_for(timeout=120_000)
        tab = Tab(neighbour)
        report("Step", "page", "nobody else at work", steps(tab))
        began = time.perf_counter()
        page.get_by_role("tab", name="Reproduce").click()
        for given, selector in (
            ("the published values", ".reproduce .plot canvas"),
            ("our first run", "td b:text-matches('[0-9]')"),
            ("the whole opening figure", ".plot[data-still=true]"),
        ):
            page.locator(selector).first.wait_for(timeout=600_000)
            report("Open Reproduce", "page", given, f"{time.perf_counter() - began:.2f} s")
        page.get_by_role("tab", name="High order").click()
        page.get_by_role("button", name="Run", exact=True).click()
        page.get_by_text("High order: 1 of").wait_for(timeout=600_000)
        report("Step", "page", "another visitor runs Figure 7", steps(tab))


def a_class(given: str, links: list[dict[str, str]]) -> None:
    """Without browsers, but with every frame made. The server's share is that of one core."""
    finished: dict[int, float] = {}
    workers = [Worker(print) for _ in links]

    def press_run(student: int) -> None:
        url = TABS["reproduce"].to_url(links[student])
        tab = Workspace(TABS, url, jobs=workers[student]).controller("reproduce")

        def draw() -> None:
            packed(tab.frame())
            if tab.status() is None:
                finished.setdefault(student, time.perf_counter() - began)

        tab.listeners.append(draw)
        tab.act("run")

    began, worked = time.perf_counter(), time.process_time()
    for student, worker in enumerate(workers):
        worker.submit(partial(press_run, student))
    while len(finished) < len(workers):
        time.sleep(0.1)
    share = (time.process_time() - worked) / (time.perf_counter() - began)
    first, last = min(finished.values()), max(finished.values())
    result = f"done after {first:.1f} to {last:.1f} s; the server took {share:.0%} of a core"
    report(f"{len(workers)} press Run", "server", given, result)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ[FOLDER_VARIABLE] = str(Path(folder, "results"))
        in_the_browser(Path(folder))
        quick = {"figure": "fig6", "models": "htm,markov"}
        a_class("the same 12 runs of Figure 6", [quick] * STUDENTS)
        reber = {"figure": "reber", "seeds": "1", "models": "htm"}
        own = [reber | {"settings": f"punishment={n / 1000}"} for n in range(STUDENTS)]
        a_class("two runs of the Reber grammar each", own)


if __name__ == "__main__":
    main()

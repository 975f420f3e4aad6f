"""The Reproduce tab: how soon it opens, what its jobs cost a neighbour, and a class pressing Run.

python -m benchmarks.reproduce
"""

import os
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.browser import launch_chromium, running_app
from benchmarks.measure import report, spread
from benchmarks.page import Tab
from explorer.kit.painter import packed
from explorer.tabs.reproduce.bench import Bench
from explorer.tabs.reproduce.choices import Choices
from explorer.tabs.reproduce.scheduler import shared_scheduler
from explorer.shell.worker import Worker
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
        began = time.perf_counter()
        page.get_by_role("tab", name="Reproduce").click()
        page.locator("[data-ready]").wait_for()
        report("Open Reproduce", "page", "the first time", f"{time.perf_counter() - began:.2f} s")
        tab = Tab(neighbour)
        report("Step", "page", "nobody else at work", steps(tab))
        page.get_by_role("button", name="Run", exact=True).click()
        began = time.perf_counter()
        page.locator("canvas[data-runs]:not([data-runs='0'])").wait_for(timeout=600_000)
        report("First curve", "page", "Figure 4", f"{time.perf_counter() - began:.1f} s")
        report("Step", "page", "another visitor runs Figure 4", steps(tab))


def a_class(given: str, choices: list[Choices]) -> None:
    """Without browsers, but with every frame made. The server's share is that of one core."""
    finished: dict[int, float] = {}
    benches: dict[int, Bench] = {}
    workers = [Worker(print) for _ in choices]

    def draw(student: int) -> None:
        if student in benches:
            frame: dict[str, Any] = benches[student].frame()
            packed(frame)
            if frame["job"]["share"] is None:
                finished.setdefault(student, time.perf_counter() - began)

    def press_run(student: int) -> None:
        scheduler, worker = shared_scheduler(1), workers[student]
        bench = Bench(worker, scheduler, choices[student], print, lambda: draw(student))
        bench.run()
        benches[student] = bench

    began, worked = time.perf_counter(), time.process_time()
    for student, worker in enumerate(workers):
        worker.submit(lambda student=student: press_run(student))  # type: ignore[misc]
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
        quick = {"figure": "fig6", "models": ("htm", "markov")}
        a_class("the same 12 runs of Figure 6", [Choices(**quick)] * STUDENTS)
        own = [
            Choices("reber", seeds=1, models=("htm",), settings=f"punishment={n / 1000}")
            for n in range(STUDENTS)
        ]
        a_class("two runs of the Reber grammar each", own)


if __name__ == "__main__":
    main()

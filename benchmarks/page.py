"""The Sequence memory tab at 2048 × 32 on Figure 4, in Chromium, beside the library.

python -m benchmarks.page [--seed N]

It ends with the Data streams tab on the taxi year, which is downloaded if it is not at hand.
"""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.browser import launch_chromium, running_app
from htm import Settings, TemporalMemory
from htm.runs import Recipe, Run
from htm.runs.script import Script
from htm.streams import task

STEPS = 20_000

# Notes the time after each painted frame: a timer set in an animation frame fires after its paint.
WATCH = """canvas => {
    window.paints = [];
    new MutationObserver(() => {
        const step = +canvas.dataset.step;
        setTimeout(() => paints.push([performance.now(), step]));
    }).observe(canvas, {attributeFilter: ["data-step"]});
}"""
CLICK = "button => { paints.length = 0; button.click(); return performance.now(); }"
SCRUB = """(slider, step) => {
    paints.length = 0;
    slider.value = step;
    slider.dispatchEvent(new Event("input"));
    return performance.now();
}"""


def spread(milliseconds: list[float]) -> str:
    median, high, worst = np.percentile(milliseconds, [50, 95, 100])
    return f"median {median:.0f} ms, 95th percentile {high:.0f} ms, worst {worst:.0f} ms"


def library_speed(recipe: Recipe) -> float:
    rows = Script(recipe).inputs(0, STEPS)[1].columns.reshape(STEPS, -1)
    memory = TemporalMemory(recipe.settings, recipe.seed)
    began = time.perf_counter()
    for columns in rows:
        memory.step(columns)
    return STEPS / (time.perf_counter() - began)


def library_seeks(recipe: Recipe, targets: list[int]) -> None:
    run, times = Run(recipe), []
    run.advance(STEPS)
    run.memory.copy()  # Compiles what a seek needs, as the page does when it starts.
    for target in targets:
        began = time.perf_counter()
        run.seek(target)
        times.append(1000 * (time.perf_counter() - began))
    print(f"Seek, library: {spread(times)}; {run.budget.used / 2**20:.0f} MB held")


class Tab:
    def __init__(self, page: Any) -> None:
        self.page = page
        page.locator("canvas[data-step]").evaluate(WATCH)
        page.wait_for_timeout(1000)

    def press(self, name: str) -> float:
        return self.page.get_by_role("button", name=name, exact=True).evaluate(CLICK)

    def paints(self, wait: int = 0) -> np.ndarray:
        self.page.wait_for_timeout(wait)
        return np.array(self.page.evaluate("paints"))

    def wait_for(self, condition: str) -> np.ndarray:
        self.page.wait_for_function(
            f"paints.some(([, step]) => {condition})", polling=200, timeout=600_000
        )
        return self.paints()


def measure(tab: Tab, recipe: Recipe, targets: list[int]) -> None:
    before = library_speed(recipe)
    began = tab.press("Play")
    paints = tab.wait_for(f"step >= {STEPS}")
    tab.press("Pause")
    paints = paints[: np.argmax(paints[:, 1] >= STEPS) + 1]
    seconds = (paints[-1, 0] - began) / 1000
    tab.paints(1000)
    library, speed = (before + library_speed(recipe)) / 2, paints[-1, 1] / seconds
    print(
        f"Flat out: {len(paints) / seconds:.1f} frames a second, {speed:,.0f} steps a second, "
        f"{speed / library:.0%} of the library's {library:,.0f}"
    )

    seeks, slider = [], tab.page.get_by_role("slider", name="Timeline")
    for target in targets:
        began = slider.evaluate(SCRUB, target)
        seeks.append(tab.wait_for(f"step == {target}")[-1, 0] - began)
        tab.paints(400)
    print(f"Seek: {spread(seeks)}")

    slider.evaluate(SCRUB, STEPS)
    tab.wait_for(f"step == {STEPS}")
    times: dict[str, list[float]] = {"Back": [], "Step": [], "Pause": []}
    for name, found in times.items():
        for turn in range(20):
            if name == "Pause":
                tab.press("Play")
                tab.paints(300 + 13 * turn)
            began = tab.press(name)
            found.append(tab.paints(600)[-1, 0] - began)
        print(f"{name}: {spread(found)}")


def taxi_year(page: Any, address: str) -> None:
    page.goto(f"{address}?tab=data&data.set=taxi&data.step=100")
    tab = Tab(page)
    began = tab.press("To the end")
    seconds = (tab.wait_for("step == 17520")[-1, 0] - began) / 1000
    page.get_by_role("slider", name="Timeline").evaluate(SCRUB, 10_000)
    tab.wait_for("step == 10000")
    steps = []
    for _ in range(20):
        began = tab.press("Step")
        steps.append(tab.paints(400)[-1, 0] - began)
    print(f"Data streams: the taxi year in {seconds:.1f} s. Step: {spread(steps)}")


def main(seed: int) -> None:
    recipe = Recipe(Settings(), task("fig4"), seed)
    targets = np.random.default_rng(seed).choice(STEPS, 30, replace=False).tolist()
    library_seeks(recipe, targets)
    with tempfile.TemporaryDirectory() as folder, launch_chromium() as browser:
        for label in ("first start", "with the cache"):
            began = time.perf_counter()
            with running_app(Path(folder), {"NUMBA_CACHE_DIR": folder}) as app:
                page = browser.new_page(viewport={"width": 1366, "height": 768})
                page.goto(app.address)
                page.get_by_role("button", name="Play").wait_for()
                appeared = time.perf_counter() - began
                page.locator("canvas[data-step]").wait_for(timeout=300_000)
                drawn = time.perf_counter() - began
                print(f"Command to page {appeared:.1f} s, to model {drawn:.1f} s ({label})")
                if label == "with the cache":
                    page.goto(f"{app.address}?preset=table1&speed=max&seed={seed}")
                    measure(Tab(page), recipe, targets)
                    taxi_year(page, app.address)
                page.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    main(parser.parse_args().seed)

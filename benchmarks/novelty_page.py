"""How soon the Novelty tab repaints, in a real browser: python -m benchmarks.novelty_page"""

import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.browser import launch_chromium, running_app
from benchmarks.measure import report, spread

FOUR = "mahalanobis,parzen,one_class_svm,gwr"
SLOW = "committee,bootstrap"
CASES = [(50, FOUR), (500, "mahalanobis,gwr"), (500, FOUR), (2_000, FOUR), (500, SLOW)]
CHANGES = 5

# Milliseconds from each new value until all is repainted, and until that or progress is shown.
CHANGING = """async (box, [stage, progress, values]) => {
  const frame = () => new Promise(requestAnimationFrame);
  const times = [];
  for (const value of values) {
    while (stage.dataset.settled !== "true") await frame();
    box.focus();
    box.select();
    document.execCommand("insertText", false, String(value));
    await new Promise((typed) => setTimeout(typed, 400));
    const [began, before] = [performance.now(), stage.dataset.frame];
    let answered;
    box.blur();  // Leaving the box applies it.
    while (stage.dataset.frame === before || stage.dataset.ready !== "true") {
      await frame();
      const seen = progress.checkVisibility({visibilityProperty: true});
      if (seen) answered ??= performance.now() - began;
    }
    times.push([performance.now() - began, answered ?? performance.now() - began]);
  }
  return times;
}"""


def changes(page: Any, label: str, values: list[float]) -> tuple[list[float], list[float]]:
    stage, progress = (
        page.locator(name).first.element_handle() for name in (".playground", ".busy")
    )
    times = page.get_by_label(label, exact=True).evaluate(CHANGING, [stage, progress, values])
    return [done for done, _ in times], [answered for _, answered in times]


def frames_while_playing(page: Any, seconds: float = 2) -> float:
    stage = page.locator(".playground")
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_timeout(300)
    first, began = int(stage.get_attribute("data-frame")), time.perf_counter()
    page.wait_for_timeout(1000 * seconds)
    return (int(stage.get_attribute("data-frame")) - first) / (time.perf_counter() - began)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        running_app(Path(folder)) as app,
        launch_chromium() as browser,
    ):
        for rows, shown in CASES:
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            fields = f"nov.points.data=moons&nov.points.rows={rows}&nov.points.show={shown}"
            page.goto(f"{app.address}?tab=novelty&hide=menus&{fields}")
            page.locator(".playground[data-settled=true]").wait_for(timeout=120_000)
            given = f"{rows:,} points, {'slow' if shown == SLOW else 'usual'}"
            given += f" detectors: {len(shown.split(','))}"
            counts = range(1, 3 if shown == SLOW or rows > 500 else CHANGES + 1)
            done, answered = changes(page, "Outliers in training, exact value", [*counts])
            report("Novelty: refit", "page", given, spread(done))
            report("Novelty: or progress", "page", given, spread(answered))
            rates = changes(page, "False alarms, %, exact value", [*range(6, 6 + CHANGES)])[0]
            report("Novelty: rate", "page", given, spread(rates))
            probes = changes(page, "Probe across", [n / 10 for n in range(2 * CHANGES)])[0]
            report("Novelty: probe", "page", given, spread(probes))
            if "gwr" in shown and rows == 500:
                report("Novelty: Play", "page", given, f"{frames_while_playing(page):.0f} frames/s")
            page.close()


if __name__ == "__main__":
    main()

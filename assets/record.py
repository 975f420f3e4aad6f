"""Records the README's animation from the real app: `python -m assets.record`."""

import io
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image

from benchmarks.browser import launch_chromium, running_app

_WIDTH = 1024


class Film:
    def __init__(self, page: Any) -> None:
        self.page = page
        self._frames: list[Image.Image] = []
        self._durations: list[int] = []

    def shoot(self, milliseconds: int) -> None:
        self.page.mouse.move(0, 767)
        self.page.wait_for_timeout(700)
        shot = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        shot.thumbnail((_WIDTH, _WIDTH), Image.Resampling.LANCZOS)
        self._frames.append(shot)
        self._durations.append(milliseconds)

    def press(self, name: str, times: int = 1) -> None:
        for _ in range(times):
            self.page.get_by_role("button", name=name, exact=True).dispatch_event("click")

    def save(self, path: Path) -> None:
        """With one palette for all frames, only what changes between them is stored."""
        width, height = self._frames[0].size
        strip = Image.new("RGB", (width, height * len(self._frames)))
        for place, frame in enumerate(self._frames):
            strip.paste(frame, (0, height * place))
        strip = strip.quantize(method=Image.Quantize.FASTOCTREE)
        tops = range(0, strip.height, height)
        first, *rest = (strip.crop((0, top, width, top + height)) for top in tops)
        first.save(path, save_all=True, append_images=rest, duration=self._durations, loop=0)


def sequence_memory(film: Film, address: str) -> None:
    film.page.goto(f"{address}?task=context&seed=460&step=1&cell=162&hide=")
    film.page.locator("canvas[data-step]").wait_for()
    for steps in (0, 1, 1, 1, 1, 1, 1, 1, 9, 9, 9, 9, 9, 9, 9, 9, 1, 1, 1, 1, 1, 1):
        film.press("Step", steps)
        film.shoot(450 if steps < 2 else 250)


def novelty(film: Film) -> None:
    film.page.get_by_role("tab", name="Novelty").dispatch_event("click")
    film.page.locator("[data-bench][data-settled=true]").wait_for()
    film.press("Reset")
    for steps in (4, 6, 10, 10, 15, 15, 20, 20, 30, 40, 60):
        film.press("Step", steps)
        film.shoot(300)
    film.press("To the end")
    film.shoot(2000)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        running_app(Path(folder)) as app,
        launch_chromium() as browser,
    ):
        film = Film(browser.new_page(viewport={"width": 1366, "height": 768}))
        film.page.set_default_timeout(120_000)
        sequence_memory(film, app.address)
        novelty(film)
        film.save(Path(__file__).with_name("explorer.gif"))

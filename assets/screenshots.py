"""Takes the manual's picture of each tab from the real app: `python -m assets.screenshots`."""

import io
import tempfile
from pathlib import Path

from PIL import Image

from benchmarks.browser import launch_chromium, running_app
from explorer.tabs import TABS

_FOLDER = Path(__file__).parents[1] / "docs" / "images"
_SETTLING_MILLISECONDS = 4_000

if __name__ == "__main__":
    _FOLDER.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        running_app(Path(folder)) as app,
        launch_chromium() as browser,
    ):
        for name in TABS:
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(120_000)
            page.goto(f"{app.address}?tab={name}&type=normal")  # With a type, no tour is offered.
            page.locator(".view-root canvas").first.wait_for(state="attached")
            page.locator(".view-root > .busy").wait_for(state="hidden")
            page.wait_for_timeout(_SETTLING_MILLISECONDS)
            shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            shot.quantize(method=Image.Quantize.FASTOCTREE).save(
                _FOLDER / f"{name}.png", optimize=True
            )
            page.close()

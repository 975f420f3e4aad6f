"""The whole Novelty tab below its toolbar: the form, the open bench, and a detector's card."""

from pathlib import Path

from panel.custom import Child

from explorer.kit.painter import FrameView

_HERE = Path(__file__).parent


def _read(*paths: Path) -> list[str]:
    return [path.read_text(encoding="utf-8") for path in paths]


STYLES = _read(_HERE / "common.css", _HERE.with_name("button.css"), _HERE / "board.css")


class NoveltyStage(FrameView):
    """A frame has the `names` of all its parts, and the `parts` that have changed.

    Reports {n, bench, do, text} for the nth gesture, and {fresh} when it has no parts.
    """

    upload = Child()

    _esm = _HERE / "stage.js"
    _stylesheets = [*STYLES, *_read(_HERE / "inputs.css", _HERE / "sheets.css")]

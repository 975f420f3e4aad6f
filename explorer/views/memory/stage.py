"""The tape, the cells and the inspector: all that is redrawn at every frame."""

from pathlib import Path

from explorer.kit.cells import segment_card

_HERE = Path(__file__).parent

STYLES = [
    segment_card.STYLE,
    (_HERE.parent / "button.css").read_text(encoding="utf-8"),
    (_HERE / "stage.css").read_text(encoding="utf-8"),
]

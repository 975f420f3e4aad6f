"""A stretch of a run as one HTML file."""

from collections.abc import Sequence
from pathlib import Path

from explorer.views.memory.stage import STYLES
from explorer.views.recording import recording_page

_LAYOUT = ".scenery { inset: 12px; flex-direction: column; }"


def replay_page(frames: Sequence[str]) -> bytes:
    content, script = f"[{','.join(frames)}]", Path(__file__).with_suffix(".js")
    return recording_page("HTM Explorer replay", content, [script], [*STYLES, _LAYOUT])

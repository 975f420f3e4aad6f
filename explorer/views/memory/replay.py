"""A stretch of a run as one HTML file, which needs neither a server nor a network."""

import base64
import gzip
from collections.abc import Sequence
from pathlib import Path
from string import Template

from explorer.views import palette, scripts
from explorer.views.memory.stage import STYLES

_HERE = Path(__file__).parent


def replay_page(frames: Sequence[str]) -> bytes:
    """The frames go in compressed, so nothing that a user typed can be read as markup."""
    content = gzip.compress(f"[{','.join(frames)}]".encode(), mtime=0)
    light, dark = (
        "".join(f"--{name}: {value}; " for name, value in colours.items())
        for colours in (palette.LIGHT, palette.DARK)
    )
    page = Template((_HERE / "replay.html").read_text(encoding="utf-8")).substitute(
        light=light,
        dark=dark,
        styles="\n".join(STYLES),
        frames=base64.b64encode(content).decode(),
        script=scripts.module(_HERE / "replay.js"),
    )
    return page.encode()

"""A lesson, or the list of lessons, as one self-contained page."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import htpy

from explorer.kit.painter import packed
from explorer.views import curves, segments
from explorer.views.compare.style import sheets
from explorer.views.dynamics import stage as dynamics
from explorer.views.guide import guide
from explorer.views.lesson import card
from explorer.views.memory import stage as memory
from explorer.views.novelty import stage as novelty
from explorer.views.recording import recording_page
from explorer.views.series import stage as series

GENERATOR = '<meta name="generator" content="htm-explorer site">'

_HERE = Path(__file__).parent
# The app's views each have a shadow root, so their class names may clash. So do these.
_STYLES = {
    "card": card.STYLES,
    "tips": [guide.STYLE],
    "memory": memory.STYLES,
    "dynamics": dynamics.STYLES,
    "difference": sheets("difference"),
    "finding": [segments.STYLE, *sheets("finding")],
    "novelty": novelty.STYLES,
    "series": series.STYLES,
    "curves": curves.STYLES,
}


def site_page(
    title: str, outlines: Sequence[Mapping[str, Any]], parts: Sequence[Mapping[str, Any]]
) -> bytes:
    content = {"outlines": outlines, "parts": parts, "styles": _STYLES, "terms": guide.TERMS}
    tabs = sorted({part["tab"] for part in parts})
    entries = [_HERE / f"{name}.js" for name in (*tabs, "page")]
    paths = (_HERE.with_name("button.css"), _HERE / "page.css")
    styles = [path.read_text(encoding="utf-8") for path in paths]
    text = "".join(_text(part["content"]) for part in parts) or _links(outlines)
    return recording_page(
        f"{title} · HTM Explorer", packed(content), entries, styles, GENERATOR, text
    )


def _links(outlines: Sequence[Mapping[str, Any]]) -> str:
    links = (htpy.a(href=f"{quote(each['name'])}.html")[each["title"]] for each in outlines)
    return str(htpy.ol[(htpy.li[link] for link in links)])


def _text(content: Mapping[str, Any]) -> str:
    choices = htpy.ul[(htpy.li[choice] for choice in content["choices"])]
    pieces = [
        content["introduction"], htpy.h2[content["title"]], content["setting"], content["predict"],
        choices, content["try"], content["explain"], "<details><summary>Why</summary>",
        content["why"], "</details>",
    ]  # fmt: skip
    return "".join(map(str, pieces))

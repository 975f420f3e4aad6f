"""A lesson, or the list of lessons, as one self-contained page."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import htpy

from explorer.kit.recording import recording_page
from explorer.kit.values import packed
from explorer.tabs import TABS
from explorer.teaching.card import card
from explorer.teaching.guide import guide

GENERATOR = '<meta name="generator" content="htm-explorer site">'

_HERE = Path(__file__).parent
_TOP = _HERE.parents[1]


def site_page(
    title: str, outlines: Sequence[Mapping[str, Any]], parts: Sequence[Mapping[str, Any]]
) -> bytes:
    specs = [TABS[name] for name in sorted({part["tab"] for part in parts})]
    content = {
        "outlines": outlines,
        "parts": parts,
        "views": {
            spec.name: {"script": spec.script, "styles": spec.stylesheets()} for spec in specs
        },
        "styles": {"card": card.STYLES, "tips": [guide.STYLE]},
        "terms": guide.TERMS,
    }
    entries = [*(_TOP / spec.script for spec in specs), _HERE / "site.js"]
    paths = (_HERE.parent / "kit" / "button.css", _HERE / "site.css")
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

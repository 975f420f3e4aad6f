"""Explains the term under the pointer, offers the tour, and opens the help dialogs."""

import json
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import param
from panel.custom import JSComponent

from explorer.views import scripts
from htm.memory import Settings
from htm.streams import SymbolStream

_HERE = Path(__file__).parent


def _terms() -> list[dict[str, Any]]:
    """The glossary, and after it each setting's own help. `tabs` is empty for all of them."""
    glossary = tomllib.loads((_HERE / "glossary.toml").read_text(encoding="utf-8"))
    terms = [
        {"title": title, "pattern": pattern, "text": " ".join(text.split()), "group": group}
        | {"tabs": table["tabs"]}
        for group, table in glossary.items()
        for title, (pattern, text) in table["terms"].items()
    ]
    declared = [kind.param[name] for kind in (Settings, SymbolStream) for name in kind.names()]
    return terms + [
        {
            "title": each.label,
            "pattern": re.escape(each.label).replace("\\ ", " "),
            "text": each.doc,
        }
        | {"group": "Settings", "tabs": ["memory", "compare"]}
        for each in declared
    ]


TERMS = _terms()
STYLE = "".join(
    path.read_text(encoding="utf-8")
    for path in (_HERE.with_name("button.css"), _HERE / "guide.css")
)


class Guide(JSComponent):
    """Draws over the page. Reports {tour} when the tour needs the Sequence memory tab."""

    tab = param.String()
    offer_tour = param.Boolean(False, doc="Unless this browser has been asked before.")

    _esm = (
        f"const GLOSSARY = {json.dumps(TERMS)}, GUIDE_STYLE = {json.dumps(STYLE)};\n"
        + scripts.module(_HERE / "guide.js")
    )

    def start_tour(self) -> None:
        self._send_msg({"show": "tour"})

    def show_glossary(self) -> None:
        self._send_msg({"show": "glossary"})

    def show_sharing(self, groups: Mapping[str, Mapping[str, str]]) -> None:
        """`groups` are the controls that a link can hide, with their labels."""
        self._send_msg({"show": "sharing", "groups": json.dumps(groups)})

"""A declared setting as a control and as text. The forms, the link and the lessons share these."""

import math
from collections.abc import Mapping
from typing import Any

import param

from explorer.pages.fields import Control, as_text
from htm.fields import Fields
from htm.novelty.settings import Automatic

AUTOMATIC = "auto"


def spelt(value: Any) -> str:
    return AUTOMATIC if value is None else as_text(value)


def read_setting(kind: type[Fields], name: str, text: str) -> Any:
    kind.require_known({name: text})
    control = _control(kind, name)
    if isinstance(control.declared, Automatic) and text == AUTOMATIC:
        return None
    return control.read(text, control.declared.label)


def read_settings(kind: type[Fields], text: str) -> dict[str, Any]:
    """From `name:value,name:value`."""
    pairs = (each.partition(":") for each in text.split(",") if each)
    return {name: read_setting(kind, name, value) for name, _, value in pairs}


def spelt_settings(values: Mapping[str, Any]) -> str:
    return ",".join(f"{name}:{spelt(value)}" for name, value in values.items())


def described(kind: type[Fields], name: str) -> dict[str, Any]:
    """What sheets.js builds the control from."""
    control = _control(kind, name)
    spec = {"key": name, **control.description()}
    if spec["kind"] == "choices":
        return spec | {"kind": "menu", "options": [[*each, ""] for each in spec["options"]]}
    return spec | {"kind": "automatic"} if isinstance(control.declared, Automatic) else spec


def _control(kind: type[Fields], name: str) -> Control:
    """A count stops at its slider's end, since one fit cannot be cancelled half way."""
    declared, most = kind.param[name], math.inf
    if isinstance(declared, param.Integer) and name != "seed":
        most = max(declared.get_soft_bounds()[1], declared.default)
    return Control("", kind, name, most, whole=getattr(declared, "step", None) == 1)

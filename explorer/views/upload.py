"""A button that takes a file, however much larger than a websocket message it is."""

import base64
from collections.abc import Callable
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import panel as pn
import param
from panel.custom import JSComponent

MAX_UPLOAD_BYTES = 50 * 2**20

_vetters: WeakKeyDictionary[Any, Callable[[int], None]] = WeakKeyDictionary()


def vet_in(document: Any, vet: Callable[[int], None]) -> None:
    """Let the host refuse any of this document's uploads: `vet(bytes)` raises a ValueError."""
    _vetters[document] = vet


class Upload(JSComponent):
    """Calls `on_file(name, content)`, or `on_refusal(message)` before anything is sent."""

    label = param.String("Open a file…")
    accept = param.String(doc="File endings to offer, such as .json,.gz")
    max_bytes = param.Integer(MAX_UPLOAD_BYTES)
    remedy = param.String(doc="What to do with a file that is too large.")

    _esm = Path(__file__).with_suffix(".js")
    _stylesheets = [Path(__file__).with_name("button.css").read_text(encoding="utf-8")]

    def __init__(
        self,
        on_file: Callable[[str, bytes], object],
        on_refusal: Callable[[str], object],
        **params: Any,
    ) -> None:
        super().__init__(**params)
        self._on_file, self._on_refusal = on_file, on_refusal
        self._received = bytearray()

    def _handle_msg(self, message: dict[str, Any]) -> None:
        name, size = message["name"], message["size"]
        if message["start"] == 0:
            self._received.clear()
        try:
            self._received += base64.b64decode(message["piece"])
            self._vet(name, max(size, len(self._received)))
        except ValueError as refusal:
            self._received = bytearray()
            self._send_msg({"refused": True})
            self._on_refusal(str(refusal))
            return
        if len(self._received) < size:
            self._send_msg({"from": len(self._received)})
        else:
            content, self._received = bytes(self._received), bytearray()
            self._on_file(name, content)

    def _vet(self, name: str, size: int) -> None:
        if size > self.max_bytes:
            limit = f"The limit is {self.max_bytes / 2**20:g} MB. {self.remedy}"
            raise ValueError(f"{name} has {size / 2**20:,.1f} MB. {limit}".strip())
        if pn.state.curdoc in _vetters:
            _vetters[pn.state.curdoc](size)

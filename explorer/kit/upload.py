"""Brings a file from the browser in pieces, however much larger than a websocket message it is."""

import base64
import hashlib
import io
from collections.abc import Callable, Mapping
from pathlib import Path

import param
from panel.custom import JSComponent

from explorer.kit.files import DIGEST_LENGTH, MAX_UPLOAD_BYTES, File
from htm.errors import InputError

_HERE = Path(__file__).parent


class FilePicker(JSComponent):
    """A button that takes a file. One with no label fetches the browser's copies of earlier ones.

    `vet(size)` may raise an InputError, whose message goes to `on_refusal`.
    """

    label = param.String()
    accept = param.String(doc="File endings to offer, such as .json,.gz")
    max_bytes = param.Integer(MAX_UPLOAD_BYTES)
    remedy = param.String(doc="What to do with a file that is too large.")
    wanted = param.List([], doc="The digests of the copies to fetch.")

    _esm = _HERE / "js" / "upload.js"
    _stylesheets = [(_HERE / "upload.css").read_text(encoding="utf-8")]

    def __init__(
        self,
        on_file: Callable[[File], object],
        on_refusal: Callable[[str], object],
        vet: Callable[[int], None],
        **params: object,
    ) -> None:
        super().__init__(margin=0, **params)
        self._on_file, self._on_refusal, self._vet = on_file, on_refusal, vet
        self._start_anew()

    def _start_anew(self) -> None:
        self._received, self._hash = io.BytesIO(), hashlib.sha256()
        self.expected_bytes = 0  # The size of the file that is on its way.

    def store(self, file: File) -> None:
        """Have the browser keep a file that it did not upload."""
        self._send_msg({"keep": file.digest, "name": file.name, "content": file.content})

    def _handle_msg(self, message: Mapping[str, object]) -> None:
        match message:
            case {"name": str(name), "size": int(size), "start": int(start), "piece": str(piece)}:
                if start == 0:
                    self._start_anew()
                self._receive(name, size, base64.b64decode(piece))

    def _receive(self, name: str, size: int, piece: bytes) -> None:
        self._received.write(piece)
        received = self._received.tell()
        self._hash.update(piece)
        try:
            self._require_room(name, max(size, received))
        except InputError as refusal:
            self._start_anew()
            self._send_msg({"refused": True})
            self._on_refusal(str(refusal))
            return
        if received < size:
            self.expected_bytes = size
            self._send_msg({"from": received})
            return
        file = File.of(name, self._received.getvalue(), self._hash.hexdigest()[:DIGEST_LENGTH])
        self._start_anew()
        self._send_msg({"keep": file.digest})
        self._on_file(file)

    def _require_room(self, name: str, size: int) -> None:
        if size > self.max_bytes:
            limit = f"The limit is {self.max_bytes / 2**20:g} MB. {self.remedy}"
            raise InputError(f"{name} has {size / 2**20:,.1f} MB. {limit}".strip())
        self._vet(size)

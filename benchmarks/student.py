"""A visitor without a browser, who sends the server what a browser sends."""

import asyncio
import base64
import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import WebSocketClosedError, websocket_connect

_BROWSER_INFO = {
    "dark_mode": False, "device_pixel_ratio": 1, "language": "en-US", "webdriver": True,
    "timezone": "UTC", "timezone_offset": 0, "webgl": True,
}  # fmt: skip
_PATIENCE_SECONDS = 240  # The first start compiles.
_PIECE_BYTES = 2**18  # As in upload.js.


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        if value.get("type") == "object" and "id" in value:
            yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            if isinstance(item, dict | list):
                yield from _objects(item)


def _map(entries: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": "map", "entries": list(entries.items())}


class Student:
    """It fetches the page and its files, pulls the document, and acknowledges every frame."""

    def __init__(self, address: str, cookie: str = "") -> None:
        self.address, self._headers = address, {"Cookie": cookie} if cookie else {}
        self.models: dict[str, dict[str, Any]] = {}  # Their attributes, by id.
        # The time and the step of each frame, by tab.
        self.frames: dict[str, list[tuple[float, int]]] = defaultdict(list)
        self.aside: dict[str, str] = {}
        self.closed = False
        self._owners: dict[str, str] = {}  # Of each component's data.
        self._reply: dict[str, Any] = {}  # To the latest piece of a file.
        self.latest_frame = ""
        self._ids = count()
        self._changed = asyncio.Event()

    async def join(
        self, query: str = "", files: Sequence[str] = (), aside: Mapping[str, str] | None = None
    ) -> "Student":
        """Returns once the first frame has come. A refusal raises tornado's HTTPClientError."""
        client = AsyncHTTPClient(force_instance=True, max_clients=6)
        options: dict[str, Any] = {"request_timeout": _PATIENCE_SECONDS, "connect_timeout": 0}
        try:
            await client.fetch(f"{self.address}?{query}", headers=self._headers, **options)
            packed = {"headers": {"Accept-Encoding": "gzip"}, "decompress_response": False}
            await asyncio.gather(*(client.fetch(file, **packed, **options) for file in files))
        finally:
            client.close()
        origin = {"Origin": "{}://{}".format(*urlsplit(self.address))}
        request = HTTPRequest(f"ws{self.address[4:]}ws", headers=self._headers | origin, **options)
        self._socket = await websocket_connect(request, subprotocols=["bokeh", "page"])
        self._socket.protocol.set_nodelay(True)
        self._socket.write_message(
            json.dumps({"query": query, "aside": aside or {}, "returning": False})
        )
        self._listening = asyncio.create_task(self._listen())
        await self.until(lambda: any(self.frames.values()))
        return self

    async def leave(self) -> None:
        self._socket.close()
        await self._listening

    async def until(self, condition: Callable[[], object]) -> None:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while not condition():
                if self.closed:
                    await self._listening  # It raises what went wrong, if anything did.
                    raise ConnectionError("The server closed the socket.")
                self._changed.clear()
                await self._changed.wait()

    def step(self, tab: str = "memory") -> int | None:
        return self.frames[tab][-1][1] if self.frames[tab] else None

    @property
    def told(self) -> str:
        """The latest message over the page."""
        return self.data_of("Notice").get("text", "")

    def data_of(self, class_name: str) -> dict[str, Any]:
        """What the first component of this class holds now."""
        return self.models[self.models[self._find(class_name=class_name)]["data"]["id"]]

    # Gestures. Each goes to the first control that fits.

    def press(self, label: str) -> None:
        nothing = _map(dict.fromkeys(["target", "currentTarget", "relatedTarget"]))
        button = {"id": self._owners[self._find(label=label)]}
        self._event("dom_event", model=button, node="click", data=nothing)

    def choose(self, option: str) -> None:
        control = next(i for i, model in self.models.items() if option in model.get("options", ()))
        self._set(control, "value", option)

    def open_tab(self, position: int) -> None:
        self.send_to("TabMenu", type="click", item=position)
        self._set(self.models[self._find(class_name="TabMenu")]["data"]["id"], "active", position)

    def upload(self, name: str, content: bytes) -> None:
        """Through the tab's button, or without one as the browser sends its copy of a file."""
        pickers = [i for i, model in self.models.items() if model.get("class_name") == "FilePicker"]
        piece = base64.b64encode(content).decode()
        message = _map({"name": name, "size": len(content), "start": 0, "piece": piece})
        self._event("data_event", model={"id": pickers[-1]}, data=message)

    async def send_file(self, name: str, content: bytes) -> None:
        """As `upload`, but piece by piece as the server asks, so it may be of any size."""
        pickers = [i for i, model in self.models.items() if model.get("class_name") == "FilePicker"]
        start: int | None = 0
        while start is not None:
            piece = base64.b64encode(content[start : start + _PIECE_BYTES]).decode()
            message = _map({"name": name, "size": len(content), "start": start, "piece": piece})
            self._reply = {}
            self._event("data_event", model={"id": pickers[-1]}, data=message)
            await self.until(lambda: self._reply)
            start = self._reply.get("from")

    def send_to(self, class_name: str, **data: Any) -> None:
        self._event("data_event", model={"id": self._find(class_name=class_name)}, data=_map(data))

    def _find(self, **wanted: str) -> str:
        return next(i for i, model in self.models.items() if wanted.items() <= model.items())

    # Bokeh's protocol.

    def _send(self, kind: str, content: dict[str, Any]) -> None:
        for part in ({"msgid": str(next(self._ids)), "msgtype": kind}, {}, content):
            if not self._socket.protocol or self._socket.protocol.is_closing():
                return
            with suppress(WebSocketClosedError):  # The stream can close before the protocol knows.
                sent = self._socket.write_message(json.dumps(part))
                sent.add_done_callback(lambda done: done.cancelled() or done.exception())

    def _set(self, model: str, attribute: str, value: Any) -> None:
        change = {"kind": "ModelChanged", "model": {"id": model}, "attr": attribute, "new": value}
        self._send("PATCH-DOC", {"events": [change]})

    def _event(self, name: str, **values: Any) -> None:
        event = {"type": "event", "name": name, "values": _map(values)}
        message = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
        self._send("PATCH-DOC", {"events": [message]})

    def _acknowledge(self, view: str, painted: bool) -> None:
        self._event("data_event", model={"id": view}, data=_map({"painted": painted}))

    async def _listen(self) -> None:
        parts: list[Any] = []
        try:
            while (part := await self._socket.read_message()) is not None:
                if isinstance(part, str) and part.startswith("!"):
                    self.aside = json.loads(part[1:]).get("aside", self.aside)
                else:
                    parts.append(part if parts else json.loads(part))
                    if len(parts) == 3 + 2 * parts[0].get("num_buffers", 0):
                        self._receive(parts[0]["msgtype"], json.loads(parts[2]))
                        parts = []
                self._changed.set()
        finally:
            self.closed = True
            self._changed.set()

    def _receive(self, kind: str, content: dict[str, Any]) -> None:
        if kind == "ACK":
            self._send("PULL-DOC-REQ", {})
        elif kind == "PULL-DOC-REPLY":
            self._render(content["doc"]["roots"])
            self._event("document_ready")
        elif kind == "ERROR":
            raise RuntimeError(content["text"])
        elif kind == "PATCH-DOC":
            for event in content["events"]:
                self._apply(event)

    def _apply(self, event: dict[str, Any]) -> None:
        if event["kind"] == "ModelChanged":
            self.models.get(event["model"]["id"], {})[event["attr"]] = event["new"]
            self._render(event["new"])
        elif event["kind"] == "MessageSent":
            values = dict(event["msg_data"]["values"]["entries"])
            data = dict(values["data"]["entries"])
            if data.keys() & {"from", "keep", "refused"}:
                self._reply = data
            if (text := data.get("frame")) is not None:
                view = values["model"]["id"]
                if text:
                    self.latest_frame = text
                    script = self._data(self.models[view]).get("script", "")
                    seen = self.frames[PurePosixPath(script).parent.name]
                    seen.append((time.monotonic(), json.loads(text).get("step")))
                self._acknowledge(view, painted=True)

    @staticmethod
    def _data(attributes: Mapping[str, Any]) -> Mapping[str, Any]:
        return attributes["data"].get("attributes", {}) if "esm" in attributes else {}

    def _render(self, value: Any) -> None:
        for model in _objects(value):
            name, attributes = model["id"], model.get("attributes", {})
            self.models[name] = attributes
            if "esm" in attributes:
                self._owners[attributes["data"]["id"]] = name
            if "script" in self._data(attributes):
                self._acknowledge(name, painted=False)
            if model["name"].endswith("BrowserInfo"):
                for attribute, setting in _BROWSER_INFO.items():
                    self._set(name, attribute, setting)

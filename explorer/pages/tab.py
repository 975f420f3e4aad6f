"""What a tab is given, and what the shell may ask of it."""

import logging
import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import panel as pn
import param
from panel.io.state import set_curdoc

from explorer.pages.hiding import Hiding
from explorer.pages.links import TOO_LARGE, summary
from explorer.shell.browser import Browser
from explorer.shell.turns import Turns
from explorer.shell.worker import Worker
from htm.runs.budget import DEFAULT_MEGABYTES, Budget

# Servers, mail and chat programs begin to refuse or cut addresses at about 8,000 characters.
MAX_LINK = 6_000  # One field.
MAX_ADDRESS = 7_500
_SHORT_FIELD = 200

_log = logging.getLogger(__name__)


class Visit(param.Parameterized):
    """One visitor's page: its address, theme and messages, and the thread for its models."""

    dark = param.Boolean(False)
    tab = param.String(doc="The name of the open tab. Assign to it to open another.")
    message = param.String(doc="The last thing the visitor was told.")
    processes = param.Integer(1, doc="How many processes the server has.")
    aside = param.Dict(
        {}, doc="The fields that are `TOO_LARGE`. The browser keeps them for reloads."
    )

    def __init__(
        self,
        fields: Mapping[str, str],
        megabytes: float = DEFAULT_MEGABYTES,
        turns: Turns | None = None,
        longest_job: float = math.inf,
        **params: Any,
    ) -> None:
        super().__init__(**params)
        self.fields = dict(fields)
        self.tabs: dict[str, Tab] = {}
        self.hiding = Hiding()
        self.browser = Browser(width=0, height=0, margin=0)
        self._show_address()
        self.budget = Budget(megabytes, "htm-explorer --memory MB")
        self.worker = Worker(self.tell_soon, turns, longest_job)
        self._document = pn.state.curdoc
        self._posted: deque[Callable[[], object]] = deque()
        self._loop: Any = None
        pn.state.onload(self._on_load)

    def set_fields(self, fields: Mapping[str, str | None], replacing: str | None = None) -> None:
        """Change these fields of the address. None removes a field.

        The others are kept, unless they start with `replacing`.
        """
        stale = [name for name in self.fields if replacing and name.startswith(replacing)]
        merged = {**self.fields, **dict.fromkeys(stale), **fields}
        kept = {name: value for name, value in merged.items() if value is not None}
        if kept != self.fields:
            self.fields = kept
            self._show_address()

    def tell(self, message: str) -> None:
        """Show a plain-text message over the page until the visitor closes it."""
        with param.discard_events(self):
            self.message = message
        self.param.trigger("message")

    def complain(self, complaints: Sequence[str]) -> None:
        """Tell what was left out of a link, if anything."""
        if complaints:
            self.tell(summary(complaints))

    def tell_soon(self, message: str) -> None:
        """`tell`, from any thread."""
        self.post(lambda: self.tell(message))

    def hand_over(self, name: str, content: bytes) -> None:
        """From any thread: have the browser save a file."""
        self.post(lambda: self.browser.download(name, content))

    def post(self, callback: Callable[[], object]) -> None:
        """From any thread: run `callback` on the event loop, where it may change the page."""
        if self._document is None or self._document.session_context is None:
            return
        self._posted.append(callback)
        if self._loop:
            # Not the document's own next tick, which a `hold` on the loop's thread can lose.
            self._loop.add_callback(self._deliver)

    def _on_load(self) -> None:
        """Until the browser has drawn the page, Panel drops changes that are made in a `hold`."""
        if session := self._document and self._document.session_context:
            self._loop = session.server_context.application_context.io_loop
            self._loop.add_callback(self._deliver)

    async def _deliver(self) -> None:
        if self._posted and (session := self._document.session_context):
            await session.with_locked_document(self._run_posted)

    async def _run_posted(self, document: Any) -> None:
        with set_curdoc(document):
            for _ in range(len(self._posted)):
                try:
                    self._posted.popleft()()
                except Exception:
                    _log.exception("The page could not be brought up to date.")

    def _show_address(self) -> None:
        shown, aside = dict(self.fields), {}
        while True:
            query = urlencode(shown, safe=",:")
            name = max(shown, key=lambda name: len(shown[name]), default="")
            room = MAX_LINK if len(query) <= MAX_ADDRESS else _SHORT_FIELD
            if len(shown.get(name, "")) <= room:
                break
            aside[name], shown[name] = shown[name], TOO_LARGE
        self.aside, self.browser.query = aside, query


@dataclass(frozen=True)
class Export:
    """An entry of the Export menu. `start` ends by calling `visit.browser.download`."""

    label: str
    start: Callable[[], object]


class Tab(pn.viewable.Viewer):
    """A tab is built when first opened, and then kept until the visitor leaves.

    It reads its own fields from `visit.fields` and keeps them current with `visit.set_fields`.
    The part of it with CSS class `picture` is what "View as PNG" saves.
    """

    def __init__(self, visit: Visit, **params: Any) -> None:
        super().__init__(**params)
        self.visit = visit

    def exports(self) -> list[Export]:
        """What this tab adds to the Export menu."""
        return []

    def link_caveat(self) -> str:
        """What to add to "Link copied." if the link does not open everywhere."""
        return ""

    def on_key(self, key: str, down: bool) -> None:
        """Space or an arrow ("space", "left", "right") went down or up while this tab is open."""

    def hide(self) -> None:
        """Another tab was opened: stop what is running."""

    def close(self) -> None:
        """The visitor has left: stop for good, and let go of the models."""
        self.hide()

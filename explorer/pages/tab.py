"""What a tab is given, and what the shell may ask of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import panel as pn
import param
from panel.io.state import set_curdoc

from explorer.pages.hiding import Hiding
from explorer.views.browser import Browser
from explorer.worker import Worker
from htm.runs.budget import DEFAULT_MEGABYTES, Budget

# Servers, mail and chat programs begin to refuse or cut addresses at about 8,000 characters.
MAX_LINK = 6_000


class Visit(param.Parameterized):
    """One visitor's page: its address, theme and messages, and the thread for its models."""

    dark = param.Boolean(False)
    tab = param.String(doc="The name of the open tab. Assign to it to open another.")
    message = param.String(doc="The last thing the visitor was told.")

    def __init__(
        self, fields: Mapping[str, str], megabytes: float = DEFAULT_MEGABYTES, **params: Any
    ) -> None:
        super().__init__(**params)
        self.fields = dict(fields)
        self.tabs: dict[str, Tab] = {}
        self.hiding = Hiding()
        self.browser = Browser(query=self._query(), width=0, height=0, margin=0)
        self.budget = Budget(megabytes, "htm-explorer --memory MB")
        self.worker = Worker(lambda message: self.post(lambda: self.tell(message)))
        self._document = pn.state.curdoc
        # Until the browser has drawn the page, Panel drops changes that are made in a `hold`.
        self._early: list[Callable[[], object]] | None = []
        pn.state.onload(self._on_load)

    def set_fields(self, fields: Mapping[str, str | None]) -> None:
        """Change these fields of the address and keep the others. None removes a field."""
        merged = {**self.fields, **fields}
        self.fields = {name: value for name, value in merged.items() if value is not None}
        self.browser.query = self._query()

    def tell(self, message: str) -> None:
        """Show a plain-text message over the page until the visitor closes it."""
        with param.discard_events(self):
            self.message = message
        self.param.trigger("message")

    def post(self, callback: Callable[[], object]) -> None:
        """From any thread: run `callback` on the event loop, where it may change the page."""
        document = self._document
        if document is None or document.session_context is None:
            return

        def run() -> None:
            if self._early is not None:
                self._early.append(callback)
                return
            with set_curdoc(document):
                callback()

        document.add_next_tick_callback(run)

    def _on_load(self) -> None:
        early, self._early = self._early, None
        for callback in early or ():
            callback()

    def _query(self) -> str:
        return urlencode(self.fields, safe=",:")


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

    def on_key(self, key: str, down: bool) -> None:
        """Space or an arrow ("space", "left", "right") went down or up while this tab is open."""

    def hide(self) -> None:
        """Another tab was opened: stop what is running."""

    def close(self) -> None:
        """The visitor has left: stop for good, and let go of the models."""
        self.hide()

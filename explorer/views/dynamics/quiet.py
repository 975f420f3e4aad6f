"""Keeps a stream of messages from the browser cheap."""

from typing import Any

from panel.custom import JSComponent
from panel.io.state import set_curdoc


class Quiet(JSComponent):
    """A component whose messages do not raise Panel's `busy` flag.

    The Material page follows that flag, and walks all its Bokeh models each time it changes.
    """

    def _process_bokeh_event(self, doc: Any, event: Any) -> None:
        with set_curdoc(doc):
            self._process_event(event)

"""A plain-text message that floats over the page."""

from pathlib import Path

import param
from panel.custom import JSComponent


class Notice(JSComponent):
    """Stays long enough to be read, or until it is closed."""

    text = param.String()
    count = param.Integer(0, doc="Goes up with each message, so that a repeat shows again.")

    _esm = Path(__file__).with_suffix(".js")
    _stylesheets = [Path(__file__).with_suffix(".css").read_text(encoding="utf-8")]

    def show(self, text: str) -> None:
        self.param.update(text=text, count=self.count + 1)

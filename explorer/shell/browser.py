"""The page's line to the browser itself: keys, address bar, theme colours and downloads."""

from pathlib import Path

import param
from panel.custom import JSComponent


class Browser(JSComponent):
    """Draws nothing. Reports Space and the arrow keys as messages to `on_msg`."""

    query = param.String(doc="What the address bar shows after the question mark.")
    colours = param.Dict({}, doc="CSS variables for the whole document.")
    large = param.Boolean(False, doc="Sets the CSS variable --zoom for a projector.")

    _esm = Path(__file__).with_suffix(".js")

    def download(self, name: str, content: bytes) -> None:
        self._send_msg({"do": "download", "name": name, "content": content})

    def download_picture(self, name: str) -> None:
        """Save what the element of CSS class `picture` shows, as a PNG file."""
        self._send_msg({"do": "picture", "name": name})

    def copy_address(self) -> None:
        self._send_msg({"do": "copy"})

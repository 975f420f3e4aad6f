"""Scripts and styles, compressed once: a class fetches them together, over one Wi-Fi."""

import gzip
from functools import cache
from pathlib import Path
from typing import Any

from bokeh.embed.bundle import extension_dirs
from bokeh.server.views.multi_root_static_handler import MultiRootStaticHandler
from bokeh.server.views.static_handler import StaticHandler
from tornado.web import StaticFileHandler


@cache
def _compressed(file: str) -> bytes:
    return gzip.compress(Path(file).read_bytes(), compresslevel=6)


class _Compressing(StaticFileHandler):
    async def get(self, path: str, include_body: bool = True) -> None:
        accepted = "gzip" in self.request.headers.get("Accept-Encoding", "")
        if not (accepted and include_body and path.endswith((".js", ".css"))):
            await super().get(path, include_body)
            return
        self.path = self.parse_url_path(path)
        wanted = self.get_absolute_path(self.root, self.path)
        self.absolute_path = self.validate_absolute_path(self.root, wanted)
        if self.absolute_path is None:
            return
        self.modified = self.get_modified_time()
        self.set_headers()
        self.set_header("Vary", "Accept-Encoding")
        if self.should_return_304():
            self.set_status(304)
        else:
            self.set_header("Content-Encoding", "gzip")
            self.write(_compressed(self.absolute_path))


class _BokehFiles(_Compressing, StaticHandler):
    pass


class _ExtensionFiles(_Compressing, MultiRootStaticHandler):
    pass


ROUTES: list[Any] = [
    (r"/static/extensions/(.*)", _ExtensionFiles, {"root": extension_dirs}),
    (r"/static/(.*)", _BokehFiles),
]

"""Serves the app on this machine only."""

import errno
import webbrowser
from typing import Any

import panel as pn
from bokeh.server.views.ws import WSHandler
from panel.io.server import get_server

from explorer.app import Shell
from explorer.pages.tab import Visit

HOST = "127.0.0.1"
USUAL_PORT = 5006


def _send_without_delay() -> None:
    """Bokeh leaves Nagle's algorithm on, which holds acknowledged frames to 15 a second."""
    bokehs_open = WSHandler.open

    def open_socket(socket: WSHandler, *args: Any, **kwargs: Any) -> None:
        socket.set_nodelay(True)
        bokehs_open(socket, *args, **kwargs)

    WSHandler.open = open_socket


def create_page(megabytes: float) -> Any:
    """Build the page for the visitor who is connecting now."""
    arguments = pn.state.session_args
    fields = {name: values[-1].decode(errors="replace") for name, values in arguments.items()}
    shell = Shell(Visit(fields, megabytes))
    document = pn.state.curdoc
    document.on_event("connection_lost", lambda _: shell.close())
    # For a page that was fetched but never connected.
    pn.state.on_session_destroyed(lambda _: shell.close())
    return shell.page


def _listen(port: int, megabytes: float) -> Any:
    pages = {"/": lambda: create_page(megabytes)}
    server = get_server(pages, port=port, address=HOST, location=False)
    # Bokeh admits only the name localhost by default.
    server._tornado.websocket_origins.add(f"{HOST}:{server.port}")
    return server


def serve(port: int | None, open_browser: bool, megabytes: float) -> None:
    """Run until interrupted. With no port given, take the usual one or else any free one."""
    pn.extension("katex")
    _send_without_delay()
    try:
        server = _listen(USUAL_PORT if port is None else port, megabytes)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        if port is not None:
            raise ValueError(f"Port {port} is in use. Choose another, or omit --port.") from None
        server = _listen(0, megabytes)
    address = f"http://{HOST}:{server.port}/"
    print(f"HTM Explorer is at {address} (Ctrl+C stops it)", flush=True)
    if open_browser:
        server.io_loop.run_in_executor(None, webbrowser.open, address)
    server.run_until_shutdown()

"""Serves the app on this machine only."""

import asyncio
import errno
import threading
import webbrowser
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

import panel as pn
from bokeh.server.views.ws import WSHandler
from panel.io.server import get_server

from explorer.app import Shell
from explorer.pages.tab import Visit
from htm.runs.budget import DEFAULT_MEGABYTES

HOST = "127.0.0.1"
USUAL_PORT = 5006


@cache
def _send_without_delay() -> None:
    """Bokeh leaves Nagle's algorithm on, which holds acknowledged frames to 15 a second."""
    bokehs_open = WSHandler.open

    def open_socket(socket: WSHandler, *args: Any, **kwargs: Any) -> None:
        socket.set_nodelay(True)
        bokehs_open(socket, *args, **kwargs)

    WSHandler.open = open_socket


def create_page(megabytes: float, shells: set[Shell]) -> Any:
    """Build the page for the visitor who is connecting now."""
    arguments = pn.state.session_args
    fields = {name: values[-1].decode(errors="replace") for name, values in arguments.items()}
    shell = Shell(Visit(fields, megabytes))
    shells.add(shell)

    def close(_: object) -> None:
        shells.discard(shell)
        shell.close()

    pn.state.curdoc.on_event("connection_lost", close)
    # For a page that was fetched but never connected.
    pn.state.on_session_destroyed(close)
    return shell.page


def _listen(port: int, megabytes: float, shells: set[Shell]) -> Any:
    pages = {"/": lambda: create_page(megabytes, shells)}
    server = get_server(pages, port=port, address=HOST, location=False)
    # Bokeh admits only the name localhost by default.
    server._tornado.websocket_origins.add(f"{HOST}:{server.port}")
    return server


def serve(port: int | None, open_browser: bool, megabytes: float) -> None:
    """Run until interrupted. With no port given, take the usual one or else any free one."""
    pn.extension("katex")
    _send_without_delay()
    try:
        server = _listen(USUAL_PORT if port is None else port, megabytes, set())
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        if port is not None:
            raise ValueError(f"Port {port} is in use. Choose another, or omit --port.") from None
        server = _listen(0, megabytes, set())
    address = f"http://{HOST}:{server.port}/"
    print(f"HTM Explorer is at {address} (Ctrl+C stops it)", flush=True)
    if open_browser:
        server.io_loop.run_in_executor(None, webbrowser.open, address)
    server.run_until_shutdown()


@dataclass(frozen=True)
class BackgroundApp:
    address: str
    stop: Callable[[], None]


def start_in_background(port: int = 0, megabytes: float = DEFAULT_MEGABYTES) -> BackgroundApp:
    """Serve on 127.0.0.1 from a daemon thread with an event loop of its own, as in a notebook."""
    _send_without_delay()
    started: Future[BackgroundApp] = Future()

    async def run() -> None:
        loop, stopping, shells = asyncio.get_running_loop(), asyncio.Event(), set[Shell]()

        def stop() -> None:
            if thread.is_alive():
                loop.call_soon_threadsafe(stopping.set)
                thread.join()

        try:
            import_module("panel.models.katex")  # pn.extension would write into the notebook.
            server = _listen(port, megabytes, shells)
            server.start()
        except Exception as error:
            started.set_exception(error)
            return
        started.set_result(BackgroundApp(f"http://{HOST}:{server.port}/", stop))
        await stopping.wait()
        server.stop()
        for shell in list(shells):
            shell.close()

    thread = threading.Thread(target=lambda: asyncio.run(run()), name="htm-explorer", daemon=True)
    thread.start()
    return started.result()

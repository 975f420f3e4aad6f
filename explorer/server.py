"""Serves the app: from the command line until it is interrupted, or from a background thread."""

import asyncio
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass

from explorer.hosting import addresses
from explorer.hosting.host import hosting
from explorer.hosting.joining import FIELD
from explorer.hosting.options import Options
from explorer.hosting.processes import Crew
from explorer.hosting.seats import Seats
from explorer.teaching import load_lessons
from htm.runs.budget import DEFAULT_MEGABYTES


def serve(options: Options, port: int | None, open_browser: bool) -> None:
    """Run until interrupted. With no port given, take the usual one or else any free one."""
    lessons, seats = load_lessons(options.lessons), Seats(options)
    listener = addresses.listen(options.host, port)
    port = listener.getsockname()[1]
    if options.code or options.demo:
        print("Getting ready. The first start compiles, which takes a minute.", flush=True)
    crew = Crew(_serve_in_crew, options, listener, seats)

    async def run() -> None:
        async with hosting(options, listener, seats, lessons):
            await crew.started()
            addresses.announce(options, port)
            if open_browser:
                page = f"invite?{FIELD}={options.code}" if options.code else ""
                address = addresses.addresses(options, port)[0] + page
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            await crew.keep_complete()

    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(run())
    finally:
        crew.stop()


def _serve_in_crew(options: Options, listener: socket.socket, seats: Seats) -> None:
    async def run() -> None:
        async with hosting(options, listener, seats, load_lessons(options.lessons)):
            await asyncio.Event().wait()

    asyncio.run(run())


@dataclass(frozen=True)
class BackgroundApp:
    address: str
    stop: Callable[[], None]


def start_in_background(port: int = 0, megabytes: float = DEFAULT_MEGABYTES) -> BackgroundApp:
    """Serve on 127.0.0.1 from a daemon thread with an event loop of its own, as in a notebook."""
    options = Options(megabytes=megabytes)
    listener = addresses.listen(options.host, port)
    address = addresses.addresses(options, listener.getsockname()[1])[0]
    started: Future[BackgroundApp] = Future()

    async def run() -> None:
        loop, stopping = asyncio.get_running_loop(), asyncio.Event()

        def stop() -> None:
            if thread.is_alive():
                loop.call_soon_threadsafe(stopping.set)
                thread.join()

        try:
            async with hosting(options, listener, Seats(options), None, own_process=False):
                started.set_result(BackgroundApp(address, stop))
                await stopping.wait()
        except Exception as error:
            if started.done():
                raise
            listener.close()
            started.set_exception(error)

    thread = threading.Thread(target=lambda: asyncio.run(run()), name="htm-explorer", daemon=True)
    thread.start()
    return started.result()

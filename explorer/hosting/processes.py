"""Spreads the visitors over several processes that share one port."""

import asyncio
import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from multiprocessing.process import BaseProcess

from tornado.httpserver import HTTPServer
from tornado.ioloop import IOLoop
from tornado.iostream import IOStream

from explorer.hosting.options import Options
from explorer.hosting.seats import Seats

Serve = Callable[[Options, socket.socket, Seats], None]

_DEFER_SECONDS = 0.01
_CHECK_SECONDS = 1.0


class Acceptor:
    """Leaves new connections to the process with the fewest visitors.

    The system would give most of them to whichever process it happens to wake first.
    """

    def __init__(self, listener: socket.socket, server: HTTPServer, seats: Seats) -> None:
        self._listener, self._server, self._seats = listener, server, seats
        self._loop, self._stopped = IOLoop.current(), False
        listener.setblocking(False)
        self._watch()

    def stop(self) -> None:
        self._stopped = True
        self._loop.remove_handler(self._listener)
        self._listener.close()

    def _watch(self) -> None:
        if not self._stopped:
            self._loop.add_handler(self._listener, self._on_waiting, IOLoop.READ)

    def _on_waiting(self, *_: object) -> None:
        if not (self._seats.is_emptiest() and self._accept()):
            self._loop.remove_handler(self._listener)
            self._loop.call_later(_DEFER_SECONDS, self._watch)

    def _accept(self) -> bool:
        try:
            connection, peer = self._listener.accept()
        except OSError:  # Another process was quicker, or this one has no file to spare.
            return False
        self._server.handle_stream(IOStream(connection), peer)
        return True


class Crew:
    """Processes 1 to N − 1. This one is number 0, and replaces any of them that ends."""

    def __init__(
        self, serve: Serve, options: Options, listener: socket.socket, seats: Seats
    ) -> None:
        self._arguments, self._seats = (serve, options, listener, seats), seats
        self._members = {number: self._start(number) for number in range(1, options.workers)}

    def _start(self, number: int) -> BaseProcess:
        process = multiprocessing.get_context("spawn").Process(
            target=_work, args=(number, *self._arguments), daemon=True
        )
        process.start()
        return process

    async def started(self) -> None:
        while not self._seats.all_reported():
            if not all(process.is_alive() for process in self._members.values()):
                raise ValueError("A worker could not start. Try --workers 1.")
            await asyncio.sleep(0.05)

    async def keep_complete(self) -> None:
        while True:
            await asyncio.sleep(_CHECK_SECONDS)
            for number, process in self._members.items():
                if not process.is_alive():
                    status = process.exitcode
                    print(
                        f"A worker ended with status {status}. Starting another.", file=sys.stderr
                    )
                    self._seats.clear(number)
                    self._members[number] = self._start(number)

    def stop(self) -> None:
        for process in self._members.values():
            process.kill()  # They hold nothing that the visitors' addresses do not.
            process.join()


def _work(
    number: int, serve: Serve, options: Options, listener: socket.socket, seats: Seats
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for process 0.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    seats.process = number
    serve(options, listener, seats)


def _end_with_parent() -> None:
    """A worker left behind would keep the port from the restarted server."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)

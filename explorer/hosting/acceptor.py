"""Takes connections from a port that several processes share."""

import socket

from tornado.httpserver import HTTPServer
from tornado.ioloop import IOLoop
from tornado.iostream import IOStream

from explorer.hosting.capacity import Capacity

_DEFER_SECONDS = 0.01


class Acceptor:
    """Leaves new connections to the process with the fewest visitors.

    The system would give most of them to whichever process it happens to wake first.
    """

    def __init__(self, listener: socket.socket, server: HTTPServer, capacity: Capacity) -> None:
        self._listener, self._server, self._capacity = listener, server, capacity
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
        if not (self._capacity.is_emptiest() and self._accept()):
            self._loop.remove_handler(self._listener)
            self._loop.call_later(_DEFER_SECONDS, self._watch)

    def _accept(self) -> bool:
        try:
            connection, peer = self._listener.accept()
        except OSError:  # Another process was quicker, or this one has no file to spare.
            return False
        self._server.handle_stream(IOStream(connection), peer)
        return True

"""Shares the processor among the visitors' threads."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

_HALF_LIFE_SECONDS = 1.0
_BUSY_SECONDS = 0.004  # Of recent work. A run at five steps a second has more.


class Turns:
    """Lets a few owners work at once. Of those who wait, the one who worked least lately is next.

    So one press of Step passes thirty runs at full speed, and these share what is left equally.
    A turn lapses after `lease` seconds: a long one, such as compiling, holds nobody up.
    """

    def __init__(self, at_once: int, lease: float = 0.1) -> None:
        self._at_once, self._lease = at_once, lease
        self._lock = threading.Lock()
        self._working: dict[object, float] = {}  # Since when.
        self._waiting: dict[object, threading.Event] = {}
        self._used: WeakKeyDictionary[object, tuple[float, float]] = WeakKeyDictionary()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def crowd(self) -> int:
        """How many are at work these seconds."""
        with self._lock:
            now = time.monotonic()
            return sum(self._used_lately(owner, now) > _BUSY_SECONDS for owner in list(self._used))

    @contextmanager
    def turn(self, owner: object) -> Iterator[None]:
        called = threading.Event()
        with self._lock:
            self._waiting[owner] = called
            self._call_next()
        while not called.wait(self._lease):
            with self._lock:
                self._call_next()
        began = time.monotonic()
        try:
            yield
        finally:
            with self._lock:
                now = time.monotonic()
                self._used[owner] = self._used_lately(owner, now) + now - began, now
                self._working.pop(owner, None)
                self._call_next()

    def _used_lately(self, owner: object, now: float) -> float:
        seconds, noted = self._used.get(owner, (0.0, now))
        return seconds * 0.5 ** ((now - noted) / _HALF_LIFE_SECONDS)

    def _call_next(self) -> None:
        now = time.monotonic()
        self._working = {
            o: since for o, since in self._working.items() if now - since < self._lease
        }
        while self._waiting and len(self._working) < self._at_once:
            owner = min(self._waiting, key=lambda owner: self._used_lately(owner, now))
            self._working[owner] = now
            self._waiting.pop(owner).set()

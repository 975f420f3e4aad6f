"""Brings results up to date a piece at a time, and never works the same thing out twice.

A job is a generator that names each piece of work before it does it. Every change starts all jobs
afresh, which drops what is stale. They run straight through whatever their `Memo` still holds.
"""

import gc
import logging
import time
from collections.abc import Callable, Container, Generator, Iterator, Mapping
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from explorer.pages.player import Player
from explorer.shell.worker import Job, Worker

SCENE = ""  # The job, and the owner in a memo, of what all detectors share.
_SLICE_SECONDS = 0.04
_QUICK_SECONDS = 0.08  # Slower work is announced first, which also lets a moving slider settle.
_ANNOUNCING_SECONDS = 0.04
_UNKNOWN_SECONDS = 0.1

_log = logging.getLogger(__name__)


class Task(NamedTuple):
    label: str
    share: float = 0  # Of a long piece of work, that is done.
    extra: bool = False  # The picture is right without it, and nobody is told to wait.


T = TypeVar("T")
Steps = Generator[Task, None, T]


@contextmanager
def _as_trouble(keep: Callable[[ValueError], object]) -> Iterator[None]:
    """Whatever one detector raises, the others must still be drawn."""
    try:
        yield
    except ValueError as error:
        keep(ValueError(str(error)))
    except Exception as error:
        _log.exception("A detector failed.")
        keep(ValueError(f"That went wrong ({error!r}). The terminal has the details."))


class Memo:
    """The latest result of each stage of each owner, with the `basis` that it was made from."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str], tuple[object, Any]] = {}

    def holds(self, owner: str, stage: str, basis: object) -> bool:
        return (owner, stage) in self._kept and self._kept[owner, stage][0] == basis

    def now(self, owner: str, stage: str, basis: object, make: Callable[[], T]) -> T:
        """A failure is remembered too."""

        def keep(result: object) -> None:
            self._kept[owner, stage] = basis, result

        if not self.holds(owner, stage, basis):
            with _as_trouble(keep):
                keep(make())
        result = self._kept[owner, stage][1]
        if isinstance(result, ValueError):
            raise ValueError(str(result))
        return result

    def later(
        self, owner: str, stage: str, basis: object, task: Task, make: Callable[[], T]
    ) -> Steps[T]:
        if not self.holds(owner, stage, basis):
            yield task
        return self.now(owner, stage, basis, make)

    def keep_only(self, owners: Container[str]) -> None:
        self._kept = {slot: kept for slot, kept in self._kept.items() if slot[0] in owners}


class Ongoing:
    """Work of many slices. Kept in a `Memo`, it goes on where it was when its job was dropped."""

    def __init__(self, slices: Iterator[Any]) -> None:
        self._slices = slices
        self._trouble: list[ValueError] = []
        self._finished = False
        self.latest: Any = None

    def steps(self, task: Callable[[Any], Task]) -> Steps[Any]:
        """`task` is given what the work last yielded, or None. That is also returned."""
        while not self._finished:
            yield task(self.latest)
            found = None
            with _as_trouble(self._trouble.append):
                found = next(self._slices, None)
            self._finished = found is None
            self.latest = self.latest if found is None else found
        if self._trouble:
            raise ValueError(str(self._trouble[0]))
        return self.latest


class Runner(Player):
    """Runs jobs side by side, the quickest piece first. Extras wait while `hurried()`."""

    def __init__(self, worker: Worker, hurried: Callable[[], bool]) -> None:
        super().__init__(worker)
        self._hurried = hurried
        self._jobs: Mapping[str, Iterator[Task]] = {}
        self._seconds: dict[str, float] = {}  # What each kind of task took last time.
        self._most_awaited = 1
        self.pending: dict[str, Task] = {}

    @property
    def awaited(self) -> list[str]:
        """The jobs that have more than extras left."""
        return [name for name, task in self.pending.items() if not task.extra]

    def doing(self) -> tuple[str, float] | None:
        """What comes next, and the share of all that is done."""
        if not (awaited := self.awaited):
            return None
        left = sum(1 - self.pending[name].share for name in awaited)
        return self.pending[self._next()].label, round(1 - left / self._most_awaited, 2)

    def run(self, jobs: Mapping[str, Iterator[Task]]) -> None:
        self._jobs, self.pending = jobs, {}
        for name in jobs:
            self._advance(name)
        self._most_awaited = max(1, len(self.awaited))
        self.start(self._working())

    def _advance(self, name: str) -> None:
        if task := next(self._jobs[name], None):
            self.pending[name] = task
        else:
            self.pending.pop(name, None)

    def _cost(self, task: Task) -> float:
        return self._seconds.get(task.label, _UNKNOWN_SECONDS)

    def _next(self) -> str:
        return min(self.pending, key=lambda n: (self.pending[n].extra, self._cost(self.pending[n])))

    def _working(self) -> Job:
        announced: set[str] = set()
        shown = False
        until = time.monotonic() + _SLICE_SECONDS
        while self.pending:
            task = self.pending[name := self._next()]
            unheard = name not in announced and not self._hurried()
            if task.extra and self._hurried():
                yield 0.1
            elif unheard and self._cost(task) > _QUICK_SECONDS:
                announced.add(name)
                yield _ANNOUNCING_SECONDS
            elif time.monotonic() > until:
                yield 0.0
            elif task.extra and not shown:
                shown = True  # What matters is done, and is painted before any extra.
                yield _ANNOUNCING_SECONDS
            else:
                began = time.thread_time()
                self._advance(name)
                self._seconds[task.label] = time.thread_time() - began
                continue
            until = time.monotonic() + _SLICE_SECONDS


def weight(*roots: object) -> int:
    """The bytes of all the arrays and files that these objects hold.

    >>> weight({"a": np.zeros(10), "b": [b"four"]})
    84
    """
    total, seen, unseen = 0, set(), list(roots)
    while unseen:
        thing = unseen.pop()
        if id(thing) in seen or isinstance(thing, type | ModuleType | FunctionType):
            continue
        seen.add(id(thing))
        if isinstance(thing, np.ndarray | bytes):
            total += len(thing) if isinstance(thing, bytes) else thing.nbytes
        elif not (isinstance(thing, list) and thing and isinstance(thing[0], float | int)):
            unseen += gc.get_referents(thing)
    return total

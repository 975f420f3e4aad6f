"""The one thread that owns a visitor's models, so that the event loop never waits for them."""

import logging
import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from functools import partial

from explorer.shell.turns import Turns

# Work done a slice at a time. It yields the seconds to rest before its next slice.
Job = Iterator[float]

_log = logging.getLogger(__name__)


class Worker:
    """Runs commands in the order given, between slices of the jobs in progress.

    A ValueError is the user's mistake, and goes to `on_error` as it is. Workers with the same
    `turns` share the processor fairly. `longest_job` is in seconds of work, for players to keep to.
    """

    def __init__(
        self,
        on_error: Callable[[str], None],
        turns: Turns | None = None,
        longest_job: float = math.inf,
    ) -> None:
        self._on_error, self._turns, self.longest_job = on_error, turns, longest_job
        self._commands: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._urgent: deque[Callable[[], object]] = deque()
        self._jobs: dict[object, tuple[Job, float]] = {}
        self._closed = False
        self._last: Callable[[], object] = lambda: None
        self._thread: threading.Thread | None = None

    def submit(self, command: Callable[[], object]) -> None:
        """From any thread."""
        if self._closed:
            return
        self._commands.put(command)
        if self._thread is None:
            self._thread = threading.Thread(target=self._work, name="visitor", daemon=True)
            self._thread.start()

    def submit_first(self, commands: Iterable[Callable[[], object]]) -> None:
        """From the worker: these come before any that were submitted."""
        self._urgent.extend(commands)

    def start(self, owner: object, job: Job) -> None:
        """From the worker: begin a job, in place of this owner's last one."""
        self._jobs[owner] = job, 0.0

    def stop(self, owner: object) -> None:
        """From the worker: drop this owner's job."""
        self._jobs.pop(owner, None)

    def busy(self, owner: object) -> bool:
        return owner in self._jobs

    @property
    def crowd(self) -> int:
        """How many workers are sharing the processor."""
        return self._turns.crowd if self._turns else 1

    def close(self, last: Callable[[], object] = lambda: None) -> None:
        """End the thread, which calls `last` once the slice in hand is done."""
        self._last, self._closed = last, True
        self._commands.put(lambda: None)

    def _work(self) -> None:
        while not self._closed:
            try:
                self._turn()
            except (ValueError, MemoryError) as error:
                self._on_error(str(error))
            except Exception as error:
                _log.exception("A command failed.")
                self._on_error(f"That went wrong ({error!r}). The terminal has the details.")
        self._jobs.clear()
        self._urgent.clear()
        self._commands = queue.SimpleQueue()
        self._last()

    def _turn(self) -> None:
        owner = min(self._jobs, key=lambda owner: self._jobs[owner][1], default=None)
        wait = None if owner is None else max(0.0, self._jobs[owner][1] - time.monotonic())
        try:
            command = self._urgent.popleft() if self._urgent else self._commands.get(timeout=wait)
        except queue.Empty:
            command = partial(self._take_slice, owner)
        with self._turns.turn(self) if self._turns else nullcontext():
            command()

    def _take_slice(self, owner: object) -> None:
        job, rest = self._jobs[owner][0], None
        try:
            rest = next(job, None)
        finally:
            # The job may have stopped or replaced itself.
            if owner in self._jobs and self._jobs[owner][0] is job:
                if rest is None:
                    del self._jobs[owner]
                else:
                    self._jobs[owner] = job, time.monotonic() + rest

"""The one thread that owns a visitor's models, so that the event loop never waits for them."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext

from explorer.kit.errors import message_for
from explorer.kit.jobs import Command, JobRunner, Result
from explorer.shell.turns import Turns

# For calls that cannot be sliced. All visitors queue for these.
_LONG_CALLS, _BRIEF_CALLS = ThreadPoolExecutor(2, "long call"), ThreadPoolExecutor(1, "brief call")


class Worker(JobRunner):
    """A job runner with a thread. Workers with the same `turns` share the processor fairly."""

    def __init__(
        self,
        on_error: Callable[[str], None],
        turns: Turns | None = None,
        longest_job: float = math.inf,
    ) -> None:
        super().__init__(longest_job)
        self._on_error, self._turns = on_error, turns
        self._closed = False
        self._last: Command = lambda: None
        self._thread: threading.Thread | None = None

    def submit(self, command: Command) -> None:
        if self._closed:
            return
        super().submit(command)
        if self._thread is None:
            self._thread = threading.Thread(target=self._work, name="visitor", daemon=True)
            self._thread.start()

    def offload(self, call: Callable[[], Result], brief: bool = False) -> Future[Result]:
        return (_BRIEF_CALLS if brief else _LONG_CALLS).submit(call)

    @property
    def crowd(self) -> int:
        return self._turns.crowd if self._turns else 1

    def close(self, last: Command = lambda: None) -> None:
        """End the thread, which calls `last` once the slice in hand is done."""
        self._last, self._closed = last, True
        super().submit(lambda: None)

    def _work(self) -> None:
        while not self._closed:
            command = self.next_command()
            try:
                with self._turns.turn(self) if self._turns else nullcontext():
                    command()
            except Exception as error:
                self._on_error(message_for(error))
            del command  # An idle thread must not keep a model alive.
        self.clear()
        self._last()

"""The one thread that owns a visitor's models, so that the event loop never waits for them."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import nullcontext

from explorer.kit.errors import message_for
from explorer.kit.jobs import Command, JobRunner, LongCall, Result
from explorer.shell.long_calls import LongCalls
from explorer.shell.turns import Turns


class Worker(JobRunner):
    """A job runner with a thread. Workers with the same `turns` share the processor fairly."""

    def __init__(
        self,
        on_error: Callable[[str], None],
        turns: Turns | None = None,
        longest_job: float = math.inf,
        long_calls: LongCalls | None = None,
    ) -> None:
        super().__init__(longest_job)
        self._on_error, self._turns = on_error, turns
        self._long_calls = long_calls or LongCalls()
        self._held: dict[object, int] = {}  # By each long call that has not ended.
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

    def offload(self, call: LongCall[Result]) -> Future[Result]:
        future = self._long_calls.submit(call)
        self._held[future] = call.held_bytes
        future.add_done_callback(self._held.pop)
        return future

    @property
    def held_bytes(self) -> int:
        """Of the files that are being read, or wait for that."""
        return sum(self._held.copy().values())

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

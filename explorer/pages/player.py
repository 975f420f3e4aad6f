"""Plays, pauses and seeks anything that steps, on the visitor's worker."""

import math
import time
from collections.abc import Callable, Iterator
from typing import Any, Protocol

from explorer.shell.worker import Job, Worker

_QUIET_SECONDS = 0.3  # Work that ends sooner shows no progress.
_LONGEST_SLICE_SECONDS = 0.25  # A longer one was compiling, which is not the visitor's doing.


class Playable(Protocol):
    @property
    def step(self) -> int: ...

    @property
    def stride(self) -> int:
        """How many steps take about 10 ms."""

    def advance(self, n: int, /) -> None: ...

    def seeking(self, step: int, /) -> Iterator[float]: ...


class Player:
    """Only `do` may be called from the event loop: hand it any of the other methods.

    `on_change` runs on the worker after each command and each slice of a job.
    """

    has_run = True  # False until a subclass has something to play.

    def __init__(self, worker: Worker, speed: float = 5.0) -> None:
        self.worker, self.speed = worker, speed
        self.on_change: Callable[[], object] = lambda: None
        self.playing = False
        self.working = False  # The playable is between states, and must not be drawn.
        self.progress: tuple[str, float] | None = None  # Of work that has gone on for a while.
        self._job: Job | None = None
        self._idled = False  # The latest slice only looked at the clock.
        self._target: int | None = None
        self._waiting: list[Callable[[], None]] = []

    @property
    def playable(self) -> Playable:
        raise NotImplementedError

    def reset(self) -> None:
        raise NotImplementedError

    def do(self, command: Callable[..., object], *arguments: Any) -> None:
        """During `work`, a command waits: an edit must not land on a step that is passed by."""

        def carry_out() -> None:
            if self.working and not self._interrupts(command):
                self._waiting.append(carry_out)
                return
            try:
                command(*arguments)
            finally:
                self.on_change()

        self.worker.submit(carry_out)

    def _interrupts(self, command: Callable[..., object]) -> bool:
        if command in (self.back, self.seek):
            return self._target is not None
        return command == self.pause or (command == self.toggle and self.progress is not None)

    @property
    def moving(self) -> bool:
        return self.playing or self.progress is not None

    def play(self) -> None:
        self.start(self._paced())

    def pause(self) -> None:
        """Also cancels work, with the commands that wait for it. Brief work is left to end."""
        if self.working and self.progress is None:
            self._waiting.append(self.pause)
        else:
            self._waiting.clear()
            self._stop()

    def toggle(self) -> None:
        (self.pause if self.moving else self.play)()

    def set_speed(self, speed: float) -> None:
        self.speed = speed

    def step(self) -> None:
        self._stop()
        self.tick(1)

    def back(self) -> None:
        self.seek(max(0, (self.playable.step if self._target is None else self._target) - 1))

    def seek(self, step: int) -> None:
        self.work(f"Going to step {step:,}", self.playable.seeking(step))
        self._target = step

    def tick(self, steps: int) -> None:
        self.playable.advance(steps)

    def start(self, job: Job) -> None:
        """Run a job that is watched as it goes, in place of the present one."""
        self._begin(job)
        self.playing = True

    def work(
        self, label: str, shares: Iterator[float], then: Callable[[], object] = lambda: None
    ) -> None:
        """Run a job of which only the progress is shown. `then` follows unless it is cancelled."""

        def job() -> Job:
            shown_from = time.monotonic() + _QUIET_SECONDS
            for share in shares:
                self.progress = (label, share) if time.monotonic() > shown_from else None
                if self.progress and self.pause in self._waiting:
                    self.pause()
                yield 0.0
            then()

        self._begin(job())
        self.working = True

    def _begin(self, job: Job) -> None:
        self._stop()
        self._job = job
        self.worker.start(self, self._watched(job))

    def _stop(self) -> None:
        self.worker.stop(self)
        self.playing = self.working = False
        self.progress = self._job = self._target = None

    def _watched(self, job: Job) -> Job:
        worked = 0.0
        while self._job is job:
            rest, began, self._idled = None, time.thread_time(), False
            try:
                rest = next(job, None)
                worked += min(time.thread_time() - began, _LONGEST_SLICE_SECONDS)
                if rest is not None and self.moving and worked > self.worker.longest_job:
                    self.pause()
                    raise ValueError(
                        f"This public demo stops a job after {self.worker.longest_job:g} seconds "
                        "of work. Install htm-explorer for longer ones."
                    )
            finally:
                if rest is None and self._job is job:
                    self._finish()
                if not self._idled:
                    self.on_change()
            yield rest or 0.0

    def _finish(self) -> None:
        self._stop()
        waiting, self._waiting = self._waiting, []
        self.worker.submit_first(waiting)

    def _paced(self) -> Job:
        owed, last = 1.0, time.monotonic()
        while True:
            now, most = time.monotonic(), self.playable.stride + 1
            # Steps that the machine could not keep up with are not made up for later.
            owed = most if math.isinf(self.speed) else min(owed + (now - last) * self.speed, most)
            last = now
            if steps := int(owed):
                self.tick(steps)
                owed -= steps
            self._idled = not steps
            yield min(0.1, max(1 / self.speed, 0.01) * (1 - owed)) if self.speed < math.inf else 0

"""One visitor's benches, and all that can be done to them. It lives on the visitor's worker."""

import time
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from explorer.pages.links import summary
from explorer.pages.novelty.work import Runner, Task, weight
from explorer.pages.player import Player
from explorer.shell.worker import Worker
from htm.runs import Budget

if TYPE_CHECKING:
    from explorer.pages.novelty.benches.bench import Bench

TITLES = {
    "points": "Points",
    "patterns": "Patterns",
    "series": "Series",
    "leaderboard": "Leaderboard",
}
_FLAT_OUT_FRAMES = 40
_LONGEST_LEAP_SECONDS = 0.5
_WEIGHING_SECONDS = 0.3
_READING_COSTS = 4  # Times a file's size.
# These leave cancelled work as it is.
_ONLY_LOOKING = {"card", "toggle", "probe", "rate", "span", "step", "tests"}


class Playground(Player):
    """A command only changes a bench's state, and is over at once. The runner then catches up.

    There are no benches until `open_link`, which loads the detectors, and must come first.
    """

    def __init__(self, worker: Worker, budget: Budget) -> None:
        super().__init__(worker)
        self.benches: dict[str, Bench] = {}
        self.opened = next(iter(TITLES))
        self.runner = Runner(worker, lambda: self.playing)
        self.runner.on_change = self._after_slice
        self.stopped: set[str] = set()  # The jobs that were cancelled.
        self.heard = 0  # The number of the latest gesture.
        self._owed = 0
        self._budget, self._weighed = budget, 0.0
        self.checkpoints: dict[int, Any] = {}  # Going back needs none.
        self.essential_bytes = 0
        budget.holders.add(self)

    @property
    def bench(self) -> "Bench":
        return self.benches[self.opened]

    def do(self, command: Callable[..., object], *arguments: Any) -> None:
        def carry_out() -> None:
            try:
                command(*arguments)
            finally:
                self._catch_up()

        super().do(carry_out)

    def open_link(self, fields: Mapping[str, str], report: Callable[[str], None]) -> None:
        from explorer.pages.novelty import link

        opened, self.benches, complaints = link.read(fields)
        self.open(opened)
        if complaints:
            report(summary(complaints))

    def address(self) -> dict[str, str]:
        from explorer.pages.novelty import link

        return link.write(self.opened, self.benches)

    def open(self, name: str) -> None:
        self.pause()
        self.stopped.clear()
        self.opened, self.speed = name, self.benches[name].speed

    # Changing things.

    def use(self, message: Mapping[str, Any]) -> None:
        """A gesture. One from a bench that has since been left is dropped."""
        self.heard = message["n"]
        if message["bench"] != self.opened:
            return
        match message:
            case {"do": "cancel"}:
                self.cancel()
            case {"do": "resume"}:
                self.stopped.clear()
            case {"do": "fail", "text": str(key)}:
                self.show_failure(key)
            case {"do": str(name), "text": str(text)}:
                self.edit(name, text)

    def edit(self, name: str, text: str) -> None:
        self.bench.edit(name, text)
        if name not in _ONLY_LOOKING:
            self.stopped.clear()

    def show_failure(self, key: str) -> None:
        """On the first bench that can show it. The leaderboard can show any."""
        self.open(next(name for name, bench in self.benches.items() if bench.can_fail(key)))
        self.bench.fail(key)

    def open_file(self, name: str, content: bytes) -> None:
        self._weigh()
        self._budget.require_room(_READING_COSTS * len(content))
        self.pause()
        self.bench.open_file(name, content)
        self.stopped.clear()

    def cancel(self) -> None:
        self.pause()
        self.stopped.update(self.runner.awaited)

    def finish_work(self, extras: bool = False) -> None:
        """Catch up at once, for whoever needs the results now."""
        for job in self.bench.jobs().values():
            for task in job:
                if task.extra and not extras:
                    break

    def table(self) -> Any:
        if self.runner.awaited:
            raise ValueError("The detectors are still at work. Wait, or press Cancel.")
        bench = self.bench
        return bench.table({k: each for k, each in bench.outcomes.items() if k not in self.stopped})

    def _catch_up(self) -> None:
        if self.benches:
            jobs = self.bench.jobs().items()
            self.runner.run({k: self._allowed(job) for k, job in jobs if k not in self.stopped})

    def _allowed(self, job: Iterator[Task]) -> Iterator[Task]:
        """The job, for as long as the visitor's memory lasts."""
        for task in job:
            yield task
            if time.monotonic() > self._weighed + _WEIGHING_SECONDS and not task.extra:
                self._weigh()
                self._budget.require_room()

    def _after_slice(self) -> None:
        if not self.runner.playing:  # Over, or stopped by a limit.
            self.stopped.update(self.runner.awaited)
            self.runner.pending.clear()
            if time.monotonic() > self._weighed + _WEIGHING_SECONDS:
                self._weigh()
        self.on_change()

    # The visitor's memory.

    def _weigh(self) -> None:
        held = [(bench.own, bench.memo) for bench in self.benches.values()]
        self.essential_bytes, self._weighed = weight(held), time.monotonic()

    def release(self) -> None:
        self.runner.pause()
        self.benches, self.essential_bytes = {}, 0

    # Time. A step is only a number here, so a slow detector cannot hold Pause up.

    @property
    def playable(self) -> "_Timeline":
        return _Timeline(self.bench, self.speed)

    def set_speed(self, speed: float) -> None:
        self.speed = self.bench.speed = speed

    def play(self) -> None:
        timeline = self.playable
        if timeline.end:
            self.bench.step, self._owed = timeline.step % timeline.end, 0
            self.stopped.clear()
            super().play()

    def step(self) -> None:
        """From the end, this starts again."""
        timeline = self.playable
        self.seek(timeline.step % max(1, timeline.end) + 1)

    def seek(self, step: int) -> None:
        self.pause()
        self.playable.seeking(step)

    def reset(self) -> None:
        self.seek(0)

    def finish(self) -> None:
        self.seek(self.playable.end)

    def tick(self, steps: int) -> None:
        """Steps are saved up until every detector has been drawn at the last one."""
        if self.runner.awaited:
            self._owed += steps
            return
        timeline = self.playable
        timeline.advance(min(self._owed + steps, timeline.stride))
        self._owed = 0
        if self.bench.step is None:
            self.pause()
        self._catch_up()


class _Timeline:
    def __init__(self, bench: "Bench", speed: float) -> None:
        self._bench, self.end = bench, bench.measured_end()
        self.step = self.end if bench.step is None else min(bench.step, self.end)
        most = min(speed * _LONGEST_LEAP_SECONDS, self.end / _FLAT_OUT_FRAMES)
        self.stride = max(1, int(most))

    def advance(self, n: int, /) -> None:
        self.seeking(self.step + n)

    def seeking(self, step: int, /) -> Iterator[float]:
        self._bench.step = None if step >= self.end else step
        return iter(())

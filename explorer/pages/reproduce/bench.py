"""One visitor's figure or sweep, and their job. All but `close` runs on their worker."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from explorer.pages.reproduce.choices import Choices
from explorer.pages.reproduce.figure import FigureStudy
from explorer.pages.reproduce.form import form
from explorer.pages.reproduce.scheduler import Account, Order, Scheduler
from explorer.pages.reproduce.study import Study
from explorer.pages.reproduce.sweep import SweepStudy
from explorer.shell.worker import Job, Worker
from htm.experiments import Result, Trial
from htm.wording import counted

_LOOK_SECONDS = 0.3
_DRAWING_SHARE = 0.25  # Of a core, for the scenes of all the visitors who have a job.
_SLICE_SECONDS = 0.01


class Bench:
    """The job goes on while the visitor looks at another figure, until they run that one."""

    def __init__(
        self,
        worker: Worker,
        scheduler: Scheduler,
        choices: Choices,
        tell: Callable[[str], None],
        on_change: Callable[[], object],
    ) -> None:
        self._worker, self._scheduler = worker, scheduler
        self._tell, self._on_change = tell, on_change
        self._account = Account()
        self._order = Order([], self._account)
        self._ordered: Study | None = None
        self._closed = False
        self.results: dict[Trial, Result] = {}
        self._scene: dict[str, Any] | None = None  # Until the results change.
        self._scene_seconds = 0.0
        self._look_at(choices)

    @property
    def study(self) -> Study:
        if self._study is None:
            raise ValueError(self._problem)
        return self._study

    def choose(self, texts: Mapping[str, str]) -> None:
        choices = self.choices
        for name, text in texts.items():
            choices = choices.having(name, str(text))
        self._look_at(choices)

    def tick(self, name: str, item: str, on: bool) -> None:
        """One of the models or tasks. A whole list might undo a click that came just before."""
        others = [each for each in self.choices.spelt().get(name, "").split(",") if each != item]
        self.choose({name: ",".join(others + [item] * on)})

    def _look_at(self, choices: Choices) -> None:
        self.choices, self._problem, self._scene = choices, "", None
        try:
            self._study: Study | None = (SweepStudy if choices.sweep else FigureStudy)(choices)
        except ValueError as error:
            self._study, self._problem = None, str(error)
        else:
            known = self.results | self._order.results.copy()
            self.results = {trial: known[trial] for trial in self.study.trials if trial in known}
            self._worker.start((self, "archive"), self._recalling(self.study))
        self._on_change()

    def _recalling(self, study: Study) -> Job:
        """Show the runs that anyone has finished before. This starts none."""
        found, due = {}, time.monotonic() + _SLICE_SECONDS
        for trial in study.trials:
            if not self._succeeded(trial) and (stored := self._scheduler.archive.get(trial)):
                found[trial] = stored
            if time.monotonic() > due:
                yield 0.0
                due = time.monotonic() + _SLICE_SECONDS
        if found and not (self._is_running_this and self._order.fresh):
            self.results, self._scene = self.results | found, None
            self._on_change()

    def _succeeded(self, trial: Trial) -> bool:
        result = self.results.get(trial)
        return bool(result and result.finished and not result.error)

    # The job.

    @property
    def _is_running_this(self) -> bool:
        commands = {study and study.command for study in (self._study, self._ordered)}
        return not self._order.ended and len(commands) == 1

    def run(self) -> None:
        """What is left to do, or else all of it again."""
        study = self.study
        if self._is_running_this:
            return
        if not study.trials:
            raise ValueError("None of these models is installed, so there is nothing to run.")
        left = [trial for trial in study.trials if not self._succeeded(trial)]
        self._order.end()
        self._ordered, self._scene = study, None
        self._order = Order(left or study.trials, self._account, self._worker.longest_job, not left)
        self.results = {t: r for t, r in self.results.items() if t not in self._order.waiting}
        if not self._closed:
            self._scheduler.place(self._order)
        self._worker.start((self, "job"), self._following(self._order))

    def cancel(self) -> None:
        self._order.end()
        self._on_change()

    def close(self) -> None:
        self._closed = True
        self._order.end()

    def _following(self, order: Order) -> Job:
        seen = 0
        while True:
            ended, news = order.ended, order.news  # Read first, so that no last result is missed.
            if news != seen and self._study:
                arrived = order.results.copy()
                if mine := {t: arrived[t] for t in self._study.trials if t in arrived}:
                    self.results, self._scene = self.results | mine, None
            seen = news
            self._on_change()
            if ended:
                break
            crowd = len(self._scheduler.orders)
            yield max(_LOOK_SECONDS, crowd * self._scene_seconds / _DRAWING_SHARE)
        if order.why:
            self._tell(order.why)

    # Showing.

    def frame(self) -> dict[str, Any]:
        """For stage.js."""
        if self._study and self._scene is None:
            began = time.thread_time()
            self._scene = self._study.scene(self.results)
            self._scene_seconds = time.thread_time() - began
        return {
            "form": form(self.choices),
            "problem": self._problem,
            "command": self._study.command if self._study else "",
            "scene": self._scene,
            "job": self._job(),
        }

    def _job(self) -> dict[str, Any]:
        order, trials = self._order, self._study.trials if self._study else []
        good = sum(map(self._succeeded, trials))
        verb = "Run" if not good else "Resume" if good < len(trials) else "Run again"
        job = {"verb": verb, "can_run": bool(trials) and not self._is_running_this}
        if order.ended or self._ordered is None:
            failed = sum(bool(result.error) for result in self.results.values())
            words = f"{good:,} of {counted(len(trials), 'run')} done" * bool(trials)
            return job | {"words": words + f", {failed:,} failed" * bool(failed), "share": None}
        total, partial = len(self._ordered.trials), order.results.copy().values()
        done = total - len(order.waiting)
        share = (done + sum(result.done for result in partial if not result.finished)) / total
        words = f"{self._ordered.title}: {done:,} of {counted(total, 'run')}"
        if (others := len(self._scheduler.orders) - 1) > 0:
            how = "sharing the server with" if self._scheduler.is_serving(order) else "queued with"
            words += f", {how} {counted(others, 'other')}"
        return job | {"words": words, "share": share}

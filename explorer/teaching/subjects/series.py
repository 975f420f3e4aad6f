"""The Data streams tab's run, for lessons."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from explorer.pages.series import address
from explorer.pages.series.frame import frame
from explorer.pages.series.player import SeriesPlayer
from explorer.shell.worker import Worker
from explorer.teaching.statements import value_of
from explorer.teaching.subjects.subject import Measure, Subject, without_gaps
from htm.fields import brief
from htm.pipeline import METHODS, PipelineSettings
from htm.runs import Budget
from htm.runs.formats import refuse
from htm.runs.series import INJECTIONS, SeriesRun


def _of_run(label: str, read: Any) -> Measure:
    return Measure(label, lambda subject, *words: read(subject.player.run, *words))


def _field(name: str) -> Measure:
    return _of_run(PipelineSettings.param[name].label, lambda run: getattr(run.now.pipeline, name))


def _error(run: SeriesRun, method: str) -> float:
    if method not in METHODS:
        raise ValueError(f"No method is called {brief(method)}. Try: {', '.join(METHODS)}.")
    return 100 * run.errors().mape[method]


def _since_injection(run: SeriesRun) -> int:
    return run.step - max((row for row, _ in run.script.recipe.injections), default=run.step)


def _injected(run: SeriesRun) -> str:
    return ", ".join(INJECTIONS[each.kind] for _, each in run.script.recipe.injections) or "nothing"


class SeriesSubject(Subject):
    player: SeriesPlayer

    MEASURES = {
        "step": _of_run("Rows read", lambda run: run.step),
        "error": _of_run("Error of {} in per cent", _error),
        "ratio": _of_run(
            "Error of {} over that of {}", lambda r, a, b: _error(r, a) / _error(r, b)
        ),
        "covered": _of_run("Per cent in the interval", lambda r: 100 * r.errors().coverage["ours"]),
        "injected": _of_run("Injected", _injected),
        "since": _of_run("Rows since the injection", _since_injection),
        "alarms": _of_run(
            "Alarms since the injection",
            lambda run: int((run.alarms() >= run.step - _since_injection(run)).sum()),
        ),
        "readout": Measure("Read-out", lambda subject: subject.player.look.readout),
        **{name: _field(name) for name in PipelineSettings.names()},
    }

    @classmethod
    def of_tab(cls, tab: Any) -> Self:
        return cls(tab.player)

    @classmethod
    def offstage(cls, worker: Worker) -> Self:
        return cls(SeriesPlayer(worker, Budget(), lambda _: None))

    @classmethod
    def vocabulary(cls, start: Mapping[str, str]) -> tuple[Mapping[str, Measure], Iterable[str]]:
        address.read(start, refuse)
        return cls.MEASURES, ()

    def open(self, start: Mapping[str, str]) -> None:
        self.player.open_link(start, refuse)

    def link(self) -> dict[str, str]:
        return {"tab": "data", **without_gaps(self.player.address(self.player.run.memory.digest()))}

    def frame(self) -> dict[str, Any]:
        return frame(self.player.run, self.player.look, self.player.selection)

    def read(self, measure: str) -> tuple[str, Any]:
        label, value = super().read(measure)
        return " ".join(f"“{METHODS[w]}”" if w in METHODS else w for w in label.split()), value

    def do_set(self, name: str, value: str) -> None:
        if name == "readout":
            self.player.set_option(name, value)
        else:
            self.player.set_pipeline(name, value_of(value))

    def do_inject(self, kind: str) -> None:
        self.player.inject(kind)

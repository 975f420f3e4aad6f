"""The Novelty tab's open bench, for lessons. Only the worker loads the detectors."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, Self

from explorer.pages.novelty.player import Playground
from explorer.shell.worker import Worker
from explorer.teaching.statements import Action
from explorer.teaching.subjects.subject import Command, Measure, Subject
from htm.fields import brief
from htm.runs import Budget
from htm.runs.formats import refuse

_MOST_PIECES = 24  # A frame holds whole landscapes.


def _outcome(subject: "NoveltySubject", key: str) -> Any:
    subject.player.finish_work()
    if key not in (outcomes := subject.player.bench.outcomes):
        raise ValueError(f"No detector {brief(key)} has a result here. Try: {', '.join(outcomes)}.")
    return outcomes[key]


def _share(label: str, name: str, times: float = 100) -> Measure:
    def read(subject: "NoveltySubject", key: str) -> float:
        if name not in (shares := _outcome(subject, key).shares):
            raise ValueError(f"The measure {name} is not known on this bench with these data.")
        return times * shares[name]

    return Measure(label, read)


def _distance(subject: "NoveltySubject") -> float:
    bench = subject.player.bench
    bench.measured_end()
    if "probe" not in bench.parts:
        raise ValueError("Only the Points bench has a probe.")
    return math.hypot(*bench.parts["probe"])


def _measures(bench: Any) -> dict[str, Measure]:
    def option(name: str) -> Measure:
        return Measure(bench.OPTIONS.param[name].label, lambda s: s.player.bench.values[name])

    return {**{name: option(name) for name in bench.values}, **NoveltySubject.MEASURES}


class NoveltySubject(Subject):
    player: Playground

    MEASURES = {
        "step": Measure("Step", lambda self: self.player.playable.step),
        "distance": Measure("The probe's distance from the centre", _distance),
        "verdict": Measure("Verdict of {}", lambda self, key: _outcome(self, key).verdict),
        "score": Measure("Score of {}", lambda self, key: _outcome(self, key).score),
        "found": _share("Per cent of novelties found by {}", "found"),
        "false_alarms": _share("Per cent of false alarms of {}", "false_alarms"),
        "auc": _share("AUC of {}", "auc", 1),
    }
    CONTROL_OF = {"cut": "rate", "show": "detectors"}

    @classmethod
    def of_tab(cls, tab: Any) -> Self:
        return cls(tab.player)

    @classmethod
    def offstage(cls, worker: Worker) -> Self:
        return cls(Playground(worker, Budget()))

    @classmethod
    def vocabulary(cls, start: Mapping[str, str]) -> tuple[Mapping[str, Measure], Iterable[str]]:
        from explorer.pages.novelty import link

        opened, benches, complaints = link.read(start)
        if complaints:
            refuse(complaints[0])
        return _measures(benches[opened]), ("probe", *benches[opened].values)

    @classmethod
    def control_for(cls, action: Action) -> str:
        of_detector = action.verb == "set" and ":" in action.words[-1]
        return "settings" if of_detector else super().control_for(action)

    def open(self, start: Mapping[str, str]) -> None:
        self.player.open_link(start, refuse)

    def link(self) -> dict[str, str]:
        return {"tab": "novelty", **self.player.address()}

    def frame(self) -> dict[str, Any]:
        from explorer.pages.novelty.sheets import picture_of

        self.player.finish_work(extras=True)
        return picture_of(self.player.bench, lambda *_: False)

    def measures(self) -> Mapping[str, Measure]:
        return _measures(self.player.bench)

    def read(self, measure: str) -> tuple[str, Any]:
        from htm.novelty import DETECTORS

        label, value = super().read(measure)
        for key in measure.split()[1:]:
            label = label.removesuffix(key) + DETECTORS[key].card.title
        return label, value

    def commands(self, action: Action, pieces: int = 1) -> list[Command]:
        return super().commands(action, min(pieces, _MOST_PIECES))

    def caption(self, action: Action) -> str:
        if action.verb == "probe":
            return f"Move the probe to {', '.join(action.words)}"
        if action.verb == "set" and action.words[0] not in self.measures():
            return f"Set {' to '.join(action.words)}"
        return super().caption(action)

    def do_set(self, name: str, text: str) -> None:
        self.player.bench.set(name, text)

    def do_probe(self, across: str, up: str) -> None:
        self.player.bench.set("probe", f"{across},{up}")

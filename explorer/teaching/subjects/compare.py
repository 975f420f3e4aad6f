"""The Paper vs code tab's pair of models, for lessons."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from explorer.pages.compare import link, scenes
from explorer.pages.compare.player import ComparisonPlayer
from explorer.shell.worker import Worker
from explorer.teaching.statements import value_of
from explorer.teaching.subjects.subject import Measure, Subject, without_gaps
from htm.fields import brief
from htm.memory import RULE_LABELS
from htm.runs import Budget
from htm.runs.comparison import LEVELS, sides
from htm.runs.formats import refuse


def _found(label: str, read: Any, otherwise: Any = "nothing") -> Measure:
    return Measure(
        label, lambda self: read(self.player.finding) if self.player.finding else otherwise
    )


def _of_side(label: str, read: Any) -> Measure:
    return Measure(label, lambda self, side: read(getattr(self.player.comparison, _side(side))))


def _side(name: str) -> str:
    if name.lower() not in ("a", "b"):
        raise ValueError(f"A side is A or B, not {brief(name)}.")
    return name.lower()


def _label(field: str) -> str:
    return sides.kind_of(field).param[field].label


def _unequal(subject: "CompareSubject") -> int:
    totals = subject.player.comparison.distance().totals
    return sum(totals.values()) - totals["same"]


class CompareSubject(Subject):
    player: ComparisonPlayer

    MEASURES = {
        "step": Measure("Step", lambda self: self.player.comparison.step),
        "found": _found("First difference found in", lambda found: found.level),
        "cause": _found("Cause", lambda found: " and ".join(map(_label, found.cause.fields))),
        "unequal": Measure("Synapses that differ", _unequal),
        "rules": _of_side(
            "Rules of {}", lambda r: RULE_LABELS.get(r.now.settings.rule_set, "Mixed")
        ),
        "predictive": _of_side("Predictive cells in {}", lambda r: r.memory.predictive_cells.size),
        "segments": _of_side("Segments in {}", lambda run: run.memory.n_segments),
    }
    CONTROL_OF = {"change": "settings"}

    @classmethod
    def of_tab(cls, tab: Any) -> Self:
        return cls(tab.show_bench())

    @classmethod
    def offstage(cls, worker: Worker) -> Self:
        return cls(ComparisonPlayer(worker, Budget()))

    @classmethod
    def vocabulary(cls, start: Mapping[str, str]) -> tuple[Mapping[str, Measure], Iterable[str]]:
        link.read(start, refuse)
        return cls.MEASURES, ()

    def open(self, start: Mapping[str, str]) -> None:
        self.player.open(*link.read(start, refuse))

    def link(self) -> dict[str, str]:
        return {"tab": "compare", **without_gaps(self.player.address())}

    def frame(self) -> dict[str, Any]:
        player = self.player
        shown = {"finding": scenes.finding(player), "curves": scenes.curves(player.comparison)}
        return scenes.frame(player) | shown

    def do_rules(self, side: str, rules: str) -> None:
        self.player.set_rules(_side(side), rules)

    def do_change(self, side: str, name: str, value: str) -> None:
        self.player.change(_side(side), {name: value_of(value)})

    def do_find(self, level: str) -> None:
        if level not in LEVELS:
            raise ValueError(f"find takes one of {', '.join(LEVELS)}, not {brief(level)}.")
        self.player.find(level)

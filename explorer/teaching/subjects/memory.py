"""The Sequence memory tab's run, for lessons."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np

from explorer.kit.cells.inspection import inspection
from explorer.pages.memory import address
from explorer.pages.memory.frame import frame
from explorer.pages.memory.player import MemoryPlayer
from explorer.pages.memory.report import Report
from explorer.shell.worker import Worker
from explorer.teaching.statements import value_of
from explorer.teaching.subjects.subject import Measure, Subject, without_gaps
from htm.fields import brief
from htm.memory import Settings
from htm.runs import PHASES, Budget, Damage, Run
from htm.runs.account import named
from htm.runs.formats import refuse
from htm.streams import SymbolStream

_NO_COLUMNS = np.zeros(0, np.int64)


def _of_run(label: str, read: Any) -> Measure:
    return Measure(label, lambda subject, *words: read(subject.player.run, *words))


def _of_step(label: str, cells: str) -> Measure:
    return _of_run(label, lambda run: getattr(run.moment(), cells, _NO_COLUMNS).size)


def _of_memory(label: str, cells: str) -> Measure:
    return _of_run(label, lambda run: getattr(run.memory, cells).size)


def _field(kind: Any, group: str, name: str) -> Measure:
    return _of_run(kind.param[name].label, lambda run: getattr(getattr(run.now, group), name))


def _code(run: Run, symbol: str) -> Any:
    if symbol not in run.script.symbols:
        raise ValueError(f"This run has no symbol {brief(symbol)}.")
    return run.script.codes[run.script.symbols.index(symbol)]


def _predicted(run: Run, symbol: str) -> int:
    columns = run.memory.predictive_cells // run.now.settings.cells_per_column
    return int(np.isin(_code(run, symbol), columns).sum())


def _accuracy(run: Run) -> float:
    hits = run.history.between(run.step - run.window, run.step)["hit"]
    scored = hits[~np.isnan(hits)]
    return 100 * float(scored.mean()) if scored.size else 0.0


def _changed(run: Run, name: str) -> int | str:
    edits = run.script.recipe.edits
    steps = [e.step for e in edits if name in (*e.settings, *e.stream, *e.to_dict())]
    return steps[-1] if steps else "never"


def _misses(run: Run) -> int:
    edited = max((e.step for e in run.script.recipe.edits if e.step <= run.step), default=0)
    return int((run.history.between(edited, run.step)["hit"] < 1).sum())


def _shared(subject: "MemorySubject", what: str) -> int:
    run, pin = subject.player.run, subject.player.view.pin
    if pin is None:
        return 0
    size = run.now.settings.cells_per_column if what == "columns" else 1
    return np.intersect1d(pin.active_cells // size, run.memory.active_cells // size).size


def _pinned(subject: "MemorySubject") -> str:
    pin = subject.player.view.pin
    return pin.caption.partition(": ")[2] or "nothing" if pin else "nothing"


def _card(subject: "MemorySubject") -> dict[str, Any]:
    """The segment that the inspector shows."""
    run, view = subject.player.run, subject.player.view
    return inspection(run, PHASES[view.phase], view.selection)["card"] if view.selection else {}


def _permanences(subject: "MemorySubject") -> list[float]:
    return [bar["to"] or 0 for bar in _card(subject).get("bars", ())] or [0]


class MemorySubject(Subject):
    player: MemoryPlayer

    MEASURES = {
        "step": _of_run("Step", lambda run: run.step),
        "symbol": _of_run("Latest symbol", lambda run: run.symbol or "nothing"),
        "expected": _of_run(
            "Expected next", lambda run: " ".join(sorted(named(run.expected()))) or "nothing"
        ),
        "predicted": _of_run("Predicted columns of {}", _predicted),
        "arrived": _of_step("Columns in the input", "columns"),
        "bursting": _of_step("Bursting columns", "bursting_columns"),
        "wrong": _of_step("Columns predicted in vain", "wrong_columns"),
        "active": _of_memory("Active cells", "active_cells"),
        "predictive": _of_memory("Predictive cells", "predictive_cells"),
        "disputed": _of_memory("Cells on which > and ≥ disagree", "disputed_cells"),
        "segments": _of_run("Segments", lambda run: run.memory.n_segments),
        "synapses": _of_run("Synapses", lambda run: run.memory.n_synapses),
        "accuracy": _of_run("Accuracy in per cent", _accuracy),
        "misses": _of_run("Wrong or divided guesses since the change", _misses),
        "changed": _of_run("Step at which {} was set", _changed),
        "pinned": Measure("Pinned", _pinned),
        "shared_columns": Measure("Columns in both", lambda self: _shared(self, "columns")),
        "shared_cells": Measure("Active cells in both", lambda self: _shared(self, "cells")),
        "count": Measure("Connected and active", lambda self: _card(self).get("count", 0)),
        "strongest": Measure("Strongest permanence", lambda self: max(_permanences(self))),
        "weakest": Measure("Weakest permanence", lambda self: min(_permanences(self))),
        "learning": _of_run("Learning", lambda run: run.now.learn),
        "dead": _of_run(Damage.param.dead.label, lambda run: run.now.dead),
        "rules": _of_run("Rule set", lambda run: run.now.settings.rule_set or "mixed"),
        **{name: _field(Settings, "settings", name) for name in Settings.names()},
        **{name: _field(SymbolStream, "stream", name) for name in SymbolStream.names()},
    }
    CONTROL_OF = {"select": "inspector"}

    @classmethod
    def of_tab(cls, tab: Any) -> Self:
        return cls(tab.player)

    @classmethod
    def offstage(cls, worker: Worker) -> Self:
        return cls(MemoryPlayer(worker, Budget(), lambda _: None, address.Address()))

    @classmethod
    def vocabulary(cls, start: Mapping[str, str]) -> tuple[Mapping[str, Measure], Iterable[str]]:
        address.read(start, refuse)
        return cls.MEASURES, ()

    def open(self, start: Mapping[str, str]) -> None:
        self.player.open_address(address.read(start, refuse))

    def link(self) -> dict[str, str]:
        return without_gaps(self.player.address(self.player.run.memory.digest()).fields())

    def frame(self) -> dict[str, Any]:
        run, view = self.player.run, self.player.view
        content = frame(run, PHASES[view.phase], view.selection, view.pin)
        return content | {"curves": Report.of(run).curves}

    def read(self, measure: str) -> tuple[str, Any]:
        label, value = super().read(measure)
        name, *words = measure.split()
        return label.replace(
            words[0], self.read(words[0])[0]
        ) if name == "changed" else label, value

    def do_set(self, name: str, *words: str) -> None:
        text = " ".join(words)
        if name == "rules":
            self.player.set_rules(text)
        elif name == "learning":
            self.player.edit(learn=value_of(text))
        elif name == "dead":
            self.player.edit(dead=value_of(text))
        else:
            group = "stream" if name in SymbolStream.names() else "settings"
            self.player.edit(**{group: {name: text if name == "sequences" else value_of(text)}})

    def do_feed(self, symbol: str, *more: str) -> None:
        self.player.feed(" ".join((symbol, *more)), typed=True)

    def do_swap(self) -> None:
        self.player.swap_endings()

    def do_pin(self) -> None:
        self.player.toggle_pin()

    def do_select(self, cell: str) -> None:
        self.player.select(value_of(cell))

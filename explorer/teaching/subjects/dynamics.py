"""The dynamics lab's open bench, for lessons."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np

from explorer.pages.dynamics import link
from explorer.pages.dynamics.bench import Bench
from explorer.pages.dynamics.benches import BENCHES
from explorer.pages.dynamics.lab import Lab, Shelf
from explorer.pages.dynamics.recipe import Recipe
from explorer.pages.dynamics.timed import TimedBench, Trial
from explorer.shell.worker import Worker
from explorer.teaching.subjects.subject import Measure, Subject
from explorer.views.dynamics.stage import content_of
from htm.fields import brief
from htm.runs.formats import refuse

_SPOKEN = {"opponent": "ON minus OFF"}


def _now(subject: "DynamicsSubject", name: str) -> float:
    now = subject.trial().now
    if name not in now:
        raise ValueError(f"This bench has no variable {brief(name)}. Try: {', '.join(now)}.")
    return float(now[name])


def _course(subject: "DynamicsSubject", name: str) -> Any:
    """A variable's values from the start to the time on screen."""
    now, lab = _now(subject, name), subject.player
    table = lab.bench.table(replace(lab.recipe, pins=()))
    return np.append(table[name][table["t"] <= lab.recipe.time], now)


def _held(subject: "DynamicsSubject") -> int:
    recipe = subject.player.recipe
    times = [*(each.time for each in recipe.past if each.name == "a"), recipe.clock]
    return round(
        max((off - on for on, off in zip(times[::2], times[1::2], strict=False)), default=0)
    )


def _rested(subject: "DynamicsSubject") -> int:
    recipe = subject.player.recipe
    return round(recipe.clock - recipe.past[-1].time) if recipe.past and not recipe.held else 0


def _measures(bench: Bench) -> dict[str, Measure]:
    def constant(key: str) -> Measure:
        return Measure(bench.controls[key].declared.label, lambda s: s.player.recipe.values[key])

    return {**{key: constant(key) for key in bench.controls}, **DynamicsSubject.MEASURES}


def _read(start: Mapping[str, str]) -> tuple[str, Recipe]:
    opened, shelf, complaints = link.read(start)
    if complaints:
        refuse(complaints[0])
    return opened, shelf[opened]


class DynamicsSubject(Subject):
    player: Lab

    MEASURES = {
        "time": Measure("Time", lambda self: self.player.recipe.time),
        "held": Measure("Longest hold", _held),
        "rested": Measure("Time since letting go", _rested),
        "pins": Measure("Pinned curves", lambda self: len(self.player.recipe.pins)),
        "value": Measure("{} now", _now),
        "lowest": Measure("Lowest {}", lambda self, name: float(_course(self, name).min())),
        "highest": Measure("Highest {}", lambda self, name: float(_course(self, name).max())),
    }
    CONTROL_OF = {"release": "hold"}

    @classmethod
    def of_tab(cls, tab: Any) -> Self:
        return cls(tab.lab)

    @classmethod
    def offstage(cls, worker: Worker) -> Self:
        return cls(Lab(worker, next(iter(BENCHES)), Shelf()))

    @classmethod
    def vocabulary(cls, start: Mapping[str, str]) -> tuple[Mapping[str, Measure], Iterable[str]]:
        bench = BENCHES[_read(start)[0]]
        return _measures(bench), bench.controls

    def open(self, start: Mapping[str, str]) -> None:
        opened, recipe = _read(start)
        self.player.open(opened)
        self.player.recipe = recipe

    def link(self) -> dict[str, str]:
        return {"tab": "dynamics", **link.write(self.player.bench.name, self.player.shelf)}

    def frame(self) -> dict[str, Any]:
        scene = self.player.scene()
        plots = [p.as_data(scene.span, scene.cursor, p is scene.plots[-1]) for p in scene.plots]
        side = scene.analysis and scene.analysis.plot.as_data(scene.analysis.x_range(), None, True)
        return content_of(scene) | {"plots": plots, "side": side}

    def measures(self) -> Mapping[str, Measure]:
        return _measures(self.player.bench)

    def read(self, measure: str) -> tuple[str, Any]:
        label, value = super().read(measure)
        return " ".join(_SPOKEN.get(word, word) for word in label.split()), value

    def trial(self) -> Trial:
        bench, recipe = self.player.bench, self.player.recipe
        if not isinstance(bench, TimedBench):
            raise ValueError(f"The bench {bench.title} has no variables that change in time.")
        return bench.trial(recipe, bench.setup(recipe.values))

    def do_set(self, name: str, *words: str) -> None:
        if name not in (controls := self.player.bench.controls):
            raise ValueError(f"This bench has no {brief(name)}. Try: {', '.join(controls)}.")
        self.player.edit(name, " ".join(words))
        self.player.revision += 1

    def do_hold(self, stimulus: str = "a") -> None:
        self._switch(stimulus, True)

    def do_release(self, stimulus: str = "a") -> None:
        self._switch(stimulus, False)

    def do_pin(self) -> None:
        self.player.pin()

    def _switch(self, stimulus: str, on: bool) -> None:
        if not self.player.bench.knows_switch(stimulus):
            raise ValueError(f"This bench has no stimulus {brief(stimulus)}.")
        self.player.recipe = self.player.recipe.switched(stimulus, on)

"""What any prediction takes, however the draws went. It holds where a column cannot be followed.

A cell that starts without segments gains and strengthens synapses only when it wins.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from htm.fields import UNIT
from htm.memory.settings import MAX_SYNAPSES
from htm.runs.diagnosis.episodes import Episode
from htm.runs.diagnosis.findings import Finding
from htm.runs.diagnosis.hypotheses import Rules
from htm.runs.diagnosis.wording import threshold
from htm.wording import counted


_OTHER_WAYS_TO_LEARN = ("keeps_winners", "duplicates", "punishment_sign", "decrement_sign")


class _Prediction(NamedTuple):
    least: int
    step: int
    cell: int


class Prerequisites:
    """An episode's two most surprising predictions: after fewest wins, and from fewest cells."""

    def __init__(self, episode: Episode) -> None:
        self._givens = episode.givens
        self._wins = self._sources = _Prediction(2**62, 0, 0)
        if episode.start is None or len(episode.steps) == 1:
            return
        contexts: dict[int, list[frozenset[int]]] = defaultdict(list)  # Before each win of a cell.
        for step in episode.steps:
            if step.learn and step.was.active.size:
                winners = step.now.active if step.now.winners is None else step.now.winners
                was = episode.cell_set(step.was.active)
                for cell in winners.tolist():
                    contexts[cell].append(was)
            if step.now.predictive is None:
                continue
            active = episode.cell_set(step.now.active)
            for cell in np.setdiff1d(step.now.predictive, episode.start.cells).tolist():
                self._wins = min(self._wins, _Prediction(len(contexts[cell]), step.number, cell))
                known: set[int] = set()
                for was in reversed(contexts[cell]):
                    known |= was & active
                    if len(known) >= min(len(active), self._sources.least, MAX_SYNAPSES + 1):
                        break
                self._sources = min(self._sources, _Prediction(len(known), step.number, cell))

    def finding(self, rules: Rules) -> Finding | None:
        if not self._wins.step or any(map(rules.ask, _OTHER_WAYS_TO_LEARN)):
            return None
        values, heard = rules.hypothesis.values, self._sources.least
        if not rules.fires(heard):
            why = f"it can have synapses from only {heard} active cells, not {threshold(values)}"
            return self._impossible(self._sources, why)
        initial, connected, wins = self._givens.initial, self._givens.connected, self._wins.least
        if initial >= connected:
            return None
        if rules.ask("reinforce") == "connected":
            why = "if only connected synapses are reinforced, none of its own can ever connect"
            return self._impossible(self._wins, why)

        def highest(increment: float) -> int:
            return initial + (wins - 1) * round(increment * UNIT)

        if rules.decide("increment", lambda increment: highest(increment) < connected):
            reached = highest(values["increment"]) / UNIT
            why = f"after {counted(wins, 'win')} its synapses can be at most {reached:g}"
            return self._impossible(self._wins, why)
        return None

    def _impossible(self, prediction: _Prediction, why: str) -> Finding:
        _, step, cell = prediction
        message = f"Cell {cell} is predictive, but {why}."
        column = cell // self._givens.width
        return Finding(step, "predict", column, "false_prediction", message, [], [cell])

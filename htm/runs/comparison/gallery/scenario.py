"""One entry of the gallery: what paper and code say, and a tiny run on which they part."""

import dataclasses
from typing import Any

from htm.memory import Settings
from htm.runs.comparison.plan import Plan
from htm.runs.recipe import Recipe
from htm.streams import SymbolStream

# Three columns to a symbol and two cells to a column, with nothing left to chance.
_TINY = {
    "cells_per_column": 2,
    "activation_threshold": 2,
    "matching_threshold": 2,
    "max_new_synapses": 3,
    "draws": "lowest",
}


@dataclasses.dataclass(frozen=True)
class Scenario:
    """Both sides follow NuPIC's rules, except that each has its own value of `field`."""

    name: str
    title: str
    field: str
    values: tuple[Any, Any]  # A's, then B's.
    formula: str  # LaTeX, of what the paper prints. Empty where it prints nothing.
    paper: str  # What side A does, in words.
    code: str  # What side B does.
    story: str  # What to look for in the run.
    sequences: str
    step: int  # Where the sides first differ at `level`.
    level: str = "synapses"
    settings: dict[str, Any] = dataclasses.field(default_factory=dict)
    stream: dict[str, Any] = dataclasses.field(default_factory=dict)
    seed: int = 0
    sides: tuple[str, str] = ("Paper", "Code")

    def plan(self) -> Plan:
        """The comparison, at the step of the difference."""
        coding = {"width": 3, "codes": "blocks", **self.stream}
        stream = SymbolStream(sequences=self.sequences, **coding)
        n_symbols = len({symbol for sequence in stream.parsed for symbol in sequence})
        values = {**_TINY, "columns": n_symbols * stream.width, **self.settings}
        base = Recipe(Settings(rules="nupic", **values), stream, self.seed)
        a, b = ({self.field: value} for value in self.values)
        return Plan(base, a, b, self.step)

    def traces(self) -> list[dict[str, Any]]:
        """A case for each side, with the whole state after every step. See `traces.to_bytes`."""
        return self.plan().open().traces(*(f"{self.name}-{side.lower()}" for side in self.sides))

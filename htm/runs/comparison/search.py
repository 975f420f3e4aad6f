"""A search for a first difference that keeps what it has found when the budget ends it."""

from dataclasses import dataclass
from typing import Any

from htm.runs.budget import OverBudgetError
from htm.runs.comparison.differences import Difference
from htm.runs.comparison.pair import Comparison


@dataclass(frozen=True)
class Search:
    """`step` is that of the first difference if the sides differ, and else the last searched."""

    level: str
    step: int
    differs: bool
    difference: Difference | None = None  # Also None if there was no room to find its cause.
    over_budget: bool = False

    def to_dict(self) -> dict[str, Any] | None:
        if self.difference:
            return self.difference.to_dict()
        return {"step": self.step, "cause": None} if self.differs else None


def search(comparison: Comparison, level: str, steps: int) -> Search:
    try:
        difference = comparison.first_difference(level, steps)
    except OverBudgetError:
        first = comparison.log.first.get(level)
        step = comparison.end if first is None else first
        return Search(level, step, first is not None, over_budget=True)
    return Search(level, comparison.step, difference is not None, difference)

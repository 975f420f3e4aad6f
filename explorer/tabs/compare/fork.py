"""One comparison as the tab holds it."""

from collections.abc import Iterator
from dataclasses import replace

from explorer.tabs.compare.link import Focus, plan_fields
from htm.runs import Run
from htm.runs.comparison import SEARCH_STEPS, Comparison, Difference, Plan


class Fork:
    """Two sides forked from the run `origin`, and what has been found in them."""

    def __init__(self, plan: Plan, origin: Run, focus: Focus) -> None:
        self.plan, self.origin, self.focus = plan, origin, focus
        self.comparison = Comparison.forked(origin, plan.a, plan.b)
        self.plan_fields = plan_fields(plan)
        self._outcome: Difference | None = None  # Of the latest search.
        self._search: tuple[str, int] | None = None  # Its level, and the step at which it ended.

    @property
    def searched(self) -> bool:
        """Whether the step on screen is where the search for `focus.find` ended."""
        return self._search == (self.focus.find, self.comparison.step)

    @property
    def finding(self) -> Difference | None:
        """The first difference that was asked for, while its step is on screen."""
        return self._outcome if self.searched else None

    def fields(self) -> dict[str, str]:
        focus = self.focus if self.finding else replace(self.focus, find=None)
        return focus.fields() | self.plan_fields | {"step": str(self.comparison.step)}

    def opening(self) -> Iterator[float]:
        """Go to the plan's step. It wins over the focus's level, if the two do not agree."""
        level, steps = self.focus.find, self.plan.step - self.comparison.start
        if level:
            yield from self.searching(level, steps or SEARCH_STEPS)
        if steps or not level:
            yield from self.comparison.seeking(self.plan.step)

    def searching(self, level: str, steps: int) -> Iterator[float]:
        alike = not self.comparison.disagreements()
        self._outcome = None if alike else (yield from self.comparison.searching(level, steps))
        self._search = level, self.comparison.step

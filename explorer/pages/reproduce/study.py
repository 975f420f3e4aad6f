"""What a figure and a sweep have in common, as the tab sees them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from htm.experiments import Result, Trial

MOST_RUNS = 1_000
MOST_STEPS = 200_000

Results = Mapping[Trial, Result]
Rows = list[dict[str, Any]]


class Study(Protocol):
    name: str  # For a file.
    title: str
    command: str
    trials: list[Trial]

    def scene(self, results: Results) -> dict[str, Any]:
        """For its view in explorer/views/reproduce."""

    def recipe(self, point: Mapping[str, Any], results: Results) -> Any:
        """Of the run behind a point that the view reports."""

    def runs(self, results: Results) -> Rows: ...

    def means(self, results: Results) -> Rows: ...


def words_of(text: str) -> list[str]:
    """Settings as typed, on one line or several.

    >>> words_of("strict = true, false  noise=1\\n\\norder=10")
    ['strict = true, false', 'noise=1', 'order=10']
    """
    return [word for word in re.split(r"\s*\n\s*|\s+(?=[\w-]+\s*=)", text.strip()) if word]


def require_few_steps(values: Iterable[Any]) -> None:
    for steps in values:
        if isinstance(steps, int) and steps > MOST_STEPS:
            raise ValueError(
                f"The page takes up to {MOST_STEPS:,} steps a run, not {steps:,}. The command "
                "takes more."
            )

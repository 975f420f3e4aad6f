"""All that the controller knows of how runs are made. scheduler.py makes them in processes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from htm.experiments import Result, Trial


@dataclass
class Account:
    """The processor time that one visitor's runs have had."""

    seconds: float = 0.0


class Order:
    """One press of Run. Once it is placed, its visitor may only read it, and `end` it.

    With `fresh`, runs are made again although they are in the archive.
    """

    def __init__(
        self,
        trials: Iterable[Trial],
        account: Account,
        most_seconds: float = math.inf,
        fresh: bool = False,
    ) -> None:
        self.account, self.most_seconds, self.fresh = account, most_seconds, fresh
        self.waiting = dict.fromkeys(trials)
        self.size = len(self.waiting)
        self.results: dict[Trial, Result] = {}
        self.news = 0  # Goes up with each change to `results`.
        self.seconds = 0.0
        self.ended, self.why = not self.waiting, ""

    def end(self, why: str = "") -> None:
        self.why, self.ended = why, True

    def take(self, trial: Trial, result: Result) -> None:
        self.results[trial] = result
        self.news += 1
        if result.finished:
            del self.waiting[trial]
            if not self.waiting:
                self.end()


class Runner(Protocol):
    """Makes the runs of all the visitors. None of its methods waits for a run."""

    @property
    def orders(self) -> Sequence[Order]:
        """Those that have not ended."""

    def place(self, order: Order) -> None:
        """Give the order its results as they come, until it ends."""

    def is_serving(self, order: Order) -> bool:
        """Whether one of its runs is being made now."""

    def stored(self, trial: Trial) -> Result | None:
        """The result, if anyone has finished this run before."""

"""What the benches share in working out results from their state."""

from collections.abc import Iterator, Mapping
from typing import Any

from explorer.pages.novelty.benches.state import BenchState
from explorer.pages.novelty.benches.verdicts import Cut, Outcome, cut_at, own_cut
from explorer.pages.novelty.work import SCENE, Memo, Ongoing, Steps, Task
from htm.novelty import Calibration, Detector

LOADING = Task("Loading the data")


class Bench(BenchState):
    """Its jobs work out `end`, `parts` and `outcomes`."""

    def __init__(self) -> None:
        self.end = 0
        self.memo = Memo()
        self.parts: dict[str, Any] = {}
        self.outcomes: dict[str, Outcome] = {}
        super().__init__()

    # What a bench fills in.

    def table(self, outcomes: Mapping[str, Outcome]) -> Any:
        raise NotImplementedError

    def _scene(self) -> Steps[Any]:
        """Sets `end` and the part "scene", and returns the data."""
        raise NotImplementedError

    def _panel(self, key: str) -> Steps[None]:
        """Sets the detector's outcome, and its parts "NAME:key"."""
        raise NotImplementedError

    # The rest.

    def running(self) -> list[str]:
        return list(self.shown)

    def jobs(self) -> dict[str, Iterator[Task]]:
        owners = [SCENE, *self.running()]
        self.memo.keep_only(owners)
        self.outcomes = {key: each for key, each in self.outcomes.items() if key in owners}
        self.parts = {k: part for k, part in self.parts.items() if k.partition(":")[2] in owners}
        return {key: self._guarded(key) for key in owners}

    def picture(self) -> dict[str, Any]:
        return dict(self.parts)

    def measured_end(self) -> int:
        for _ in self._guarded(SCENE):
            pass
        return self.end

    def _data(self) -> Any:
        """What the scene's job returns, at once."""
        steps = self._scene()
        while True:
            try:
                next(steps)
            except StopIteration as end:
                return end.value

    def _guarded(self, key: str) -> Iterator[Task]:
        """What cannot be done is said in its own place on the page."""
        try:
            yield from self._panel(key) if key else self._scene()
        except ValueError as error:
            self.outcomes.pop(key, None)
            self.parts = {k: v for k, v in self.parts.items() if k.partition(":")[2] != key}
            self.parts[f"reading:{key}" if key else "scene"] = {"trouble": str(error)}
            self.end = self.end if key else 0

    def _settle(self, key: str, outcome: Outcome) -> None:
        self.outcomes[key], self.parts[f"reading:{key}"] = outcome, outcome.reading()

    def _cut(self, key: str, basis: object, detector: Detector, fresh: Any) -> Steps[Cut]:
        """From `fresh` normal rows if there are any, and otherwise by cross-validation."""
        asked, label = self.values["cut"], f"Finding a threshold for {detector.card.title}"
        if asked == "own" and (own := detector.own_threshold()) is not None:
            return own_cut(own)
        if fresh is None:
            folds = self.memo.now(key, "folds", basis, lambda: Ongoing(detector.calibrating()))
            yield from folds.steps(lambda done: Task(f"{label} by refitting", done or 0))
            calibration = detector.calibration()
        else:
            calibration = yield from self.memo.later(
                key, "fresh", basis, Task(label), lambda: Calibration(detector.novelty(fresh))
            )
        return cut_at(calibration, self.values["rate"], asked)

"""Every detector that applies, on one labelled table: ROC curves, AUC and time."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from explorer.pages.novelty.benches.bench import LOADING, Bench
from explorer.pages.novelty.benches.state import OWN, Drawn
from explorer.pages.novelty.benches.verdicts import Outcome, rate_field, share
from explorer.pages.novelty.own_file import OwnColumns
from explorer.pages.novelty.work import SCENE, Steps, Task
from explorer.views.novelty import drawing
from htm.novelty import (
    DETECTORS,
    EXAMPLES,
    LABELLED,
    Detector,
    Entry,
    Split,
    entrants,
    judge,
    leaderboard,
)
from htm.wording import counted

SECONDS = 3.0  # For one detector, which is given a sample of a table that would take longer.
_GROUPS = {"vectors": "Clouds", "sets": "Sets", "patterns": "Patterns", "series": "Series"}


class Options(Drawn):
    rate = rate_field(5)


class Leaderboard(Bench):
    """All detectors run. Those that are `shown` have their curves picked out."""

    name = "leaderboard"
    OPTIONS = Options
    IN_VIEW = ("rate",)
    OPENING = "wine_0", ("mahalanobis", "gwr")
    FILE = OwnColumns

    def __init__(self) -> None:
        super().__init__()
        self._made_for: dict[str, object] = {}  # The data that each entry is of.

    def examples(self) -> Mapping[str, tuple[str, str]]:
        real = {key: (each.title, "Real tables") for key, each in LABELLED.items()}
        return real | {key: (each.title, _GROUPS[each.kind]) for key, each in EXAMPLES.items()}

    def takes(self, detector: type[Detector]) -> bool:
        return True

    def about(self) -> str:
        return super().about() or LABELLED[self.data].about

    def running(self) -> list[str]:
        """The job of one that does not apply ends as soon as the table is loaded."""
        return list(DETECTORS)

    def picture(self) -> dict[str, Any]:
        """Results for other data are not left standing until they are replaced."""
        basis = self._basis()
        return {
            name: part
            for name, part in self.parts.items()
            if name == "scene" or self._made_for.get(name.partition(":")[2]) == basis
        }

    def _basis(self) -> tuple[Any, ...]:
        return (self.own,) if self.data == OWN else (self.data, self.values["seed"])

    def _load(self) -> tuple[Split, str, list[str]]:
        if self.own and self.data == OWN:
            table, kind = self._own_data(), "vectors"
            if table.labels is None:
                raise ValueError(
                    "A leaderboard needs a column that says which rows are normal, such as one "
                    "of “ok” and “faulty”. Choose it under Label, or add one to the table."
                )
            split = Split.labelled(table.values, table.labels, self.own.choices["normal"].now)
        else:
            example = (LABELLED | EXAMPLES)[self.data]
            split, kind = example.draw(self.values["seed"]), example.kind
        return split, kind, entrants(split, kind)

    def _scene(self) -> Steps[tuple[Split, str, list[str]]]:
        loaded = yield from self.memo.later(SCENE, "split", self._basis(), LOADING, self._load)
        split = loaded[0]
        self.unscaled = split.scaled
        self.parts["scene"] = {
            "account": f"Each learns {counted(len(split.train), 'normal row')}, and then scores "
            f"{(~split.novel).sum():,} more and {split.novel.sum():,} novel ones.",
            "rate": self.values["rate"] / 100,
            "found": f"Found at {self.values['rate']:g}%",
        }
        return loaded

    def _panel(self, key: str) -> Steps[None]:
        split, kind, keys = yield from self._scene()
        if key not in keys:
            self.outcomes.pop(key, None)
            return
        detector, settings, origin = DETECTORS[key], self.resolved(key), self._basis()
        basis, trying = (split, settings), Task(f"Trying {detector.card.title}")

        def run() -> tuple[Entry, list[float]]:
            [entry] = leaderboard(split, [detector(**settings)], kind, SECONDS)
            return entry, drawing.thinned_curve(*entry.roc[:2]) if entry.roc else []

        entry, curve = yield from self.memo.later(key, "entry", basis, trying, run)
        found = entry.roc.found_at(self.values["rate"] / 100) if entry.roc else math.nan
        notes = [entry.trouble] if entry.trouble else list(entry.notes)
        if self.is_failing(key):
            own = detector.card.failure.own_threshold
            trial = yield from self.memo.later(
                key, "trial", basis, trying, lambda: judge(detector(**settings), split, 0.05, own)
            )
            notes.append(
                f"At its threshold it misses {share(trial.missed)} of the novel rows, with "
                f"{share(trial.false_alarms)} false alarms."
            )
        self.outcomes[key] = Outcome(entry, shares={"auc": entry.auc, "found": found})
        self._made_for[key] = origin
        self.parts[f"entry:{key}"] = {
            "key": key,
            "title": entry.title,
            "curve": curve,
            "note": " ".join(notes),
        } | ({"auc": entry.auc, "found": share(found), "seconds": entry.seconds} if curve else {})

    def table(self, outcomes: Mapping[str, Outcome]) -> Any:
        ranked = sorted(outcomes.values(), key=lambda each: -np.nan_to_num(each.model.auc, nan=-1))
        entries = [each.model for each in ranked]
        return {
            "detector": [entry.key for entry in entries],
            "title": [entry.title for entry in entries],
            "auc": [entry.auc for entry in entries],
            f"found at {self.values['rate']:g}% false alarms": [e.shares["found"] for e in ranked],
            "seconds": [entry.seconds for entry in entries],
            "notes": [" ".join(filter(None, [entry.trouble, *entry.notes])) for entry in entries],
        }

"""One series, read from its start by each detector, with the scores and alarms beneath it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from explorer.pages.novelty.benches.bench import LOADING, Bench
from explorer.pages.novelty.benches.state import OWN, Drawn
from explorer.pages.novelty.benches.verdicts import (
    Cut,
    Outcome,
    cut_at,
    cut_field,
    own_cut,
    rate_field,
    share,
    verdicts,
)
from explorer.pages.novelty.own_file import OwnSeries
from explorer.pages.novelty.work import SCENE, Ongoing, Steps, Task
from explorer.views.novelty import drawing, strips
from htm.fields import Choice, Count
from htm.novelty import DETECTORS, EXAMPLES, Detector, Example
from htm.novelty.following import MOST_NORMAL, Followed, follow
from htm.novelty.rows import LARGEST
from htm.novelty.settings import Automatic, InSeriesUnits
from htm.streams import DATASETS, Series

MOST_ROWS = 25_000


class Options(Drawn):
    rate = rate_field(1)
    span = Choice(
        default="all",
        objects={"All": "all", "2,000": "2000", "500": "500", "150": "150"},
        label="Rows in view",
        doc="The view follows the latest row. Click the series to go to one.",
    )
    window = Count(
        8,
        bounds=(2, 64),
        label="Window",
        doc="A detector of points takes so many values in a row as one point.",
    )
    normal = Automatic(
        bounds=(5, 90),
        label="Normal start, %",
        doc="This much of the series is taken to be normal. Its later half sets the thresholds.",
    )
    cut = cut_field("fresh", "own")


@dataclass(frozen=True, eq=False)
class Stream:
    series: Series
    faults: tuple[range, ...] = ()  # The rows of each that is known.
    normal: int | None = None
    note: str = ""

    @cached_property
    def deviation(self) -> float:
        known = self.series.values[~np.isnan(self.series.values)].clip(-LARGEST, LARGEST)
        return float(known.std()) if len(known) else 0.0


class Streams(Bench):
    """Scores never depend on later rows, so a step only uncovers one more."""

    name = "series"
    OPTIONS = Options
    IN_VIEW = ("rate", "span")
    TELLING = ("prediction_error", "kalman", "hmm", "gwr", "htm_likelihood", "habituating")
    OPENING = "odd_shapes", ("prediction_error", "gwr", "habituating")
    FILE = OwnSeries

    _deviation = 1.0  # Of the series.

    def examples(self) -> Mapping[str, tuple[str, str]]:
        made = (each for each in EXAMPLES.values() if each.kind == "series")
        return {each.key: (each.title, "With known faults") for each in made} | {
            name: (each.label + " (download)" * (not each.at_hand), each.group.capitalize())
            for name, each in DATASETS.items()
            if name not in EXAMPLES
        }

    def takes(self, detector: type[Detector]) -> bool:
        return detector.kind in ("series", "vectors")

    def offered(self) -> list[str]:
        return sorted(super().offered(), key=lambda key: DETECTORS[key].kind != "series")

    def about(self) -> str:
        return super().about() or DATASETS[self.data].about

    def setting(self, key: str, name: str) -> dict[str, Any]:
        control, declared = super().setting(key, name), DETECTORS[key].param[name]
        if isinstance(declared, InSeriesUnits):
            control["low"], control["high"] = declared.span_for(self._deviation)
        return control

    def _case(self, example: Example, own_threshold: bool) -> dict[str, str]:
        plain = {"normal": "auto", "cut": "own" if own_threshold else "fresh"}
        return super()._case(example, own_threshold) | plain

    def _load(self) -> Stream:
        if self.data in EXAMPLES:
            split = EXAMPLES[self.data].draw(self.values["seed"])
            start = len(split.train)
            edges = start + np.flatnonzero(np.diff(split.novel, prepend=False, append=False))
            faults = tuple(range(*each) for each in edges.reshape(-1, 2).tolist())
            return Stream(Series(np.r_[split.train, split.test]), faults, start)
        if self.data == OWN:
            series, faults = self._own_data(), ()
        else:
            entry = DATASETS[self.data]
            series, faults = entry.load(), tuple(rows for _, rows in entry.faults)
        if len(series) <= MOST_ROWS:
            return Stream(series, faults)
        note = f"These are the first {MOST_ROWS:,} of {len(series):,} rows."
        times = None if series.times is None else series.times[:MOST_ROWS]
        return Stream(Series(series.values[:MOST_ROWS], times, column=series.column), note=note)

    def _normal(self, stream: Stream) -> int:
        percent, rows = self.values["normal"], len(stream.series)
        usual = stream.normal or min(rows // 3, MOST_NORMAL)
        return int(rows * percent / 100) if percent else usual

    def _read(self) -> int:
        return self.end if self.step is None else min(self.step, self.end)

    def _in_view(self) -> range:
        """It moves on by half its width at a time."""
        span = self.end if self.values["span"] == "all" else min(int(self.values["span"]), self.end)
        half = max(1, span // 2)
        first = min(max(0, (self._read() - 1) // half - 1) * half, self.end - span)
        return range(first, first + span)

    def _scene(self) -> Steps[Stream]:
        basis = (self.own,) if self.data == OWN else (self.data, self.values["seed"])
        stream = yield from self.memo.later(SCENE, "stream", basis, LOADING, self._load)
        self.end, self._deviation = len(stream.series), stream.deviation
        rows, normal = self._in_view(), self._normal(stream)

        def draw() -> dict[str, Any]:
            return strips.series(stream.series.values, rows) | {
                "label": stream.series.column[:40],
                "normal": normal,
                "faults": [[each.start, each.stop] for each in stream.faults],
                "note": stream.note,
            }

        self.parts["scene"] = self.memo.now(SCENE, "drawn", (stream, rows, normal), draw)
        return stream

    def _panel(self, key: str) -> Steps[None]:
        stream = yield from self._scene()
        kind, settings, memo = DETECTORS[key], self.resolved(key), self.memo
        window, normal, rows = self.values["window"], self._normal(stream), self._in_view()
        basis = stream, settings, normal, window if kind.kind == "vectors" else 0

        def begin() -> Ongoing:
            return Ongoing(follow(kind(**settings), stream.series, window, normal))

        def reading(so_far: Followed | None) -> Task:
            return Task(f"{kind.card.title} is reading", so_far.done / self.end if so_far else 0)

        followed = yield from memo.now(key, "followed", basis, begin).steps(reading)
        own, asked = followed.own_threshold, self.values["cut"]
        cut = cut_at(followed.calibration, self.values["rate"], asked)
        if own is not None and (asked == "own" or math.isnan(cut.threshold)):
            cut = own_cut(own)
        elif math.isnan(cut.threshold):
            cut = Cut(note="No threshold: it gave no score in the normal start. Lengthen that.")
        scores = memo.now(key, "scores", basis, lambda: followed.scores)
        outcome = self._outcome(stream, scores, cut, window * (kind.kind == "vectors"))
        notes = (*outcome.notes, *followed.detector.notes)
        self._settle(key, replace(outcome, notes=notes, chosen=followed.detector.chosen))
        drawn = basis, rows, repr(cut.threshold)
        self.parts[f"strip:{key}"] = memo.now(
            key, "strip", drawn, lambda: strips.scores(scores, rows, cut.threshold, normal)
        )
        if key != self.focus:
            self.parts.pop(f"inside:{key}", None)
            return
        looking = Task(f"Looking into {kind.card.title}")
        insides = yield from memo.later(key, "insides", basis, looking, followed.insides)
        frame = strips.window(stream.series.values, rows)
        self.parts[f"inside:{key}"] = memo.now(
            key, "inside", (basis, rows), lambda: drawing.insides(insides, frame, rows)
        )

    def _outcome(self, stream: Stream, scores: Any, cut: Cut, window: int) -> Outcome:
        """Alarms count from the end of the normal start, up to the latest row.

        A fault lasts for as long as it is in the window.
        """
        read, start = self._read(), self._normal(stream)
        alarms, counted = scores > cut.threshold, np.zeros(self.end, bool)
        counted[start:read] = True
        known = [range(each.start, each.stop + max(0, window - 1)) for each in stream.faults]
        faults = [each for each in known if start <= each.start < read]
        during = [alarms[each.start : min(each.stop, read)] for each in faults]
        found = sum(bool(each.any()) for each in during)
        for each in known:
            counted[each.start : each.stop] = False
        shares = {"false_alarms": float(alarms[counted].mean()) if counted.any() else 0.0}
        facts = {}
        if stream.faults:
            shares["found"] = float(np.mean(np.hstack(during))) if faults else 0.0
            facts["Faults hit"] = (
                f"{found} of {len(faults)} ({share(shares['found'])} of their rows)"
            )
        others = "Alarms elsewhere" if stream.faults else "Alarms"
        facts[others] = f"{alarms[counted].sum():,} ({share(shares['false_alarms'])})"
        notes = (f"Over a window of {window} values.",) if window else ()
        score = float(scores[read - 1]) if read else math.nan
        return Outcome(scores, cut, score, shares, facts, notes)

    def table(self, outcomes: Mapping[str, Outcome]) -> Any:
        series = self._data().series
        table: dict[str, Any] = {"row": np.arange(1, len(series) + 1)}
        table |= {} if series.times is None else {"time": series.times}
        table["value"] = series.values
        for key, each in outcomes.items():
            table |= {f"{key} score": each.model, f"{key} verdict": verdicts(each.model, each.cut)}
        return table

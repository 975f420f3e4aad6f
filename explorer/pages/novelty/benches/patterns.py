"""Pictures of a few pixels: what each detector recalls of one, and what is left over."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.pages.novelty.benches.bench import LOADING, Bench
from explorer.pages.novelty.benches.state import BLANK, Drawn
from explorer.pages.novelty.benches.verdicts import (
    Outcome,
    cut_field,
    over,
    rate_field,
    share,
    verdicts,
)
from explorer.pages.novelty.work import SCENE, Steps, Task
from explorer.views.novelty import drawing
from htm.fields import Count, brief
from htm.novelty import DETECTORS, EXAMPLES, Detector, Example, Recalling
from htm.novelty.examples.patterns import flipped
from htm.novelty.rows import Floats

MOST_STORED, MOST_OWN = 600, 40
BLANK_SIDE = 8
_THUMBNAILS = 12
_COPIES, _SMUDGED = 200, 0.1  # Stand in for fresh normal patterns, with this share flipped.


class Options(Drawn):
    rows = Count(
        3, bounds=(2, MOST_STORED), label="Patterns stored", doc="How many count as normal."
    )
    noise = Count(
        4, bounds=(0, 25), label="Flipped pixels", doc="So many pixels of the input are inverted."
    )
    rate = rate_field(5)
    cut = cut_field("own", "fresh", "folds")


@dataclass(frozen=True, eq=False)
class Gallery:
    """Each is (patterns, rows, columns) of 0 and 1."""

    stored: Floats
    normal: Floats
    novel: Floats
    most: int = 0  # That the example can store.


class Patterns(Bench):
    """A step stores one more pattern."""

    name = "patterns"
    OPTIONS = Options
    IN_VIEW = ("rows", "noise", "cut", "rate")
    TELLING = ("kohonen_oja", "hopfield", "fame", "art1", "mismatched_bits", "negative_selection")
    OPENING = "glyphs", ("kohonen_oja", "hopfield")
    SPEED = 5.0
    OF_THE_DATA = ("step", "input", "own")

    def __init__(self) -> None:
        super().__init__()
        self.unscaled, self._most = True, MOST_STORED

    def examples(self) -> Mapping[str, tuple[str, str]]:
        made = {e.key: (e.title, "Patterns") for e in EXAMPLES.values() if e.kind == "patterns"}
        return made | {BLANK: ("Nothing stored", "Your own")}

    def takes(self, detector: type[Detector]) -> bool:
        pictorial = detector.takes_grids or issubclass(detector, Recalling)
        return detector.kind == "patterns" or (detector.kind == "vectors" and pictorial)

    def about(self) -> str:
        return super().about() or "Draw on the grid, and press Store."

    def control(self, name: str) -> dict[str, Any]:
        return super().control(name) | ({"high": max(3, self._most)} if name == "rows" else {})

    def _case(self, example: Example, own_threshold: bool) -> dict[str, str]:
        plain = {"rows": str(example.rows), "own": "", "step": ""}
        cut = {"cut": "own" if own_threshold else "folds"}
        return super()._case(example, own_threshold) | plain | cut

    def fail(self, key: str) -> None:
        super().fail(key)
        gallery, expect = self._data(), DETECTORS[key].card.failure.expect
        wronged = gallery.normal if "false_alarms" in expect else gallery.novel
        self.do_input(_spelt(wronged[0]))

    # The input, and the visitor's own stored patterns. Each pixel is a bit, in hexadecimal.

    def _own_fields(self) -> dict[str, str]:
        return {"input": self.input, "own": ",".join(self.kept)}

    def set_input(self, text: str) -> None:
        """Without one, it is the first stored pattern."""
        self.input = text and self._checked(text)

    def set_own(self, text: str) -> None:
        if len(kept := [each for each in text.split(",") if each]) > MOST_OWN:
            raise ValueError(f"You can store {MOST_OWN} patterns of your own. Forget them first.")
        self.kept = tuple(map(self._checked, kept))

    def do_input(self, text: str) -> None:
        """What is drawn or picked is the input as it stands, with no more noise."""
        self.set_input(text)
        self.values["noise"] = 0

    def do_store(self, _: str) -> None:
        self.set_own(",".join([*self.kept, _spelt(self._given(self._data()))]))
        self.step = None

    def _pixels(self) -> int:
        return BLANK_SIDE**2 if self.data == BLANK else EXAMPLES[self.data].columns

    def _checked(self, text: str) -> str:
        digits = 2 * math.ceil(self._pixels() / 8)
        if not re.fullmatch(f"[0-9a-f]{{{digits}}}", text):
            raise ValueError(f"A pattern here is {digits} hexadecimal digits, not {brief(text)}.")
        return text

    def _grid(self, text: str, like: Floats) -> Floats:
        bits = np.unpackbits(np.frombuffer(bytes.fromhex(text), np.uint8), count=self._pixels())
        return bits.reshape(like.shape[1:]).astype(float)

    def _given(self, gallery: Gallery) -> Floats:
        stored = gallery.stored
        first = stored[0] if len(stored) else np.zeros(stored.shape[1:])
        clean = self._grid(self.input, stored) if self.input else first
        return flipped(clean, min(self.values["noise"], clean.size), self.values["seed"])

    # The scene, and each detector.

    def _load(self) -> Gallery:
        none = np.empty((0, BLANK_SIDE, BLANK_SIDE))
        ready, most = Gallery(none, none, none), 0
        if self.data != BLANK:
            example = EXAMPLES[self.data]
            split = example.draw(self.values["seed"], self.values["rows"])
            ready = Gallery(split.train, split.test[~split.novel], split.test[split.novel])
            most = len(example.draw(rows=MOST_STORED).train)
        stored = np.array([*ready.stored, *(self._grid(each, ready.stored) for each in self.kept)])
        return Gallery(stored.reshape(-1, *ready.stored.shape[1:]), ready.normal, ready.novel, most)

    def _scene(self) -> Steps[Gallery]:
        basis = self.data, self.values["seed"], self.values["rows"], self.kept
        gallery = yield from self.memo.later(SCENE, "gallery", basis, LOADING, self._load)
        self.end, self._most = len(gallery.stored), gallery.most
        stored = gallery.stored[: self.step]
        self.parts["scene"] = {
            "shape": gallery.stored.shape[1:],
            "input": _spelt(self._given(gallery)),
            "count": len(stored),
            "stored": [_spelt(each) for each in stored[-_THUMBNAILS:]],
            "novel": [_spelt(each) for each in gallery.novel[:_THUMBNAILS]],
            "own": len(self.kept),
        }
        return gallery

    def _panel(self, key: str) -> Steps[None]:
        gallery = yield from self._scene()
        kind, settings, memo = DETECTORS[key], self.resolved(key), self.memo
        stored, given = gallery.stored[: self.step], self._given(gallery)[None]
        if len(stored) < kind.least_rows:
            raise ValueError("It needs more patterns to learn from. Press Step, or Store.")
        basis, title = (gallery, len(stored), settings), kind.card.title

        def fit() -> tuple[Detector, Floats, Floats]:
            detector = kind(**settings).fit(_rows(stored, kind))
            return detector, _scores(detector, stored), _scores(detector, gallery.novel)

        fitting = Task(f"Fitting {title}")
        detector, known, novel = yield from memo.later(key, "fit", basis, fitting, fit)
        fresh, whence = memo.now(SCENE, "fresh", basis[:2], lambda: _fresh(gallery, len(stored)))
        folds = self.values["cut"] == "folds"
        cut = yield from self._cut(key, basis, detector, None if folds else _rows(fresh, kind))

        def meet() -> tuple[float, dict[str, Any]]:
            inside = drawing.insides(detector.insides(_rows(given, kind)))
            return float(_scores(detector, given)[0]), inside

        score, self.parts[f"inside:{key}"] = yield from memo.later(
            key, "met", (basis, given.tobytes()), Task(f"Probing {title}"), meet
        )
        shares = {"false_alarms": over(known, cut)}
        facts = {"Stored patterns called novel": share(shares["false_alarms"])}
        if len(novel):
            shares["found"] = over(novel, cut)
            facts["Novel patterns found"] = share(shares["found"])
        notes = ("" if folds or cut.normal is None else whence, *detector.notes)
        self._settle(key, Outcome(detector, cut, score, shares, facts, notes, detector.chosen))

    def table(self, outcomes: Mapping[str, Outcome]) -> Any:
        gallery = self._data()
        groups = {
            "stored": gallery.stored[: self.step],
            "novel": gallery.novel,
            "input": self._given(gallery)[None],
        }
        patterns = np.concatenate(list(groups.values()))
        table: dict[str, Any] = {
            "role": np.repeat(list(groups), [*map(len, groups.values())]),
            # Not digits, which a spreadsheet would take for one large number.
            "pixels": ["/".join(map("".join, np.where(each, "#", "."))) for each in patterns],
        }
        for key, outcome in outcomes.items():
            scores = _scores(outcome.model, patterns)
            table |= {f"{key} score": scores, f"{key} verdict": verdicts(scores, outcome.cut)}
        return table


def _fresh(gallery: Gallery, count: int) -> tuple[Floats, str]:
    """Normal patterns that are not among the first so many stored ones, and what they are."""
    stored, normal = gallery.stored, gallery.normal
    if len(normal) and not np.array_equal(normal, stored[: len(normal)]):
        return normal, ""
    bits = round(_SMUDGED * stored[0].size)
    copies = [flipped(stored[place % count], bits, place + 100) for place in range(_COPIES)]
    return np.array(copies), f"Normal means: stored, with up to {bits} pixels flipped."


def _spelt(pattern: Floats) -> str:
    return np.packbits(pattern > 0).tobytes().hex()


def _rows(grids: Floats, kind: type[Detector]) -> Floats:
    return grids if kind.takes_grids else grids.reshape(len(grids), math.prod(grids.shape[1:]))


def _scores(detector: Detector, grids: Floats) -> Floats:
    return detector.novelty(_rows(grids, type(detector)))

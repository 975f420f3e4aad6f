"""Adaptive resonance theory: a new category is a novelty (section 6)."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from htm.fields import Amount, Choice
from htm.novelty.bases.growing import Growing, spacing
from htm.novelty.bases.kernel_driven import floats
from htm.novelty.bases.kinds import PatternDetector, VectorDetector
from htm.novelty.bases.recalling import Recalling
from htm.novelty.card import Card, Failure
from htm.novelty.kernels import prototypes
from htm.novelty.parts.scaling import Scale
from htm.novelty.rows import Floats
from htm.novelty.settings import Automatic
from htm.novelty.shapes import Boxes, Chart, Curves, Shape
from htm.novelty.tracing import SAMPLE, coloured
from htm.novelty.windows import OverWindows

_DEVIATIONS = 4  # So many standard deviations are mapped onto ART's range of 0 to 1.
_CATEGORY = 1  # A column of the kernel's table.


def _vigilance() -> Any:
    return Automatic(
        bounds=(0, 1), softbounds=(0.5, 0.99), step=0.01, label="ρ vigilance",
        doc="A box's sides are on average at most 1 − ρ long. By default that is enough for about "
        "a 32nd of the rows, or more if the match is the score.",
    )  # fmt: skip


class _Art(Growing):
    _kernel = prototypes.art

    def _start(self, length: int, vigilance: float, by_distance: bool = False) -> None:
        self._vigilance, self._room = vigilance, length + self.max_units
        self._weights = np.zeros((length, self.max_units))
        rule = floats(vigilance, by_distance)
        self._state = self._weights, *self._no_units(), np.zeros(self.max_units), rule

    def _table_columns(self) -> int:
        return 2

    def _own_threshold(self) -> float | None:
        return 1 - self._vigilance


class FuzzyArt(_Art, VectorDetector):
    key = "fuzzy_art"
    card = Card(
        title="Fuzzy ART",
        family="maps",
        idea="Each category is a box. A point joins the best box that can stretch to hold it and "
        "stay small enough. If none can, the point is novel and starts a box.",
        equation=r"I = (x, 1 - x), \quad \text{try boxes by falling } "
        r"\frac{|I \wedge w|}{\alpha + |w|}"
        "\n"
        r"\text{accept if } \frac{|I \wedge w|}{|I|} \ge \rho, \text{ and then } "
        r"w \leftarrow I \wedge w",
        section="6",
        recalled="The survey describes ART in words. These are the rules of fuzzy ART.",
        chosen="By default the score is the distance from the nearest box, since the match also "
        "counts a box's size against it. Standardising maps four standard deviations onto 0 to 1, "
        "and values may lie outside that.",
        suits="ring",
        failure=Failure(
            "line",
            "Boxes follow the axes, so at low vigilance their empty corners count as normal.",
            {"missed": (0.3, 1)},
            {"vigilance": 0.1},
        ),
    )

    vigilance = _vigilance()
    read_out = Choice(
        default="distance", label="Novel means",
        objects={"far from every box": "distance", "a poor match": "match"},
        doc="The second scores one less the best match. Above 1 − ρ, the point would start a box.",
    )  # fmt: skip

    def _own_threshold(self) -> float | None:
        return super()._own_threshold() if self.read_out == "match" else None

    def _scale_for(self, rows: Floats) -> Scale:
        centre, unit = scale = super()._scale_for(rows)
        return (
            Scale(centre - unit * _DEVIATIONS / 2, unit * _DEVIATIONS)
            if self.standardise
            else scale
        )

    def _begin(self, rows: Floats) -> None:
        def from_data() -> float:
            # Small boxes give finer distances, but normal rows would keep starting new ones.
            sides = (1.5 if self.read_out == "distance" else 4) * spacing(rows, self._rng(), norm=1)
            return max(0.0, 1 - (sides / rows.shape[1] or 0.1))

        vigilance = self._automatic("vigilance", from_data)
        self._start(2 * rows.shape[1], vigilance, self.read_out == "distance")

    def _shapes(self, rows: Floats) -> Iterator[Shape]:
        weights = self._weights.T[: self.n_units]
        yield Boxes("Categories", weights[:, :2].copy(), 1 - weights[:, 2:])


class Art1(Recalling, _Art, PatternDetector):
    key = "art1"
    card = replace(
        FuzzyArt.card,
        title="ART1",
        idea="Each category keeps the pixels that all its patterns share. A pattern is novel if no "
        "category holds enough of its pixels.",
        equation=r"\text{accept if } \frac{|x \wedge w|}{|x|} \ge \rho, \text{ and then } "
        r"w \leftarrow x \wedge w",
        recalled="The survey describes ART in words. This is the binary case of fuzzy ART, without "
        "the complement.",
        chosen="The score is one less the best match. What it recalls is the accepting category.",
        suits="noisy_glyphs",
        failure=Failure(
            "half_glyphs",
            "Only the pixels that are on are checked, so any part of a known pattern passes.",
            {"missed": (0.99, 1)},
            own_threshold=True,
        ),
    )
    warm_up = 1
    last_review = 0

    vigilance = Amount(
        0.75, bounds=(0, 1), step=0.01, label="ρ vigilance",
        doc="The share of a pattern's lit pixels that a category must hold.",
    )  # fmt: skip

    def _begin(self, rows: Floats) -> None:
        self._start(rows.shape[1], float(self.vigilance))

    def _recall(self, rows: Floats) -> Floats:
        chosen = self._run(rows, False)[:, _CATEGORY].astype(int)
        return np.where(chosen[:, None] < 0, -1.0, 2 * self._weights.T[chosen] - 1)


class CaudellNewman(OverWindows):
    key = "caudell_newman"
    card = replace(
        FuzzyArt.card,
        title="ART over a series (Caudell–Newman)",
        family="change",
        idea="Sort each stretch of the series into ART's categories. While all is normal the same "
        "few are used in turn, and trouble shows as new ones.",
        chosen="Fuzzy ART on a sliding window, scored by one less the best match.",
        suits="spikes",
        failure=Failure(
            "repeated_fault",
            "A fault makes its categories the first time, and is at home in them ever after.",
            {"missed": (0.6, 1)},
            own_threshold=True,
        ),
    )

    vigilance = _vigilance()

    def _unfitted(self) -> FuzzyArt:
        return FuzzyArt(vigilance=self.vigilance, read_out="match", seed=self.seed)

    def _table_columns(self) -> int:
        return 3

    def _meet(self, windows: Floats) -> Floats:
        art = self._inner
        before = art.n_units
        table = art._run(art._working(windows), True)
        return np.c_[table, np.maximum.accumulate(table[:, _CATEGORY] + 1).clip(before)]

    def _drawn(self, at: Any, values: Floats, table: Floats) -> Iterator[Shape | Chart]:
        yield coloured("Category", at, values, table[:, _CATEGORY])
        lines = {"In use": table[:, _CATEGORY] + 1, "Made so far": table[:, 2]}
        yield Curves("Categories", SAMPLE, "Category", at, lines, "dots")

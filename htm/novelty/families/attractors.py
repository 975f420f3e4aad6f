"""Three ways to ask a Hopfield network whether it has met a pattern (sections 7.3-7.4)."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

import numpy as np

from htm.fields import Flag
from htm.novelty.bases.kernel_driven import KernelDriven
from htm.novelty.bases.kinds import PatternDetector
from htm.novelty.bases.recalling import Recalling
from htm.novelty.card import Card, Failure
from htm.novelty.kernels import attractors
from htm.novelty.rows import Floats
from htm.novelty.shapes import Chart, Curves, HeatMap, Histogram
from htm.wording import counted

CAPACITY = 0.023  # Times N² patterns, at which FamE errs about once in a hundred.
_SAMPLED = 1_000  # Patterns in a histogram.
_SHOWN_SWEEPS = 4
_WEIGHTS = r"w = \frac{1}{N} \sum_p x_p x_p^\top, \quad w_{ii} = 0"
_RECALLED = "The weights are the usual Hebbian ones."


class _Hebbian(KernelDriven, PatternDetector):
    _kernel = attractors.hebbian
    _read_out: ClassVar[int]
    warm_up = 1
    last_review = 0
    most_columns = 1_024
    recognises = True

    def _begin(self, rows: Floats) -> None:
        self._room = bits = rows.shape[1]
        self._sums = np.zeros((bits, bits))
        self._state = self._sums, self._read_out

    def _learn(self, rows: Floats) -> None:
        """One product stores them all, without the scores that the kernel would work out."""
        self._sums += rows.T @ rows
        np.fill_diagonal(self._sums, 0)


class _Settling(Recalling, _Hebbian):
    def _states(self, row: Floats) -> Floats:
        """The row, and the state after each sweep that changes it."""
        states = [row]
        while attractors.sweep(state := states[-1].copy(), self._sums):
            states.append(state)
        return np.array(states)

    def _recall(self, rows: Floats) -> Floats:
        return np.array([self._states(row)[-1] for row in rows])

    def _charts(self, rows: Floats) -> Iterator[Chart]:
        yield from super()._charts(rows)
        if not len(rows):
            return
        changes = np.diff(self._states(rows[-1]), axis=0) / 2
        for number, change in enumerate(changes[:_SHOWN_SWEEPS], 1):
            yield HeatMap(f"Flipped in sweep {number}", self._as_grid(change), (-1, 1))
        flips = np.append(np.abs(changes).sum(axis=1), 0)
        sweeps = np.arange(1.0, len(flips) + 1)
        yield Curves("Settling", "Sweep", "Bits flipped", sweeps, {"Flips": flips}, "bars")


class Hopfield(_Settling):
    key = "hopfield"
    card = Card(
        title="Hopfield stability (Jagota)",
        family="attractors",
        idea="Stored patterns are the network's resting states. A pattern is novel if any of its "
        "bits wants to flip.",
        equation=_WEIGHTS + "\n" + r"\text{familiar if } \operatorname{sign}(w x) = x",
        section="7.3",
        recalled=_RECALLED,
        chosen="The score is the number of bits that want to flip.",
        suits="few_patterns",
        failure=Failure(
            "random_patterns",
            "Beyond about 0.14 N patterns the stored ones are no longer stable, and are rejected.",
            {"false_alarms": (0.9, 1)},
            own_threshold=True,
        ),
    )
    _read_out = attractors.UNSTABLE_BITS

    def _own_threshold(self) -> float:
        return 0.0


class SettlingTime(_Settling):
    key = "settling_time"
    card = Card(
        title="Time to settle (stand-in for Ho–Rouat)",
        family="attractors",
        idea="A network comes to rest quickly from a pattern that it knows, and slowly from one "
        "that it does not.",
        equation=_WEIGHTS + "\n" + r"\text{novelty} = \#\{\text{sweeps that flip a bit}\}",
        section="7.4, eqs. 71–72",
        stand_in="Ho and Rouat's sheet of spiking cells cannot be rebuilt from the survey, which "
        "gives no reset, learning rule or test for rest. This counts a Hopfield network's sweeps.",
        erratum="Eq. 72 sums over i where it must be j, and uses the spikes of the next step.",
        suits="few_patterns",
        failure=Failure(
            "inverted_patterns",
            "A pattern's negative is just as stable as the pattern, though it was never stored.",
            {"missed": (1, 1)},
        ),
    )
    _read_out = attractors.SWEEPS


class Energies(NamedTuple):
    stored: Floats  # Of a thousand patterns at most.
    fresh: Floats  # Of a thousand random ones.
    rejected: float  # The share of the former that seem novel, by FamE's own threshold.
    accepted: float  # The share of the latter that seem stored.


class Fame(_Hebbian):
    key = "fame"
    card = Card(
        title="Familiarity by energy (FamE)",
        family="attractors",
        idea="Do not recall a pattern, but only read its energy, which is low if it was stored. "
        "That works for about 0.023 N² patterns, where recall fails at 0.14 N.",
        equation=_WEIGHTS + "\n" + r"E = -\tfrac12\, x^\top w\, x, \quad \text{novel if } E > -N/4",
        section="7.3, eqs. 68–70",
        erratum="Eqs. 69–70 describe 2E. A stored pattern has E = −N/2, so the printed threshold "
        "of −N/2 rejects half of them. It belongs at −N/4.",
        recalled=_RECALLED,
        suits="random_patterns",
        failure=Failure(
            "binary_digits",
            "It needs unrelated patterns. Digits share so many pixels that any seems familiar.",
            {"missed": (0.99, 1)},
            own_threshold=True,
        ),
    )
    _read_out = attractors.ENERGY

    as_printed = Flag(
        False, label="Eqs. 69–70 as printed", doc="Puts its own threshold at −N/2 instead of −N/4."
    )

    def energies(self) -> Energies:
        self._require_fit()
        random = self._rng().spawn(1)[0].random((_SAMPLED, self._columns))
        stored, fresh = self._score(self._kept()), self._score(np.where(random < 0.5, 1.0, -1.0))
        cut = self._own_threshold()
        rejected = np.sum(stored > cut) / max(len(stored), 1)
        return Energies(stored, fresh, float(rejected), float(np.mean(fresh <= cut)))

    @property
    def notes(self) -> list[str]:
        if not self._fitted:
            return []
        found = self.energies()
        return [
            f"It holds {counted(self._seen, 'pattern')}, and its capacity is 0.023 N² = "
            f"{CAPACITY * self._columns**2:,.0f}. At its own threshold, {found.rejected:.1%} of "
            f"them seem novel, and {found.accepted:.1%} of fresh random ones seem familiar."
        ]

    def _own_threshold(self) -> float:
        return -self._columns / (2 if self.as_printed else 4)

    def _charts(self, rows: Floats) -> Iterator[Chart]:
        found, marks = self.energies(), {"Threshold": self._own_threshold()}
        if len(rows):
            marks["This pattern"] = float(self._score(rows[-1:])[0])
            yield HeatMap("Input", self._as_grid(rows[-1]), (-1, 1))
        groups = {"Stored": found.stored, "Fresh, at random": found.fresh}
        yield Histogram("Energies", "Energy E", groups, marks)

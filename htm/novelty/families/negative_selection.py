"""An immune system: random detectors, less those that react to the self (section 7.6)."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from htm.errors import InputError
from htm.fields import Count
from htm.novelty.bases.kernel_driven import KernelDriven
from htm.novelty.bases.kinds import PatternDetector
from htm.novelty.card import Card, Failure
from htm.novelty.kernels.negative_selection import NONE, select
from htm.novelty.rows import Floats
from htm.novelty.settings import Automatic
from htm.novelty.shapes import Chart, HeatMap

LONGEST_RUN = 40  # A run and its place must fit in 64 bits.
_MOST_BITS = 4_000_000  # In all the detectors.


def match_chance(length: int, run: int) -> float:
    """That two random strings agree in `run` places in a row. Exact if 2·run ≥ length."""
    return 2.0**-run * ((length - run) / 2 + 1)


def stretches(bits: NDArray[np.bool_], run: int) -> NDArray[np.int64]:
    """A number for each stretch of each string. Two strings match if they share one."""
    starts = bits.shape[1] - run + 1
    codes = np.tile(np.arange(starts), (len(bits), 1))
    for offset in range(run):
        codes = 2 * codes + bits[:, offset : offset + starts]
    return codes


class NegativeSelection(KernelDriven, PatternDetector):
    key = "negative_selection"
    card = Card(
        title="Negative selection (Dasgupta–Forrest)",
        family="others",
        idea="Draw random strings, and kill each one that matches anything normal. Whatever a "
        "survivor matches later must be novel.",
        equation=r"\text{match if } r \text{ bits in a row agree}"
        "\n"
        r"P(\text{match}) \approx 2^{-r} \left(\frac{l - r}{2} + 1\right)",
        section="7.6",
        chosen="The score is the number of stretches that a survivor matches. A grid is read row "
        "by row.",
        suits="few_patterns",
        failure=Failure(
            "spliced_patterns",
            "Every stretch of such a splice is normal, so no detector for it can have survived.",
            {"missed": (0.9, 1)},
        ),
    )
    _kernel = select
    warm_up = 1
    recognises = True

    drawn = Count(
        2_000, bounds=(1, 100_000), softbounds=(10, 5_000), label="Strings drawn",
        doc="Those that match nothing normal become detectors.",
    )  # fmt: skip
    run = Automatic(
        bounds=(1, LONGEST_RUN), softbounds=(2, 20), step=1, label="r bits in a row",
        doc="By default the fewest with which a third of the strings should survive.",
    )  # fmt: skip

    @property
    def survivors(self) -> int:
        return int(np.sum(self._places[0] != NONE)) if self._fitted else 0

    def _begin(self, rows: Floats) -> None:
        length = rows.shape[1]
        if self.drawn * length > _MOST_BITS:
            raise InputError(
                f"{self.drawn:,} strings of {length:,} bits are too many. "
                f"Set drawn to at most {_MOST_BITS // length:,}."
            )
        runs = range(1, min(length, LONGEST_RUN) + 1)
        distinct = len(np.unique(np.packbits(rows > 0, axis=1), axis=0))
        spared = (run for run in runs if distinct * match_chance(length, run) <= math.log(3))
        run = self._automatic("run", lambda: next(spared, runs[-1]))
        self._run_length = min(int(run), length)
        strings = self._rng().spawn(1)[0].integers(0, 2, (self.drawn, length), bool)
        drawn = stretches(strings, self._run_length).T
        self._codes, places, self._cover = np.unique(drawn, return_inverse=True, return_counts=True)
        self._places, self._room = np.array(places.reshape(drawn.shape), order="C"), len(drawn)
        self._state = self._codes, self._cover, self._places, self._run_length

    def _own_threshold(self) -> float:
        return 0.0

    def _charts(self, rows: Floats) -> Iterator[Chart]:
        watched, run = self._codes[self._cover > 0], self._run_length
        if len(rows):
            yield HeatMap("Input", self._as_grid(rows[-1]), (-1, 1))
            matched = np.isin(stretches(rows[-1:] > 0, run)[0], watched)
            yield HeatMap("Bits that a detector matches", self._spread(matched).clip(0, 1), (0, 1))
        starts = self._columns - run + 1
        cover = np.bincount(watched >> run, minlength=starts) / 2**run
        label = f"Share of stretches that the {self.survivors:,} detectors cover"
        yield HeatMap(label, self._spread(cover) / self._spread(np.ones(starts)), (0, 1))

    def _spread(self, by_start: NDArray[np.generic]) -> Floats:
        """For each bit, the sum over the stretches that it lies in."""
        padded = np.pad(by_start.astype(float), self._run_length - 1)
        return self._as_grid(sliding_window_view(padded, self._run_length).sum(axis=1))

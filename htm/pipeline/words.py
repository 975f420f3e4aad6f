"""Forecasts a column of words or event names, each of which is a symbol to the memory."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from htm.memory import Sets, Settings, TemporalMemory
from htm.pipeline.classifier import Classifier
from htm.pipeline.encoders import CategoryEncoder
from htm.pipeline.pipeline import check_fit
from htm.pipeline.remembering import remember
from htm.pipeline.settings import PipelineSettings
from htm.streams.text import MAX_SYMBOLS

WORD_METHODS = {
    "forecast": "The memory",
    "last_value": "Last word",
    "first_order": "Commonest sequel of a word",
}
_CHUNK = 512


def word_chunks(
    words: Sequence[str], settings: PipelineSettings, memory_settings: Settings, seed: int = 0
) -> Iterator[dict[str, Any]]:
    """A stretch of rows at a time: "value", "anomaly" and each of `WORD_METHODS`. "" is none.

    The forecast is the classifier's, with a bucket for each word. The anomaly score is the raw one.

    >>> (rows,) = word_chunks(list("abc" * 20), PipelineSettings(), Settings())
    >>> rows["forecast"][:2], rows["forecast"][-2:]
    (['', ''], ['b', 'c'])
    """
    known = list(dict.fromkeys(filter(None, words)))  # In order of first appearance.
    if not 0 < len(known) <= MAX_SYMBOLS:
        raise ValueError(
            f"The column has {len(known):,} different words, and can run with 1 to "
            f"{MAX_SYMBOLS:,}. Choose a column of numbers, or of names that recur."
        )
    check_fit(settings, memory_settings)
    numbers, horizon = {word: i for i, word in enumerate(known)}, settings.horizon
    codes = CategoryEncoder(memory_settings.columns, settings.active_columns, seed).encode(known)
    memory, counter = TemporalMemory(memory_settings, seed), _FirstOrder(horizon)
    classifier = Classifier(memory_settings.n_cells, len(known), horizon)
    waiting = [""] * horizon
    for start in range(0, len(words), _CHUNK):
        shown = list(words[start : start + _CHUNK])
        symbols = np.array([numbers.get(word, -1) for word in shown])
        columns = Sets.of_rows(np.where(symbols[:, None] < 0, -1, codes[symbols]))
        done = remember(memory, columns, settings)
        rule = settings.classifier_rate, settings.printed_sign
        _, found = classifier.step(done.cells, symbols, symbols, *rule)
        waiting += ["" if np.isnan(symbol) else known[int(symbol)] for symbol in found]
        last, commonest = zip(*map(counter.step, shown), strict=True)
        yield {
            "value": shown,
            "forecast": waiting[:-horizon],
            "anomaly": done.raw_anomaly,
            "last_value": list(last),
            "first_order": list(commonest),
        }
        waiting = waiting[-horizon:]


class _FirstOrder:
    """The baselines, which know nothing of context."""

    def __init__(self, horizon: int) -> None:
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._commonest: dict[str, str] = {}
        self._made = deque([("", "")] * horizon)

    def step(self, word: str) -> tuple[str, str]:
        """The word of a horizon ago, and the one that had most often followed it."""
        earlier, guess = self._made.popleft()
        if earlier and word:
            counts = self._counts[earlier]
            counts[word] += 1
            if counts[word] >= counts[self._commonest.get(earlier, word)]:
                self._commonest[earlier] = word
        self._made.append((word, self._commonest.get(word, "")))
        return earlier, guess

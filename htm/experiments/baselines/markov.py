"""A variable-order Markov model that forgets, so that it can follow a change."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from htm.experiments.baselines.examples import since_reset
from htm.experiments.baselines.models import Array
from htm.experiments.baselines.symbols import Symbols

_HIGHEST_ORDER = 128
_KEPT = 0.9  # Of a context's counts, at each visit.
_DOUBT = 1.5  # How many sightings the next shorter context is worth.
_NO_CANDIDATE = -1


@dataclass(slots=True)
class _Context:
    number: int
    counts: dict[int, float] = field(default_factory=dict)
    longer: dict[int, "_Context"] = field(default_factory=dict)  # By the symbol before it.
    waiting: list[int] = field(default_factory=list)  # Visits that `longer` has not been told of.


class Markov:
    """A context is lengthened only once it has had two different sequels, as in PPM*.

    Its units are its contexts. In a context, a noise symbol is a symbol like any other.
    """

    def __init__(self, stream: Symbols) -> None:
        self._stream, self._symbols = stream, stream.symbols.tolist()
        orders = np.minimum(since_reset(stream.resets) + 1, np.arange(stream.size))
        self._orders = orders.clip(max=_HIGHEST_ORDER).tolist()
        self._root, self.units = _Context(0), 1

    def learn(self, start: int, stop: int) -> Array:
        asked = {t: i for i, t in enumerate(self._stream.asked_in(start, stop).tolist())}
        scores = np.empty((len(asked), self._stream.n_candidates))
        for t in range(start, stop):
            if t in asked:
                scores[asked[t]] = self._chances(list(self._contexts(t)))
            if self._stream.taught[t]:
                self._count(self._root, 0, t)
        return scores

    def frozen(self, start: int, alive: Array) -> Array:
        asked = self._stream.asked_in(start, self._stream.size)
        scores = [self._chances([c for c in self._contexts(t) if alive[c.number]]) for t in asked]
        return np.reshape(scores, (asked.size, self._stream.n_candidates))

    def _contexts(self, t: int) -> Iterator[_Context]:
        """Those that end just before element t, shortest first."""
        context = self._root
        yield context
        for order in range(1, self._orders[t] + 1):
            if (before := self._symbols[t - order]) not in context.longer:
                return
            yield (context := context.longer[before])

    def _chances(self, contexts: list[_Context]) -> Array:
        """Each context takes a share by its counts, and leaves the rest to the shorter ones."""
        chances, left = np.zeros(self._stream.n_candidates + 1), 1.0
        for context in reversed(contexts):
            left /= sum(context.counts.values()) + _DOUBT
            for symbol, count in context.counts.items():
                chances[symbol] += left * count
            left *= _DOUBT
        return chances[:_NO_CANDIDATE]

    def _count(self, context: _Context, order: int, t: int) -> None:
        counts, sequel = context.counts, max(self._symbols[t], _NO_CANDIDATE)
        for symbol in counts:
            counts[symbol] *= _KEPT
        counts[sequel] = counts.get(sequel, 0) + 1
        if order < self._orders[t]:
            context.waiting.append(t)
        if len(counts) > 1:
            for visit in context.waiting:
                if (before := self._symbols[visit - order - 1]) not in context.longer:
                    context.longer[before] = _Context(self.units)
                    self.units += 1
                self._count(context.longer[before], order + 1, visit)
            context.waiting.clear()

"""What a stream shows at any position, found without playing it from the start."""

import bisect
from collections.abc import Mapping

import numpy as np

from htm.draws import below
from htm.streams.codes import NOISE_PICK, NOISE_SYMBOLS, SEQUENCE_PICK, Array, keys
from htm.streams.symbols import SymbolStream
from htm.streams.text import Sequences

# `symbol` is a place in the vocabulary, or −1 − n for noise symbol n. `futures` is how many
# symbols could rightly have come here, or 0 where none could be known: a start, or noise.
ELEMENT = np.dtype([("symbol", "i4"), ("futures", "u2"), ("boundary", "?"), ("ending", "?")])

_CHUNK = 2048  # Sequences picked at a time.


class Playlist:
    def __init__(self, stream: SymbolStream, vocabulary: Mapping[str, int], seed: int) -> None:
        self._stream, self._seed = stream, seed
        self._plain = self._table(stream.parsed, vocabulary)
        self._swapped = self._table(stream.swapped, vocabulary) if stream.swap_at else self._plain
        self._lengths = np.array([len(s) + stream.noise for s in stream.parsed or [()]])
        self._firsts = np.cumsum(self._lengths) - self._lengths
        self._chunk_starts = [0]
        self._latest: tuple[int, Array, Array] | None = None

    def elements(self, position: int, steps: Array) -> Array:
        """What is shown from `position` on, at these consecutive steps of a run (from 0)."""
        rows = self._rows(position, steps.size)
        elements = self._plain[rows]
        if self._stream.swap_at:
            elements = np.where(steps >= self._stream.swap_at, self._swapped[rows], elements)
        noisy = elements["symbol"] < 0
        picks = below(keys(self._seed, NOISE_PICK, steps[noisy]), NOISE_SYMBOLS)
        elements["symbol"][noisy] = -1 - picks
        return elements

    def _table(self, sequences: Sequences, vocabulary: Mapping[str, int]) -> Array:
        """Every sequence and the noise after it, end to end."""
        tree: dict[str, dict] = {}
        rows = []
        for sequence in sequences or [()]:
            branch = tree
            for place, symbol in enumerate(sequence):
                boundary = place == 0 and self._stream.boundaries
                ending = 0 < place == len(sequence) - 1
                rows.append((vocabulary[symbol], branch if place else {}, boundary, ending))
                branch = branch.setdefault(symbol, {})
            rows += [(-1, {}, False, False)] * self._stream.noise
        return np.array([(s, len(futures), b, e) for s, futures, b, e in rows], ELEMENT)

    def _rows(self, position: int, n: int) -> Array:
        if not self._stream.shuffle:
            return np.arange(position, position + n) % self._plain.size
        parts = [np.zeros(0, np.int64)]
        while n:
            chunk = bisect.bisect_right(self._chunk_starts, position) - 1
            picks, ends = self._picks(chunk)
            positions = np.arange(position, min(position + n, ends[-1]))
            turns = np.searchsorted(ends, positions, side="right")
            picked = picks[turns]
            parts.append(self._firsts[picked] + self._lengths[picked] - (ends[turns] - positions))
            position, n = position + positions.size, n - positions.size
        return np.concatenate(parts)

    def _picks(self, chunk: int) -> tuple[Array, Array]:
        """The sequences of one chunk, and the position at which each ends."""
        if self._latest is None or self._latest[0] != chunk:
            turns = np.arange(chunk * _CHUNK, (chunk + 1) * _CHUNK)
            picks = below(keys(self._seed, SEQUENCE_PICK, turns), self._lengths.size)
            ends = self._chunk_starts[chunk] + np.cumsum(self._lengths[picks])
            self._latest = chunk, picks, ends
            if chunk + 1 == len(self._chunk_starts):
                self._chunk_starts.append(int(ends[-1]))
        return self._latest[1:]

"""Eq. 1: which segments match the active cells, and which cells they make predictive."""

import numpy as np

from htm.compiled import inner, prefetch
from htm.memory.kernels.layout import (
    ACTIVE,
    FRESH,
    PREDICTIVE,
    SOURCE_BITS,
    SOURCE_MASK,
    STALE_STRENGTHS,
    Array,
    Int,
    Store,
)
from htm.memory.kernels.storage import count_connected

_SCAN_BLOCK = 256
_LOOK_AHEAD = 12  # Cells.


@inner
def _count_potential(pool: Array, index: Array, active: Array, counts: Array) -> None:
    for i in range(active.size):
        # The lists lie all over the pool, so ask for each well before it is read.
        ahead = index[active[min(i + _LOOK_AHEAD, active.size - 1)]]["start"]
        prefetch(pool, ahead)
        prefetch(pool, ahead + 16)
        entry = index[active[i]]
        listed, size = pool[np.uint32(entry["start"]) :], np.int64(entry["size"])
        for quarter in range(size >> 2):
            j = np.uint32(4 * quarter)
            a, b, c, d = listed[j], listed[j + 1], listed[j + 2], listed[j + 3]
            counts[a] += 1
            counts[b] += 1
            counts[c] += 1
            counts[d] += 1
        for rest in range(size & ~3, size):
            counts[listed[np.uint32(rest)]] += 1


@inner
def _list_matching(counts: Array, min_match: Int, matching: Array) -> Int:
    """List the slots whose count reaches θm, and clear all the counts."""
    n, lowest = 0, np.uint8(min_match)
    for first in range(0, counts.size, _SCAN_BLOCK):
        # A loop of fixed length would be unrolled, and not turned into vector instructions.
        block = counts[first : first + _SCAN_BLOCK]
        highest = np.uint8(0)
        for i in range(block.size):
            highest = max(highest, block[i])
        if highest >= lowest:
            for i in range(block.size):
                if block[i] >= lowest:
                    match = matching[np.uint32(n)]
                    match["slot"], match["potential"] = first + i, block[i]
                    n += 1
    for i in range(counts.size):
        counts[i] = 0
    return n


@inner
def overlap(synapses: Array, flags: Array, connected: Int) -> Int:
    """The left side of eq. 1: a segment's connected synapses from active cells."""
    lowest = np.uint32(connected << SOURCE_BITS)
    total = 0
    for i in range(synapses.size):
        total += flags[np.uint32(synapses[i] & SOURCE_MASK)] & ACTIVE & (synapses[i] >= lowest)
    return total


@inner
def predict(s: Store, learn: bool) -> None:
    """Recount every segment from the active cells. When learning, active ones count as used."""
    h, flags = s.head[0], s.flags
    width, threshold, min_overlap = h["cells_per_column"], h["threshold"], h["min_overlap"]
    if h["stale"] == STALE_STRENGTHS:
        for slot in range(h["n_slots"]):
            segment = s.segments[slot]
            synapses = s.pool[segment["start"] : segment["start"] + segment["size"]]
            s.strengths[slot] = count_connected(synapses, h["connected"])
    h["stale"] = FRESH
    for i in range(h["n_predictive"]):
        flags[s.predictive[i]] &= ~PREDICTIVE
    for i in range(s.predicted.size):
        s.predicted[i] = 0

    _count_potential(s.pool, s.fan_out, s.active[: h["n_active"]], s.counts)
    h["n_matching"] = _list_matching(s.counts[: h["n_slots"]], h["min_match"], s.matching)
    n_active_segments = n_on_threshold = n_columns = 0
    for i in range(h["n_matching"]):  # Most will be counted here, or changed by the next step.
        prefetch(s.pool, s.segments[s.matching[i]["slot"]]["start"])
    for i in range(h["n_matching"]):
        match = s.matching[i]
        segment = s.segments[match["slot"]]
        column = np.uint32(segment["cell"]) // np.uint32(width)
        match["column"], match["connected"] = column, 0
        if min(match["potential"], s.strengths[match["slot"]]) < threshold:
            continue
        synapses = s.pool[segment["start"] : segment["start"] + segment["size"]]
        match["connected"] = count = overlap(synapses, flags, h["connected"])
        n_on_threshold += count == threshold
        if count >= min_overlap:
            n_active_segments += 1
            flags[segment["cell"]] |= PREDICTIVE
            if not s.predicted[column]:
                s.predicted[column] = 1
                n_columns += 1
            if learn:
                segment["last_used"] = h["iteration"]
    h["n_active_segments"], h["n_on_threshold"] = n_active_segments, n_on_threshold
    h["n_predicted_columns"] = n_columns

    n = 0
    for i in range(list_marked(s.predicted, s.listed_columns)):
        first = s.listed_columns[i] * width
        for cell in range(first, first + width):
            s.predictive[np.uint32(n)] = cell
            n += flags[np.uint32(cell)] & PREDICTIVE != 0
    h["n_predictive"] = n


@inner
def list_marked(marks: Array, listed: Array) -> Int:
    """List the columns whose mark is 1, in ascending order."""
    n = 0
    for column in range(marks.size):
        listed[np.uint32(n)] = column
        n += marks[column]
    return n

"""Takes segments off the lists of their source cells.

The lists lie all over the pool. So removals wait until the end of a step, when one list can be
fetched while another is searched. Till then a slot may be on a list twice, and either copy may go.
"""

import numpy as np

from htm.compiled import inlined, inner, prefetch
from htm.memory.kernels.blocks import contents
from htm.memory.kernels.lanes import COMPARED, LINE, LOOK_AHEAD, between, lowest_bit
from htm.memory.kernels.layout import SOURCE_MASK, Array, Int, Store


@inner
def unindex(s: Store, synapses: Array, slot: Int) -> None:
    """Note that the segment has lost these synapses. Call `settle_index` before counting."""
    h = s.head[0]
    if h["n_removals"] + synapses.size > s.removals.size:
        settle_index(s)
    removals = s.removals[h["n_removals"] :]
    for i in range(synapses.size):
        removals[i]["source"], removals[i]["slot"] = synapses[i] & SOURCE_MASK, slot
        prefetch(s.fan_out, synapses[i] & SOURCE_MASK)
    h["n_removals"] += synapses.size


@inner
def settle_index(s: Store) -> None:
    removals = s.removals[: s.head[0]["n_removals"]]
    for i in range(removals.size + LOOK_AHEAD):
        if i < removals.size:
            entry = s.fan_out[removals[i]["source"]]
            for place in range(0, COMPARED, LINE):
                prefetch(s.pool, entry["start"] + _search_start(entry) + place)
            prefetch(s.pool, entry["start"] + entry["size"] - 1)
        if i >= LOOK_AHEAD:
            removal = removals[np.uint32(i - LOOK_AHEAD)]
            _remove(s.pool, s.fan_out[removal["source"]], removal["slot"])
    s.head[0]["n_removals"] = 0


@inlined
def _search_start(entry: Array) -> Int:
    """Segments that were made together mostly die together, so start near the last to go."""
    return max(0, min(entry["removed"], entry["size"]) - COMPARED // 2) & -LINE


@inlined
def _remove(pool: Array, entry: Array, slot: Int) -> None:
    listed, first = contents(pool, entry), _search_start(entry)
    found = between(listed, first, slot, slot)
    while not found:
        first = first + COMPARED if first + COMPARED < listed.size else 0
        found = between(listed, first, slot, slot)
    entry["removed"] = place = first + lowest_bit(found)
    listed[np.uint32(place)] = listed[np.uint32(listed.size - 1)]
    entry["size"] -= 1

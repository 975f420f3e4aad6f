"""What happens to one segment: eqs. 3 and 4, growth, and eviction."""

import numpy as np

from htm.compiled import inlined, inner
from htm.draws import below, mix
from htm.memory.kernels.journal import note
from htm.memory.kernels.layout import (
    ACTIVE,
    AFTER,
    BEFORE,
    CREATED,
    EVICTED,
    FULL_PERMANENCE,
    GREW,
    NONE,
    SOURCE_BITS,
    SOURCE_MASK,
    TAKEN,
    Array,
    Int,
    Journal,
    Store,
)
from htm.memory.kernels.storage import (
    add_segment,
    count_connected,
    delete_segment,
    make_room,
    unindex,
)


@inlined
def adapt(s: Store, journal: Journal, slot: Int, cause: Int) -> None:
    """Eq. 3 or 4: move each permanence by its entry in `deltas`, within [0, 1]."""
    h, segment = s.head[0], s.segments[slot]
    if h["observed"]:
        note(h, journal, s.pool, segment, cause, BEFORE)
    synapses = s.pool[segment["start"] : segment["start"] + segment["size"]]
    deltas, connected, prune = s.deltas[cause], h["connected"], h["prune"]
    kept = strength = 0
    for i in range(synapses.size):
        source, permanence = np.uint32(synapses[i] & SOURCE_MASK), synapses[i] >> SOURCE_BITS
        permanence += deltas[np.uint32(2 * (permanence >= connected) + (s.flags[source] & ACTIVE))]
        permanence = min(max(permanence, 0), FULL_PERMANENCE)
        if prune and permanence == 0:
            unindex(s.pool, s.fan_out[source], slot)
        else:
            synapses[np.uint32(kept)] = permanence << SOURCE_BITS | source
            kept += 1
            strength += permanence >= connected
    h["n_synapses"] -= synapses.size - kept
    segment["size"], s.strengths[slot] = kept, strength
    if kept == 0:
        delete_segment(s, slot)
    if h["observed"]:
        note(h, journal, s.pool, segment, cause, AFTER)


@inner
def _evict_weakest(s: Store, slot: Int) -> bool:
    """Drop the oldest of the weakest synapses, sparing those from the cells it grows from."""
    h, segment = s.head[0], s.segments[slot]
    synapses = s.pool[segment["start"] : segment["start"] + segment["size"]]
    weakest, lowest = NONE, FULL_PERMANENCE + 1
    for i in range(synapses.size):
        spared = s.flags[synapses[i] & SOURCE_MASK] & h["grow_from"]
        if not spared and synapses[i] >> SOURCE_BITS < lowest:
            weakest, lowest = i, synapses[i] >> SOURCE_BITS
    if weakest == NONE:
        return False
    unindex(s.pool, s.fan_out[synapses[weakest] & SOURCE_MASK], slot)
    for i in range(weakest + 1, synapses.size):
        synapses[i - 1] = synapses[i]
    segment["size"] -= 1
    h["n_synapses"] -= 1
    return True


@inner
def _list_candidates(flags: Array, synapses: Array, sources: Array, candidates: Array) -> Int:
    """The sources that the segment has no synapse from yet, in ascending order."""
    for i in range(synapses.size):
        flags[synapses[i] & SOURCE_MASK] |= TAKEN
    n = 0
    for i in range(sources.size):
        candidates[np.uint32(n)] = sources[i]
        n += not flags[sources[i]] & TAKEN
    for i in range(synapses.size):
        flags[synapses[i] & SOURCE_MASK] &= ~TAKEN
    return n


@inlined
def grow(s: Store, journal: Journal, slot: Int, sources: Array, wanted: Int) -> None:
    """Add up to `wanted` synapses from `sources`, at the initial permanence."""
    h, segment, pool, candidates = s.head[0], s.segments[slot], s.pool, s.candidates
    synapses = pool[segment["start"] : segment["start"] + segment["size"]]
    n_candidates = _list_candidates(s.flags, synapses, sources, candidates)
    n = min(wanted, n_candidates)
    if n <= 0:
        return
    if h["observed"]:
        note(h, journal, pool, segment, GREW, BEFORE)
    while h["evict_synapses"] and segment["size"] + n > h["max_synapses"]:
        if not _evict_weakest(s, slot):
            break
    n = max(0, min(n, h["max_synapses"] - segment["size"]))
    if segment["size"] + n > segment["room"]:
        make_room(s.head, pool, s.free_blocks, segment, segment["size"] + n)

    if not h["lowest"]:
        key = mix(mix(mix(h["seed"], h["steps"]), segment["cell"]), segment["born"])
        for i in range(n):
            pick = np.uint32(i + below(mix(key, i), n_candidates - i))
            candidates[i], candidates[pick] = candidates[pick], candidates[i]
    new, initial = pool[segment["start"] + segment["size"] :], h["initial"] << SOURCE_BITS
    for i in range(n):
        new[i] = initial | candidates[i]
        entry = s.fan_out[candidates[i]]
        if entry["size"] == entry["room"]:
            make_room(s.head, pool, s.free_blocks, entry, entry["size"] + 1)
        pool[np.uint32(entry["start"] + entry["size"])] = slot
        entry["size"] += 1
    segment["size"] += n
    h["n_synapses"] += n
    synapses = pool[segment["start"] : segment["start"] + segment["size"]]
    s.strengths[slot] = count_connected(synapses, h["connected"])
    if h["observed"]:
        note(h, journal, pool, segment, GREW, AFTER)


@inlined
def create_segment(s: Store, journal: Journal, cell: Int) -> Int:
    """A new segment's slot, or NONE if the cell is full and may not evict."""
    h, owner = s.head[0], s.owners[cell]
    while owner["n_segments"] >= h["max_segments"]:
        if not h["evict_segments"]:
            return NONE
        slot: Int = np.int64(owner["first"])
        stalest = slot
        while slot != NONE:
            this, that = s.segments[slot], s.segments[stalest]
            if (this["last_used"], this["born"]) < (that["last_used"], that["born"]):
                stalest = slot
            slot = this["next"]
        if h["observed"]:
            note(h, journal, s.pool, s.segments[stalest], EVICTED, BEFORE)
        delete_segment(s, stalest)
        if h["observed"]:
            note(h, journal, s.pool, s.segments[stalest], EVICTED, AFTER)
    slot = add_segment(s.head, s.owners, s.segments, cell)
    s.strengths[slot] = 0
    if h["observed"]:
        note(h, journal, s.pool, s.segments[slot], CREATED, BEFORE)
        note(h, journal, s.pool, s.segments[slot], CREATED, AFTER)
    return slot

"""Notes what a step does to segments, when someone is watching."""

import numpy as np

from htm.compiled import inner
from htm.draws import mix
from htm.memory.kernels.blocks import contents
from htm.memory.kernels.layout import AFTER, BEFORE, CREATED, NONE, WATCH_ALL, Array, Call, Int


@inner
def note(h: Array, call: Call, pool: Array, segment: Array, cause: Int, side: Int) -> None:
    """Record a segment just before or just after a change.

    The fingerprint is a sum over all segments, so each change adds its after less its before.
    """
    exists = segment["cell"] != NONE and not (cause == CREATED and side == BEFORE)
    synapses = contents(pool, segment)
    if h["fingerprinting"] and exists:
        key = total = mix(mix(0, segment["cell"]), segment["born"])
        for i in range(synapses.size):
            total += mix(key, synapses[i])
        h["fingerprint"] += np.int64(total) if side == AFTER else -np.int64(total)
    if side == BEFORE:
        h["noting"] = h["watch"] == WATCH_ALL or h["watch"] == segment["cell"]
    if not h["noting"]:
        return
    event, image = call.events[h["n_events"]], call.images[h["n_events"], side]
    for i in range(synapses.size):
        image[i] = synapses[i]
    if side == BEFORE:
        event["step"], event["cause"] = h["steps"] + 1, cause
        event["cell"], event["born"] = segment["cell"], segment["born"]
        event["size_before"] = synapses.size if exists else NONE
    else:
        event["size_after"] = synapses.size if exists else NONE
        h["n_events"] += 1

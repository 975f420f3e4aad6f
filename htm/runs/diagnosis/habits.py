"""Known ways in which real implementations depart from every rule set.

A habit is a field of a hypothesis, like a switch. It is False in a sound memory. Where several
of its values explain a trace, the first is reported.
"""

from typing import Any

from htm.runs.diagnosis.dendrites import ACTIVE, CREATED, PUNISHED, REINFORCED
from htm.runs.diagnosis.episodes import NO_CAP, Givens
from htm.wording import counted

_DROPS = "a full cell does not evict its least recently used segment"
HABITS: dict[str, dict[Any, str]] = {
    "unclipped": {True: "permanences are not clipped at 1"},
    "negative": {True: "permanences are not clipped at 0, and go negative"},
    "at_threshold": {
        True: "a permanence exactly at the connection threshold does not count as connected: "
        "its float may fall a hair under, or the code tests >"
    },
    "kept_at_zero": {
        True: "a synapse that reaches exactly 0 is not always deleted: its float may stay a hair "
        "above"
    },
    "duplicates": {True: "segments grow duplicate synapses, two from one source cell"},
    "punishment_sign": {True: "the punishment’s sign is reversed: p⁻⁻ is added"},
    "decrement_sign": {True: "the sign of p⁻ is reversed: synapses from silent cells gain"},
    "punishes_inputs": {
        "last": "segments are also punished where their column came",
        "first": "segments are also punished where their column came, before they are reinforced",
        "losers": "matching segments that do not learn are also punished where their column came",
    },
    "one_learner": {True: "only a column’s best segment learns, where several are active"},
    "predicts_early": {True: "predictions are made before the step’s learning"},
    "keeps_winners": {True: "a reset keeps the winner cells, and synapses grow from them"},
    "keeps_empty": {True: "a segment that loses its last synapse is not deleted at once"},
    "recycles": {True: "segments too small to match vanish later, as if recycled"},
    "synapse_eviction": {
        "unsparing": "a full segment’s eviction does not spare synapses from the winner cells",
        "singly": "a full segment evicts one synapse at a time, before each new one, and so "
        "even the one just grown",
        "afterwards": "a full segment grows first and evicts afterwards, even synapses just grown",
        "singly_sparing": "a full segment evicts one synapse at a time, sparing older ones from "
        "winner cells but not the one just grown",
        "strongest": "a full segment evicts its strongest synapses, not its weakest",
        "any": "a full segment evicts other synapses than its weakest",
    },
    "segment_eviction": {
        "any_use": f"any change to a segment, punishment included, counts as use, so {_DROPS}",
        "any_change": "any change to a segment, punishment included, counts as use, and being "
        f"active does not, so {_DROPS}",
        "oldest": "a full cell evicts its oldest segment, not its least recently used",
        "use_or_reinforcement": f"being reinforced also counts as use, so {_DROPS}",
        "reinforcement": f"only being reinforced counts as use, so {_DROPS}",
        "freshest": "a full cell evicts its most recently used segment, not its least",
        "any": f"{_DROPS}, nor its weakest",
    },
    # The values of these two are the caps that the trace's states suggest.
    "synapse_cap": {},
    "segment_cap": {},
}
SOUND = dict.fromkeys(HABITS, False)

# What counts as using a segment, by the value of `segment_eviction`.
USES = {
    False: (CREATED, ACTIVE),
    "freshest": (CREATED, ACTIVE),
    "oldest": (CREATED,),
    "any_use": (CREATED, ACTIVE, REINFORCED, PUNISHED),
    "any_change": (CREATED, REINFORCED, PUNISHED),
    "use_or_reinforcement": (CREATED, ACTIVE, REINFORCED),
    "reinforcement": (CREATED, REINFORCED),
}


def described(name: str, value: Any, givens: Givens) -> str:
    if name == "synapse_cap":
        others = {
            givens.max_segments: "max_segments_per_cell",
            givens.max_new: "max_new_synapses",
        }
        return _wrong_cap("segment", "synapse", value, givens.max_synapses, others)
    if name != "segment_cap":
        return HABITS[name][value]
    scope, cap = value
    if scope == "column":
        return f"the cap of {counted(cap, 'segment')} is applied to each column, not to each cell"
    others = {givens.max_synapses: "max_synapses_per_segment"}
    return _wrong_cap("cell", "segment", cap, givens.max_segments, others)


def _wrong_cap(holder: str, noun: str, cap: int, declared: int, others: dict[int, str]) -> str:
    if declared == NO_CAP:
        return f"{holder}s stop at {counted(cap, noun)}, though no such cap is declared"
    if cap > declared:
        return f"{holder}s pass their cap of {counted(declared, noun)}, where they should evict"
    mix_up = f", as if {others[cap]} were applied to them" if cap in others else ""
    return f"{holder}s stop at {counted(cap, noun)}, below their cap of {declared:,}{mix_up}"

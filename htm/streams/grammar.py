"""The Reber grammar: strings that a walk through seven states spells."""

import numpy as np

from htm.draws import below, mix
from htm.streams.codes import GRAMMAR, Array, keys

LONGEST = 30  # The authors cut strings here.
USUAL_LENGTH = 8

_END = 6
# For each state: where its two edges lead, and their letters. State 3 has one edge, given twice.
_NEXT = np.array([[1, 5], [1, 2], [3, 5], [6, 6], [3, 2], [4, 5], [6, 6]])
_LETTERS = ("TP", "SX", "SX", "EE", "VP", "VT", "EE")

# The symbols of each way to show a walk. The first begins every string.
SYMBOLS = {"none": (), "reber": tuple("BTPSXVE"), "reber_states": tuple("0123456")}
_SHOWN = {
    "reber": np.array([[SYMBOLS["reber"].index(letter) for letter in pair] for pair in _LETTERS]),
    "reber_states": _NEXT,
}


def strings(grammar: str, seed: int, turns: Array) -> tuple[Array, Array, Array]:
    """For each turn: a row of places in `SYMBOLS`, a row of those not taken, and its length.

    >>> shown, _, lengths = strings("reber", 0, np.arange(1))
    >>> "".join(SYMBOLS["reber"][place] for place in shown[0, : lengths[0]])
    'BPVPSE'
    """
    edges = below(mix(keys(seed, GRAMMAR, turns)[:, None], np.arange(LONGEST)), 2)
    shown, passed = np.zeros((2, turns.size, LONGEST), np.int64)
    states, lengths = np.zeros(turns.size, np.int64), np.ones(turns.size, np.int64)
    for place in range(1, LONGEST):
        taken = edges[:, place]
        shown[:, place], passed[:, place] = _SHOWN[grammar][states, [taken, 1 - taken]]
        lengths += states != _END
        states = _NEXT[states, taken]
    return shown, passed, lengths

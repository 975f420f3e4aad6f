"""The habituating synapses of the self-organising networks, which are Stanley's."""

import functools

import numpy as np

from htm.dynamics import Stanley
from htm.dynamics.kernels.equations import rates

HABITUATION = r"h \leftarrow h + (\alpha\,(1 - h) - S) / \tau"
WINNER, NEIGHBOUR = 3.33, 14.33  # Time constants.
UNCHANGED = (1.0, 0.0)


@functools.lru_cache(maxsize=64)
def step(tau: float, stimulus: float = 1) -> tuple[float, float]:
    """One unit of time by eq. 79, which takes h to the first number times h, plus the second.

    >>> keep, gain = step(WINNER)
    >>> round(1 / (gain / (1 - keep)), 6)  # Use wears h down to a 21st.
    21.0
    """
    # The equation is linear in h, so its rates at 0 and 1 tell all.
    constants, at = Stanley().constants(), np.array([[0.0], [1.0]])
    for h in at:
        rates(Stanley.law, constants._replace(tau=float(tau)), np.full(1, float(stimulus)), h, h)
    return float(1 + at[1, 0] - at[0, 0]), float(at[0, 0])

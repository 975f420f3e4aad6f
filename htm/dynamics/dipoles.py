"""The gated dipole, a field of them that competes for reward, and an array over places."""

from collections.abc import Mapping, Sequence

import numpy as np

from htm.dynamics.constants import CHOSEN, constant, count
from htm.dynamics.kernels import equations
from htm.dynamics.kernels.equations import DIPOLE_VARIABLES, Constants
from htm.dynamics.model import Columns, Model
from htm.fields import Choice

_MISPRINTS = ("47", "48", "49")
FULL_STORE = 0.5
_POSITIVE = (1e-4, 1e4)


class _Dipoles(Model):
    g = constant(
        1, "g decay", f"How fast activity fades. Eqs. 38-46. {CHOSEN}", (0.2, 5), _POSITIVE
    )
    b = constant(1, "b coupling", f"Gain from stage to stage. Eqs. 38-46. {CHOSEN}", (0, 3))
    a1 = constant(
        0.01,
        "a₁ refill",
        f"How fast a transmitter store refills. Eqs. 38-46. {CHOSEN}",
        (0.001, 0.1),
        _POSITIVE,
    )
    a2 = constant(
        0.01, "a₂ depletion", f"How fast use drains a store. Eqs. 38-46. {CHOSEN}", (0.001, 0.1)
    )

    @property
    def rebound_jump(self) -> float:
        """The jump in arousal above which a held stimulus rebounds, were activities instant."""
        return self.g * self.a1 / self.a2 if self.a2 else np.inf

    def _resting_dipole(self, arousal: float) -> list[float]:
        y = arousal / self.g
        z = FULL_STORE * self.a1 / (self.a1 + self.a2 * y)
        x = self.b * y * z / self.g
        return [y, y, z, z, x, x, 0, 0, 0]


class GatedDipole(_Dipoles):
    """Eqs. 38-46: overshoots when the stimulus J comes, and rebounds when it goes.

    It starts at rest under the first arousal I. `opponent` is x3 − x4, which shows the rebound.

    >>> run = GatedDipole().simulate([(400, {"I": 2, "J": 1}), (100, {"I": 2, "J": 0})])
    >>> print(f"overshoot {run.x3.max():.4f}, rebound {run.x4.max():.4f}")
    overshoot 0.1434, rebound 0.0704
    """

    law = equations.DIPOLES
    inputs = ("I", "J")
    variables = DIPOLE_VARIABLES

    def rest(self, inputs: Mapping[str, float]) -> Sequence[float]:
        return self._resting_dipole(inputs["I"])

    def read_outs(self, columns: Columns) -> Columns:
        return {"opponent": columns["x3"] - columns["x4"]}


class DipoleField(_Dipoles):
    """Eqs. 47-49: a dipole for each cue, whose outputs compete, helped by a reward node u.

    Inputs are I, the reward r and J1, J2 …; `x5_2` is the output of cue 2. `choice` is the cue
    with the largest output, or 0 if all are silent. `printed` is "none", "all", or the one
    equation to take as the survey prints it: "47", "48" or "49".
    """

    law = equations.FIELD

    alpha = constant(
        0.5,
        "α reward gain",
        f"How strongly reward backs a cue: low after a frontal lesion. Eq. 47. {CHOSEN}",
        (0, 3),
    )
    cues = count(2, "Cues", "How many cues compete, each with a dipole of its own.", (2, 8), 1000)
    c = constant(1, "c competition", f"How much outputs inhibit. Eq. 47. {CHOSEN}", (0, 5))
    f1 = constant(0.01, "f₁ forgetting", f"Decay of a reward link. Eq. 48. {CHOSEN}", (0.001, 0.1))
    f2 = constant(0.01, "f₂ learning", f"Growth of a reward link. Eq. 48. {CHOSEN}", (0.001, 0.1))
    printed = Choice(
        default="none",
        objects={"Corrected": "none", "As printed": "all", **{f"Only {n}": n for n in _MISPRINTS}},
        label="Eqs. 47–49",
        doc="47 prints x₅ where the cue's x₃ belongs; 48 and 49 lack the minus of their decay.",
    )

    def takes_as_printed(self, equation: str) -> bool:
        return self.printed in ("all", equation)

    @property
    def inputs(self) -> Sequence[str]:
        return ["I", "r", *(f"J{cue}" for cue in range(1, self.cues + 1))]

    @property
    def variables(self) -> Sequence[str]:
        each = (*DIPOLE_VARIABLES, "z5")
        return [*(f"{name}_{cue}" for cue in range(1, self.cues + 1) for name in each), "u"]

    def constants(self) -> Constants:
        switches = {f"printed_{n}": float(self.takes_as_printed(n)) for n in _MISPRINTS}
        return super().constants()._replace(**switches)

    def rest(self, inputs: Mapping[str, float]) -> Sequence[float]:
        return [*self._resting_dipole(inputs["I"]), 0] * self.cues + [0]

    def read_outs(self, columns: Columns) -> Columns:
        outputs = [columns[f"x5_{cue}"] for cue in range(1, self.cues + 1)]
        return {"choice": _winner(outputs, above=1e-6)}


class SpatialArray(_Dipoles):
    """A dipole for each place, and attention on the most salient. The rule is a design choice.

    Places count from 1. Inputs are I and J1, J2 …; `salience_2` is x3 + x4 at place 2.
    `attended` is the winning place, or 0 if none passes the threshold.
    """

    law = equations.DIPOLES

    places = count(20, "Places", "How many places there are to watch.", (1, 64), 1000)
    threshold = constant(
        0.05,
        "θ attention threshold",
        f"Salience needed to draw attention. A settled object has 1/24. {CHOSEN}",
        (0.005, 0.15),
    )

    @property
    def inputs(self) -> Sequence[str]:
        return ["I", *(f"J{place}" for place in range(1, self.places + 1))]

    @property
    def variables(self) -> Sequence[str]:
        places = range(1, self.places + 1)
        return [f"{name}_{place}" for place in places for name in DIPOLE_VARIABLES]

    def rest(self, inputs: Mapping[str, float]) -> Sequence[float]:
        return self._resting_dipole(inputs["I"]) * self.places

    def read_outs(self, columns: Columns) -> Columns:
        salience = {
            f"salience_{place}": columns[f"x3_{place}"] + columns[f"x4_{place}"]
            for place in range(1, self.places + 1)
        }
        return salience | {"attended": _winner(list(salience.values()), above=self.threshold)}


def _winner(rivals: Sequence[equations.Floats], above: float) -> equations.Floats:
    """The largest rival's number, the first of equals. Rounded, so that noise picks nobody."""
    values = np.round(rivals, 8)
    best = values.max(axis=0)
    return np.where(np.isnan(best), np.nan, (values.argmax(axis=0) + 1) * (best > above))

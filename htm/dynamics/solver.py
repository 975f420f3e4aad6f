"""Solves a model's equations: compiled where they are mild, with SciPy where they are stiff."""

import warnings
from dataclasses import dataclass

import numpy as np

from htm.dynamics.kernels import stepping
from htm.dynamics.kernels.equations import Constants, Floats, rates

# Past this, in equations that are also stiff, no solver gives digits worth drawing.
RUNAWAY = 1e6
_STIFF_STEPS = 50_000


@dataclass
class Problem:
    """`levels[i]` are the inputs until `ends[i]`. Solving fills `samples` and changes `state`."""

    law: int
    constants: Constants
    state: Floats
    ends: Floats
    levels: Floats
    times: Floats

    def __post_init__(self) -> None:
        self.samples = np.full((self.times.size, self.state.size), np.nan)

    def iterate(self) -> None:
        stepping.iterate(*self._arguments(), np.empty_like(self.state))

    def integrate(self) -> float | None:
        """Returns None, or the time past which the solution cannot be followed."""
        work = np.empty((stepping.WORK_ROWS, self.state.size))
        steps = 30_000 + 300 * self.ends.size + 2 * self.times.size
        outcome, t, filled = stepping.integrate(*self._arguments(), work, steps)
        if outcome == stepping.OUT_OF_STEPS:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                return self._finish_stiff(t, filled)
        return t if outcome == stepping.RAN_AWAY else None

    def _arguments(self) -> tuple[int, Constants, Floats, Floats, Floats, Floats, Floats]:
        inputs = self.ends, self.levels
        return self.law, self.constants, self.state, *inputs, self.times, self.samples

    def _finish_stiff(self, t: float, filled: int) -> float | None:
        from scipy.integrate import LSODA

        def slope(_: float, state: Floats) -> Floats:
            out = np.empty_like(state)
            rates(self.law, self.constants, self.levels[stretch], state, out)
            return out

        tolerances = {"rtol": stepping.RELATIVE_ERROR, "atol": stepping.ABSOLUTE_ERROR}
        steps = _STIFF_STEPS
        while filled < self.times.size:
            stretch = int(np.searchsorted(self.ends, t, side="right"))
            solver = LSODA(slope, t, self.state, self.ends[stretch], **tolerances)
            while solver.status == "running" and filled < self.times.size:
                solver.step()
                steps -= 1
                if solver.status == "failed" or not np.isfinite(solver.y).all():
                    return t
                t, self.state = solver.t, solver.y
                if steps == 0 or np.abs(self.state).max() > RUNAWAY:
                    return t
                passed = int(np.searchsorted(self.times, t, side="right"))
                if passed > filled:
                    self.samples[filled:passed] = solver.dense_output()(self.times[filled:passed]).T
                    filled = passed
        return None

"""Which controls a visitor sees. A link, a lesson or the host can take some away."""

from collections.abc import Iterable
from typing import Any

import param


class Hiding(param.Parameterized):
    hidden = param.List([], doc="The names of the controls that are out of sight now.")

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self._withheld: set[str] = set()

    def withhold(self, names: Iterable[str]) -> None:
        """Hide these whatever a link or a lesson says."""
        self._withheld |= set(names)
        self.hidden = sorted({*self.hidden, *self._withheld})

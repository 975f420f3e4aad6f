"""The Novelty tab's playground, with no page."""

import json
from types import SimpleNamespace

import pytest

from explorer.kit.painter import packed
from explorer.pages.novelty.player import Playground
from explorer.pages.novelty.sheets import parts_of
from explorer.shell.worker import Worker
from htm.runs import Budget
from htm.runs.formats import refuse


class Offstage(Playground):
    def drawn(self, extras=False):
        """The parts of a frame, as a browser reads them."""
        self.finish_work(extras)
        return json.loads(packed(parts_of(self, lambda *_: True)), parse_constant=refuse)


@pytest.fixture
def playground():
    """`playground("series", data="spikes")`. Its worker starts only with the first `do`."""
    workers = []

    def opened(bench="points", megabytes=512, **fields):
        told = []
        workers.append(Worker(told.append))
        player = Offstage(workers[-1], Budget(megabytes))
        player.told = told
        link = {f"nov.{bench}.{name}": str(value) for name, value in fields.items()}
        player.open_link({"nov.bench": bench, **link}, refuse)
        return player

    yield opened
    for worker in workers:
        worker.close()


@pytest.fixture
def newcomer(monkeypatch):
    """A detector that the tab has never heard of. It notes each fit, after calling `on_fit`."""
    import numpy as np

    from htm.fields import Amount
    from htm.novelty import DETECTORS, Card, Failure, VectorDetector, shapes

    seen = SimpleNamespace(fits=[], on_fit=lambda: None)

    class Box(VectorDetector):
        key = "box"
        card = Card(
            title="A box", family="others", idea="Leave the box.", equation="|x|", section="",
            suits="cloud", failure=Failure("flat", "A flat fills its box.", {"missed": (0.1, 1)}),
        )  # fmt: skip
        slack = Amount(1, bounds=(0.1, 5), label="Slack", doc="Widens it.")

        def _fit(self, rows):
            seen.on_fit()
            seen.fits.append(self.slack)
            self._reach = self.slack * np.abs(rows).max(axis=0)

        def _score(self, rows):
            return np.abs(rows / self._reach).max(axis=1)

        def _shapes(self, rows):
            yield shapes.Boxes("The box", -self._reach[None], self._reach[None])

    monkeypatch.setitem(DETECTORS, "box", Box)
    return seen

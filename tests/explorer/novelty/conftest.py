"""The Novelty tab's controller, with no page."""

import io
import json
from types import SimpleNamespace

import pandas as pd
import pytest

from explorer.kit.controls import Group, leaves
from explorer.kit.files import File
from explorer.kit.values import packed
from htm.runs import Budget


class Playground:
    """A controller, with short ways to use it as a visitor does."""

    def __init__(self, controller):
        self.controller, self.workspace = controller, controller.workspace
        self.told = controller.workspace.page.messages

    @property
    def bench(self):
        return self.controller.bench

    def act(self, *call):
        self.controller.act(*call)
        self.workspace.settle()

    def set(self, name, value):
        self.act("set", name, value)

    def upload(self, name, content):
        self.act("open_file", File.of(name, content))

    def undo(self):
        self.workspace.travel(back=True)
        self.workspace.settle()

    def url(self):
        return self.controller.spec.to_url(self.controller.shared_link())

    def drawn(self, refining=False):
        """A frame, as a browser reads it."""
        self.controller.finish_work(refining)
        return json.loads(packed(self.controller.frame()), parse_constant=pytest.fail)

    def control(self, label):
        controls = self.controller.controls()
        everything = [*controls.toolbar, *leaves(controls.sidebar)]
        groups = [each for top in controls.sidebar for each in getattr(top, "children", ())]
        everything += [each for each in groups if isinstance(each, Group)]
        return next(each for each in everything if each.label == label)

    def choose(self, label, option):
        menu = self.control(label)
        self.act(*menu.call, menu.options[option])

    def exported(self):
        self.act("export_table")
        content = self.workspace.page.downloads[f"{self.bench.name}.csv"]
        return pd.read_csv(io.BytesIO(content), keep_default_na=False)


@pytest.fixture
def playground(open_tab):
    """`playground("series", data="spikes")`, or `playground(url=…)`."""

    def opened(bench="points", url=None, megabytes=512, **fields):
        link = {f"nov.{bench}.{name}": str(value) for name, value in fields.items()}
        link = url or {"nov.bench": bench, **link}
        player = Playground(open_tab("novelty", link, budget=Budget(megabytes)))
        player.controller.changed()  # As the page does, to start the work.
        assert url or not player.told
        return player

    return opened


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

"""Tabs with no page and no thread."""

import pytest

from explorer.kit.workspace import Workspace
from explorer.tabs import TABS


@pytest.fixture(scope="session")
def open_tab():
    """`open_tab("dynamics", {"dyn.bench": "field"})` gives the controller, with its link replayed.

    What it says is in `controller.workspace.page`. After `controller.act(…)`, call
    `controller.workspace.settle()` to finish any work.
    """

    def open_at(name, url=None, **options):
        workspace = Workspace(TABS, url, **options)
        controller = workspace.controller(name)
        workspace.settle()
        return controller

    return open_at

"""Follows one segment through its life."""

from collections.abc import Callable
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.kit import palette
from explorer.pages.tab import Visit
from explorer.views.controls import text
from explorer.views.tables import as_csv
from htm.memory import Change
from htm.runs.account import amount
from htm.runs.life import described, synapse_changes
from htm.runs.start import birth

_MOST_LISTED = 500


def follow(visit: Visit, player: Any, show: Callable[[Any], None], cell: int, born: int) -> None:
    """On the worker. `show` puts a card in place of the cells, or with None takes it away."""
    run, life = player.run, list[Change]()

    def finish() -> None:
        from explorer.views.memory.life import life_plots  # HoloViews takes seconds to import.

        changes = synapse_changes(life)
        if changes.empty:
            raise ValueError("This segment has never had a synapse.")
        threshold = run.now.settings.connected_permanence
        plots = life_plots(life, run.step, threshold, visit.dark)
        visit.post(lambda: show(_card(visit, life, changes, plots, lambda: show(None))))

    player.work("Following the segment", run.following(cell, born, life), finish)


def _card(
    visit: Visit, life: list[Change], changes: Any, plots: list[Any], close: Callable[[], object]
) -> pn.Column:
    lines = [f"Step {change.step:,}, {described(change)}" for change in life[-_MOST_LISTED:]]
    heading = amount(len(life), "change") + f", the latest {len(lines)}" * (len(lines) < len(life))
    title = f"The life of the segment that cell {life[0].cell} made {birth(life[0].born)}"
    small = {"size": "small", "margin": (8, 10, 0, 0)}
    save = pmui.Button(label="Every change as CSV", variant="outlined", **small)
    save.on_click(lambda _: visit.browser.download("segment.csv", as_csv(changes)))
    done = pmui.Button(label="Back to the cells", on_click=lambda _: close(), **small)
    both = {"sizing_mode": "stretch_both"}
    panes = [
        pn.pane.HoloViews(plot, linked_axes=False, margin=(0, 8), styles=palette.UNZOOMED)
        for plot in plots
    ]
    listing = pn.Column(
        text("\n".join(lines)), styles={"overflow": "auto", "flex": "1 1 0"}, **both
    )
    return pn.Column(
        pn.Row(text(title, bold=True, align="center"), save, done, sizing_mode="stretch_width"),
        pn.Row(
            pn.Column(*panes, **both),
            pn.Column(text(heading, bold=True), listing, width=310, sizing_mode="stretch_height"),
            margin=(8, 0),
            **both,
        ),
        css_classes=["picture"], styles=palette.CARD, **both,
    )  # fmt: skip

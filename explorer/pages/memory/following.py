"""Follows one segment through its life, and shows that in a dialog."""

from collections.abc import Callable
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.pages.memory.account import counted
from explorer.pages.memory.player import MemoryPlayer
from explorer.pages.tab import Visit
from explorer.views.controls import text
from explorer.views.tables import as_csv
from htm.memory import Change
from htm.runs.life import described, synapse_changes

_MOST_LISTED = 500


def follow(
    visit: Visit, player: MemoryPlayer, show: Callable[[Any], None], cell: int, born: int
) -> None:
    """On the worker. `show` opens a dialog."""
    run, life = player.run, list[Change]()

    def finish() -> None:
        from explorer.views.memory.life import life_plots  # HoloViews takes seconds to import.

        changes = synapse_changes(life)
        if changes.empty:
            raise ValueError("This segment has never had a synapse.")
        threshold = run.now.settings.connected_permanence
        plots = life_plots(life, run.step, threshold, visit.dark)
        visit.post(lambda: show(_dialog(visit, life, changes, plots)))

    player.work("Following the segment", run.following(cell, born, life), finish)


def _dialog(visit: Visit, life: list[Change], changes: Any, plots: Any) -> pmui.Dialog:
    lines = [f"Step {change.step:,}, {described(change)}" for change in life[-_MOST_LISTED:]]
    heading = counted(len(life), "change") + f", the latest {len(lines)}" * (len(lines) < len(life))
    save = pmui.Button(label="Every change as CSV", variant="outlined", size="small")
    save.on_click(lambda _: visit.browser.download("segment.csv", as_csv(changes)))
    listing = pn.Column(text("\n".join(lines)), scroll="y-auto", height=370, width=300)
    body = pn.Row(
        pn.pane.HoloViews(plots, linked_axes=False),
        pn.Column(text(heading, bold=True), listing, save),
    )
    title = f"The life of cell {life[0].cell}'s segment from step {life[0].born + 1:,}"
    return pmui.Dialog(body, title=title, show_close_button=True, width_option="lg")

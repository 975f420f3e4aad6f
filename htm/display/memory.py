"""Settings, a memory, one of its steps and one of its segments."""

from collections.abc import Set

import htpy as h
import numpy as np
from htpy import Element, Node

from htm import charts
from htm.charts import Axis, Chart, Mark, Plot
from htm.display import cells, fields, markup
from htm.fields import UNIT
from htm.memory import SIZE, Segment, Settings, Step, TemporalMemory
from htm.memory.results import Synapses

_BIN = 100  # Ten-thousandths.
_LEAST_SLOTS, _MOST_NAMED = 12, 12


def settings(shown: Settings) -> Element:
    return markup.card("Settings", shown.facts(), settings_table(shown))


def settings_table(shown: Settings) -> Node:
    return fields.values(shown, [name for name in shown.names() if name not in SIZE])


def memory(shown: TemporalMemory) -> Element:
    own = shown.settings
    size = own.columns, own.cells_per_column
    grid = cells.grid(shown.active_cells, shown.winner_cells, shown.predictive_cells, size)
    return markup.card(
        "TemporalMemory",
        shown.facts(),
        grid or h.p["No cell is active."],
        _permanences(shown) if shown.n_synapses else None,
        markup.folded(f"Settings, seed {shown.seed}", settings_table(own)),
    )


def _permanences(shown: TemporalMemory) -> Node:
    counts, threshold = shown.permanence_counts(), shown.settings.connected_permanence
    connected = int(counts[round(threshold * UNIT) :].sum())
    totals = np.add.reduceat(counts, np.arange(0, UNIT + 1, _BIN))
    used = np.flatnonzero(totals)
    key = f"connected from {threshold:g}: {connected:,} of {shown.n_synapses:,}"
    marks = [
        charts.bars((used + 0.5) * _BIN / UNIT, totals[used], 0.85 * _BIN / UNIT),
        charts.Rule(threshold, label=key, colour="ink"),
    ]
    plot = Plot(marks, "Synapses", y=Axis(include=[4], format="integer"), weight=0.45)
    return markup.chart(Chart([plot], Axis("permanence", (0, 1 + _BIN / UNIT))))


def step(shown: Step) -> Element:
    arrays = shown.active_cells, shown.winner_cells, shown.predictive_cells
    return markup.card("Step", shown.facts(), shown.size and cells.grid(*arrays, shown.size))


def segment(shown: Segment) -> Element:
    chart = synapse_chart("", shown, shown.connected_permanence)
    return markup.card("Segment", shown.facts(), markup.chart(chart) if shown.synapses else None)


def synapse_chart(
    title: str,
    shown: Segment,
    threshold: float | None,
    active: Set[int] | None = None,
    before: Synapses | None = None,
) -> Chart:
    """A bar for each synapse. Given the `active` cells, those that eq. 1 counts are solid."""
    sources = sorted({*shown.synapses, *(before or ())})
    active_sources = set(sources) if active is None else active
    solid = shown.counted(active_sources, threshold or 0)
    strong = "counts in eq. 1" if active is not None else "connected" if threshold else "synapse"
    marks: list[Mark] = []
    for label, members, colour, opacity in (
        (strong, solid, "blue", 1),
        ("not connected", active_sources - solid, "blue", 0.4),
        ("from a silent cell", {*sources} - active_sources, "faint", 1),
    ):
        places = [i for i, cell in enumerate(sources) if cell in members and cell in shown.synapses]
        if heights := [shown.synapses[sources[i]] for i in places]:
            marks.append(
                charts.bars(places, heights, 0.7, label=label, colour=colour, opacity=opacity)
            )
    if before and before != shown.synapses:
        x = np.add.outer(range(len(sources)), [-0.5, 0.5, np.nan]).ravel()
        levels = np.repeat([before.get(cell, np.nan) for cell in sources], 3)
        marks.append(charts.Line(x, levels, label="before the step", colour="amber"))
    if threshold is not None:
        marks.append(
            charts.Rule(threshold, horizontal=True, label=f"threshold {threshold:g}", colour="ink")
        )
    names = [(i, str(cell)) for i, cell in enumerate(sources)][:: 1 + len(sources) // _MOST_NAMED]
    across = Axis("source cell", (-0.5, max(len(sources), _LEAST_SLOTS) - 0.5), ticks=names)
    return Chart([Plot(marks, title, y=Axis("permanence", (0, 1)), weight=0.5)], across)

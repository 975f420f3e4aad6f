"""Settings, a memory, one of its steps and one of its segments."""

from collections.abc import Set

import htpy as h
import numpy as np
from htpy import Element, Node

from htm.display import cells, fields, markup
from htm.display.charts import Axes
from htm.display.markup import AMBER, BLUE, GREY, INK, WIDTH, box, filled, stroked
from htm.fields import UNIT
from htm.memory import SIZE, Segment, Settings, Step, TemporalMemory
from htm.memory.results import Synapses

_BIN = 100  # Ten-thousandths.
_THRESHOLD_DASHES = "4 3"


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
    axes = Axes((0, 1 + _BIN / UNIT), (0, max(4, int(totals.max()))), 66)
    bars = filled(axes.bars(used * _BIN / UNIT, 0.85 * _BIN / UNIT, totals[used]), BLUE)
    line = stroked("M16 0v12", INK, 1, _THRESHOLD_DASHES)
    key = f"connected from {threshold:g}: {connected:,} of {shown.n_synapses:,}"
    marks = bars, axes.upright(threshold, _THRESHOLD_DASHES)
    return [
        markup.legend("Synapses", [(line, key)]),
        axes.picture("Synapses by permanence", *marks, axis="permanence"),
    ]


def step(shown: Step) -> Element:
    arrays = shown.active_cells, shown.winner_cells, shown.predictive_cells
    return markup.card("Step", shown.facts(), shown.size and cells.grid(*arrays, shown.size))


def segment(shown: Segment) -> Element:
    return markup.card("Segment", shown.facts(), bars(shown, shown.connected_permanence))


def bars(
    shown: Segment,
    threshold: float | None,
    active: Set[int] | None = None,
    before: Synapses | None = None,
    width: int = WIDTH,
) -> Node:
    """A bar for each synapse. Given the `active` cells, those that eq. 1 counts are solid."""
    sources = sorted({*shown.synapses, *(before or ())})
    if not sources:
        return None
    heard = set(sources) if active is None else active
    solid = shown.counted(heard, threshold or 0)
    slots = max(len(sources), width // 40)
    axes = Axes((0, slots), (0, 1), 80, width)
    strong = "counts in eq. 1" if active is not None else "connected" if threshold else "synapse"
    kinds = {
        strong: (solid, lambda d: filled(d, BLUE)),
        "not connected": (heard - solid, lambda d: stroked(d, BLUE)),
        "from a silent cell": ({*sources} - heard, lambda d: filled(d, GREY, opacity="0.45")),
    }
    marks, keys = [], []
    for meaning, (members, draw) in kinds.items():
        places = [i for i, cell in enumerate(sources) if cell in members and cell in shown.synapses]
        if places:
            heights = np.array([shown.synapses[sources[i]] for i in places])
            marks.append(draw(axes.bars(np.array(places) + 0.15, 0.7, heights)))
            keys.append((draw(box(12, 1, 8, 10)), meaning))
    if before and before != shown.synapses:
        levels = [(i, before[cell]) for i, cell in enumerate(sources) if cell in before]
        outline = "".join(
            f"M{axes.x(i):.1f} {axes.y(p):.1f}H{axes.x(i + 1):.1f}" for i, p in levels
        )
        marks.append(stroked(outline, AMBER, 2))
        keys.append((stroked("M6 6h16", AMBER, 2), "before the step"))
    if threshold is not None:
        marks.append(axes.level(threshold, _THRESHOLD_DASHES))
        keys.append((stroked("M0 6h22", INK, 1, _THRESHOLD_DASHES), f"threshold {threshold:g}"))
    every = -(-slots * (12 + 7 * len(str(sources[-1]))) // round(axes.x(slots) - axes.x(0)))
    named = {i + 0.5: str(sources[i]) for i in range(0, len(sources), every)}
    picture = axes.picture("Each synapse's permanence", *marks, axis="source cell", named=named)
    return [picture, markup.legend("Permanence", keys)]

"""What the grid shows of a run, at any phase of its latest step."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from explorer.views import grid
from htm.memory.results import bursting_columns
from htm.runs import PHASES, Run
from htm.runs.account import dead_during, named
from htm.runs.script import NOISE_LABEL
from htm.streams.codes import Array
from htm.wording import counted

Inspector = dict[str, Any] | None

_MOST_EXPECTED_GROUPS = 5
_MOST_SHARING = 1.5  # Inputs to a column, on average.
_NO_CELLS = np.zeros(0, np.int64)


def scene(
    run: Run,
    phase: str,
    expected: Sequence[tuple[str, float]],
    selected: int | None = None,
    inspector: Inspector = None,
) -> dict[str, Any]:
    """For grid.js. The sources of the `inspector`'s segment are linked to the selected cell."""
    settings, book = run.now.settings, run.script.codes
    unnamed = run.step == run.first and run.symbol in (None, NOISE_LABEL)
    symbols = named(expected)[:_MOST_EXPECTED_GROUPS]
    coming = {symbol: book[run.script.symbols.index(symbol)] for symbol in symbols}
    title = "Input" if unnamed else f"Input: {run.symbol}"
    content = _marked(run, phase, selected, inspector)
    if not grid.fits_fixed(settings.columns, content["cells"], book[: run.now.n_symbols]):
        content |= _magnified(content, settings.columns, phase, title, coming)
    else:
        cells = np.concatenate([*content["marks"].values(), _chosen(content)])
        involved = np.union1d(content["input"], cells // content["cells"])
        content |= {"groups": symbol_groups(run, involved), "overview": None}
    dead = run.memory.dead_cells if phase == PHASES[-1] else dead_during(run)
    if dead.size:  # Only those in view: the paper's model may have 30,000.
        in_view = [column for group in content["groups"] for column in group["columns"]]
        dead = dead[np.isin(dead // content["cells"], in_view)]
        marks = content["marks"]
        living = {name: np.setdiff1d(marks[name], dead) for name in marks if name != "source"}
        marks |= living | {"dead": dead}
    return content


def unnamed_scene(run: Any, selected: int | None, inspector: Inspector) -> dict[str, Any]:
    """Of a run whose columns stand for no symbols."""
    content = _marked(run, PHASES[-1], selected, inspector)
    columns = run.now.settings.columns
    return content | _magnified(content, columns, PHASES[-1], "The pooler's columns", {})


def _marked(run: Run, phase: str, selected: int | None, inspector: Inspector) -> dict[str, Any]:
    bars = inspector["card"].get("bars", []) if inspector else []
    sources = np.array([bar["source"] for bar in bars], np.int64)
    return {
        "cells": run.now.settings.cells_per_column,
        "marks": _marks(run, phase) | {"source": sources},
        "bursting": [] if phase == "input" else _bursting(run),
        "input": run.columns,
        "selected": selected,
        "links": [(bar["source"], bar["kind"] == "counts") for bar in bars],
    }


def _chosen(content: dict[str, Any]) -> Array:
    return np.array([] if content["selected"] is None else [content["selected"]], np.int64)


def _magnified(
    content: dict[str, Any], columns: int, phase: str, title: str, coming: Mapping[str, Array]
) -> dict[str, Any]:
    groups = grid.magnified_groups(_parts(content, phase, title, coming))
    minor = [group | {"minor": group["key"] == "sources"} for group in groups]
    return {"groups": minor, "overview": columns}


def symbol_groups(run: Run, involved: Array) -> list[grid.Group]:
    """Each symbol's columns, and all others too if noise or the `involved` ones need a place."""
    book, symbols = run.script.codebook, run.script.symbols[: run.now.n_symbols]
    codes = book.rows[: len(symbols)]
    if run.now.inputs and book.sizes[: len(symbols)].sum() > _MOST_SHARING * np.unique(codes).size:
        symbols, codes = [], codes[:0]  # Or each column would be drawn many times over.
    stream = run.now.stream
    noisy = stream.noise or stream.bit_noise or stream.temporal_noise
    others = bool(noisy) or not symbols or not np.isin(involved, codes).all()
    groups = grid.symbol_groups(symbols, codes, run.now.settings.columns, others)
    if not book.even:
        for symbol, group in enumerate(groups[: len(symbols)]):
            group["columns"] = np.sort(book.columns(symbol)).tolist()
    return [group for group in groups if group["columns"]]


def _bursting(run: Run) -> Array:
    if moment := run.moment():
        return moment.bursting_columns
    memory = run.memory
    size = memory.settings.cells_per_column
    return bursting_columns(memory.active_cells, memory.winner_cells, size)


def _predictions(run: Run) -> dict[str, Array]:
    predictive, disputed = run.memory.predictive_cells, run.memory.disputed_cells
    certain = np.setdiff1d(predictive, disputed, assume_unique=True)
    active = np.isin(certain, run.memory.active_cells)
    dispute = "disputedOff" if run.now.settings.strict else "disputedOn"
    return {"predictive": certain[~active], "both": certain[active], dispute: disputed}


def _marks(run: Run, phase: str) -> dict[str, Array]:
    moment, memory, reached = run.moment(), run.memory, PHASES.index(phase)
    if moment is None:
        if getattr(run.script.recipe, "start", None) is None:
            return {}
        winners = memory.winner_cells
        burst = np.isin(winners // memory.settings.cells_per_column, _bursting(run))
        return {"right": winners[~burst], "winner": winners[burst]} | _predictions(run)
    if phase == "input":
        return {"before": moment.was_active, "predictive": moment.was_predictive}
    right = moment.right_cells
    marks = {
        "right": right,
        "winner": np.setdiff1d(memory.winner_cells, right, assume_unique=True),
        "wrong": moment.wrong_cells,
    }
    if phase == "predict":
        return marks | _predictions(run)
    marks["before"] = moment.was_active
    if reached >= PHASES.index("reinforce"):
        marks["learned"] = moment.changes.cells("reinforced", "grew", "created")
    if reached >= PHASES.index("punish"):
        marks["punished"] = moment.changes.cells("punished")
    return marks


def _parts(
    content: dict[str, Any], phase: str, title: str, coming: Mapping[str, Array]
) -> Iterator[tuple[str, str, Array]]:
    """The columns worth magnifying, most telling first. `coming` are the expected symbols'."""
    arrived = content["input"]

    def columns(*names: str) -> Array:
        cells = np.concatenate([content["marks"].get(name, _NO_CELLS) for name in names])
        return np.unique(cells // content["cells"])

    yield "input", title, arrived
    predicted = left = columns("predictive", "both", "disputedOn", "disputedOff")
    for symbol, code in coming.items():
        own = np.intersect1d(predicted, code)
        left = np.setdiff1d(left, own, assume_unique=True)
        yield f"next {symbol}", f"Next: {symbol}", own
    if phase == "input":
        yield "other", "Also predicted", np.setdiff1d(left, arrived, assume_unique=True)
    else:
        yield "other", "Next: other" if coming else "Next", left
    wrong, before = columns("wrong", "punished"), columns("before")
    yield "wrong", "Wrong guess", wrong
    yield "before", "Input before", before
    shown = np.concatenate([arrived, predicted, wrong, before])
    yield "sources", "Sources", np.setdiff1d(columns("source"), shown)
    # Always by itself too, since its group may have no room to show it.
    yield "selected", "Chosen", _chosen(content) // content["cells"]


@dataclass(frozen=True)
class Pin:
    """A step that stays on screen beside the current one."""

    caption: str
    scene: dict[str, Any]
    active_cells: Array

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(context(run), scene(run, PHASES[-1], run.expected()), run.memory.active_cells)

    def beside(self, run: Run) -> dict[str, Any]:
        columns = np.intersect1d(self.scene["input"], run.columns).size
        cells = np.intersect1d(self.active_cells, run.memory.active_cells).size
        both = f"{counted(columns, 'column')}, {counted(cells, 'active cell')}"
        return {
            "caption": f"Pinned · {self.caption}",
            "scene": self.scene,
            "now": f"{context(run)}\nIn both: {both}",
        }


def context(run: Run) -> str:
    """Such as "step 7: C after X B"."""
    rows = run.history.between(run.step - 4, run.step)
    first = max(np.flatnonzero(rows["boundary"]), default=0)
    earlier = " ".join(run.script.label(symbol) for symbol in rows["symbol"][first:-1])
    symbol = f": {run.symbol}" if run.step else ""
    return f"step {run.step:,}{symbol}{f' after {earlier}' if earlier else ''}"

"""What the grid shows of a run, at any phase of its latest step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from explorer.views import grid
from htm.memory.results import bursting_columns
from htm.runs import PHASES, Run
from htm.runs.account import named
from htm.runs.script import NOISE_LABEL
from htm.streams.codes import Array
from htm.wording import counted

_MOST_EXPECTED_GROUPS = 5
_NO_CELLS = np.zeros(0, np.int64)


def scene(
    run: Run,
    phase: str,
    expected: Sequence[tuple[str, float]],
    selected: int | None = None,
    links: Sequence[tuple[int, bool]] = (),
) -> dict[str, Any]:
    """For grid.js. `links` are the sources of the selected cell's segment."""
    settings, marks = run.now.settings, _marks(run, phase)
    size = settings.cells_per_column
    marks["source"] = np.array([source for source, _ in links], np.int64)
    columns = run.memory.active_columns
    chosen = np.array([] if selected is None else [selected], np.int64)
    involved = np.union1d(columns, np.concatenate([*marks.values(), chosen]) // size)
    codes = run.script.codes[: run.now.n_symbols]
    if fixed := grid.fits_fixed(settings.columns, size, codes):
        groups = symbol_groups(run, involved)
    else:
        groups = grid.magnified_groups(_parts(run, phase, expected, marks, columns, chosen))
        for group in groups:
            group["minor"] = group["key"] == "sources"
    return {
        "cells": size,
        "groups": groups,
        "overview": None if fixed else settings.columns,
        "marks": marks,
        "bursting": [] if phase == "input" else _bursting(run),
        "input": columns,
        "selected": selected,
        "links": links,
    }


def symbol_groups(run: Run, involved: Array) -> list[grid.Group]:
    """Each symbol's columns, and all others too if noise or the `involved` ones need a place."""
    book, symbols = run.script.codebook, run.script.symbols[: run.now.n_symbols]
    codes = book.rows[: len(symbols)]
    others = bool(run.now.stream.noise) or not np.isin(involved, codes).all()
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
        if run.script.recipe.start is None:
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
    run: Run,
    phase: str,
    expected: Sequence[tuple[str, float]],
    marks: dict[str, Array],
    arrived: Array,
    chosen: Array,
) -> Iterator[tuple[str, str, Array]]:
    """The columns worth magnifying, most telling first."""

    def columns(*names: str) -> Array:
        cells = np.concatenate([marks.get(name, _NO_CELLS) for name in names])
        return np.unique(cells // run.now.settings.cells_per_column)

    unnamed = run.step == run.first and run.symbol in (None, NOISE_LABEL)
    yield "input", "Input" if unnamed else f"Input: {run.symbol}", arrived
    predicted = left = columns("predictive", "both", "disputedOn", "disputedOff")
    symbols = named(expected)[:_MOST_EXPECTED_GROUPS]
    for symbol in symbols:
        own = np.intersect1d(predicted, run.script.codes[run.script.symbols.index(symbol)])
        left = np.setdiff1d(left, own, assume_unique=True)
        yield f"next {symbol}", f"Next: {symbol}", own
    if phase == "input":
        yield "other", "Also predicted", np.setdiff1d(left, arrived, assume_unique=True)
    else:
        yield "other", "Next: other" if symbols else "Next", left
    wrong, before = columns("wrong", "punished"), columns("before")
    yield "wrong", "Wrong guess", wrong
    yield "before", "Input before", before
    shown = np.concatenate([arrived, predicted, wrong, before])
    yield "sources", "Sources", np.setdiff1d(columns("source"), shown)
    # Always by itself too, since its group may have no room to show it.
    yield "selected", "Chosen", chosen // run.now.settings.cells_per_column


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
        columns = np.intersect1d(self.scene["input"], run.memory.active_columns).size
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

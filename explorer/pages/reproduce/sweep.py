"""A sweep, as a heat map and a table."""

import sys
from collections.abc import Mapping
from typing import Any

from explorer.pages.reproduce.choices import Choices
from explorer.pages.reproduce.study import MOST_RUNS, Results, Rows, require_few_steps, words_of
from htm.experiments import TASKS, HeatMap, Sweep
from htm.experiments.spelling import read_grid, spelt
from htm.fields import whole_number

_MOST_ROWS_SHOWN = 100


class SweepStudy:
    name, title = "sweep", "The sweep"

    def __init__(self, choices: Choices) -> None:
        if not choices.tasks:
            raise ValueError("Tick at least one task.")
        grid = read_grid(words_of(choices.grid))
        require_few_steps(grid.get("steps", ()))
        self._sweep = sweep = Sweep(
            choices.tasks, grid, seeds=None if "seed" in grid else choices.seeds,
            switches=choices.switches, max_runs=sys.maxsize,
        )  # fmt: skip
        if sweep.size > MOST_RUNS:
            raise ValueError(
                f"That makes {sweep.size:,} runs, and the page takes {MOST_RUNS:,}. Take fewer "
                "values or seeds, or use the command htm-explorer sweep."
            )
        self.command, self.trials = sweep.command, sweep.trials
        # These two are offered from the sweep's own lists, so they lapse when it changes.
        self._measure = choices.measure if choices.measure in sweep.measures else None
        self._across = choices.across if choices.across in sweep.axes else None

    def _map(self, results: Results) -> HeatMap:
        return HeatMap.of(self._sweep, results, self._measure, self._across)

    def scene(self, results: Results) -> dict[str, Any]:
        sweep, heat, runs = self._sweep, self._map(results), self.runs(results)
        running = {trial for trial, result in results.items() if not result.finished}
        names = [name for name in next(iter(runs), ()) if any(_has(r, name) for r in runs)]
        labels = {name: measure.label for name, measure in sweep.measures.items()}
        words = ("title", "row_label", "column_label", "rows", "columns", "legend")
        return {
            **{name: getattr(heat, name) for name in words},
            "cells": [
                {"row": cell.row, "column": cell.column, "point": cell.point, "shade": cell.shade}
                | {"text": cell.text or "…" * (not running.isdisjoint(point.trials))}
                for cell in heat.cells
                for point in [sweep.points[cell.point]]
            ],
            "errors": list(dict.fromkeys(cell.error for cell in heat.cells if cell.error))[:5],
            "measures": [("", "Each task's main one"), *labels.items()],
            "measure": self._measure or "",
            "axes": [(axis, axis) for axis in dict.fromkeys([*sweep.axes, heat.column_label])],
            "seeds": [(place, spelt(seed)) for place, seed in enumerate(sweep.seeds)],
            "table": {
                "columns": [labels.get(name, name) for name in names],
                "rows": [[_worded(run, n) for n in names] for run in runs[:_MOST_ROWS_SHOWN]],
                "more": max(0, len(runs) - _MOST_ROWS_SHOWN),
            },
        }

    def recipe(self, point: Mapping[str, Any], results: Results) -> Any:
        points = self._sweep.points
        chosen = points[whole_number("The cell", point.get("point"), 0, len(points) - 1)]
        if chosen.error:
            raise ValueError(chosen.error)
        place = whole_number("The seed's place", point.get("seed"), 0, len(self._sweep.seeds) - 1)
        return chosen.trials[min(place, len(chosen.trials) - 1)].recipe()

    def runs(self, results: Results) -> Rows:
        return self._sweep.table(results)

    def means(self, results: Results) -> Rows:
        heat = self._map(results)
        return [
            {"measure": heat.title, "task": point.task, **point.where}
            | {"mean": cell.estimate.mean, "sd": cell.estimate.sd, "seeds": cell.estimate.n}
            for cell in heat.cells
            for point in [self._sweep.points[cell.point]]
            if cell.estimate.n
        ]


def _has(run: Mapping[str, Any], name: str) -> bool:
    return run[name] not in (None, "")


def _worded(run: Mapping[str, Any], name: str) -> str:
    measure, value = TASKS[run["task"]].measures.get(name), run[name]
    if value is None:
        return measure.absent if measure and not run["error"] else ""
    return f"{value:,.{measure.digits}f}" if measure else spelt(value)

"""Everything that the stage draws of a series at one row. It runs on the worker."""

from collections.abc import Callable
from typing import Any

import numpy as np

from explorer.kit.cells.inspection import Selection, inspection
from explorer.kit.cells.scene import unnamed_scene
from explorer.pages.series import log_frame
from explorer.pages.series.address import RIVALS, SPANS, Look
from htm.pipeline import METHODS, READ_OUTS
from htm.pipeline.summary import memorys_part
from htm.runs import PHASES
from htm.runs.series import INJECTIONS, EventRun, SeriesRun
from htm.runs.series.stream_run import StreamRun
from htm.streams import DATASETS
from htm.streams.codes import Array
from htm.wording import counted, number

_TICKS, _LEAST_MAPE = 4, 0.005
_OVERVIEW_BINS, _OVERVIEW_SAMPLES, _MOST_MARKED = 400, 20_000, 150


def frame(run: StreamRun, look: Look, selection: Selection | None = None) -> dict[str, Any]:
    """For board.js."""
    inside = _inside(run, selection) if look.view == "inside" else None
    series, first = run.series, max(0, run.step - look.span)
    window, dataset = run.window(first), run.script.recipe.source.dataset
    forecast, alarm = run.explain_forecast(look.readout), run.explain_alarm()
    here, times = slice(max(0, run.step - 1 - first), run.step - first), _times(run, window, first)
    when = "".join(f", {text}" for text in times[here] if text)
    value = "".join(_shown(run, v) for v in window["value"][here] if not np.isnan(v))
    if isinstance(run, EventRun):
        drawn, errors = log_frame.lanes(run, window), log_frame.accuracy(run, look, first)
        choices = f"An event log with {counted(len(series.words), 'different word')}."
    else:
        assert isinstance(run, SeriesRun)
        drawn, errors = _curves(run, look, window), _errors(run, look, first)
        choices = " ".join([run.choices().sentence, *(f"{s}." for s in run.choices().inputs)])
    if inside:
        inside["flow"] = _flow(run, look, value)
    as_shares = look.readout == "paper" or series.words
    return {
        "step": run.step,
        "title": DATASETS[dataset].label if dataset else _title(run),
        "place": f"{run.step:,} of {counted(len(run), 'row')} read{when}{value and f': {value}'}",
        "sentence": forecast.sentence,
        "look": {"view": look.view, "span": look.span, "spans": SPANS},
        "chart": _chart(run, look, window, first, times) | drawn,
        "errors": errors,
        "forecast": _explained(forecast, "{:.0%}".format if as_shares else number),
        "alarm": _explained(alarm, "{:.2f}".format, full=1)
        | {"raised": bool(window["alarm"][here].any())},
        "choices": choices,
        "inside": inside,
    }


def _title(run: StreamRun) -> str:
    series, reading = run.series, run.script.recipe.source.reading
    column = f"{series.column}, added each row" if series.running_total else series.column
    which = reading.found.get("series") if reading else None
    return " · ".join(str(part) for part in (series.name, which, column) if part)


def _shown(run: StreamRun, value: float) -> str:
    return run.series.words[int(value)] if run.series.words else number(value)


def _times(run: StreamRun, window: dict[str, Array], first: int) -> list[str]:
    """The wall clock, to the coarsest unit that loses nothing; or else the file's own labels."""
    times, labels = window["time"], run.series.labels
    if times.dtype.kind != "M":
        own = [] if labels is None else labels[first : first + times.size].tolist()
        return own + [""] * (times.size - len(own))
    known = times[~np.isnat(times)]
    unit: Any = next(u for u in ("D", "m", "s", "ms") if (known.astype(f"M8[{u}]") == known).all())
    return [
        text.replace("NaT", "").replace("T", " ") for text in np.datetime_as_string(times, unit)
    ]


def _heights(values: Array, low: float, high: float) -> list[int | None]:
    """In thousandths of the plot's height. None is a gap."""
    heights = (1000 * (np.asarray(values, float) - low) / (high - low)).clip(-2000, 3000).round()
    return [None if height != height else int(height) for height in heights.tolist()]


def _range(*values: Array) -> tuple[float, float]:
    known = np.concatenate(values)
    known = known[np.isfinite(known)].clip(-1e300, 1e300)
    low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
    margin = 0.08 * ((high - low) or abs(high) or 1)
    return low - margin, high + margin


def _chart(
    run: StreamRun, look: Look, window: dict[str, Array], first: int, times: list[str]
) -> dict[str, Any]:
    """What the charts of numbers and of words share: the rows, and the scores below."""
    rows = window["row"]
    ticks = np.flatnonzero(rows % (look.span // _TICKS) == 0)
    edited = [edit.step for edit in run.script.recipe.edits if first < edit.step <= run.step]
    return {
        "first": first,
        "rows": min(look.span, len(run)) + run.now.pipeline.horizon,
        "ticks": [(int(rows[i]), times[i] or f"row {rows[i]:,}") for i in ticks],
        "anomaly": _heights(window["anomaly"], 0, 1),
        "thresholds": [(row, run.script.at(row).pipeline.threshold) for row in (first, *edited)],
        "alarms": rows[window["alarm"].astype(bool)],
        "injections": _injections(run),
    }


def _curves(run: SeriesRun, look: Look, window: dict[str, Array]) -> dict[str, Any]:
    names = dict(zip(("forecast", "lower", "upper"), READ_OUTS[look.readout], strict=True))
    names |= {"value": "value"} | ({"rival": look.rival} if look.rival else {})
    low, high = _range(window["value"], window[names["forecast"]])
    pipeline, odds = run.now.pipeline, run.distribution(look.readout)
    return {
        "range": (low, high),
        "lines": {key: _heights(window[name], low, high) for key, name in names.items()},
        "labels": {
            "value": "value",
            "forecast": f"forecast, made {counted(pipeline.horizon, 'row')} earlier",
            "interval": f"{pipeline.coverage:.0%} interval",
            "rival": look.rival and METHODS[look.rival],
        },
        "odds": odds and {"edges": _heights(odds[0], low, high), "shares": np.round(odds[1], 4)},
    }


def _injections(run: StreamRun) -> list[tuple[int, str]]:
    return [(row, INJECTIONS[each.kind]) for row, each in run.script.recipe.injections]


def _errors(run: SeriesRun, look: Look, first: int) -> dict[str, Any]:
    """Relative errors, unless values are negative or vary too little for those to tell."""
    whole, lately = run.errors(look.score_from), run.errors(first)
    relative = not np.fmin.reduce(run.script.values) < 0
    relative &= all(_LEAST_MAPE <= error < np.inf for error in whole.mape.values())
    columns = [each.mape if relative else each.mae for each in (whole, lately)]

    spelt = "{:.1%}".format if relative else number

    def cell(errors: Any, name: str) -> tuple[str, bool]:
        """Those that read the same as the lowest share its mark."""
        if np.isnan(errors[name]):
            return "–", False
        return spelt(errors[name]), spelt(errors[name]) == spelt(np.nanmin([*errors.values()]))

    coverage = whole.coverage[look.readout]
    return {
        "measure": "Error (MAPE)" if relative else "Mean absolute error",
        "rows": [
            {"name": name, "label": label, "cells": [cell(each, name) for each in columns]}
            | {"rival": name in RIVALS, "drawn": name in (look.rival, READ_OUTS[look.readout][0])}
            for name, label in METHODS.items()
        ],
        "note": f"{memorys_part(whole)} Over {counted(whole.rows, 'row')}, the interval held "
        f"{coverage:.0%}."
        if whole.rows and not np.isnan(coverage)
        else "No row has a forecast from every method yet.",
    }


def _explained(explanation: Any, spelt: Callable[[float], str], full: float = 0) -> dict[str, Any]:
    terms = [term for term in explanation.terms if np.isfinite(term.value)]
    largest = full or max((abs(term.value) for term in terms), default=0) or 1
    return {
        "sentence": explanation.sentence,
        "terms": [(t.name, spelt(t.value), t.value / largest, t.note) for t in terms],
    }


def _inside(run: StreamRun, selection: Selection | None) -> dict[str, Any]:
    run.moment()  # First, since this may replace `run.memory` with an equal one.
    inspector = inspection(run, PHASES[-1], selection) if selection else None
    return {
        "fields": [field._asdict() for field in run.fields()],
        "scene": unnamed_scene(run, inspector),
        "inspector": inspector,
    }


def _flow(run: StreamRun, look: Look, value: str) -> list[tuple[str, str]]:
    """The latest row's way through the model, a stage at a time."""
    fields, moment, is_log = run.fields(), run.moment(), bool(run.series.words)
    active, burst = run.columns.size, moment.bursting_columns.size if moment else 0
    coming = run.pipeline.coming["forecast" if is_log else READ_OUTS[look.readout][0]][-1]
    on, size = sum(field.bits.size for field in fields), sum(field.size for field in fields)
    return [
        ("Word" if is_log else "Value", value or "none"),
        *([] if is_log else [("Bits", f"{on:,} of {size:,} on" if size else "none yet")]),
        ("Columns", f"{active:,} of {run.now.settings.columns:,} active"),
        ("Cells", f"{active - burst:,} columns predicted, {burst:,} burst"),
        ("Forecast", "none yet" if np.isnan(coming) else _shown(run, coming)),
    ]


def overview(run: StreamRun) -> dict[str, Any]:
    """The whole series as far as it has been read, for the timeline."""
    rows = run.history.rows
    bins = max(1, round(_OVERVIEW_BINS * rows.size / len(run)))
    values = rows["value"][:: max(1, rows.size // _OVERVIEW_SAMPLES)].astype(float)
    low, high = _range(values)
    starts = np.unique(np.linspace(0, values.size, bins, endpoint=False).astype(int))
    extremes: list[Any] = [
        each.reduceat(values, starts) if values.size else [] for each in (np.fmin, np.fmax)
    ]
    alarms = np.flatnonzero(rows["alarm"])
    # Of alarms too close to tell apart on screen, the first stands for all.
    _, firsts = np.unique(alarms * _MOST_MARKED // len(run), return_index=True)
    return {
        "length": len(run),
        "known": rows.size,
        "envelope": [_heights(each, low, high) for each in extremes],
        "alarms": alarms[firsts],
        "count": alarms.size,
    }

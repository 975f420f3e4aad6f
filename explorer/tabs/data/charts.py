"""The latest rows with their forecasts and scores, and the whole series as a timeline."""

from typing import Literal

import numpy as np

from explorer.tabs.data.state import View
from htm.charts import Axis, Band, Boxes, Chart, Line, Mark, Plot, Points, Rule
from htm.pipeline import METHODS, READ_OUTS
from htm.runs.series import INJECTIONS, SeriesRun
from htm.runs.series.stream_run import StreamRun
from htm.streams import DATASETS
from htm.streams.codes import Array
from htm.wording import counted

Window = dict[str, Array]

_TICKS, _MOST_LANES, _LONGEST_WORD = 4, 9, 16
_DISTRIBUTION_SHARE = 0.08  # Of the rows in view, for the bars at the right edge.
_OVERVIEW_SAMPLES = 20_000
_UNITS: tuple[Literal["D", "m", "s", "ms"], ...] = ("D", "m", "s", "ms")


def title(run: StreamRun) -> str:
    series, source = run.series, run.script.recipe.source
    if source.dataset:
        return DATASETS[source.dataset].label
    column = f"{series.column}, added each row" if series.running_total else series.column
    which = source.reading.found.get("series") if source.reading else None
    return " · ".join(str(part) for part in (series.name, which, column) if part)


def time_texts(run: StreamRun, rows: Array) -> list[str]:
    """The wall clock, to the coarsest unit that loses nothing; or else the file's own labels."""
    times, labels = run.series.times, run.series.labels
    if times is None:
        return [""] * rows.size if labels is None else labels[rows].tolist()
    known = times[:100][~np.isnat(times[:100])]
    unit = next(unit for unit in _UNITS if (known.astype(f"M8[{unit}]") == known).all())
    texts = np.datetime_as_string(times[rows], unit)
    return [text.replace("NaT", "").replace("T", " ") for text in texts]


def rows_chart(run: StreamRun, view: View, span: int) -> Chart:
    """The latest `span` rows, and those that are only forecast so far."""
    first, span = max(0, run.step - span), min(span, len(run))
    window = run.window(first)
    last = first + span + run.now.pipeline.horizon - 1
    marked: list[Mark] = [
        Rule(row, text=INJECTIONS[each.kind], colour="purple", dash="dotted", scaled=False)
        for row, each in run.script.recipe.injections
    ]
    alarms = window["row"][window["alarm"]]
    marked.append(Rule(alarms, colour="red", dash="dotted", scaled=False))
    if isinstance(run, SeriesRun):
        room = _DISTRIBUTION_SHARE * span
        marks = _curves(run, view, window) + _distribution(run, view, last, room)
        y = Axis("increment" if run.series.running_total else "value")
    else:
        room, (marks, y) = 1, _lanes(run, window)
    ticks = np.arange(0, len(run), max(1, span // _TICKS))
    ticks = ticks[(first <= ticks) & (ticks <= last)]
    labels = [
        text or f"row {row:,}" for row, text in zip(ticks, time_texts(run, ticks), strict=True)
    ]
    x = Axis(range=(first - 0.5, last + room), ticks=list(zip(ticks.tolist(), labels, strict=True)))
    plots = [Plot([*marks, *marked], y=y, weight=3.5), _scores(run, window, first, last)]
    return Chart(plots, x, cursor=run.step - 1 if run.step else None)


def _curves(run: SeriesRun, view: View, window: Window) -> list[Mark]:
    rows, pipeline = window["row"], run.now.pipeline
    forecast, lower, upper = (window[name] for name in READ_OUTS[view.readout])
    made = f"forecast, made {counted(pipeline.horizon, 'row')} earlier"
    marks: list[Mark] = [
        Band(rows, lower, upper, label=f"{pipeline.coverage:.0%} interval", scaled=False),
        Line(rows, forecast, label=made, width=1.75),
        Line(rows, window["value"], label="value", colour="ink", width=1.25),
    ]
    if view.rival:
        rival, label = window[view.rival], METHODS[view.rival]
        marks.insert(1, Line(rows, rival, label=label, colour="green", dash="dashed", scaled=False))
    return marks


def _distribution(run: SeriesRun, view: View, last: int, room: float) -> list[Mark]:
    """Of the furthest row, as bars whose areas are the probabilities."""
    if (found := run.distribution(view.readout)) is None:
        return []
    edges, shares = found
    densities = shares / np.maximum(np.diff(edges), np.ptp(edges) / shares.size or 1)
    left = last + 0.15 * room
    right = left + 0.8 * room * densities / (densities.max() or 1)
    tips = [f"{share:.0%}" for share in shares]
    return [
        Boxes(
            left,
            right,
            edges[:-1],
            edges[1:],
            label="distribution",
            tips=tips,
            horizontal=True,
            scaled=False,
        )
    ]


def _lanes(run: StreamRun, window: Window) -> tuple[list[Mark], Axis]:
    """Each word in view has a lane. Of too many, alarms and the commonest keep theirs."""
    words, rows, values = run.series.words, window["row"], window["value"]
    counts = np.bincount(values[~np.isnan(values)].astype(int), minlength=len(words))
    counts[values[window["alarm"]].astype(int)] += values.size
    in_view = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    own = np.sort(in_view if in_view.size <= _MOST_LANES else in_view[: _MOST_LANES - 1])
    names = [words[word][:_LONGEST_WORD] for word in own]
    names += ["(others)"] if own.size < in_view.size else []
    lanes = np.full(len(words) + 1, np.nan)  # The last is for rows without a word.
    lanes[in_view], lanes[own] = own.size, np.arange(own.size)
    came, guessed = (
        lanes[np.nan_to_num(window[name], nan=-1).astype(int)] for name in ("value", "forecast")
    )
    hit, size = window["forecast"] == values, 7 if rows.size < 150 else 4
    marks: list[Mark] = [
        Points(rows[hit], came[hit], label="as forecast", colour="ink", size=size),
        Points(rows[~hit], came[~hit], label="not forecast", colour="amber", size=size),
        Points(rows[~hit], guessed[~hit], label="the forecast instead", hollow=True, size=size),
    ]
    return marks, Axis(range=(max(1, len(names)) - 0.5, -0.5), ticks=list(enumerate(names)))


def _scores(run: StreamRun, window: Window, first: int, last: int) -> Plot:
    rows, edits = window["row"], run.script.recipe.edits
    starts = [first, *(edit.step for edit in edits if first < edit.step <= run.step)]
    levels = [run.script.at(row).pipeline.threshold for row in starts]
    marks = [
        Band(rows, 0, window["anomaly"], label="anomaly score", colour="amber", opacity=0.8),
        Line(
            [*starts, last],
            [*levels, levels[-1]],
            label="threshold",
            colour="red",
            dash="dashed",
            width=1,
            steps=True,
        ),
        _alarm_marks(rows[window["alarm"]], 1, label="alarm"),
    ]
    return Plot(marks, y=Axis(range=(0, 1.2), ticks=[(0, "0"), (1, "1")]))


def _alarm_marks(rows: Array, height: float, label: str = "") -> Points:
    tips = [f"Alarm at row {row:,}" for row in rows]
    return Points(
        rows, height, label=label, key="alarm", tips=tips, colour="red", marker="diamond", size=11
    )


def overview(run: StreamRun) -> Chart:
    """The whole series as far as it has been read. Its x is the step."""
    rows = run.history.rows
    sampled = np.arange(0, rows.size, max(1, rows.size // _OVERVIEW_SAMPLES))
    values = rows["value"][sampled]
    low, high = Axis().fit([values], 0)
    marks = [
        Line(sampled + 1, (values - low) / (high - low), colour="muted", width=1),
        Rule(np.flatnonzero(rows["alarm"]) + 1, colour="red", dash="solid", width=2),
    ]
    plot = Plot(marks, y=Axis(range=(0, 1), visible=False))
    return Chart([plot], Axis(range=(0, len(run)), visible=False), description="The whole series")

"""A run on a series: its latest forecasts, its alarms, and its errors beside the baselines'."""

import htpy as h
import numpy as np
from htpy import Element, Node

from htm.charts import Axis, Chart, Figure, Line, Plot, Rule
from htm.display import fields, markup
from htm.display.memory import settings_table
from htm.pipeline import METHODS
from htm.runs.series import EventRun, SeriesRun
from htm.wording import counted, number

_LATEST_ROWS = 200


def run(shown: SeriesRun) -> Element:
    now = shown.now
    return markup.card(
        "Series run",
        shown.facts(),
        h.p[shown.choices().sentence, " ", shown.explain_forecast().sentence],
        _curves(shown),
        _errors(shown),
        markup.folded("Settings", fields.values(now.pipeline), settings_table(now.settings)),
    )


def events(shown: EventRun) -> Element:
    return markup.card(
        "Event log run",
        shown.facts(),
        h.p[shown.explain_forecast().sentence, " ", shown.explain_alarm().sentence],
        h.pre["\n".join(shown.summary())],
    )


def _curves(shown: SeriesRun) -> Node:
    if not shown.step:
        return None
    latest, rows = shown.window(shown.step - _LATEST_ROWS), shown.history.rows[: shown.step]
    every, name = np.arange(rows.size), shown.series.column
    alarms = Rule(shown.alarms(), label="alarm", colour="red", dash="dotted", scaled=False)
    rules = [alarms] if alarms.at.size else []
    recent = [
        Line(latest["row"], latest["value"], label=name, colour="ink", width=1.3),
        Line(latest["row"], latest["forecast"], label="forecast (ours)", dash="dashed", width=1.7),
    ]
    values = Line(every, rows["value"], label=name, colour="ink", width=1)
    scores = Line(every, rows["anomaly"], label="anomaly score", colour="amber", width=1)
    whole = [Plot([values, *rules], "All rows"), Plot([scores], y=Axis(range=(0, 1)), weight=0.5)]
    across = Axis("row", format="integer")
    first = Chart([Plot([*recent, *rules], "Latest rows", weight=0.5)], across)
    return markup.chart(Figure([first, Chart(whole, across)]))


def _errors(shown: SeriesRun) -> Node:
    errors = shown.errors()
    if not errors.rows:
        return None
    ranked = sorted(errors.mae.items(), key=lambda each: each[1])
    covered = f"Our interval held {errors.coverage['ours']:.0%} of the values."
    return [
        markup.table(
            [f"On the same {counted(errors.rows, 'row')}", "Mean absolute error", "MAPE"],
            [(METHODS[name], number(error), number(errors.mape[name])) for name, error in ranked],
        ),
        None if np.isnan(errors.coverage["ours"]) else h.p[markup.quiet(covered)],
    ]

"""The parts of a frame that differ for an event log: its chart, and how often each method hit."""

from typing import Any

import numpy as np

from explorer.pages.series.address import Look
from htm.pipeline.events import EVENT_METHODS
from htm.runs.series import EventRun
from htm.streams.codes import Array
from htm.wording import counted

_MOST_LANES = 9


def lanes(run: EventRun, window: dict[str, Array]) -> dict[str, Any]:
    """Each word in view has a lane, from the top in order of first appearance in the log.

    If they are too many, those of alarms and the commonest keep theirs, and the rest share one.
    """
    words, values = run.series.words, window["value"]
    counts = np.bincount(values[~np.isnan(values)].astype(int), minlength=len(words))
    counts[values[window["alarm"]].astype(int)] += values.size
    in_view = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    own = np.sort(in_view if in_view.size <= _MOST_LANES else in_view[: _MOST_LANES - 1])
    names = [words[word] for word in own] + ["(others)"] * (own.size < in_view.size)
    lane_of = dict.fromkeys(in_view.tolist(), own.size) | {w: i for i, w in enumerate(own.tolist())}
    forecasts = window["forecast"]
    return {
        "lanes": names,
        "events": [lane_of.get(word) for word in values.tolist()],
        # Where the forecast was right, the event's own mark says so.
        "guesses": [lane_of.get(word) for word in np.where(forecasts == values, -1, forecasts)],
        "hits": (forecasts == values).astype(int),
        "labels": {"event": "event, as forecast", "missed": "event, not forecast"}
        | {"guess": "the forecast instead"},
    }


def accuracy(run: EventRun, look: Look, first: int) -> dict[str, Any]:
    columns = run.hits(look.score_from), run.hits(first)

    def cell(hits: dict[str, int], name: str) -> tuple[str, bool]:
        if not hits["rows"]:
            return "–", False
        most = max(hits[method] for method in EVENT_METHODS)
        return f"{hits[name] / hits['rows']:.1%}", hits[name] == most

    rows = run.history.rows[: run.step]
    ours, first_order = (np.count_nonzero(rows[name]) for name in ("alarm", "first_order_alarm"))
    return {
        "measure": "Right",
        "rows": [
            {"name": name, "label": label, "cells": [cell(each, name) for each in columns]}
            | {"rival": False, "drawn": name == "forecast"}
            for name, label in EVENT_METHODS.items()
        ],
        "note": f"On {counted(columns[0]['rows'], 'event')}. Counts of contexts have raised "
        f"{counted(int(ours), 'alarm')}; the last word alone would have raised {first_order:,}.",
    }

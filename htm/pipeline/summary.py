"""How a whole series went, as lines of text."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from htm.memory.kernels.layout import Array
from htm.pipeline.explanation import choices
from htm.pipeline.front import PRETRAINING_ROWS, WARM_UP
from htm.pipeline.pipeline import Pipeline
from htm.pipeline.rows import METHODS, Errors
from htm.pipeline.settings import PipelineSettings
from htm.pipeline.words import WORD_METHODS
from htm.wording import counted, number


def misfit(settings: PipelineSettings, values: Array) -> str | None:
    """A warning, if the authors' fixed range clips many values or cannot tell them apart."""
    if settings.encoding != "authors":
        return None
    known = values[~np.isnan(values)]
    inside = known[(known >= settings.low) & (known <= settings.high)]
    if not known.size:
        return None
    if inside.size >= 0.95 * known.size and 10 * np.ptp(inside) >= settings.high - settings.low:
        return None
    return (
        f"The authors' encoder spans {number(settings.low)} to {number(settings.high)}, but the "
        f"values run from {number(known.min())} to {number(known.max())}. Set low and high."
    )


def _heading(horizon: int, rows: int) -> str:
    scope = f"{counted(horizon, 'row')} ahead, on {counted(rows, 'row')}"
    return f"{scope:34}{'Column':16}"


def of_numbers(pipeline: Pipeline, errors: Errors) -> Iterator[str]:
    """What was chosen, and the methods from best to worst."""
    settings, chosen = pipeline.settings, choices(pipeline)
    if pipeline.back.forecaster is not None:
        copied = f" Seasonal naive copies {chosen.naive_season} ago." if chosen.naive_season else ""
        yield chosen.sentence + copied
    if settings.reads_ahead:
        yield f"The pooler read the first {PRETRAINING_ROWS:,} rows beforehand, as the authors'."
    if not errors.rows:
        yield (
            f"Too few rows to compare forecasts: they need {WARM_UP} values, and then twice the "
            "horizon."
        )
        return
    yield f"{_heading(settings.horizon, errors.rows)}{'Mean error':>12}{'MAPE':>10}"
    for name, error in sorted(errors.mae.items(), key=lambda each: each[1]):
        yield f"  {METHODS[name]:32}{name:16}{number(error):>12}{number(errors.mape[name]):>10}"
    if not math.isnan(held := errors.coverage["ours"]):
        yield f"Our {settings.coverage:.0%} interval held {held:.1%} of the values."
    yield f"The classifier's negative log-likelihood is {number(errors.nll)}."
    yield f"{counted(errors.alarms, 'alarm')}."


def word_hits(rows: dict[str, Any], first: int = 0) -> Counter[str]:
    """How often each method was right from row `first` on, and in how many "rows" it could be."""
    words = rows["value"]
    scored = [row for row in range(max(0, first), len(words)) if words[row]]
    hits = Counter(name for name in WORD_METHODS for row in scored if rows[name][row] == words[row])
    return hits + Counter(rows=len(scored))


def of_words(hits: Counter[str], horizon: int) -> Iterator[str]:
    yield f"{_heading(horizon, hits['rows'])}{'Right':>8}"
    for name in sorted(WORD_METHODS, key=lambda name: -hits[name]):
        yield f"  {WORD_METHODS[name]:32}{name:16}{hits[name] / max(hits['rows'], 1):8.1%}"

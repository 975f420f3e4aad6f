"""A whole series through a pipeline, for when there is no need to go back."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from htm.memory.kernels.layout import Array
from htm.pipeline.pipeline import Pipeline
from htm.pipeline.rows import EVIDENCE, ROW, blank_rows
from htm.pipeline.settings import PRESETS, PipelineSettings
from htm.streams import Series, read_table

if TYPE_CHECKING:
    import pandas as pd

_CHUNK = 1_024
_LEADING = ("value", "forecast", "anomaly", "alarm", "evidence", "lower", "upper")
COLUMNS = tuple(dict.fromkeys([*_LEADING, *(ROW.names or ())]))


def stretches(series: Series) -> Iterator[slice]:
    """The rows of each of `chunks`."""
    return (slice(at, min(at + _CHUNK, len(series))) for at in range(0, len(series), _CHUNK))


def chunks(pipeline: Pipeline, series: Series) -> Iterator[Array]:
    """The series' rows, a stretch at a time."""
    for _ in pipeline.pretraining(series):
        pass
    for part in stretches(series):
        times = None if series.times is None else series.times[part]
        yield pipeline.feed(series.values[part], times).rows


def as_columns(rows: Array) -> dict[str, Any]:
    """In the order of `COLUMNS`, with the evidence in words."""
    words = [EVIDENCE[place] for place in rows["evidence"].tolist()]
    return {name: rows[name] for name in COLUMNS} | {"evidence": words}


def as_table(rows: Array, times: Any) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame({"time": times, **as_columns(rows)})


def forecast(
    data: Any, preset: str = "automatic", *, seed: int = 0, **settings: Any
) -> "pd.DataFrame":
    """A row for each row of `data`: a `Series`, an array of values, or what `read_table` takes.

    Each forecast stands in the row that it is about. `settings` are those of `PipelineSettings`.

    >>> table = forecast(np.arange(200.0) % 5, horizon=3)
    >>> table[["value", "forecast"]].tail(2).round(1).to_numpy().tolist()
    [[3.0, 3.0], [4.0, 4.0]]
    """
    chosen = PipelineSettings.preset(preset, **settings)
    if isinstance(data, np.ndarray | list | tuple):
        data = Series(np.asarray(data))
    table = None if isinstance(data, Series) else read_table(data)
    series = data if table is None else table.series
    pipeline = Pipeline(chosen, PRESETS[preset].memory_settings(), seed)
    rows = np.concatenate([blank_rows(0), *chunks(pipeline, series)])
    undated = table.time_texts if table and table.time_column else np.arange(rows.size)
    return as_table(rows, undated if series.times is None else series.times)

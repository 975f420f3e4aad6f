"""Event F1 on Microsoft's cloud monitoring data set (MIT licence; labelled by its experts).

It is not downloaded. Copy the `data` folder of github.com/microsoft/cloud-monitoring-dataset to
`cloud/data` in the folder that HTM_EXPLORER_DATA names.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from htm.streams import Series
from htm.streams.datasets.public import local_path

FIRST_ROW = 50  # Earlier events and alarms are not counted.
LEEWAY = 3  # Rows, on either side of a labelled one.


class File(NamedTuple):
    family: str
    series: Series
    labels: np.ndarray


def files() -> list[File]:
    """With their rows as they stand."""
    found = []
    for path in sorted(local_path("cloud/data").glob("*/*.csv")):
        table = pd.read_csv(path)
        times = pd.to_datetime(table["TimeStamp"], utc=True).dt.tz_localize(None).to_numpy()
        series = Series(table["Value"].to_numpy(float), times)
        found.append(File(path.parent.name, series, table["Label"].to_numpy() > 0))
    return found


def tally(alarms: np.ndarray, labels: np.ndarray) -> tuple[int, int, int]:
    """Events, hits and false alarms. An event is a run of labelled rows."""
    runs = np.flatnonzero(np.diff(labels, prepend=False, append=False)).reshape(-1, 2)
    events = runs[runs[:, 0] >= FIRST_ROW]
    hits = sum(bool(alarms[start - LEEWAY : stop + LEEWAY].any()) for start, stop in events)
    near = np.convolve(labels, np.ones(2 * LEEWAY + 1), "same") > 0
    return len(events), hits, int((alarms & ~near)[FIRST_ROW:].sum())


def f1(events: np.ndarray, hits: np.ndarray, false_alarms: np.ndarray) -> np.ndarray:
    return 2 * hits / (events + hits + false_alarms)


def two_line_rule(values: np.ndarray, factor: float = 2) -> np.ndarray:
    """The baseline: where the distance from the median first passes twice its 95th percentile."""
    series = pd.Series(values)
    distance = (series - series.rolling(2_000, min_periods=1).median().shift()).abs()
    over = distance > factor * distance.rolling(2_000, min_periods=1).quantile(0.95).shift()
    return (over & ~over.shift(fill_value=False)).to_numpy()

"""Series to try: generated here, shipped with statsmodels, or downloaded on first use."""

from collections.abc import Mapping
from types import MappingProxyType

from htm.streams.datasets.bundled import BUNDLED
from htm.streams.datasets.entry import Dataset
from htm.streams.datasets.generated import GENERATED
from htm.streams.datasets.public import PUBLIC, DataUnavailable, fetch

DATASETS: Mapping[str, Dataset] = MappingProxyType(
    {entry.name: entry for entry in (*GENERATED, *BUNDLED, *PUBLIC)}
)

__all__ = ["DATASETS", "DataUnavailable", "Dataset", "fetch"]

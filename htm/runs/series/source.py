"""The series that a run reads: a data set by name, or a user's own by its content."""

import base64
import zlib
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from htm.fields import brief, whole_number
from htm.runs import shelf
from htm.streams import DATASETS, Series
from htm.streams.tables import MAX_ROWS

_LONGEST_NAME = 200


@dataclass(frozen=True, eq=False)
class Source:
    series: Series
    dataset: str | None = None  # Its name in `DATASETS`.

    def __post_init__(self) -> None:
        if not isinstance(self.series, Series) or not len(self.series):
            raise ValueError(f"A run needs a Series with some rows, not {brief(self.series)}.")

    @classmethod
    def of(cls, given: "Source | Series | str") -> "Source":
        """A name is that of a data set, which is downloaded if need be."""
        if isinstance(given, str):
            if given not in DATASETS:
                raise ValueError(f"No data set is called {brief(given)}. See htm.streams.DATASETS.")
            return cls(DATASETS[given].load(), given)
        return given if isinstance(given, Source) else cls(given)

    @property
    def digest(self) -> str:
        return self.series.digest

    @property
    def nbytes(self) -> int:
        return self.series.values.nbytes * (1 if self.series.times is None else 2)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Source) and self.reference() == other.reference()

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"<Source {brief(self.series.name)}: {len(self.series):,} rows>"

    def reference(self) -> dict[str, Any]:
        """Says which series it is, without the rows."""
        if self.dataset is not None:
            return {"dataset": self.dataset, "digest": self.digest}
        names = {key: getattr(self.series, key)[:_LONGEST_NAME] for key in ("name", "column")}
        return {**names, "digest": self.digest}

    def to_dict(self) -> dict[str, Any]:
        """With the rows, unless it is a data set. Times are kept as steps, which pack better."""
        if self.dataset is not None:
            return self.reference()
        values, times = self.series.values, self.series.times
        if values.size > MAX_ROWS:
            raise ValueError(f"A saved run holds at most {MAX_ROWS:,} rows, not {values.size:,}.")
        steps = None if times is None else _packed(np.diff(times.astype("<i8"), prepend=0))
        rows = {"rows": values.size, "values": _packed(values.astype("<f8")), "times": steps}
        return self.reference() | rows

    @classmethod
    def from_dict(cls, data: Any, room: int = 16 * MAX_ROWS) -> "Source":
        """`room` is the most bytes to unpack."""
        match data:
            case {"dataset": str(dataset), "digest": str(digest)}:
                source = cls.of(dataset)
            case {"name": str(name), "column": str(column), "digest": str(digest)}:
                source = _embedded(data, room) if "values" in data else _held(digest)
                source = source._named(name[:_LONGEST_NAME], column[:_LONGEST_NAME])
            case _:
                raise ValueError(f"series must name a data set or hold rows, unlike {brief(data)}.")
        if source.digest != digest:
            raise ValueError(
                f"The series {brief(source.series.name)} is not the one that this run was made "
                f"with: its digest is {source.digest}, not {brief(digest)}."
            )
        return source

    def _named(self, name: str, column: str) -> Self:
        if (name, column) == (self.series.name, self.series.column):
            return self
        return replace(self, series=replace(self.series, name=name, column=column))


def _held(digest: str) -> Source:
    try:
        return shelf.find(Source, digest)
    except ValueError:
        raise ValueError(
            "It needs a table that was too large for a link, and that this program no longer "
            "holds. Upload the table again and reload, or open a saved experiment, which holds it."
        ) from None


def _packed(array: Any) -> str:
    return base64.b64encode(zlib.compress(array.tobytes(), 1)).decode()


def _embedded(data: dict[str, Any], room: int) -> Source:
    timed = data.get("times") is not None
    most = min(MAX_ROWS, room // (16 if timed else 8))
    rows = whole_number("The series' rows", data.get("rows"), 1, most)
    times = _unpacked(data["times"], rows, "<i8").cumsum().astype("M8[ms]") if timed else None
    return Source(Series(_unpacked(data["values"], rows, "<f8"), times))


def _unpacked(packed: Any, rows: int, dtype: str) -> Any:
    try:
        content = zlib.decompressobj().decompress(base64.b64decode(packed), 8 * rows + 1)
    except (TypeError, ValueError, zlib.error):
        raise ValueError("The series' rows are damaged.") from None
    if len(content) != 8 * rows:
        raise ValueError("The series does not have as many rows as it claims.")
    return np.frombuffer(content, dtype)

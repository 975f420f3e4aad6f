"""A column of numbers or of words, in the order that it is read, with its times if it has any."""

import functools
import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from htm.errors import InputError
from htm.streams.text import MAX_SYMBOLS
from htm.streams.totals import increments


@dataclass(frozen=True, eq=False)
class Series:
    """`values` is NaN where a row has no usable number.

    `times` are as the clock on the wall showed them, since that is what seasons follow. They may
    be NaT, repeat, skip or go backwards.

    `inputs` are other columns by name, with an entry for each row: numbers (NaN for none) or
    categories as text ("" for none). `running_total` says that the values are a meter's readings.

    An event log has `words`, and its values are places in them: see `of_words`. `labels` are the
    times as an output should give them, where that is more than `times` can say: "FY20 Wk 1",
    elapsed seconds, or a time with its zone.
    """

    values: NDArray[np.float64]
    times: NDArray[np.datetime64] | None = None
    name: str = "series"  # Of the file or the data set.
    column: str = "value"
    inputs: Mapping[str, NDArray[Any]] = field(default_factory=dict, kw_only=True)
    running_total: bool = field(default=False, kw_only=True)
    words: tuple[str, ...] = field(default=(), kw_only=True)
    labels: NDArray[Any] | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        values = _numbers(self.values)
        times = None if self.times is None else _frozen(np.array(self.times, "datetime64[ms]"))
        if values.ndim != 1 or (times is not None and times.shape != values.shape):
            raise InputError("A series needs a flat list of values, and as many times or none.")
        inputs = {name: _numbers_or_texts(column) for name, column in self.inputs.items()}
        for name, column in inputs.items():
            if column.shape != values.shape:
                raise InputError(f"The input {name!r} needs an entry for each value.")
        if self.labels is not None:
            labels = _frozen(np.array(self.labels, np.dtypes.StringDType()))
            if labels.shape != values.shape:
                raise InputError("A series needs a label for each value, or none at all.")
            object.__setattr__(self, "labels", labels)
        if self.words:
            _check_log(values, self.words, self.running_total)
        object.__setattr__(self, "values", values)
        object.__setattr__(self, "times", times)
        object.__setattr__(self, "inputs", inputs)

    @classmethod
    def of_words(cls, texts: Iterable[str], times: Any = None, **fields: Any) -> Self:
        """An event log. An empty text is a row without an event.

        >>> log = Series.of_words(["open", "read", "", "open"])
        >>> log.words, log.values.tolist()
        (('open', 'read'), [0.0, 1.0, nan, 0.0])
        """
        places: dict[str, int] = {}
        values = [places.setdefault(text, len(places)) if text else np.nan for text in texts]
        if not places:
            raise InputError("The column has no words.")
        return cls(np.array(values), times, words=tuple(places), **fields)

    def __len__(self) -> int:
        return self.values.size

    @functools.cached_property
    def signal(self) -> NDArray[np.float64]:
        """What is forecast and judged: the values, or a running total's increments."""
        return _numbers(increments(self.values, self.times)) if self.running_total else self.values

    @functools.cached_property
    def nbytes(self) -> int:
        arrays = [self.values, self.times, self.labels, *self.inputs.values()]
        text = 0 if self.labels is None else int(np.strings.str_len(self.labels).sum())
        held = sum(array.nbytes for array in arrays if array is not None)
        return held + text + self.running_total * self.values.nbytes

    @functools.cached_property
    def digest(self) -> str:
        """Of what decides a run: the values, times, inputs and words, but no names or labels."""
        found = hashlib.sha256(self.values.astype("<f8").data)
        if self.times is not None:
            found.update(self.times.astype("<i8").data)
        for column in self.inputs.values():
            numeric = column.dtype.kind == "f"
            found.update(column.astype("<f8").data if numeric else "\0".join(column).encode())
        if self.running_total:
            found.update(b"running total")
        if self.words:
            found.update(json.dumps(self.words).encode())
        return found.hexdigest()[:16]


def _check_log(values: NDArray[np.float64], words: tuple[str, ...], running_total: bool) -> None:
    if len(words) > MAX_SYMBOLS:
        raise InputError(
            f"The column has {len(words):,} different words, and can run with at most "
            f"{MAX_SYMBOLS:,}. Choose a column of numbers, or of names that recur."
        )
    if running_total or not np.isin(values[~np.isnan(values)], np.arange(len(words))).all():
        raise InputError("Each value of an event log must be the place of one of its words.")


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


def _numbers(given: ArrayLike) -> NDArray[np.float64]:
    numbers = np.array(given, np.float64)
    numbers[~np.isfinite(numbers)] = np.nan
    return _frozen(numbers)


def _numbers_or_texts(given: ArrayLike) -> NDArray[Any]:
    """Texts are kept as objects, so that one long entry does not widen all the others."""
    column = np.asarray(given)
    if column.dtype.kind in "biuf":
        return _numbers(column)
    texts = ["" if entry is None or entry != entry else str(entry) for entry in column.ravel()]
    return _frozen(np.array(texts, object).reshape(column.shape))

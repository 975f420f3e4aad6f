"""Reads SDRs from a file, an array, a sparse matrix or lists."""

import itertools
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from htm.errors import InputError
from htm.fields import brief
from htm.memory import Batch
from htm.runs.budget import DEFAULT_MEGABYTES, MEGABYTE
from htm.runs.sdrs import archives, text
from htm.runs.sdrs.matrices import (
    READINGS,
    AmbiguousSDRs,
    NotSDRs,
    Readings,
    Rows,
    choose,
    require_size,
    rows_of,
)
from htm.runs.sdrs.recording import MAX_STEPS, SDRs, require_steps
from htm.streams.codes import Array

SUFFIXES = (".npy", ".npz", ".txt", ".csv", ".tsv", ".json", ".jsonl")
_REMEDY = "Raise `megabytes`."
_TEXT_GROWTH = 5  # While text is read, it takes about this many times its size.
_BOUNDARY_NAMES = (*text.RESET_NAMES, *text.SEQUENCE_NAMES, "lengths")
_SIZE_NAMES = ("columns", "n_columns")

Found = tuple[Rows, Array]  # With whether a sequence starts at each row.


def read_sdrs(
    source: Any,
    *,
    resets: Iterable[int] | None = None,
    columns: int | None = None,
    read_as: str | Iterable[str] = (),
    megabytes: float = DEFAULT_MEGABYTES,
    remedy: str = _REMEDY,
) -> SDRs:
    """SDRs from a path, an array, a SciPy sparse matrix, a list of SDRs or a list of such lists.

    An SDR is a mask of zeros and ones, or lists its active columns. `resets` marks where sequences
    start: a flag for each step, or the steps' numbers from 0. `columns` is the model's number of
    columns. `read_as` answers an `AmbiguousSDRs`, and `megabytes` limits a file's unpacked size.

    >>> read_sdrs([[0, 1, 0, 1], [1, 0, 0, 1], [0, 1, 0, 1]], resets=[2])
    <SDRs: 3 steps in 2 sequences, 2 different inputs, 2 active columns of 4>
    >>> read_sdrs([[[1, 3], [0, 3]], [[1, 3]]], columns=4) == _
    True
    """
    readings = _readings(read_as)
    if isinstance(source, str | PathLike):
        found = _in_file(Path(source), readings, megabytes, remedy)
    else:
        found = _in_object(source, readings)
    rows, starts = found
    if resets is not None:
        starts = starts | _starts("resets", np.array(list(resets)), starts.size)
    return _finished(_sized(rows, columns), starts, readings)


def from_bytes(
    content: bytes,
    read_as: str | Iterable[str] = (),
    megabytes: float = DEFAULT_MEGABYTES,
    remedy: str = _REMEDY,
) -> SDRs:
    """The SDRs in a file's content. Its first bytes tell its kind."""
    readings = _readings(read_as)
    return _finished(*_in_bytes(content, readings, megabytes, remedy), readings)


def _readings(read_as: str | Iterable[str]) -> list[str]:
    words = read_as.split(",") if isinstance(read_as, str) else read_as
    readings = [word.strip() for word in words if word]
    for word in readings:
        if word not in READINGS and not word.startswith("array="):
            raise InputError(f"Inputs cannot be read as {brief(word)}. Try: {', '.join(READINGS)}.")
    return readings


def _in_file(path: Path, readings: Readings, megabytes: float, remedy: str) -> Found:
    archives.require_fit(path.stat().st_size, megabytes, remedy)
    with path.open("rb") as file:
        return _in_bytes(file.read(int(megabytes * MEGABYTE) + 1), readings, megabytes, remedy)


def _in_bytes(content: bytes, readings: Readings, megabytes: float, remedy: str) -> Found:
    archives.require_fit(len(content), megabytes, remedy)
    if content.startswith((archives.NPY, archives.ZIP)):
        return _in_archive(archives.arrays_in(content, megabytes, remedy), readings)
    archives.require_fit(_TEXT_GROWTH * len(content), megabytes, remedy)
    return text.read(content, readings)


def _in_archive(arrays: dict[str, Array], readings: Readings) -> Found:
    if {"header", "synapses"} <= arrays.keys():
        raise InputError("It is a saved model, not inputs. TemporalMemory.load opens it.")
    matrix = archives.take_sparse_matrix(arrays)
    marks = {n: arrays.pop(n) for n in _BOUNDARY_NAMES if n in arrays and arrays[n].ndim < 2}
    sizes = [arrays.pop(n).item() for n in _SIZE_NAMES if n in arrays and not arrays[n].ndim]
    rows, starts = _in_object(_chosen(arrays, readings) if matrix is None else matrix, readings)
    for name, values in marks.items():
        starts = starts | _starts(name, values.ravel(), starts.size)
    return _sized(rows, next(iter(sizes), None)), starts


def _chosen(arrays: dict[str, Array], readings: Readings) -> Any:
    """An archive's one array or, if they have no names or the user says so, all of them."""
    if len(arrays) == 1:
        return next(iter(arrays.values()))
    if all(name.startswith("arr_") for name in arrays):
        return list(arrays.values())
    tables = {name: array for name, array in arrays.items() if array.ndim > 1}
    choices = {f"array={name}": f"Only the array {brief(name)}" for name in list(tables)[:8]}
    for name, array in tables.items():
        if f"array={name}" in readings:
            return array
    if len(tables) > 1:
        if "sequences" in readings:
            return list(tables.values())
        choices["sequences"] = READINGS["sequences"]
    if not tables:
        raise InputError(f"None of its arrays, {brief(list(arrays))}, has a row for each step.")
    raise AmbiguousSDRs(
        f"It holds the arrays {brief(list(arrays))}. One that marks boundaries must be called "
        "resets, lengths or sequence.",
        choices,
    )


def _in_object(source: Any, readings: Readings) -> Found:
    if hasattr(source, "tocsr"):
        return _in_sparse_matrix(source)
    if isinstance(source, str | bytes | Mapping) or not isinstance(source, Iterable):
        raise InputError(f"Inputs are an array, a list of SDRs or a path, not {brief(source)}.")
    if hasattr(source, "__array__") and (array := np.asarray(source)).dtype != object:
        return _in_array(array, readings)
    entries = [_listed(entry) for entry in itertools.islice(source, MAX_STEPS + 1)]
    nested = any(len(entry) and _is_sdr(entry[0]) for entry in entries)
    shapes = {getattr(entry, "shape", None) for entry in entries}
    if nested and len(shapes) == 1 and None not in shapes:
        return _in_array(np.stack(entries), readings)
    sequences = entries if nested else [entries]
    steps = [np.asarray(_listed(step)) for sequence in sequences for step in sequence]
    if not steps or any(step.ndim != 1 for step in steps):
        raise InputError("Inputs are a list of at least one SDR, or a list of such lists.")
    values = np.concatenate([step for step in steps if step.size] or steps)
    rows = rows_of(values, np.array([step.size for step in steps]), readings)
    return rows, _starts("lengths", np.array([*map(len, sequences)]), len(steps))


def _is_sdr(entry: Any) -> bool:
    return hasattr(entry, "sparse") or (isinstance(entry, Iterable) and not isinstance(entry, str))


def _listed(entry: Any) -> Any:
    if not _is_sdr(entry):
        raise InputError(f"An input is a list of columns or a mask, not {brief(entry)}.")
    if hasattr(entry, "__array__"):
        return np.asarray(entry)
    # The SDRs of htm.core list their columns as `sparse`.
    return list(itertools.islice(getattr(entry, "sparse", entry), MAX_STEPS + 1))


def _in_array(array: Array, readings: Readings) -> Found:
    if array.ndim not in (2, 3) or not array.size:
        raise NotSDRs(f"Inputs need a row for each step, and this array has shape {array.shape}.")
    length = len(array)
    if array.ndim == 3:
        masks = array.dtype.kind in "biuf" and array.max() <= 1 and "sparse" not in readings
        question = f"The array has shape {array.shape}."
        grids = masks and choose(readings, question, "sequences", "grids") == "grids"
        length = len(array) if grids else array.shape[1]
        array = array.reshape(len(array), -1) if grids else array.reshape(-1, array.shape[2])
    require_steps(len(array))
    rows = rows_of(array.ravel(), np.full(len(array), array.shape[1]), readings)
    return rows, np.arange(len(array)) % length == 0


def _in_sparse_matrix(source: Any) -> Found:
    if len(source.shape) != 2:
        raise InputError(f"Inputs need a row for each step, and this has shape {source.shape}.")
    require_steps(source.shape[0])
    require_size(source.nnz)
    matrix = source.tocsr(copy=True)
    matrix.eliminate_zeros()
    if np.isnan(matrix.data).any():
        raise InputError("The matrix has a missing value.")
    rows = Rows(matrix.indices, np.diff(matrix.indptr), matrix.shape[1])
    return rows, np.arange(matrix.shape[0]) == 0


def _starts(name: str, values: Array, n_steps: int) -> Array:
    """Whether a sequence starts at each step, from an array that is called `name`."""
    if name in text.SEQUENCE_NAMES and values.size == n_steps:
        return np.append(True, values[1:] != values[:-1])
    if values.dtype.kind in "biuf" and (values >= 0).all() and not (values % 1).any():
        if name == "lengths" and values.sum() == n_steps:
            return np.isin(np.arange(n_steps), values.cumsum() - values)
        if name in text.RESET_NAMES and values.size == n_steps and (values <= 1).all():
            return values.astype(bool)
        flags = values.dtype.kind == "b" or np.unique(values).size < values.size
        if name in text.RESET_NAMES and not flags and (values <= n_steps).all():
            return np.isin(np.arange(n_steps), values)
    raise InputError(
        f"{name} does not fit the {n_steps:,} steps. resets has a flag for each step or the "
        "numbers of the first steps; lengths add up to all steps; sequence has a label for each."
    )


def _sized(rows: Rows, columns: int | None) -> Rows:
    if columns is not None and rows.columns not in (None, columns):
        raise InputError(f"The masks have {rows.columns:,} columns, not {brief(columns)}.")
    return rows if columns is None else rows._replace(columns=columns)


def _finished(rows: Rows, resets: Array, readings: Readings) -> SDRs:
    members, sizes, columns = rows
    if not members.size:
        raise InputError("No input has an active column.")
    if (empty := sizes == 0).any():
        question = f"Row {empty.argmax():,} has no active column ({empty.sum():,} in all)."
        if choose(readings, question, "boundaries", "silence") == "boundaries":
            resets, sizes = (resets | np.roll(empty, 1))[~empty], sizes[~empty]
    return SDRs(Batch(members, np.append(0, sizes.cumsum()), np.append(True, resets[1:])), columns)

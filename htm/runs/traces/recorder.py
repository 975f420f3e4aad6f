"""Records a temporal memory's steps, for `htm-explorer diagnose`. MIT licence.

Copy this one file beside your code. It needs only the standard library of Python 2.7 or 3.

    from htm_recorder import Recorder

    with Recorder("trace.json.gz", columns=2048, cells_per_column=32,
                  activation_threshold=13, matching_threshold=10, max_new_synapses=20,
                  initial_permanence=0.21, connected_permanence=0.5,
                  increment=0.1, decrement=0.1, punishment=0.0,
                  max_segments_per_cell=255, max_synapses_per_segment=255) as recorder:
        for sequence in sequences:
            memory.reset()
            recorder.reset()
            for columns in sequence:
                memory.compute(columns)
                recorder.step(columns, memory.active, memory.winners, memory.predictive,
                              segments=[(s.cell, s.synapses) for s in memory.segments])

Start with a memory that has learned nothing, or call `recorder.start_from` first. A cell is
the number column * cells_per_column + position, or the pair (column, position). NumPy's arrays
and torch's tensors are taken as they are, and so are NuPIC's names, such as columnDimensions.
"""

# Python 2.7 must be able to read this file, so its types are comments and its text is ASCII.

import gzip
import json

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401


def _plain(value):
    # type: (Any) -> Any
    """Python's own numbers and lists, from those of NumPy or torch."""
    return value.tolist() if hasattr(value, "tolist") else value


def _flat(value):
    # type: (Any) -> list[Any]
    value = _plain(value)
    if not hasattr(value, "__iter__"):
        return [value]
    return [number for part in value for number in _flat(part)]


class Recorder(object):
    """Writes each step as it comes, so a long run takes no memory. A `.gz` path is compressed."""

    def __init__(self, path, columns=None, cells_per_column=None, name="my memory", **params):
        # type: (Any, Any, Any, str, **Any) -> None
        dimensions = params.pop("columnDimensions", params.pop("column_dimensions", columns))
        width = params.pop("cellsPerColumn", cells_per_column)
        if dimensions is None or width is None:
            raise TypeError("Give columns (or columnDimensions) and cells_per_column.")
        self._width, n_columns = int(width), 1
        for size in _flat(dimensions):
            n_columns *= int(size)
        params.update(columns=n_columns, cells_per_column=self._width)
        case = json.dumps({"name": name, "params": params}, default=lambda value: value.tolist())
        opener = gzip.open if str(path).lower().endswith(".gz") else open  # type: Any
        self._file = opener(str(path), "wb")
        self._write('{"format":1,"kind":"runs","cases":[' + case[:-1] + ',"steps":[')
        self._separator = "\n"
        self._pending = {}  # type: dict[str, Any]

    def start_from(self, segments, active=(), winner=()):
        # type: (Any, Any, Any) -> None
        """Give the state before the next step, if the memory has already learned something."""
        self._pending["before"] = {
            "active": self._cells(active),
            "winner": self._cells(winner),
            "segments": [self._segment(*segment) for segment in segments],
        }

    def reset(self):
        # type: () -> None
        """Call this whenever the memory is reset."""
        self._pending["reset"] = True

    def step(
        self,
        columns,  # type: Any
        active,  # type: Any
        winner=None,  # type: Any
        predictive=None,  # type: Any
        segments=None,  # type: Any
        learn=True,  # type: bool
        n_segments=None,  # type: int | None
        n_synapses=None,  # type: int | None
    ):
        # type: (...) -> None
        """Call this after each step, with its input and the cells as they are now.

        `predictive` are the cells that expect the next input. `segments` are all of the memory's,
        each as (cell, synapses) or (cell, synapses, last_used); `synapses` is a dict from source
        cell to permanence, or a list of such pairs. Leave out whatever you do not have. Without
        `segments`, the two totals still tell a good deal.
        """
        step = {"reset": False, "learn": bool(learn)}  # type: dict[str, Any]
        step.update(self._pending, columns=self._cells(columns))
        for name, cells in (("active", active), ("winner", winner), ("predictive", predictive)):
            if cells is not None:
                step[name] = self._cells(cells)
        for name, total in (("n_segments", n_segments), ("n_synapses", n_synapses)):
            if total is not None:
                step[name] = int(total)
        if segments is not None:
            step["after"] = {"segments": [self._segment(*segment) for segment in segments]}
        self._write(self._separator + json.dumps(step, separators=(",", ":")))
        self._separator, self._pending = ",\n", {}

    def close(self):
        # type: () -> None
        """Finish the file. A `with` block does so even if your code raises."""
        if not self._file.closed:
            self._write("\n]}]}\n")
            self._file.close()

    def __enter__(self):
        # type: () -> Recorder
        return self

    def __exit__(self, *_):
        # type: (*Any) -> None
        self.close()

    def _write(self, text):
        # type: (str) -> None
        self._file.write(text.encode("ascii"))

    def _cell(self, cell):
        # type: (Any) -> int
        cell = _plain(cell)
        if not hasattr(cell, "__len__"):
            return int(cell)
        if len(cell) == 1:  # A row of torch's `nonzero`.
            return int(cell[0])
        column, position = cell
        return int(column) * self._width + int(position)

    def _cells(self, cells):
        # type: (Any) -> list[int]
        if "bool" in str(getattr(cells, "dtype", "")):
            return [place for place, is_on in enumerate(_flat(cells)) if is_on]
        return sorted(self._cell(cell) for cell in _plain(cells))

    def _segment(self, cell, synapses, last_used=None):
        # type: (Any, Any, Any) -> dict[str, Any]
        pairs = synapses.items() if hasattr(synapses, "items") else _plain(synapses)
        # Unrounded, since 0.49999997 is not connected where 0.5 is.
        listed = [[self._cell(source), float(value)] for source, value in pairs]
        segment = {"cell": self._cell(cell), "synapses": listed}
        if last_used is not None:
            segment["last_used"] = int(last_used)
        return segment

"""Inputs in the order in which they were recorded. Each different one is a symbol."""

import functools
import hashlib
import itertools
import string
from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from htm.errors import InputError
from htm.fields import brief, whole_number
from htm.memory import Batch
from htm.memory.settings import MAX_CELLS
from htm.runs.packing import MAX_PACKED_BYTES, pack_arrays, unpack_arrays
from htm.streams.codes import Array
from htm.streams.playlist import ELEMENT
from htm.wording import counted

MAX_STEPS = 1_000_000
MAX_ENTRIES = 20_000_000  # The different inputs, times the active columns of the widest.
# What a stream's `sequences` are while it shows the recipe's inputs.
RECORDED = "(your inputs)"

_MAX_WIDTH = 2**16 - 1  # A run's history counts them in two bytes.
_NAME_BYTES = 150
_TYPES = {"sizes": "<u4", "members": "<u4", "order": "<u4", "resets": "u1"}


def require_steps(count: int) -> None:
    if count > MAX_STEPS:
        raise InputError(f"There are {count:,} steps. The limit is {MAX_STEPS:,}.")


class SDRs:
    """Sets of columns, one for each step, in one or more sequences. `read_sdrs` makes them.

    `columns` is how many columns there are in all, where the source says so. `order` has each
    step's place in `names`, and `resets` whether a sequence starts there.

    >>> inputs = SDRs(Batch(np.array([7, 2, 5, 2, 7]), np.array([0, 2, 3, 5]), np.zeros(3, bool)))
    >>> inputs
    <SDRs: 3 steps in 1 sequence, 2 different inputs, 1 to 2 active columns>
    >>> inputs.names, inputs.order.tolist(), inputs[2].tolist()
    (('A', 'B'), [0, 1, 0], [2, 7])
    """

    __iter__ = None  # A loop over the steps would lose the boundaries. Use `batch`.

    def __init__(self, batch: Batch, columns: int | None = None) -> None:
        members, bounds, resets = batch.checked()
        if not resets.size:
            raise InputError("There are no inputs.")
        require_steps(resets.size)
        self._require_within(members, columns)
        places: dict[bytes, int] = {}
        order = [places.setdefault(row, len(places)) for row in _ascending_rows(members, bounds)]
        sizes = np.array([len(row) // 4 for row in places])
        self._hold(sizes, np.frombuffer(b"".join(places), "<u4"), np.array(order), resets, columns)

    @staticmethod
    def _require_within(members: Array, columns: int | None) -> None:
        count = MAX_CELLS if columns is None else whole_number("columns", columns, 1, MAX_CELLS)
        if members.size:
            for column in (members.min(), members.max()):
                whole_number("A column", column, 0, count - 1)

    def _hold(
        self, sizes: Array, members: Array, order: Array, resets: Array, columns: int | None
    ) -> None:
        widest = max(int(sizes.max()), 1)
        whole_number("The active columns of an input", widest, 1, _MAX_WIDTH)
        if sizes.size * widest > MAX_ENTRIES:
            raise InputError(
                f"There are {sizes.size:,} different inputs of up to {widest:,} active columns. "
                f"The limit on the product of the two is {MAX_ENTRIES:,}."
            )
        self.columns = columns
        self.sizes, self.order = sizes.astype(np.int32), order.astype(np.int32)
        self.resets = resets.astype(bool)
        # As in a codebook: a row with fewer columns repeats its first.
        self.rows = np.zeros((sizes.size, widest), np.int32)
        used = self._used(self.sizes)
        self.rows[used] = members
        np.copyto(self.rows, self.rows[:, :1].copy(), where=~used)
        for array in (self.sizes, self.order, self.resets, self.rows):
            array.setflags(write=False)
        self.n_sequences = 1 + int(self.resets[1:].sum())
        self.highest_column = int(members.max(initial=0))
        self.width = int(np.quantile(self.sizes[self.order], 0.5, method="higher"))  # The usual.
        # With what a run adds for each different input: an index by column, and a name.
        self.nbytes = 3 * self.rows.nbytes + _NAME_BYTES * sizes.size + 5 * order.size
        digest = hashlib.sha256(np.array([columns or 0, *self.rows.shape], "<i8").data)
        for array in (self.sizes, self.rows, self.order, self.resets):
            digest.update(array.astype("<i4", copy=False).data)
        self.digest = digest.hexdigest()[:16]

    def _used(self, sizes: Array) -> Array:
        return np.arange(self.rows.shape[1]) < sizes[:, None]

    def __len__(self) -> int:
        return self.order.size

    def __getitem__(self, step: int) -> Array:
        return self.rows[self.order[step], : self.sizes[self.order[step]]]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SDRs) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __str__(self) -> str:
        low, high = self.sizes.min(), self.sizes.max()
        active = counted(high, "active column")
        return (
            f"{counted(len(self), 'step')} in {counted(self.n_sequences, 'sequence')}, "
            f"{counted(self.sizes.size, 'different input')}, "
            + (active if low == high else f"{low:,} to {active}")
            + (f" of {self.columns:,}" if self.columns else "")
        )

    def __repr__(self) -> str:
        return f"<SDRs: {self}>"

    @property
    def batch(self) -> Batch:
        """All the steps with their boundaries, for `TemporalMemory.run`."""
        sizes = self.sizes[self.order]
        members = self.rows[self.order][self._used(sizes)]
        return Batch(members, np.append(0, sizes.cumsum()), self.resets)

    @functools.cached_property
    def names(self) -> tuple[str, ...]:
        """Letters while they last. Otherwise "#7" is the input that first comes in step 7."""
        if self.sizes.size <= len(string.ascii_uppercase):
            return tuple(string.ascii_uppercase[: self.sizes.size])
        firsts = np.unique(self.order, return_index=True)[1] + 1
        return tuple(f"#{step}" for step in firsts.tolist())

    @functools.cached_property
    def elements(self) -> Array:
        """What a run is shown at each step, scored as typed sequences are."""
        elements = np.zeros(len(self), ELEMENT)
        elements["symbol"] = elements["also"] = self.order
        elements["boundary"] = self.resets
        elements["ending"] = np.roll(self.resets, -1) & ~self.resets
        elements["futures"] = self._futures().clip(max=np.iinfo(np.uint16).max) * ~self.resets
        return elements

    def _futures(self) -> Array:
        """For each step, how many different inputs follow the same beginning of a sequence."""
        if self.n_sequences == 1:
            return np.ones(len(self), int)
        tree: dict[int, int] = {}  # From a beginning and the next input to the longer beginning.
        beginnings, beginning, n = [], 0, self.sizes.size
        for symbol, reset in zip(self.order.tolist(), self.resets.tolist(), strict=True):
            beginning = 0 if reset else beginning
            beginnings.append(beginning)
            beginning = tree.setdefault(beginning * n + symbol, len(tree) + 1)
        return np.bincount(np.fromiter(tree, np.int64) // n)[beginnings]

    def to_dict(self) -> dict[str, Any]:
        parts = self.sizes, self.rows[self._used(self.sizes)], self.order, self.resets
        arrays = {
            name: part.astype(dtype)
            for (name, dtype), part in zip(_TYPES.items(), parts, strict=True)
        }
        return {"digest": self.digest, "columns": self.columns, **pack_arrays(arrays)}

    @classmethod
    def from_dict(cls, data: Any, room: int = MAX_PACKED_BYTES) -> Self:
        """`room` is the most bytes to unpack."""
        match data:
            case {"lengths": dict(lengths), "arrays": str(packed), "digest": str(digest)}:
                arrays = unpack_arrays("recording", packed, lengths, _TYPES, room)
            case _:
                raise InputError(f"inputs must be recorded SDRs, not {brief(data)}.")
        sizes, members, order, resets = arrays.values()
        require_steps(order.size)
        if (
            not 0 < order.size == resets.size
            or sizes.sum(dtype=np.int64) != members.size
            or not np.array_equal(np.unique(order), np.arange(sizes.size))
        ):
            raise InputError("The recording's arrays do not fit together.")
        cls._require_within(members, data.get("columns"))
        inputs = cls.__new__(cls)
        inputs._hold(sizes, members, order, resets, data.get("columns"))
        rising = (np.diff(inputs.rows) > 0) | ~inputs._used(inputs.sizes)[:, 1:]
        if inputs.digest != digest or not rising.all():
            raise InputError("The recorded inputs do not match the digest saved with them.")
        return inputs


def _ascending_rows(members: Array, bounds: Array) -> Iterator[bytes]:
    """Each step's columns as bytes, ascending and each only once."""
    block = 4096
    for first in range(0, bounds.size - 1, block):
        edges = bounds[first : first + block + 1]
        offsets = np.arange(edges.size) * MAX_CELLS
        keys = np.sort(members[edges[0] : edges[-1]] + offsets[:-1].repeat(np.diff(edges)))
        keys = keys[np.diff(keys, prepend=-1) > 0]
        content = (keys % MAX_CELLS).astype("<u4").tobytes()
        for start, end in itertools.pairwise((4 * keys.searchsorted(offsets)).tolist()):
            yield content[start:end]

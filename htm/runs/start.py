"""The state that a run starts from, when that is not an empty model."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from htm.errors import InputError
from htm.fields import brief
from htm.memory import Settings, Snapshot
from htm.memory.settings import MAX_CELLS
from htm.memory.snapshot import array_types
from htm.runs.packing import MAX_PACKED_BYTES, pack_arrays, unpack_arrays

_MOST_NOTES, _LONGEST_NOTE = 20, 300


def birth(born: int) -> str:
    """When a segment was made. Those of a foreign state, which does not say, have `born` below 0.

    >>> birth(4), birth(-1)
    ('in step 5', 'before the recorded state')
    """
    return f"in step {born + 1:,}" if born >= 0 else "before the recorded state"


class Start:
    """A checked snapshot, which is known by its digest and which nothing can change.

    `notes` say how it differs from the foreign state that it was taken from.
    """

    def __init__(self, snapshot: Snapshot, notes: Iterable[str] = ()) -> None:
        self.notes = tuple(notes)
        snapshot.check(Settings(columns=MAX_CELLS, cells_per_column=1))
        arrays: dict[str, Any] = {name: array.copy() for name, array in snapshot.arrays.items()}
        self.snapshot = own = replace(snapshot, **arrays)
        self.step, self.nbytes, self.digest = int(own.steps), own.nbytes, own.digest()
        self.highest_cell = max(
            int(a.max(initial=0)) for a in (own.active, own.cells, own.sources, own.dead)
        )
        for array in arrays.values():
            array.setflags(write=False)

    @property
    def run_bytes(self) -> int:
        """About what a run from here needs: this, and a model of three times the size."""
        return 4 * self.nbytes

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Start) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"<Start at step {self.step:,}, digest {self.digest}>"

    def to_dict(self) -> dict[str, Any]:
        """The arrays of a saved model, end to end and compressed, as values fit for JSON."""
        if self.nbytes > MAX_PACKED_BYTES:
            raise InputError(
                f"The model that this run starts from holds {self.nbytes / 2**20:,.0f} MB, and an "
                f"experiment has room for {MAX_PACKED_BYTES // 2**20}. Keep it with memory.save."
            )
        return {
            "digest": self.digest,
            "steps": self.step,
            "iteration": int(self.snapshot.iteration),
            **pack_arrays(self.snapshot.arrays),
            **({"notes": list(self.notes)} if self.notes else {}),
        }

    @classmethod
    def from_dict(cls, data: Any, room: int = MAX_PACKED_BYTES) -> "Start":
        """`room` is the most bytes to unpack."""
        match data:
            case {"lengths": dict(lengths), "arrays": str(packed), "digest": str(digest)}:
                arrays = unpack_arrays("start", packed, lengths, array_types(lengths), room)
            case _:
                raise InputError(f"start must be a model's state, not {brief(data)}.")
        counters: Any = data.get("steps"), data.get("iteration")
        if not isinstance(notes := data.get("notes", []), list):
            raise InputError(f"The start's notes must be a list, not {brief(notes)}.")
        notes = [str(note)[:_LONGEST_NOTE] for note in notes[:_MOST_NOTES]]
        start = cls(Snapshot(*counters, **arrays), notes)
        if start.digest != digest:
            raise InputError("The start's synapses do not match the digest saved with them.")
        return start

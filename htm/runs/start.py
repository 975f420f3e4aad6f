"""The state that a run starts from, when that is not an empty model."""

import base64
import zlib
from dataclasses import replace
from typing import Any

import numpy as np

from htm.fields import brief, whole_number
from htm.memory import Settings, Snapshot
from htm.memory.settings import MAX_CELLS
from htm.memory.snapshot import array_types

MAX_PACKED_BYTES = 96 * 2**20  # Of the arrays. Checking them takes several times as much.


class Start:
    """A checked snapshot, which is known by its digest and which nothing can change."""

    def __init__(self, snapshot: Snapshot) -> None:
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
            raise ValueError(
                f"The model that this run starts from holds {self.nbytes / 2**20:,.0f} MB, and an "
                f"experiment has room for {MAX_PACKED_BYTES // 2**20}. Keep it with memory.save."
            )
        arrays = self.snapshot.arrays
        content = b"".join(array.tobytes() for array in arrays.values())
        return {
            "digest": self.digest,
            "steps": self.step,
            "iteration": int(self.snapshot.iteration),
            "lengths": {name: array.size for name, array in arrays.items()},
            "arrays": base64.b64encode(zlib.compress(content, 1)).decode(),
        }

    @classmethod
    def from_dict(cls, data: Any, room: int = MAX_PACKED_BYTES) -> "Start":
        """`room` is the most bytes to unpack."""
        match data:
            case {"lengths": dict(lengths), "arrays": str(packed), "digest": str(digest)}:
                arrays = _unpacked(packed, lengths, room)
            case _:
                raise ValueError(f"start must be a model's state, not {brief(data)}.")
        counters: Any = data.get("steps"), data.get("iteration")
        start = cls(Snapshot(*counters, **arrays))
        if start.digest != digest:
            raise ValueError("The start's synapses do not match the digest saved with them.")
        return start


def _unpacked(packed: str, lengths: dict[str, Any], room: int) -> dict[str, Any]:
    types = array_types(lengths)
    sizes = [
        np.dtype(dtype).itemsize
        * whole_number(f"The length of the start's {name}", lengths.get(name), 0, MAX_PACKED_BYTES)
        for name, dtype in types.items()
    ]
    if sum(sizes) > room:
        raise ValueError(f"The start unpacks to {sum(sizes):,} bytes. The limit is {room:,}.")
    try:
        content = zlib.decompressobj().decompress(base64.b64decode(packed), sum(sizes) + 1)
    except (ValueError, zlib.error):
        raise ValueError("The start's arrays are damaged.") from None
    if len(content) != sum(sizes):
        raise ValueError("The start's arrays are not of the lengths that it claims.")
    offsets = np.cumsum([0, *sizes]).tolist()
    return {
        name: np.frombuffer(content, dtype, lengths[name], offset).copy()
        for (name, dtype), offset in zip(types.items(), offsets, strict=False)
    }

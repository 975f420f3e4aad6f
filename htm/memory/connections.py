"""The checked way to change a memory's segments and synapses from Python.

The kernels that a step learns with make each change. One that is refused changes nothing.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Real
from typing import Any

import numpy as np

from htm.errors import InputError
from htm.fields import UNIT, brief, whole_number
from htm.memory.engine import Engine
from htm.memory.inputs import active_indices
from htm.memory.kernels import editing, layout
from htm.memory.kernels.layout import Array
from htm.memory.results import Synapses, refuse_assignment, unpacked
from htm.memory.settings import MAX_CELLS
from htm.memory.store import slots_of
from htm.wording import counted


class Connections:
    """A memory's segments, to change between steps. A learning rule's step is one too.

    >>> from htm import Settings, TemporalMemory
    >>> memory = TemporalMemory(Settings.preset("classroom"))
    >>> segment = memory.connections.add_segment(40)
    >>> segment.add_synapses([0, 1, 2], 0.3)
    >>> segment.set_permanences({1: 0.9})
    >>> memory.segments(40)[0].synapses
    {0: 0.3, 1: 0.9, 2: 0.3}
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def segments(self, cell: int | None = None) -> list["LiveSegment"]:
        """A cell's segments, oldest first, or those of every cell in turn."""
        with self._using() as engine:
            if cell is None:
                owners = engine.store.segments["cell"][: engine["n_slots"]]
                slots = np.flatnonzero(owners != layout.NONE)
            else:
                slots = np.array(slots_of(engine.store, self._cell(cell)), np.int64)
            return self._handles(slots)

    def add_segment(self, cell: int) -> "LiveSegment":
        """A new segment with no synapses. A full cell first drops one, as the settings say."""
        with self._using() as engine:
            cell, store = self._cell(cell), engine.store
            born = engine["steps"] - (not engine.mid_step)
            births = store.segments["born"][slots_of(store, cell)]
            if store.flags[cell] & layout.DEAD:
                raise InputError(f"Cell {cell} is dead, so it cannot have a segment.")
            if born in births:
                raise InputError(
                    f"Cell {cell} has already gained a segment in this step. A segment is known by "
                    "its cell and step, so a cell gains at most one a step."
                )
            if births.size >= engine["max_segments"] and not engine["evict_segments"]:
                raise InputError(
                    f"Cell {cell} is at max_segments_per_cell={engine['max_segments']}, and "
                    "evict_segments is off. Remove one of its segments first."
                )
            engine.edit(editing.new_segment, cell)
            slot = int(engine.store.owners["first"][cell])
            engine.store.segments["born"][slot] = born
            return LiveSegment(self, slot, cell, born)

    @contextmanager
    def _using(self) -> Iterator[Engine]:
        with self._engine.lock:
            yield self._engine

    def _handles(self, slots: Array) -> list["LiveSegment"]:
        """By cell and then age: a rule that saw the order of storage would not replay exactly."""
        found = self._engine.store.segments[slots]
        rows = zip(found["cell"].tolist(), found["born"].tolist(), slots.tolist(), strict=True)
        return [LiveSegment(self, slot, cell, born) for cell, born, slot in sorted(rows)]

    def _cell(self, cell: object) -> int:
        return whole_number("A cell", cell, 0, self._engine.store.flags.size - 1)

    def _cells(self, cells: Iterable[int]) -> Array:
        return active_indices(cells, self._engine.store.flags.size, "cell").astype(np.uint32)


class LiveSegment:
    """One segment of a memory. It is read as it is now, and its methods change the memory.

    "Active cells" are the memory's latest. For a learning rule, they are those of the step before.
    """

    __slots__ = ("_born", "_cell", "_owner", "_slot")

    def __init__(self, owner: Connections, slot: int, cell: int, born: int) -> None:
        self._owner, self._slot, self._cell, self._born = owner, slot, cell, born

    def __repr__(self) -> str:
        return f"<LiveSegment: cell {self._cell}, born {self._born}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LiveSegment) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> tuple[Engine, int, int]:
        return self._owner._engine, self._cell, self._born

    # Reading.

    @property
    def cell(self) -> int:
        return self._cell

    @property
    def born(self) -> int:
        """The number of steps before the one that made it."""
        return self._born

    @property
    def exists(self) -> bool:
        """False once it has been removed, pruned or evicted."""
        born, _, cell, *_ = self._owner._engine.store.segments[self._slot].item()
        return (cell, born) == (self._cell, self._born)

    @property
    def synapses(self) -> Synapses:
        """Source cell: permanence, oldest first. It is a read-only copy."""
        with self._using() as engine:
            return unpacked(self._words(engine))

    @synapses.setter
    def synapses(self, synapses: Synapses) -> None:
        refuse_assignment(self, "synapses", synapses)

    @property
    def potential(self) -> int:
        """How many of its synapses come from active cells."""
        return self._from_active_cells().size

    @property
    def overlap(self) -> int:
        """How many of those are connected: the left side of eq. 1."""
        return int(np.count_nonzero(self._from_active_cells() >= self._owner._engine["connected"]))

    @property
    def is_active(self) -> bool:
        """Eq. 1: whether it makes its cell predictive."""
        return self.overlap >= self._owner._engine["min_overlap"]

    # Changing it as a step does. Pruning and the caps follow the settings.

    def adapt(self, active: float = 0.0, silent: float = 0.0) -> None:
        """Add one amount to its synapses from active cells, and another to the rest.

        Permanences stay within [0, 1]. `prune` deletes those at 0, and maybe the segment.
        """
        deltas = _units("silent", silent, -1), _units("active", active, -1)
        with self._using() as engine:
            engine.store.deltas[layout.EDITED] = 2 * deltas
            engine.edit(editing.adapt_segment, self._slot, layout.EDITED)

    def reinforce(self) -> None:
        """Eq. 3, as the settings have it."""
        with self._using() as engine:
            engine.edit(editing.adapt_segment, self._slot, layout.REINFORCED)

    def punish(self) -> None:
        """Eq. 4, as the settings have it."""
        with self._using() as engine:
            engine.edit(editing.adapt_segment, self._slot, layout.PUNISHED)

    def grow(self, sources: Iterable[int], n: int, permanence: float | None = None) -> None:
        """Add up to n synapses, drawn from the `sources` that it lacks. With n ≤ 0, none.

        They start at the initial permanence, unless one is given.
        """
        cells = np.unique(self._owner._cells(sources))
        wanted = whole_number("n", n, -MAX_CELLS, MAX_CELLS)
        with self._using() as engine:
            engine.edit(
                editing.grow_segment, self._slot, cells, wanted, _initial(engine, permanence)
            )

    # Changing exactly what is named. Nothing is drawn, pruned or evicted.

    def set_permanences(self, permanences: Mapping[int, float]) -> None:
        """Give some of its synapses new permanences: {source cell: permanence}."""
        if not isinstance(permanences, Mapping):
            raise InputError(f"Pass {{source cell: permanence}}, not {brief(permanences)}.")
        new = {
            self._owner._cell(cell): _units("A permanence", p) for cell, p in permanences.items()
        }
        with self._using() as engine:
            synapses = self._in_units(engine)
            self._require_synapses(synapses, new)
            self._rewrite(engine, synapses | new)

    def add_synapses(self, sources: Iterable[int], permanence: float | None = None) -> None:
        """Add a synapse from each of these cells, at the initial permanence unless one is given."""
        cells = self._owner._cells(sources).tolist()
        with self._using() as engine:
            synapses, initial = self._in_units(engine), _initial(engine, permanence)
            for cell in cells:
                if cell in synapses:
                    raise InputError(
                        f"{self._named} would have two synapses from cell {cell}. Change one with "
                        "set_permanences, or let grow skip those that it has."
                    )
                synapses[cell] = initial
            if cells and len(synapses) > engine["max_synapses"]:
                raise InputError(
                    f"{self._named} would have {counted(len(synapses), 'synapse')}, above "
                    f"max_synapses_per_segment={engine['max_synapses']}. Remove some first, or "
                    "let grow make room."
                )
            self._rewrite(engine, synapses)

    def remove_synapses(self, sources: Iterable[int]) -> None:
        """Delete its synapses from these cells. The segment stays, even if it is left empty."""
        cells = set(self._owner._cells(sources).tolist())
        with self._using() as engine:
            synapses = self._in_units(engine)
            self._require_synapses(synapses, cells)
            self._rewrite(engine, {cell: p for cell, p in synapses.items() if cell not in cells})

    def remove(self) -> None:
        """Delete the segment."""
        with self._using() as engine:
            engine.edit(editing.remove_segment, self._slot)

    @contextmanager
    def _using(self) -> Iterator[Engine]:
        with self._owner._using() as engine:
            if not self.exists:
                raise InputError(
                    f"{self._named} has been deleted. Adapting can prune a segment, so check "
                    "segment.exists before using it again."
                )
            yield engine

    @property
    def _named(self) -> str:
        return f"This segment of cell {self._cell}"

    def _words(self, engine: Engine) -> Array:
        *_, start, size, _ = engine.store.segments[self._slot].item()
        return engine.store.pool[start : start + size]

    def _from_active_cells(self) -> Array:
        """The permanences of those synapses, in ten-thousandths."""
        with self._using() as engine:
            words = self._words(engine)
            active = engine.store.flags[words & layout.SOURCE_MASK] & layout.ACTIVE
            return words[active.view(bool)] >> layout.SOURCE_BITS

    def _in_units(self, engine: Engine) -> dict[int, int]:
        words = self._words(engine).tolist()
        return {word & layout.SOURCE_MASK: word >> layout.SOURCE_BITS for word in words}

    def _require_synapses(self, synapses: dict[int, int], cells: Iterable[int]) -> None:
        for cell in cells:
            if cell not in synapses:
                raise InputError(f"{self._named} has no synapse from cell {cell}.")

    def _rewrite(self, engine: Engine, synapses: dict[int, int]) -> None:
        sources, units = (np.fromiter(part, np.uint32) for part in (synapses, synapses.values()))
        engine.edit(editing.rewrite_segment, self._slot, sources, units)


def _initial(engine: Engine, permanence: float | None) -> int:
    return engine["initial"] if permanence is None else _units("A permanence", permanence)


def _units(name: str, value: Any, lowest: int = 0) -> int:
    """A number up to 1, in whole ten-thousandths."""
    if isinstance(value, bool) or not isinstance(value, Real) or not lowest <= float(value) <= 1:
        raise InputError(f"{name} must be a number from {lowest} to 1, not {brief(value)}.")
    units = round(float(value) * UNIT)
    if abs(float(value) * UNIT - units) > 1e-3:
        raise InputError(
            f"{name} must be a multiple of 0.0001, not {brief(value)}: pass round(value, 4)."
        )
    return units

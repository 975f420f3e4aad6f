"""Wherever an SDR is taken, a dense row is read as one or refused."""

import numpy as np
import pytest

from htm import Settings, TemporalMemory
from htm.errors import InputError
from htm.memory import Batch, Segment, Sets, Snapshot, active_indices

ACTIVE = [[5, 9, 31], [0, 1, 7], []]
DENSE = np.array([np.isin(np.arange(32), row) for row in ACTIVE])


def new_memory():
    return TemporalMemory(Settings(columns=32, cells_per_column=1))


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize("kind", [bool, np.uint8, np.int64, np.uint64, np.float32])
def test_dense_rows_are_read_as_their_active_bits(kind, listed):
    rows = DENSE.astype(kind).tolist() if listed else DENSE.astype(kind)
    sparse, stepped, run = new_memory(), new_memory(), new_memory()
    sparse.run(ACTIVE)
    run.run(rows)
    assert [stepped.step(row).active_cells.tolist() for row in rows] == ACTIVE
    assert sparse.digest() == stepped.digest() == run.digest()
    for sets in (Sets.of(rows), Sets.of_rows(np.array(rows))):
        assert [sets[i].tolist() for i in range(3)] == ACTIVE
    run.kill(rows[0])
    assert run.dead_cells.tolist() == ACTIVE[0]
    assert Snapshot.of_segments([], rows[0], rows[0]).winners.tolist() == ACTIVE[0]
    assert Segment(0, 0, 0, {0: 1.0, 5: 1.0, 9: 1.0}).overlap(rows[0], 0.5) == 2


def test_dense_rows_are_refused_where_only_numbers_will_do():
    bits, bounds = DENSE.astype(int), np.arange(4) * 32
    for use in (
        lambda: new_memory().run([], probes=bits),
        lambda: new_memory().run([], probes=bits[:, :20]),
        lambda: new_memory().run(Batch(bits.ravel(), bounds, np.zeros(3, bool))),
        lambda: Sets(bits.ravel(), bounds).require_below(32, "column"),
        lambda: new_memory().step(bits[0, :20]),
        lambda: new_memory().step(bits[0] * 7),
    ):
        with pytest.raises(InputError, match="dense row"):
            use()


@pytest.mark.parametrize("numbers", [[0], [1], [1, 0], [0, 1, 1], [7, 1, 0], list(range(32))[::-1]])
def test_low_numbers_are_still_numbers(numbers):
    assert active_indices(numbers, 32).tolist() == numbers

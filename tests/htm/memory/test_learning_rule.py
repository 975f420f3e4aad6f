"""Changing synapses from Python: by a learning rule, and between steps."""

import copy
import pickle

import numpy as np
import pytest

from htm import Settings, TemporalMemory
from htm.errors import InputError
from tests.htm.memory.test_properties import (
    assert_index_agrees,
    predictive_by_equation_1,
    scenario,
    take,
)

A, B, C = range(8), range(8, 16), range(16, 24)


def any_rule_set(step):
    """The engine's own rules, under any switches."""
    settings = step.settings
    sources = step.previous_winners if settings.grow_from == "winners" else step.previous_active
    for segment in step.wrong_segments if settings.punishment else []:
        if settings.punish_segments == "matching" or segment.is_active:
            segment.punish()
    for segment in step.correct_segments + step.best_matching_segments:
        batch = settings.max_new_synapses
        wanted = {"none": 0, "full": batch, "top_up": batch - segment.potential}[settings.regrow]
        segment.reinforce()
        if segment.exists:
            segment.grow(sources, wanted)
    for cell in step.unmatched_winners if sources.size or settings.empty_segments else []:
        if settings.evict_segments or len(step.segments(cell)) < settings.max_segments_per_cell:
            step.add_segment(cell).grow(sources, settings.max_new_synapses)


def usual(step):
    step.learn_as_usual()


def classroom(rule=None, **values):
    return TemporalMemory(Settings.preset("classroom", **values), learning_rule=rule)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("rule", [any_rule_set, usual])
def test_the_engines_rules_written_in_python_give_the_same_state(rule, seed):
    (memory, script), (twin, _) = scenario(seed, 60), scenario(seed, 0)
    seen = []
    twin.learning_rule = lambda step: (rule(step), seen.append(step))
    for turn in script:
        expected, step = take(memory, *turn), take(twin, *turn)
        assert step.predictive_cells.tolist() == expected.predictive_cells.tolist()
        if turn[-1]:
            assert seen[-1].active_cells.tolist() == expected.active_cells.tolist()
            assert seen[-1].winner_cells.tolist() == expected.winner_cells.tolist()
    assert twin.digest() == memory.digest()


def test_many_steps_at_once_are_measured_and_noted_alike():
    inputs, probes = [A, B, C, A, C, B] * 15, np.array([A, B, C])
    options = {"probes": probes, "watch": "all", "fingerprint": True, "cells": True}
    ours, theirs = (classroom(rule).run(inputs, **options) for rule in (any_rule_set, None))
    assert (ours.tallies == theirs.tallies).all()
    assert (ours.overlaps == theirs.overlaps).all()
    assert (ours.active.members == theirs.active.members).all()
    assert sorted(map(repr, ours.changes.of())) == sorted(map(repr, theirs.changes.of()))


def vandal(step):
    """Every kind of change, at random."""
    rng, n_cells = step.rng(), step.settings.n_cells
    step.learn_as_usual()
    for segment in step.segments():
        had, way = list(segment.synapses), rng.integers(12)
        cells = rng.permutation(n_cells)[: rng.integers(min(n_cells, 30))]
        if way == 0:
            segment.remove()
        elif way == 1:
            segment.remove_synapses(had[::2])
        elif way == 2:
            segment.set_permanences({cell: rng.integers(11) / 10 for cell in had[1::2]})
        elif way == 3:
            room = max(0, step.settings.max_synapses_per_segment - len(had))
            segment.add_synapses(np.setdiff1d(cells, had)[:room], 0.7)
        elif way == 4:
            segment.grow(cells, 20, 1)
        elif way == 5:
            segment.adapt(active=-0.3, silent=0.2)


@pytest.mark.parametrize("seed", range(1, 9))
def test_any_changes_leave_a_sound_memory_that_replays_in_any_storage_order(seed):
    memory, script = scenario(seed, 40)
    memory.learning_rule, noted = vandal, {}
    for edit, _, columns, learn in script:
        memory.change(**edit)
        state = memory.snapshot().select(np.arange(memory.n_segments)[::-1])
        twin = TemporalMemory.from_snapshot(state, memory.settings, seed, learning_rule=vandal)
        twin.step(columns, learn)
        for change in memory.run([columns], learn, watch="all").changes.of():
            assert noted.pop((change.cell, change.born), None) == change.before
            if change.after is not None:
                noted[change.cell, change.born] = change.after
        assert twin.digest() == memory.digest()
        assert memory.predictive_cells.tolist() == predictive_by_equation_1(memory)
    assert_index_agrees(memory)
    assert noted == {(s.cell, s.born): s.synapses for s in memory.snapshot().segments()}


def test_draws_depend_on_seed_step_and_place_alone():
    def draws(seed, extra):
        found = []

        def rule(step):
            step.rng(9).random(extra)
            found.extend(step.rng(*place).random() for place in ((), (0,), (0, 0), (0,)))

        TemporalMemory(Settings(columns=8), seed, learning_rule=rule).run([A, A])
        return found

    assert draws(0, 0) == draws(0, 5)
    assert len({*draws(0, 0), *draws(1, 0)}) == 16


def test_a_change_between_steps_is_predicted_from_at_once():
    memory = classroom()
    memory.step(A)
    memory.connections.add_segment(40).add_synapses(range(6), 0.5)
    assert memory.predictive_cells.tolist() == [40]
    memory.connections.segments(40)[0].adapt(active=-0.0001)
    assert memory.predictive_cells.size == 0
    memory.snapshot().check(memory.settings)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda c, s: c.add_segment(1024), "0 to 1,023, not 1024"),
        (lambda c, s: c.add_segment(7), "dead"),
        (lambda c, s: c.add_segment(s.cell), "max_segments_per_cell=1"),
        (lambda c, s: c.add_segment(50), "at most one a step"),
        (lambda c, s: s.add_synapses([9, -1]), "-1"),
        (lambda c, s: s.add_synapses([9, 9]), "two synapses from cell 9"),
        (lambda c, s: s.add_synapses([9, 2]), "two synapses from cell 2"),
        (lambda c, s: s.add_synapses(range(9, 39)), "max_synapses_per_segment=32"),
        (lambda c, s: s.add_synapses([9], 1.5), "1.5"),
        (lambda c, s: s.set_permanences({1: 0.5, 2: float("nan")}), "nan"),
        (lambda c, s: s.set_permanences({1: 0.5, 9: 0.5}), "no synapse from cell 9"),
        (lambda c, s: s.set_permanences([0.5]), "source cell: permanence"),
        (lambda c, s: s.remove_synapses([1, 9]), "no synapse from cell 9"),
        (lambda c, s: s.adapt(0.00001), "multiple of 0.0001"),
        (lambda c, s: s.adapt(silent="0.1"), "'0.1'"),
        (lambda c, s: s.grow([9], 2.5), "2.5"),
        (lambda c, s: s.grow([2000], 1), "2000"),
    ],
)
def test_a_bad_change_is_named_and_changes_nothing(change, named):
    memory = classroom(max_segments_per_cell=1, evict_segments=False)
    segment = memory.connections.add_segment(40)
    segment.add_synapses([1, 2, 3])
    memory.kill([7])
    memory.step(A, learn=False)
    memory.connections.add_segment(50)
    before = memory.digest()
    with pytest.raises(InputError, match=named):
        change(memory.connections, segment)
    assert memory.digest() == before


def test_a_deleted_segment_is_not_mistaken_for_the_next_in_its_slot():
    connections = classroom().connections
    old = connections.add_segment(1)
    old.remove()
    connections.add_segment(2)
    with pytest.raises(InputError, match="has been deleted"):
        old.add_synapses([5])


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        (lambda step, memory: 1 / 0, "division"),
        (lambda step, memory: step.learn_as_usual(), "only once"),
        (lambda step, memory: memory.step(C), "middle of a step"),
        (lambda step, memory: memory.run([C]), "middle of a step"),
        (lambda step, memory: memory.reset(), "middle of a step"),
        (lambda step, memory: memory.kill([0]), "middle of a step"),
        (lambda step, memory: memory.forget(0), "middle of a step"),
        (lambda step, memory: memory.copy(), "middle of a step"),
        (lambda step, memory: setattr(step.settings, "increment", 1), "cannot set increment"),
        (lambda step, memory: setattr(step, "winner_cells", []), "cannot set step.winner_cells"),
    ],
)
def test_a_step_whose_rule_fails_is_finished_with_the_changes_so_far(mistake, named):
    memory, plain = classroom(), classroom()
    memory.step(A)
    memory.learning_rule = lambda step: (usual(step), mistake(step, memory))
    with pytest.raises((ValueError, AttributeError, ZeroDivisionError), match=named):
        memory.run([B, C])
    memory.learning_rule = None
    memory.step(C)
    plain.run([A, B, C])
    assert memory.digest() == plain.digest()


def test_a_step_cannot_be_used_later():
    steps = []
    classroom(steps.append).step(A)
    with pytest.raises(InputError, match="Step 1 is over"):
        steps[0].add_segment(0)


def test_copies_keep_the_rule_and_a_file_asks_for_it(tmp_path):
    memory, path = classroom(any_rule_set), tmp_path / "model.npz"
    for other in (memory.copy(), copy.deepcopy(memory), pickle.loads(pickle.dumps(memory))):
        assert other.learning_rule is any_rule_set
    memory.save(path)
    with pytest.raises(InputError, match="'any_rule_set'"):
        TemporalMemory.load(path)
    for rule in (any_rule_set, None):
        assert TemporalMemory.load(path, learning_rule=rule).learning_rule is rule


@pytest.mark.parametrize(
    "edit",
    [
        lambda s: setattr(s, "synapses", {}),
        lambda s: s.synapses.__setitem__(0, 1.0),
        lambda s: s.synapses.__delitem__(0),
        lambda s: s.synapses.update({0: 1.0}),
        lambda s: s.synapses.pop(0),
        lambda s: s.synapses.clear(),
    ],
)
def test_editing_a_copy_of_a_segment_points_to_the_right_way(edit):
    memory = classroom()
    memory.connections.add_segment(3).add_synapses([0])
    copies = *memory.segments(3), *memory.snapshot().segments(), *memory.connections.segments(3)
    for segment in copies:
        with pytest.raises((TypeError, AttributeError), match=r"memory\.connections"):
            edit(segment)
    assert pickle.loads(pickle.dumps(copies[0])) == copy.deepcopy(copies[0]) == copies[1]


def test_copies_of_cells_and_permanences_are_read_only():
    memory = classroom()
    memory.run([A, B])
    names = "active_cells winner_cells predictive_cells disputed_cells dead_cells active_columns"
    arrays = [getattr(memory, name) for name in names.split()]
    arrays += [memory.snapshot().permanences, memory.snapshot().sources]
    assert not any(array.flags.writeable for array in arrays)

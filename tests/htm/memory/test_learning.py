"""The memory learns what the paper says that it learns."""

import numpy as np
import pytest

from htm import Settings
from htm.runs import Recipe, Run
from htm.runs.history import anomaly
from htm.streams import task


def run_of(name, steps, settings=None, seed=0, **stream):
    settings = settings or Settings.preset("classroom")
    return Run.open(Recipe(settings, task(name, settings.columns, **stream), seed, step=steps))


@pytest.mark.parametrize("seed", [0, 1])
def test_the_defaults_learn_figure_4_and_relearn_after_the_swap(seed):
    rows = run_of("fig4", 20_000, Settings(), seed).history.rows
    endings = np.flatnonzero(rows["ending"])
    accuracy = np.convolve(rows["hit"][endings], np.ones(100))[: endings.size] / 100
    perfect = endings[accuracy > 0.9999] + 1
    assert 5_000 < perfect[0] < 7_500
    assert accuracy[(endings > 10_000) & (endings < 12_000)].min() < 0.45
    assert 14_000 < perfect[perfect > 11_000][0] < 15_500
    assert accuracy[-1] == pytest.approx(1)


def test_context_decides_the_ending():
    run = run_of("context", 203)
    assert (run.symbol, run.expected()) == ("C", [("D", 1)])
    after_a = run.memory.active_cells
    run.advance(4)
    assert (run.symbol, run.expected()) == ("C", [("Y", 1)])
    assert np.intersect1d(after_a, run.memory.active_cells).size < 6


def test_an_ambiguous_future_is_predicted_whole():
    run = run_of("futures", 902, Settings.preset("classroom", punishment=0.01))
    assert sorted(run.expected()) == [("C", 1), ("D", 1), ("E", 1)]


def test_the_rules_as_printed_never_predict():
    run = run_of("context", 400, Settings.preset("classroom", rules="literal"))
    assert (anomaly(run.history.rows) == 1).all()
    assert run.memory.n_synapses > 0


def test_the_score_is_0_for_the_learned_symbol_and_1_for_another():
    run = run_of("context", 203)
    other = run.fork()
    run.feed("D")
    other.feed("X")
    assert [anomaly(each.history.rows)[[0, -1]].tolist() for each in (run, other)] == [
        [1, 0],
        [1, 1],
    ]


@pytest.mark.parametrize("sequence", ["A B A B", "A B C"])
def test_bursting_ends_with_boundaries_and_recurs_without(sequence):
    with_them = run_of("loop", 5_000, Settings(), sequences=sequence, boundaries=True).history.rows[
        500:
    ]
    without = run_of("loop", 5_000, Settings(), sequences=sequence).history.rows[500:]
    assert not with_them["bursting_columns"][~with_them["boundary"]].any()
    assert without["bursting_columns"].any()


def test_one_symbol_repeated_respects_the_cap_on_segments():
    settings = Settings.preset("classroom", max_segments_per_cell=2)
    memory = run_of("loop", 2_000, settings, sequences="A").memory
    assert max(len(memory.segments(cell)) for cell in range(32)) in (1, 2)


def test_a_sample_of_the_segments_estimates_the_permanences():
    memory = run_of("fig4", 3_000, Settings()).memory
    exact, sampled = (memory.permanence_counts(every).cumsum() for every in (1, 7))
    assert 0 < np.abs(sampled - exact).max() < 0.02 * memory.n_synapses

"""The paper's scores, on cases small enough to follow."""

import numpy as np
import pytest

from htm.experiments.tasks import scoring
from htm.streams.playlist import ELEMENT


def hit_rate(scores, symbol, futures=1, also=None):
    element = (symbol, futures, False, True, symbol if also is None else also)
    elements, rows = np.array([element] * 4_000, ELEMENT), np.tile(scores, (4_000, 1))
    return scoring.top_hits(rows, elements, np.arange(4_000), seed=0).mean()


def test_a_hit_is_among_the_top_k():
    assert [hit_rate([9, 5, 7, 0], symbol, futures=2) for symbol in range(4)] == [1, 0, 1, 0]


def test_ties_are_broken_at_random_even_when_nothing_is_predicted():
    assert hit_rate([0] * 10, 0) == pytest.approx(0.1, abs=0.02)
    assert hit_rate([0] * 10, 9) == pytest.approx(0.1, abs=0.02)
    assert hit_rate([9, 5, 5, 5, 0], 2, futures=2) == pytest.approx(1 / 3, abs=0.03)


def test_under_a_grammar_the_top_guess_need_only_be_legal():
    assert (hit_rate([0, 1, 9], 0, also=2), hit_rate([0, 9, 1], 0, also=2)) == (1, 0)


def test_perfect_needs_a_hundred_in_a_row():
    hits, shown = np.arange(300) != 99, 7 * np.arange(1, 301)
    assert scoring.first_perfect(hits, shown) == 7 * 200
    assert np.isnan(scoring.first_perfect(hits[:199], shown))


def test_nll_floors_the_probability():
    assert scoring.nll(np.array([0, 1])) == pytest.approx(np.log(100) / 2)

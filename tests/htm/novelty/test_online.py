"""Starting from nothing, stepping, and the quick way for single rows."""

import copy
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from htm.errors import InputError
from htm.novelty import DETECTORS, EXAMPLES
from htm.novelty.bases.kernel_driven import KernelDriven
from htm.novelty.examples.patterns import GLYPHS
from htm.novelty.trial import roc

RING = EXAMPLES["ring"].draw(rows=600)
COMPILED = [k for k, d in DETECTORS.items() if issubclass(d, KernelDriven) and d.kind == "vectors"]


@pytest.mark.parametrize("key", COMPILED)
def test_stepping_to_the_end_is_fitting_and_each_step_can_be_drawn(key):
    rows = RING.train[:100]
    stepped = DETECTORS[key]().begin(rows)
    order = stepped.order(len(rows))
    for number in order[:4]:
        assert stepped.insides(rows[:1])
        stepped.learn_one(rows[number])
    stepped.learn(rows[order[4:]])
    assert_array_equal(stepped.novelty(rows), DETECTORS[key]().fit(rows).novelty(rows))


@pytest.mark.parametrize("key", COMPILED)
def test_from_nothing_single_rows_and_blocks_agree_and_a_wild_row_is_survived(key):
    rows = RING.train * [1e-6, 1e6]
    rows[550] = 1e60
    single, scores = DETECTORS[key](), []
    for row in rows:
        scores.append(single.score_one(row))
        single.learn_one(row)
    blocks = DETECTORS[key]()
    assert_array_equal(np.concatenate([*map(blocks.stream, np.split(rows, [3, 20]))]), scores)
    assert np.isnan(scores[:8]).all() and np.isfinite(scores[8:]).all()
    assert_array_equal(single.normal_rows, rows)


@pytest.mark.parametrize("flat", [60, 2_000])
def test_a_stream_that_starts_flat_gets_its_scale_later(flat):
    gwr, units = DETECTORS["gwr"](), [1e-6, 1e6]
    gwr.stream(np.vstack([np.zeros((flat, 2)) + RING.train[0], RING.train]) * units)
    assert roc(gwr.novelty(RING.test * units), RING.novel).auc > 0.99


def test_every_form_of_a_row_gives_the_same():
    frame = pd.DataFrame(RING.train[:40], columns=["x", "y"])
    fitted, cold = DETECTORS["rce"]().fit(frame), DETECTORS["rce"]()
    for record in frame.to_dict("records"):
        cold.learn_one(record)
    forms = [2, 1], (2.0, 1.0), np.array([2, 1]), np.array([2, 9, 1], "f4")[::2], {"y": 1, "x": 2}
    for detector in fitted, cold:
        scores = {detector.score_one(row) for row in (*forms, pd.Series({"y": 1, "x": 2}))}
        assert scores == {detector.novelty([[2, 1]])[0]}


@pytest.mark.parametrize(
    "bad",
    [1.0, [1], [1, 2, 3], [1, None], ["a", 1], [1, np.inf], [1, 10**400], np.ones(2, complex),
     np.ones((2, 2)), {"x": 1, "z": 2}, None],
)  # fmt: skip
def test_a_bad_row_is_refused_and_changes_nothing(bad):
    rce = DETECTORS["rce"]().fit(pd.DataFrame(RING.train[:40], columns=["x", "y"]))
    before = rce.normal_rows
    for call in rce.score_one, rce.learn_one:
        with pytest.raises(InputError, match=r"shape|real numbers|finite|columns differ"):
            call(bad)
    assert_array_equal(rce.normal_rows, before)


def test_single_patterns_are_read_as_tables_of_them_are():
    grids, memory = np.array([*GLYPHS.values()]), DETECTORS["fame"]()
    for grid in grids[0], grids[1] > 0, 2 * grids[2] - 1, grids[3].ravel():
        memory.learn_one(grid)
    expected = DETECTORS["fame"]().fit(grids[:4])
    assert_array_equal(memory.normal_rows, expected.normal_rows)
    assert_array_equal([*map(memory.score_one, grids)], expected.novelty(grids))
    for bad in grids[0] / 2, grids[0] - grids[1]:
        with pytest.raises(InputError, match="patterns of 0 and 1"):
            memory.learn_one(bad)


def test_a_copy_learns_apart_from_its_original_and_the_threshold_follows():
    original = DETECTORS["rce"]().fit(RING.train[:100])
    far, threshold = original.score_one([9, 9]), original.threshold()
    other = copy.deepcopy(original)
    for row in RING.train[:100] * 9:
        other.learn_one(row)
    assert other.score_one([9, 9]) < far == original.score_one([9, 9])
    assert other.threshold() != threshold


def test_threads_may_score_at_once():
    som = DETECTORS["som"](side=20, steps=600).fit(RING.train)
    with ThreadPoolExecutor(4) as pool:
        scores = pool.map(lambda rows: [*map(som.score_one, rows)], np.split(RING.test, 4))
    assert_allclose(np.concatenate([*scores]), som.novelty(RING.test))


@pytest.mark.parametrize("key", ["balls", "gwr", "kohonen_oja", "feedback_filter"])
def test_the_rate_holds_after_a_streams_spread_has_changed(key):
    rng = np.random.default_rng(0)
    detector = DETECTORS[key]().fit(rng.normal(size=(300, 4))).learn(rng.normal(3, 4, (3_000, 4)))
    assert 0.005 < detector.verdict(rng.normal(3, 4, (1_000, 4))).mean() < 0.1


def test_the_threshold_of_a_long_sorted_table_stands_for_all_of_it():
    rng = np.random.default_rng(0)
    train, fresh = (rng.normal(np.repeat([[0, 0], [20, 0], [0, 20]], 1_000, axis=0)) for _ in "ab")
    assert 0.005 < DETECTORS["som"]().fit(train).verdict(fresh).mean() < 0.1


def test_a_first_block_of_few_rows_does_not_fix_the_scale():
    rce, units = DETECTORS["rce"](), [1e-6, 1e6]
    for row in RING.train * units:
        rce.learn([row])
    assert roc(rce.novelty(RING.test * units), RING.novel).auc > 0.99


def test_while_it_warms_up_it_says_how_many_rows_it_needs():
    gwr = DETECTORS["gwr"]()
    gwr.stream(RING.train[:3])
    with pytest.raises(InputError, match="learnt 3 rows, and needs 8"):
        gwr.threshold()


@pytest.mark.parametrize("key", ["fame", "gwr"])
@pytest.mark.parametrize("mapped", [None, "r"])
def test_it_goes_on_learning_after_joblib_has_stored_it(key, mapped, tmp_path):
    first, later = np.split(np.reshape([*GLYPHS.values()], (-1, 64)), [4])
    original = DETECTORS[key]().fit(first)
    joblib.dump(original, tmp_path / "detector")
    loaded = joblib.load(tmp_path / "detector", mapped).learn(later)
    assert_array_equal(loaded.novelty(later), original.learn(later).novelty(later))
    assert getattr(loaded, "n_units", 0) == getattr(original, "n_units", 0)

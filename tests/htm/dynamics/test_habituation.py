"""Reference values were integrated separately, with SciPy's DOP853 at a tolerance of 1e-11."""

import numpy as np
import pytest

from htm.dynamics import (
    DualProcess,
    Hierarchy,
    OrderTask,
    Stanley,
    StilesGhosh,
    WangHsu,
    read_order,
    train_by_probe,
)
from htm.errors import InputError

FIGURE_11 = [(60, {"S": 1}), (40, {"S": 0}), (60, {"S": 1})]
FIVE_SERIES = [(30, {"S": 1}), (2000, {})] * 5


def close(value):
    return pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize(
    ("tau", "values"),
    [
        (3.33, [0.244459, 0.047619, 0.999997, 0.244458]),
        (14.33, [0.707857, 0.059354, 0.949818, 0.673069]),
    ],
)
def test_figure_11(tau, values):
    run = Stanley(tau=tau, alpha=1.05, y0=1).simulate(FIGURE_11, dt=0.1).set_index("t")
    assert run.y[[5, 60, 100, 105]].tolist() == close(values)


def test_a_strong_stimulus_clips_the_response_and_not_the_state():
    end = Stanley().run([(100, {"S": 3})]).last()
    assert (end["y"], end["response"]) == close((1 - 3 / 1.05, 0))


@pytest.mark.parametrize(
    ("series", "values"),
    [
        (1, [0.572797, 0.504423, 0.956691, 0.818510]),
        (3, [0.538368, 0.387140, 0.523762, 0.646393]),
        (5, [0.407053, 0.109091, 0.051913, 0.156353]),
    ],
)
def test_later_series_habituate_further(series, values):
    model = WangHsu(tau=10, alpha=1.05, beta=1, gamma=0.05, y0=1, z0=0.99)
    run = model.run(FIVE_SERIES, 2030 * (series - 1) + np.array([10, 30, 40]))
    assert [run["y"][0], run["y"][1], run["z"][1], run["y"][2]] == close(values)


def test_from_z_equal_to_1_every_series_is_the_same():
    assert WangHsu(z0=1).run(FIVE_SERIES, 2030 * np.arange(5) + 10)["y"] == close(0.574993)


def test_from_z_above_1_the_run_ends_with_the_time_of_the_blow_up():
    with pytest.raises(InputError, match=r"z runs away.* t = 92\.3"):
        WangHsu(z0=1.01).simulate([(100, {"S": 1})])
    partial = WangHsu(z0=1.01).run([(100, {"S": 1})], [90, 95])
    assert partial["z"][0] == pytest.approx(1 / (1 + (1 / 1.01 - 1) * np.exp(4.5)))
    assert np.isnan(partial["z"][1])


def test_a_weak_stimulus_leaves_the_dual_process_a_stanley_synapse():
    dual = DualProcess().simulate([(30, {"A": 1}), (30, {})])
    alone = Stanley(tau=10).simulate([(30, {"S": 1}), (30, {})])
    assert dual.response_A.to_numpy() == close(alone.response.to_numpy())
    assert (dual.response_B == 1).all()


def test_a_strong_stimulus_sensitises_the_response_to_another():
    run = DualProcess(w1_habituates=False).simulate([(20, {"B": 3})])
    w3 = 3 * (3 - 1) * (1 - np.exp(-run.t.to_numpy() / 10))
    assert run.response_A.to_numpy() == close(1 + w3)
    assert run.output.to_numpy() == close(3 * run.response_B.to_numpy())


def test_the_hierarchy_is_triangular():
    matrix = train_by_probe(Hierarchy(ranks=5), [(100, 1)])
    trained, probed = np.indices((5, 5)) + 1
    expected = (np.minimum(trained, probed) / 21 + np.maximum(probed - trained, 0)) / probed
    assert matrix == close(expected)
    assert (matrix[1, 3], matrix[3, 1]) == close((0.523810, 0.047619))


def test_stiles_ghosh_weights_swap_with_the_order():
    model, a, b = StilesGhosh(tau=0.2, alpha=0.5), (5, {"A": 1}), (5, {"B": 1})
    for protocol, weights in (([a, b], (0.672502, 0.445380)), ([b, a], (0.445380, 0.672502))):
        end = model.run(protocol).last()
        assert (end["W_A"], end["W_B"]) == close(weights)
    example = [[1, 0]] * 5 + [[0, 1]] * 5
    assert model.final_weights([example])[0] == close([0.672502, 0.445380])


def test_a_classifier_reads_order_from_the_weights_and_not_from_the_totals():
    result = read_order(StilesGhosh(), OrderTask())
    assert result.accuracy_from_weights == 1
    assert 0.35 < result.accuracy_from_totals < 0.65
    assert read_order(StilesGhosh(), OrderTask(noise=0)).accuracy_from_totals == 0.5


def test_a_synapse_that_never_moves_hides_the_order():
    assert read_order(StilesGhosh(tau=0), OrderTask()).accuracy_from_weights == 0.5


def test_the_seed_decides_the_noise():
    first, again, other = (read_order(StilesGhosh(), OrderTask(seed=s)).weights for s in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)

"""The registry's promises, and the networks' parts against peers and worked cases."""

import dataclasses
import os
import subprocess
import sys

import numpy as np
import pytest

from htm.errors import InputError
from htm.experiments.baselines import INSTALL, SYMBOL_MODELS
from htm.experiments.baselines.chance import WEIGHTS, Chance
from htm.experiments.baselines.examples import Examples

ELSEWHERE = """
import sys
from htm.experiments.baselines import SYMBOL_MODELS, TAXI_MODELS
assert not any(model.missing for model in SYMBOL_MODELS.values() if not model.needs)
assert not {"jax", "reservoirpy", "statsmodels", "numba"} & sys.modules.keys()
*_, last = SYMBOL_MODELS["elm"].predict([t * t % 7 for t in range(300)], [299], 7, seed=3)
print(last.scores.tobytes().hex())
"""


def test_the_registry_is_light_and_a_process_with_more_threads_agrees():
    threads = {"OMP_NUM_THREADS": "4", "OPENBLAS_NUM_THREADS": "4"}
    said = subprocess.check_output([sys.executable, "-c", ELSEWHERE], env=os.environ | threads)
    *_, last = SYMBOL_MODELS["elm"].predict([t * t % 7 for t in range(300)], [299], 7, seed=3)
    assert said.decode().strip() == last.scores.tobytes().hex()


def test_a_missing_package_is_named_with_its_remedy():
    model = dataclasses.replace(SYMBOL_MODELS["tdnn"], needs=("numpy", "not_installed"))
    assert model.missing == f"TDNN needs not_installed: in the project's folder, run {INSTALL}"
    with pytest.raises(InputError, match="needs not_installed"):
        model.predict([0, 1], [1], 2)


def test_a_window_holds_the_latest_rows_whose_targets_have_come():
    examples = Examples(*[np.zeros(0)] * 4, delay=5)
    assert examples.known(4_000, 3_000) == range(996, 3_996)
    assert examples.known(10, 3_000) == range(6)


def test_the_first_weights_are_standard_normal():
    drawn = Chance(0, WEIGHTS).normal(20_000)
    found = [drawn.mean(), drawn.std(), (abs(drawn) < 1).mean()]
    np.testing.assert_allclose(found, [0, 1, 0.683], atol=0.02)


def test_the_lstm_agrees_with_equinoxs_cell(networks):
    import equinox as eqx
    import jax

    from htm.experiments.baselines.networks.gradients import run
    from htm.experiments.baselines.networks.layers import LSTM

    ours, inputs = LSTM.new(25, 25, Chance(0, WEIGHTS), True), Chance(1, WEIGHTS).normal(300, 25)
    made = run(ours, Examples(inputs, inputs, inputs, np.zeros(300, bool), 1), 100, 300, window=100)
    cell = eqx.tree_at(
        lambda cell: (cell.weight_ih, cell.weight_hh, cell.bias),
        eqx.filter_eval_shape(lambda: eqx.nn.LSTMCell(25, 20, key=jax.random.key(0))),
        (ours.gates.weights.T, ours.recurrent.T, ours.gates.biases),
    )
    blank = (np.zeros(20, np.float32),) * 2
    _, (shown, _) = jax.lax.scan(lambda state, row: (cell(row, state),) * 2, blank, inputs)
    np.testing.assert_allclose(made, ours.output(np.asarray(shown)[100:]), atol=1e-5)


def test_rprops_step_grows_until_the_slope_flips(networks):
    import jax

    from htm.experiments.baselines.networks.optimisers import RPROP

    slopes = np.float32([3, 1, 9, -2, -2, -2])
    _, changes = jax.lax.scan(lambda m, s: RPROP.update(s, m)[::-1], RPROP.init(slopes[0]), slopes)
    np.testing.assert_allclose(changes, [-0.1, -0.1, -0.12, 0.144, 0.072, 0.072], rtol=1e-6)

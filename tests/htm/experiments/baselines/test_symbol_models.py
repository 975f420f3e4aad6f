"""The baselines on streams of symbols."""

import numpy as np
import pytest

from htm.errors import InputError
from htm.experiments.baselines import SYMBOL_MODELS
from htm.experiments.baselines.elm import BlockRegression
from htm.streams import task
from htm.streams.playlist import Playlist

MARKOV = SYMBOL_MODELS["markov"]
# The other windows run the same code, and are alike until the stream outgrows them.
KINDS = [name for name in SYMBOL_MODELS if name not in ("lstm-3000", "lstm-9000")]


def stream(name, n, **changes):
    """The symbols, the positions of the endings, and the number of candidates."""
    shown = task(name, **changes)
    words = sorted({word for sequence in shown.parsed for word in sequence})
    elements = Playlist(shown, {w: i for i, w in enumerate(words)}, 0).elements(0, np.arange(n))
    return elements["symbol"], np.flatnonzero(elements["ending"]), len(words)


def finished(run):
    *_, last = run
    assert last.done == 1
    return last.scores


def hits(scores, truth, top=1):
    return (np.argsort(-scores)[..., :top] == truth[:, None]).any(axis=-1)


@pytest.mark.parametrize("name", KINDS)
def test_it_learns_from_the_past_alone(symbol_model, name):
    """Element 1,000 is predicted straight after a training, where a leak is likeliest."""
    symbols, _, n = stream("fig4", 1_200)
    changed, everywhere = symbols.copy(), np.arange(symbols.size)
    changed[1_000:] = np.roll(symbols[1_000:], 3)
    assert changed[1_000] != symbols[1_000]
    one, other = (
        finished(symbol_model(name).predict(each, everywhere, n)) for each in (symbols, changed)
    )
    np.testing.assert_array_equal(one[:1_001], other[:1_001])
    assert (one[1_001] != other[1_001]).any()
    # Chance is a tenth. Starts and noise, a quarter of the stream, cannot be known.
    assert hits(one[1_000:], symbols[1_000:]).mean() > 0.6


@pytest.mark.parametrize("name", ["markov", "elm", "lstm-online"])
def test_an_online_model_sees_no_target_early_at_any_place_in_a_batch(symbol_model, name):
    symbols, _, n = stream("fig4", 120)
    model, everywhere = symbol_model(name), np.arange(symbols.size)
    plain = finished(model.predict(symbols, everywhere, n))
    for place in range(105, 109):
        changed = np.where(everywhere < place, symbols, (symbols + 1) % n)
        other = finished(model.predict(changed, everywhere, n))
        np.testing.assert_array_equal(plain[: place + 1], other[: place + 1])


def test_the_papers_protocol_learns_the_endings(symbol_model):
    symbols, endings, n = stream("fig4", 1_500)
    asked = endings[endings >= 1_000]
    scores = finished(symbol_model("lstm-1000").predict(symbols, asked, n, full=True))
    assert hits(scores, symbols[asked]).mean() > 0.6


@pytest.mark.parametrize("name", ["markov", "elm-8", "tdnn", "lstm-1000"])
def test_damage_stops_learning_and_costs_accuracy(symbol_model, name):
    symbols, endings, n = stream("fig4", 2_500, swap_at=1_500)
    run = symbol_model(name).predict_damaged(symbols, endings, n, at=1_000, shares=[0, 0.9, 1])
    scores = finished(run)
    right = hits(scores, symbols[endings])
    whole, hurt, _ = right[:, (endings >= 1_000) & (endings < 1_500)].mean(axis=1)
    assert whole > 0.75 and hurt < whole - 0.1
    assert right[0, endings > 2_000].mean() < 0.25  # It has not followed the swap.
    assert not np.ptp(scores[2, endings >= 1_000], axis=0).any()  # With no units, it is deaf.


@pytest.mark.parametrize("name", ["markov", "elm", "tdnn", "lstm-1000"])
def test_nothing_is_remembered_across_a_boundary(symbol_model, name):
    symbols = np.tile([0, 1, 2, 3, 1, 2], 170)
    boundaries = np.arange(symbols.size) % 3 == 0
    boundaries[1_000:] = symbols[1_000:] == 1  # Now the starts, 0 and 3, are cut off.
    run = symbol_model(name).predict_damaged(
        symbols, [1_008, 1_011], 4, at=1_000, shares=[0], boundaries=boundaries
    )
    ((after_three, after_zero),) = finished(run)
    np.testing.assert_allclose(after_three, after_zero, atol=1e-5)


def test_markov_follows_the_swap():
    symbols, endings, n = stream("fig4", 5_000, swap_at=3_000)
    right = hits(finished(MARKOV.predict(symbols, endings, n)), symbols[endings])
    assert right[(endings > 500) & (endings < 3_000)].all()
    assert not right[endings > 3_000][:8].any()
    assert right[endings > 4_200].all()


def test_markov_keeps_four_endings():
    symbols, endings, n = stream("fig6_four", 6_000)
    right = hits(finished(MARKOV.predict(symbols, endings, n)), symbols[endings], top=4)
    assert right[-200:].mean() > 0.98


def test_markov_reaches_order_100():
    middle = " ".join(f"m{i}" for i in range(99))
    symbols, endings, n = stream("fig4", 3_000, sequences=f"a {middle} x\nb {middle} y")
    assert hits(finished(MARKOV.predict(symbols, endings, n)), symbols[endings])[-15:].all()


def test_markovs_chances_on_a_case_small_enough_to_follow():
    """It has seen 1 and then 0 follow something, and 1 follow 0 once."""
    (scores,) = finished(MARKOV.predict([0, 1, 0, 1], [3], 2))
    shortest = np.array([1, 0.9]) / (1.9 + 1.5)
    np.testing.assert_allclose(scores, (np.array([0, 1]) + 1.5 * shortest) / (1 + 1.5))


def test_block_regression_is_ridge_regression_on_all_earlier_rows():
    inputs, targets = np.split(np.random.default_rng(0).normal(size=(30, 7)), [5], axis=1)
    regression = BlockRegression(5, 2, prior=4)
    made = np.vstack([regression.step(inputs[s], targets[s]) for s in (slice(12), slice(12, 30))])
    for t, past in enumerate(inputs[:t] for t in range(30)):
        weights = np.linalg.solve(past.T @ past + np.eye(5) / 4, past.T @ targets[:t])
        np.testing.assert_allclose(made[t], inputs[t] @ weights, atol=1e-10)


def test_results_grow_as_it_goes_and_follow_the_seed():
    symbols, endings, n = stream("fig4", 2_500)
    reports = list(SYMBOL_MODELS["elm"].predict(symbols, endings, n))
    assert [report.done for report in reports] == [0.4, 0.8, 1]
    assert [len(r.scores) for r in reports] == endings.searchsorted([1_000, 2_000, 2_500]).tolist()
    other = finished(SYMBOL_MODELS["elm"].predict(symbols, endings, n, seed=1))
    assert (other != reports[-1].scores).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"symbols": ["a", "b", "c"]}, "symbols must be a flat list of whole numbers"),
        ({"symbols": [0, 1, 5]}, "Symbol 5 needs n_candidates above it"),
        ({"asked": [2, 1]}, "asked must list positions from 0 to 2"),
        ({"asked": [3]}, "asked must list positions from 0 to 2"),
        ({"boundaries": [True]}, "for all 3 symbols"),
        ({"seed": -1}, "seed must be"),
        ({"at": 3}, "at must be a whole number from 1 to 2"),
        ({"shares": [30]}, r"shares must be numbers from 0 to 1, not \[30\]"),
    ],
)
def test_bad_input_is_refused_at_the_call(change, message):
    given = {"symbols": [0, 1, 0], "asked": [2], "n_candidates": 2, "at": 1, "shares": [0]}
    with pytest.raises(InputError, match=message):
        MARKOV.predict_damaged(**given | change)

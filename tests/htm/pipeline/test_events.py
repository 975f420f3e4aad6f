"""Event logs: forecasts in context, and alarms for new words and words out of order."""

from collections import Counter

import numpy as np
import pytest

from htm import Settings
from htm.pipeline import PipelineSettings, forecast
from htm.pipeline.contexts import ContextCounts
from htm.pipeline.events import EventPipeline
from htm.streams import Series

SMALL = Settings(columns=512, cells_per_column=8)


def rows_of(words, inputs=None, **settings):
    log = Series.of_words(words, inputs=inputs or {})
    pipeline = EventPipeline(log, PipelineSettings(**settings), SMALL)
    return pipeline.feed(log.values, inputs=log.inputs).rows


def routines(seed, n=150):
    """Two routines with the same middle, in random order."""
    picks = np.random.default_rng(seed).integers(0, 2, n)
    return [word for pick in picks for word in ("ABCD", "XBCY")[pick]]


@pytest.mark.parametrize("horizon", [1, 2])
def test_words_are_forecast_in_context_and_from_earlier_rows_alone(horizon):
    rng = np.random.default_rng(0)
    words = [word for i in rng.integers(0, 2, 250) for word in (("ABCD", "XBCY")[i] + "n")]
    words[2::5] = [""] * 3 + words[17::5]
    words[4::5] = [f"n{i}" for i in rng.integers(0, 200, 250)]
    whole, cut = (forecast(Series.of_words(w), horizon=horizon) for w in (words, words[:700]))
    assert cut.equals(whole[:700])
    endings = whole[-247::5]
    assert (endings.forecast == endings.value).mean() > 0.9
    if horizon == 1:
        assert (endings.first_order == endings.value).mean() < 0.7


@pytest.mark.parametrize("seed", range(3))
def test_each_kind_of_fault_raises_one_alarm_and_the_last_word_alone_misses_a_wrong_ending(seed):
    words = routines(seed, 300)
    words[401] = "new"
    words[601], words[602] = "C", "B"
    words[803] = "D" if words[803] == "Y" else "Y"
    words[1001], words[1002] = "C", "B"  # The same fault again is an alarm again.
    rows = rows_of(words)
    assert np.flatnonzero(rows["alarm"]).tolist() == [401, 601, 803, 1001]
    assert rows["evidence"][[401, 601, 803]].tolist() == [1, 2, 2]
    assert np.flatnonzero(rows["first_order_alarm"]).tolist() == [401, 601, 1001]
    assert (rows["alarm"] == (rows["anomaly"] >= 0.5)).all()


@pytest.mark.parametrize("n_words", [2, 15])
def test_random_words_raise_no_alarm(n_words):
    strengths = ContextCounts().step(np.random.default_rng(1).integers(0, n_words, 3_000))
    assert strengths["strength"][100:].max() < 1


def test_the_counts_that_a_finding_quotes_are_those_of_the_log():
    words = np.random.default_rng(0).choice(4, 4_000, p=[0.7, 0.2, 0.09, 0.01])
    found = ContextCounts().step(words)
    first_order = np.flatnonzero(found["length"] == 1)
    assert first_order.size > 100
    for row in first_order[::10]:
        sequels = Counter(words[1:row][words[: row - 1] == words[row - 1]].tolist())
        assert (found["visits"][row], found["count"][row]) == (sequels.total(), sequels[words[row]])
        assert sequels[found["usual"][row]] == max(sequels.values())


def test_how_rows_are_split_among_calls_changes_nothing():
    rng = np.random.default_rng(0)
    log = Series.of_words(
        [*routines(0, 40), "", "D", *routines(1, 10)], inputs={"x": rng.random(202)}
    )
    pipeline = EventPipeline(log, memory=SMALL)
    whole = EventPipeline(log, memory=SMALL).feed(log.values, inputs=log.inputs).rows
    parts = [
        pipeline.feed(log.values[part], inputs={"x": log.inputs["x"][part]}).rows
        for part in np.split(np.arange(202), [1, 2, 50, 160, 161, 163])
    ]
    assert np.concatenate(parts).tobytes() == whole.tobytes()


@pytest.mark.parametrize("as_numbers", [False, True])
def test_a_column_that_decides_the_next_word_is_used_and_one_of_noise_does_no_harm(as_numbers):
    rng = np.random.default_rng(0)
    causes = rng.integers(0, 3, 1_000)
    words = ["a", *("abc"[cause] for cause in causes[:-1])]
    column = 10.0 * causes + rng.random(1_000) if as_numbers else causes.astype(str)

    def right(words, inputs):
        rows = rows_of(words, inputs)[500:]
        return np.mean(rows["forecast"] == rows["value"])

    assert right(words, {}) < 0.45 and right(words, {"cause": column}) > 0.98
    assert right(routines(0, 250), {"noise": column}) > right(routines(0, 250), {}) - 0.04


def test_the_future_goes_on_from_its_own_forecasts_and_changes_nothing():
    log = Series.of_words("abcde" * 40)
    pipeline = EventPipeline(log, PipelineSettings(horizon=2), SMALL)
    pipeline.feed(log.values)
    before = pipeline.memory.digest()
    assert pipeline.future(7)["forecast"].tolist() == [0, 1, 2, 3, 4, 0, 1]
    assert pipeline.memory.digest() == before

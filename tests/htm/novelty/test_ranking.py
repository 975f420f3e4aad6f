"""The leaderboard, its bundled tables, and the adapter for scikit-learn."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from htm.errors import InputError
from htm.novelty import DETECTORS, EXAMPLES, LABELLED, Split, entrants, leaderboard
from htm.novelty.estimator import NoveltyEstimator
from htm.novelty.trial import roc

SETTINGS = {
    "lof": {},
    "one_class_svm": {"width_rule": "scale"},
    "knn": {},
    "parzen": {"width_rule": "spacing"},
    "mahalanobis": {},
}
# From scikit-learn 1.9.1 used directly, in the order above.
REFERENCE = {
    "cancer": (0.9471, 0.9582, 0.9483, 0.9536, 0.9540),
    "wine_0": (0.9762, 0.9400, 0.9776, 0.9695, 0.9632),
    "wine_1": (0.9463, 0.9689, 0.9609, 0.9615, 0.9694),
    "wine_2": (0.9356, 0.9314, 0.9551, 0.9593, 0.9875),
    "digit_0": (0.9925, 0.6597, 0.9898, 0.8527, 0.8430),
    "digit_8": (0.9431, 0.1806, 0.9581, 0.5516, 0.7795),
}


@pytest.mark.parametrize("name", REFERENCE)
def test_the_same_methods_reach_the_reference_aucs(name):
    split = LABELLED[name].draw()
    detectors = [DETECTORS[k](standardise=not split.scaled, **v) for k, v in SETTINGS.items()]
    aucs = [entry.auc for entry in leaderboard(split, detectors)]
    # Our SVM is solved to a finer tolerance, which swaps one pair of rows in wine_2.
    assert aucs == pytest.approx(REFERENCE[name], abs=4e-4 if name == "wine_2" else 1e-4)


def test_the_bundled_tables_have_the_sizes_that_they_state():
    for example in LABELLED.values():
        assert example.draw().train.shape == (example.rows, example.columns)


def test_unscaled_digits_do_as_well_as_scaled_ones():
    split = LABELLED["digit_8"].draw()
    scores = DETECTORS["knn"]().fit(16 * split.train).novelty(16 * split.test)
    assert roc(scores, split.novel).auc == pytest.approx(0.9581, abs=1e-3)


def test_one_detectors_failure_does_not_spoil_the_rest():
    class Broken(DETECTORS["parzen"]):
        def _fit(self, rows):
            raise MemoryError("full")

    split = EXAMPLES["ring"].draw()
    broken, unsuited, fine = leaderboard(split, [Broken(), "mismatched_bits", "parzen"])
    assert broken.trouble == "MemoryError: full" and np.isnan(broken.auc) and broken.roc is None
    assert "takes patterns" in unsuited.trouble
    assert (fine.trouble, fine.auc, fine.roc.found_at(0.01)) == ("", 1, 1)
    with pytest.raises(InputError, match="No detector is called 'parsen'"):
        leaderboard(split, ["parsen"])


def test_without_time_a_detector_gets_a_sample_that_holds_even_a_rare_class():
    drawn = EXAMPLES["cloud"].draw(rows=9_000)
    split = Split(drawn.train, drawn.test[:9_001], drawn.novel[:9_001])
    (hurried,), (whole,) = (leaderboard(split, ["mahalanobis"], seconds=s) for s in (-1, 1e9))
    assert "1,000 of the 9,000" in hurried.notes[0] and "2,000 of 9,001" in hurried.notes[1]
    assert hurried.auc > 0.99 and whole.notes == ()


def test_patterns_enter_only_if_the_rows_are_binary():
    assert "mismatched_bits" not in entrants(EXAMPLES["ring"].draw())
    assert {"mismatched_bits", "parzen"} < {*entrants(EXAMPLES["noisy_copies"].draw())}


def test_the_curve_matches_scikit_learn_and_a_score_that_is_not_ready_ranks_lowest():
    rng = np.random.default_rng(0)
    scores, novel = rng.integers(5, size=99).astype(float), rng.random(99) < 0.3
    unready = np.where(scores == 0, np.nan, scores)
    assert roc(unready, novel).auc == pytest.approx(roc_auc_score(novel, scores))


def test_a_labelled_table_learns_every_other_normal_row():
    rows, labels = np.arange(11.0)[:, None], ["bad"] * 6 + ["OK"] * 5
    split = Split.labelled(rows, labels)
    assert split.train.ravel().tolist() == [6, 8, 10]
    assert split.test[~split.novel].ravel().tolist() == [7, 9]
    with pytest.raises(InputError, match=r"0 of 11 have the label \['fine'\].*'bad', 'OK'"):
        Split.labelled(rows, labels, "fine")


@pytest.mark.filterwarnings("ignore:.*can vouch for")
def test_the_adapter_passes_scikit_learns_checks():
    check_estimator(NoveltyEstimator(), on_skip=None)


def test_the_adapter_can_be_tuned_in_a_pipeline():
    split, given = EXAMPLES["ring_hole"].draw(), DETECTORS["parzen"](seed=4)
    rows = np.vstack([split.train, split.test])
    labels = np.r_[np.ones(300), np.where(split.novel, -1, 1)]
    search = GridSearchCV(
        clone(make_pipeline(StandardScaler(), NoveltyEstimator(given))),
        {"noveltyestimator__detector__width": [2.0, 0.1]},
        scoring="roc_auc",
        cv=PredefinedSplit([-1] * 300 + [0] * 600),
        refit=False,
    ).fit(rows, labels)
    assert search.cv_results_["mean_test_score"].round().tolist() == [0, 1]
    assert given.width is None and not given.fitted

    verdicts = given.fit(split.train).verdict(split.test, 0.1)
    predicted = NoveltyEstimator(given, 0.1).fit(split.train).predict(split.test)
    assert (predicted == np.where(verdicts, -1, 1)).all()
    with pytest.raises(InputError, match="not a vector detector"):
        NoveltyEstimator("two_sample").fit(rows)

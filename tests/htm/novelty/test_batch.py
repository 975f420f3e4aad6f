"""Each batch detector against a closed form, a worked example or another library."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats
from sklearn.covariance import EmpiricalCovariance
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.neighbors import KernelDensity
from sklearn.svm import OneClassSVM

from htm.errors import InputError
from htm.novelty import DETECTORS, EXAMPLES
from htm.novelty.families.extremes import centre_and_spread
from htm.novelty.parts.distances import likeliest_width
from htm.novelty.trial import roc

RNG = np.random.default_rng(0)
MIXING = RNG.normal(size=(4, 4))
ROWS, OTHERS = RNG.normal(size=(2, 60, 4)) @ MIXING
RING = EXAMPLES["ring"].draw().train


def raw(key, **settings):
    return DETECTORS[key](standardise=False, **settings)


def ring_aucs(detector, seed=0):
    """For the hole and for far points. The two examples share nothing but the ring's law."""
    hole, far = (EXAMPLES[name].draw(seed) for name in ("ring_hole", "ring_far"))
    detector.fit(hole.train)
    return [roc(detector.novelty(each.test), each.novel).auc for each in (hole, far)]


@pytest.mark.parametrize(
    ("key", "settings"),
    [
        ("balls", {}),
        ("parzen", {"width": 0.1}),
        ("local_widths", {"clusters": 10}),
        ("extended_set", {"radius": 0.2, "margin": 0.6}),
        ("bootstrap", {}),
        ("bootstrap", {"model": "parzen"}),
        ("linear_programme", {"width": 0.3}),
        ("generalised_rbf", {"components": 10}),
    ],
)
def test_it_sees_both_the_hole_of_a_ring_and_what_lies_outside(key, settings):
    assert min(ring_aucs(raw(key, **settings))) > 0.99


def test_bootstrapped_nearest_neighbours_do_nearly_as_well():
    assert min(ring_aucs(raw("bootstrap", model="neighbour"))) > 0.97


def test_mahalanobis_sees_only_what_lies_outside():
    assert ring_aucs(raw("mahalanobis")) == [0, 1]


def test_leverage_is_the_diagonal_of_the_hat_matrix():
    x = [1, 2, 3, 4, 10]
    detector = DETECTORS["leverage"]().fit(x)
    assert_allclose(detector.novelty(x), [0.38, 0.28, 0.22, 0.20, 0.92])
    assert detector.own_threshold() == 2 * 2 / 5


def test_leverage_and_residuals_match_statsmodels():
    from statsmodels.regression.linear_model import OLS

    fit = OLS(ROWS[:, -1], np.c_[np.ones(len(ROWS)), ROWS[:, :-1]]).fit()
    influence = fit.get_influence()
    assert_allclose(DETECTORS["leverage"]().fit(ROWS).novelty(ROWS), influence.hat_matrix_diag)
    for residual, expected in {
        "standardised": fit.resid / np.sqrt(fit.scale),
        "studentised": influence.resid_studentized_internal,
        "jackknifed": influence.resid_studentized_external,
    }.items():
        detector = DETECTORS["residuals"](residual=residual).fit(ROWS[1:])
        assert detector.novelty(ROWS[:1]) == pytest.approx(abs(expected[0]))


def test_mahalanobis_matches_scikit_learn_and_two_other_methods_reduce_to_it():
    expected = EmpiricalCovariance().fit(ROWS).mahalanobis(OTHERS)
    for key, settings in [
        ("mahalanobis", {}),
        ("pca", {"weighted": True, "minor": 4}),
        ("mutual_information", {"layers": 0}),
    ]:
        assert_allclose(DETECTORS[key](ridge=0, **settings).fit(ROWS).novelty(OTHERS), expected)
    assert raw("mahalanobis").fit(ROWS).own_threshold() == pytest.approx(stats.chi2.ppf(0.975, 4))


def test_the_robust_fit_finds_the_forty_intruders_that_mask_themselves_from_the_plain_one():
    train = EXAMPLES["contaminated"].draw().train
    intruders = train[train.min(axis=1) > 4]
    fits = [DETECTORS[key]().fit(train) for key in ("mahalanobis", "robust")]
    assert [(fit.novelty(intruders) > fit.own_threshold()).sum() for fit in fits] == [0, 40]


def test_eq_8_corrected_and_as_printed():
    centre, spread = centre_and_spread(100)
    normal, row = [-1, 1], [centre + spread]  # Mean 0 and deviation 1, so y = 1.
    corrected, printed = (
        raw("extreme_values", gamma=0.2, ridge=0, as_printed=flag).fit(normal).probability(row)
        for flag in (False, True)
    )
    assert corrected == pytest.approx(stats.genextreme.cdf(1, -0.2))
    assert (corrected, printed) == (
        pytest.approx(0.6691, abs=1e-4),
        pytest.approx(0.0830, abs=1e-4),
    )


def test_the_largest_of_a_hundred_has_its_95_percent_point_at_3_573():
    detector = raw("extreme_values", ridge=0).fit([-1, 1])
    assert detector.probability([3.573]) == pytest.approx(0.95, abs=1e-4)
    (histogram,) = detector.insides()
    maxima = histogram.groups["Largest of 100"]
    assert np.mean(maxima < histogram.marks["P = 95%"]) == pytest.approx(0.965, abs=0.002)
    assert (np.diff(detector.novelty([10, 30, 40, 1e3, 1e9])) > 0).all()


def test_pca_matches_scikit_learn():
    peer = PCA(2).fit(ROWS)
    recalled = peer.inverse_transform(peer.transform(OTHERS))
    detector = raw("pca", minor=2).fit(ROWS)
    assert_allclose(detector.recall(OTHERS), recalled)
    assert_allclose(detector.novelty(OTHERS), ((OTHERS - recalled) ** 2).sum(axis=1))


def test_the_two_sample_statistic_matches_scipy_with_ties():
    normal, sets = ROWS.round(), [OTHERS.round()[:25], OTHERS.round() + 1]
    expected = [stats.ks_2samp(normal, each, method="asymp").statistic.max() for each in sets]
    detector = DETECTORS["two_sample"](window=25).fit(normal)
    assert_allclose(detector.novelty(sets), expected)
    assert detector.novelty(sets[0])[-1] == pytest.approx(expected[0])
    with pytest.raises(InputError, match="sets of 25 rows, not 60"):
        detector.verdict(sets)


def test_the_balls_are_a_fair_sample_of_a_long_stream():
    detector = raw("balls", capacity=300).fit(np.c_[np.arange(30_000), np.zeros(30_000)])
    (discs,) = detector.insides()
    assert len(discs.centres) == 300 and "300 of 30,000" in detector.notes[0]
    assert stats.kstest(discs.centres[:, 0] / 30_000, "uniform").pvalue > 0.01


@pytest.mark.parametrize("measure", ["squared_error", "correlation"])
def test_an_auto_associator_that_knows_zeros_rejects_other_digits(measure):
    pixels, digits = load_digits(return_X_y=True)
    zeros = pixels[digits == 0]
    detector = DETECTORS["auto_associator"](units=8, measure=measure).fit(zeros[::2])
    test = np.vstack([zeros[1::2], pixels[digits != 0]])
    assert roc(detector.novelty(test), np.arange(len(test)) >= len(zeros) // 2).auc > 0.999


def test_parzen_matches_scikit_learn_and_its_width_is_the_likeliest():
    expected = -KernelDensity(bandwidth=1.5).fit(ROWS).score_samples(OTHERS)
    assert_allclose(raw("parzen", width=1.5).fit(ROWS).novelty(OTHERS), expected, 1e-9)

    def left_out(width):
        detector = raw("parzen", width=width)
        return sum(detector.fit(np.delete(ROWS, at, 0)).novelty(ROWS[[at]]) for at in range(60))

    best = likeliest_width(ROWS)
    assert left_out(best) < min(left_out(0.95 * best), left_out(1.05 * best))


def test_local_widths_are_each_clusters_deviation():
    rows = np.vstack([RNG.normal(0, 0.1, (200, 2)), RNG.normal(20, 1, (200, 2))])
    halves = raw("local_widths", clusters=2).fit(rows).insides()[0].axes()[0]
    assert halves[[0, -1], 0] == pytest.approx([0.1, 1], rel=0.1)


def test_bending_straightens_an_arch_and_keeps_its_area():
    detector = raw("mutual_information").fit(EXAMPLES["arch"].draw().train)
    (x, y) = detector.insides()[0].lines[0].T
    assert_allclose(detector.novelty(np.c_[x, y]), detector.own_threshold())
    # As for a Gaussian with the deviations of x and of the noise, and a ridge of 0.001.
    area = np.pi * detector.own_threshold() * np.sqrt((0.05**2 + 0.001) / 3)
    assert abs(np.trapezoid(y, x)) == pytest.approx(area, rel=0.1)


def test_a_committee_agrees_where_it_was_trained_and_nowhere_else():
    x = np.linspace(-1, 1, 50)
    detector = raw("committee", steps=100).fit(np.c_[x, np.sin(3 * x)])
    inside, outside = detector.novelty([[0, 0], [3, 0]])
    assert inside < 0.01 and outside > 0.2


def test_svdd_is_the_one_class_svm_and_nu_bounds_outliers_and_support_vectors():
    test = EXAMPLES["ring"].draw().test
    sphere, plane = (raw(key, width=0.3, nu=0.2).fit(RING) for key in ("svdd", "one_class_svm"))
    assert_allclose(1 - sphere.novelty(test), np.exp(-plane.novelty(test)), atol=1e-4)
    peer = OneClassSVM(nu=0.2, gamma=0.5 / 0.3**2, tol=1e-7).fit(RING)
    assert_allclose(
        np.exp(-plane.novelty(test)), peer.score_samples(test) / peer.offset_, atol=1e-4
    )
    outside, support = np.mean(plane.novelty(RING) > 1e-4), len(plane.insides()[0].places)
    assert 0.1 < outside <= 0.2 <= support / len(RING)


def test_svdd_without_a_kernel_is_the_smallest_circle():
    rows = ROWS[:20, :2]
    circle = raw("svdd", kernel="linear", nu=0.001).fit(rows).insides()[1]
    inside = {"type": "ineq", "fun": lambda c: c[2] - np.hypot(*(rows - c[:2]).T)}
    best = optimize.minimize(lambda c: c[2], [0, 0, 20], constraints=inside).x
    assert_allclose([*circle.centres[0], circle.axes()[0][0, 0]], best, atol=1e-3)


def test_the_linear_programme_holds_every_row_with_few_kernels():
    detector = raw("linear_programme", width=0.3).fit(RING)
    assert detector.novelty(RING).max() == pytest.approx(0, abs=1e-5)
    assert 20 <= len(detector.insides()[0].places) <= 45


def test_the_first_trees_cells_tile_the_datas_box():
    (cells,) = DETECTORS["isolation_forest"](trees=1).fit(RING).insides()
    assert (cells.highs - cells.lows).prod(axis=1).sum() == pytest.approx(
        np.ptp(RING, axis=0).prod()
    )

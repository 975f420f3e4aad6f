"""Reference values were integrated separately, with SciPy's DOP853 at a tolerance of 1e-11."""

import numpy as np
import pytest

from htm.dynamics import DipoleField, GatedDipole, SpatialArray, choice_flip, rebound_peaks

ON, OFF = {"I": 2, "J": 1}, {"I": 2, "J": 0}
OLD, BOTH = {"I": 2, "r": 1, "J1": 1}, {"I": 2, "r": 1, "J1": 1, "J2": 1}
CHOICE = [(200, OLD), (5, BOTH)]


def close(value):
    return pytest.approx(value, abs=1e-6)


def peak(run, name):
    return run[name].max(), pytest.approx(run.t[run[name].idxmax()], abs=2e-3)


def test_a_dipole_starts_at_rest_and_stays_there():
    run = GatedDipole().simulate([(50, OFF)])
    rest = {"y1": 2, "y2": 2, "z1": 1 / 6, "z2": 1 / 6, "x1": 1 / 3, "x2": 1 / 3}
    for name, level in (rest | {"x3": 0, "x4": 0, "x5": 0}).items():
        assert run[name].to_numpy() == pytest.approx(level, abs=1e-12)


def test_onset_overshoots():
    run = GatedDipole(g=1, b=1, a1=0.01, a2=0.01).simulate([(10, ON)], dt=0.001)
    assert peak(run, "x3") == (close(0.143379), 6.846)
    assert run.x5.max() == close(0.124152)
    assert run.x3.iloc[-1] == close(0.135884)


def test_a_held_stimulus_settles_on_the_plateau():
    end = GatedDipole().run([(400, ON)]).last()
    assert [end[name] for name in ("z1", "z2", "x3", "x5")] == close([1 / 8, 1 / 6, 1 / 24, 0.04])


def test_offset_rebounds_in_x4_while_x5_stays_positive():
    run = GatedDipole().simulate([(400, ON), (20, OFF)], dt=0.002)
    assert peak(run, "x4") == (close(0.070356), 407.346)
    assert run.x5.min() >= 0
    assert run.opponent.min() < -0.07


def test_a_jump_in_arousal_rebounds_only_above_a_threshold():
    dipole = GatedDipole()
    assert rebound_peaks(dipole, [1, 2, 3]) == pytest.approx([0, 0.035565, 0.069274], abs=1e-5)
    below, above = rebound_peaks(dipole, [1.021, 1.024])
    assert below < 1e-9 < above
    assert dipole.rebound_jump == 1


def test_the_threshold_follows_the_constants():
    dipole = GatedDipole(g=4, a1=0.005, a2=0.01)
    below, above = rebound_peaks(dipole, [0.97 * dipole.rebound_jump, 1.03 * dipole.rebound_jump])
    assert below < 1e-9 < above


@pytest.mark.parametrize(
    "protocol",
    [[(400, OFF), (100, {"I": 5})], [(400, {"J": 1}), (100, {})]],
    ids=["a jump without the stimulus", "offset without arousal"],
)
def test_no_rebound(protocol):
    assert GatedDipole().simulate(protocol).x4.max() < 1e-9


@pytest.mark.parametrize(
    ("alpha", "old", "novel", "choice"),
    [(0, 0.037084, 0.102762, 2), (0.5, 0.061602, 0.101526, 2), (2, 0.288956, 0.088780, 1)],
)
def test_reward_gain_decides_between_the_old_cue_and_the_novel_one(alpha, old, novel, choice):
    end = DipoleField(alpha=alpha).run(CHOICE).last()
    assert (end["x5_1"], end["x5_2"], end["choice"]) == close((old, novel, choice))


def test_the_choice_flips_at_one_reward_gain():
    assert choice_flip(DipoleField(), CHOICE) == pytest.approx(0.9208, abs=5e-5)


def test_the_novel_cue_leads_only_for_a_while():
    run = DipoleField(alpha=0.5).simulate([(200, OLD), (200, BOTH)])
    assert np.ptp(run.t[run.choice == 2]) == pytest.approx(60, abs=0.5)


def test_without_reward_its_gain_does_nothing():
    unrewarded = [(time, {**inputs, "r": 0}) for time, inputs in CHOICE]
    assert DipoleField(alpha=3).simulate(unrewarded).equals(DipoleField().simulate(unrewarded))
    assert choice_flip(DipoleField(), unrewarded) is None


def test_corrected_eq_47_reduces_to_eq_46():
    field = DipoleField(alpha=0).simulate([(100, {"I": 2, "J1": 1}), (50, {"I": 2})])
    dipole = GatedDipole().simulate([(100, ON), (50, OFF)])
    assert field.x5_1.to_numpy() == pytest.approx(dipole.x5.to_numpy(), abs=1e-8)


def test_cues_that_are_never_shown_change_nothing():
    many = DipoleField(cues=40).run([(200, OLD), (5, {**OLD, "J40": 1})]).last()
    assert (many["x5_1"], many["x5_40"], many["choice"]) == close((0.061602, 0.101526, 40))


@pytest.mark.parametrize("printed", ["47", "all"])
def test_printed_eq_47_never_answers_a_cue(printed):
    run = DipoleField(printed=printed).simulate(CHOICE)
    assert run.x3_1.max() > 0.1
    assert not run[["x5_1", "x5_2", "choice"]].to_numpy().any()


def test_printed_eq_48_grows_without_bound():
    links = DipoleField(printed="48").run([(900, OLD)], [300, 600, 900])["z5_1"]
    assert (links[1:] > np.exp(3) * links[:-1]).all()


@pytest.mark.parametrize(("printed", "u"), [("49", np.exp(10) - 1), ("none", 1 - np.exp(-10))])
def test_printed_eq_49_is_an_exponential(printed, u):
    assert DipoleField(printed=printed).run([(10, OLD)]).last()["u"] == pytest.approx(u, rel=1e-8)


@pytest.mark.parametrize(
    ("objects", "place", "first", "last", "salience"),
    [
        ({"J1": 1, "J2": 1, "J3": 1}, 3, 1.94, 70.75, 0.135777),
        ({"J1": 1}, 2, 3.76, 20.07, 0.063663),
    ],
    ids=["a new object", "a removed object"],
)
def test_attention_goes_to_a_change_and_then_leaves(objects, place, first, last, salience):
    protocol = [(400, {"I": 2, "J1": 1, "J2": 1}), (100, {"I": 2, **objects})]
    after = np.arange(10_001) / 100
    run = SpatialArray(places=4).run(protocol, 400 + after)
    assert set(run["attended"]) == {0, place}
    assert after[run["attended"] == place][[0, -1]] == pytest.approx([first, last], abs=0.011)
    assert run[f"salience_{place}"][500] == close(salience)

"""Anywhere on the sliders, a model agrees with a closed form or with SciPy, or says why not."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import solve_ivp

from htm.dynamics import DipoleField, DualProcess, GatedDipole, Stanley, StilesGhosh, WangHsu
from htm.dynamics.constants import Quantity
from htm.errors import InputError

seeded = settings(max_examples=30, derandomize=True, deadline=None, database=None)


def notches(low, high):
    return st.integers(0, 200).map(lambda notch: low + (high - low) * notch / 200)


def anywhere(kind, **others):
    fields = kind.param.objects(instance=False).items()
    sliders = {name: notches(*f.softbounds) for name, f in fields if isinstance(f, Quantity)}
    return st.builds(kind, **sliders, **others)


def protocols(*names):
    stretch = st.tuples(notches(1, 40), st.fixed_dictionaries(dict.fromkeys(names, notches(0, 4))))
    return st.lists(stretch, min_size=1, max_size=3)


def by_scipy(slope, state, protocol):
    for duration, inputs in protocol:
        options = {"args": (inputs,), "method": "LSODA", "rtol": 1e-10, "atol": 1e-12}
        state = solve_ivp(slope, (0, duration), state, **options).y[:, -1]
    return pytest.approx(state, rel=1e-6, abs=1e-6)


def start_and_end(model, protocol):
    run = model.run(protocol, [0, sum(duration for duration, _ in protocol)]).whole()
    return np.array([run[name] for name in model.variables]).T


def opponent_slopes(m, arousal, stimulus, y1, y2, z1, z2, x1, x2, x3, x4):
    return [
        -m.g * y1 + arousal + stimulus,
        -m.g * y2 + arousal,
        *(m.a1 * (0.5 - z) - m.a2 * y * z for y, z in ((y1, z1), (y2, z2))),
        *(-m.g * x + m.b * y * z for x, y, z in ((x1, y1, z1), (x2, y2, z2))),
        -m.g * x3 + m.b * max(x1 - x2, 0),
        -m.g * x4 + m.b * max(x2 - x1, 0),
    ]


@seeded
@given(anywhere(GatedDipole), protocols("I", "J"))
def test_gated_dipole(m, protocol):
    def slope(_, s, inputs):
        *_, x3, x4, x5 = s
        output = -m.g * x5 + (1 - x5) * x3 - x5 * x4
        return [*opponent_slopes(m, inputs["I"], inputs["J"], *s[:8]), output]

    start, end = start_and_end(m, protocol)
    assert slope(0, start, {**protocol[0][1], "J": 0}) == pytest.approx([0] * 9, abs=1e-12)
    assert end == by_scipy(slope, start, protocol)


@seeded
@given(anywhere(DipoleField, cues=st.just(3)), protocols("I", "r", "J1", "J2", "J3"))
def test_dipole_field(m, protocol):
    def slope(_, s, inputs):
        cues, u, slopes = s[:-1].reshape(3, 10), s[-1], []
        for i, (*dipole, x5, z5) in enumerate(cues):
            rivals = np.delete(cues[:, 8], i).sum()
            excited, inhibited = m.alpha * u * z5 + dipole[6], dipole[7] + rivals
            slopes += opponent_slopes(m, inputs["I"], inputs[f"J{i + 1}"], *dipole)
            slopes += [-m.g * x5 + (1 - x5) * excited - m.c * x5 * inhibited]
            slopes += [-m.f1 * z5 + m.f2 * u * x5]
        return [*slopes, -m.g * u + inputs["r"]]

    start, end = start_and_end(m, protocol)
    assert end == by_scipy(slope, start, protocol)


@seeded
@given(
    anywhere(DualProcess, long_term=st.booleans(), w1_habituates=st.booleans()), protocols(*"AB")
)
def test_dual_process(model, protocol):
    m = model.replace(z0=min(model.z0, 1))

    def slope(_, s, inputs):
        slopes, arousal = [], 0
        for (w1, w2, z), level in zip(s[:6].reshape(2, 3), map(inputs.get, "AB"), strict=True):
            slopes += [m.w1_habituates * (m.alpha * (m.y0 - w1) - level) / m.tau1]
            wear, recovery = (m.beta * w2, z) if m.long_term else (1, 1)
            slopes += [(m.alpha * recovery * (m.y0 - w2) - wear * level) / m.tau]
            slopes += [m.long_term * m.gamma * z * (z - 1) * level]
            arousal += max(w1, 0) * level
        return [*slopes, (m.gain * max(arousal - m.threshold, 0) - s[6]) / m.tau3]

    start, end = start_and_end(m, protocol)
    assert end == by_scipy(slope, start, protocol)


@seeded
@given(anywhere(Stanley), notches(0, 4))
def test_stanley_follows_eqs_81_and_82(m, level):
    t = np.linspace(0, 60, 13)
    fading = np.exp(-m.alpha * t / m.tau)
    sinking = m.y0 - level * ((1 - fading) / m.alpha if m.alpha else t / m.tau)
    recovering = m.y0 - (m.y0 - sinking[-1]) * fading
    y = m.run([(60, {"S": level}), (60, {})], [*t, *60 + t])["y"]
    assert y == pytest.approx([*sinking, *recovering], abs=1e-7)


@seeded
@given(
    anywhere(WangHsu),
    notches(0, 4),
    st.sampled_from([None, 1.02]),
)
def test_wang_hsu_z_is_logistic_until_it_is_said_to_run_away(model, level, z0):
    m, t = model.replace(z0=z0 or model.z0), np.linspace(0, 60, 13)
    inverse = 1 + (1 / m.z0 - 1) * np.exp(m.gamma * level * t)
    run = m.run([(60, {"S": level})], t)
    assert bool(run.trouble) == (inverse[-1] <= 0)
    expected = np.where(inverse > 0, 1 / inverse, np.nan)
    assert run["z"] == pytest.approx(expected, rel=1e-5, abs=1e-8, nan_ok=True)


@seeded
@given(anywhere(StilesGhosh), notches(0.01, 1))
def test_stiles_ghosh_nears_its_fixed_point_geometrically(m, level):
    if m.tau * (m.alpha + 1) >= 1:
        with pytest.raises(InputError, match="must stay below 1"):
            m.simulate([(20, {"A": level})])
        return
    fixed, ratio = m.alpha / (m.alpha + level), 1 - m.tau * (m.alpha + level)
    weights = m.simulate([(20, {"A": level})], dt=1).W_A.to_numpy()
    assert weights == pytest.approx(fixed + (1 - fixed) * ratio ** np.arange(21))

"""Curves that share a plot and a dash must differ to an eye that lacks red or green cones."""

from itertools import combinations

import numpy as np
import pytest

from explorer.kit import palette
from explorer.tabs.compare import frame
from explorer.tabs.dynamics.benches import BENCHES
from explorer.tabs.memory import charts
from explorer.tabs.memory.link import OPENING
from htm.runs import Run
from htm.runs.comparison import Plan

# Viénot, Brettel and Mollon (1999), in linear RGB.
DICHROMATS = {
    "protanopia": [[0.11238, 0.88762, 0], [0.11238, 0.88762, 0], [0.00401, -0.00401, 1]],
    "deuteranopia": [[0.29275, 0.70725, 0], [0.29275, 0.70725, 0], [-0.02234, 0.02234, 1]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
LEAST_DISTANCE = 20  # In CIELAB, where about 2 can just be seen between large patches.


def seen(colour, eye):
    shown = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(shown <= 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)
    x, y, z = np.cbrt(TO_XYZ @ (np.array(DICHROMATS[eye]) @ linear).clip(0) / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def confusable(series):
    return {
        (a.label, a.colour, b.label, b.colour)
        for a, b in combinations([each for each in series if each.label], 2)
        if a.label != b.label
        and (type(a), getattr(a, "dash", "")) == (type(b), getattr(b, "dash", ""))
        for theme in (palette.LIGHT, palette.DARK)
        for eye in DICHROMATS
        if np.linalg.norm(seen(theme[a.colour], eye) - seen(theme[b.colour], eye)) < LEAST_DISTANCE
    }


def test_the_comparisons_curves():
    assert confusable(frame.curves(Plan.default().open()).plots[0].marks) == set()


def test_the_memorys_curves():
    assert confusable(charts.curves(Run(OPENING)).plots[0].marks) == set()


@pytest.mark.parametrize("name", BENCHES)
def test_every_experiment_of_the_dynamics_lab(name):
    for recipe in BENCHES[name].states.values():
        scene = BENCHES[name].scene(recipe)
        for plot in (*scene.plots, *([scene.analysis.plot] if scene.analysis else [])):
            assert confusable(plot.marks) == set()

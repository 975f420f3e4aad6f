"""The description of a chart, and what the canvas is sent."""

import base64
import json
import subprocess
import sys

import numpy as np
import pytest

from htm.charts import Axis, Chart, ErrorBars, HeatMap, Line, Plot, Points, Rule, bars, spans
from htm.errors import InputError
from tests import sample_charts


def drawn(*marks, x=Axis(), columns=300, **options):  # noqa: B008
    return Chart([Plot(marks, **options)], x).drawable(columns).plots[0]


def unpacked(packed):
    return packed["origin"] + np.frombuffer(base64.b64decode(packed["float32"]), "<f4").astype(
        float
    )


def test_describing_a_chart_loads_no_plotting_library():
    program = """
import sys, htm.charts, htm.display.experiments, htm.display.shapes
assert not {"pandas", "holoviews", "matplotlib", "bokeh"} & {*sys.modules}
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_an_axis_covers_the_scaled_marks_on_its_own_side():
    plot = drawn(
        Line([0, 1], [0, 10]),
        ErrorBars(1, 10, 10),
        Line([0, 1], [-500, 500], right=True),
        Points(0, 99, scaled=False),
        spans(0, 1),
        right=Axis(),
    )
    assert (plot.y.range, plot.right.range) == ((-1, 21), (-550, 550))
    assert (plot.marks[-1].bottom, plot.marks[-1].top) == (-1, 21)


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("y", [[], [np.nan], [0], [-3], [1e18] * 2, [np.inf, 1], [1e300, -1e300]])
def test_any_values_give_a_range_and_strict_json(y, log):
    chart = Chart([Plot([Line(range(len(y)), y)], y=Axis(log=log))])
    low, high = json.loads(json.dumps(chart.to_dict(), allow_nan=False))["plots"][0]["y"]["range"]
    assert low < high and (low > 0 or not log)


def test_a_thinned_line_keeps_its_ends_its_peaks_and_its_gaps():
    y = np.zeros(1_000_003)
    y[[17, 999_999, 500_000]] = 5, -3, np.nan
    (line,) = drawn(Line(np.arange(y.size), y)).marks
    assert line.x.size < 700 and {0, 17, 500_000, 999_999, 1_000_002} <= {*line.x}


def test_a_line_is_thinned_within_the_range_on_screen_and_an_outline_is_not_thinned():
    x = np.arange(100_000)
    (line,) = drawn(Line(x, x % 7), x=Axis(range=(500, 599))).marks
    assert line.x.tolist() == [*range(499, 601)]
    assert drawn(Line(np.sin(x), np.cos(x))).marks[0].x.size == x.size


def test_steps_hold_each_value_until_the_next():
    (line,) = drawn(Line([0, 2, 3], [5, 7, 6], steps=True)).marks
    assert [*zip(line.x, line.y, strict=True)] == [(0, 5), (2, 5), (2, 7), (3, 7), (3, 6)]


def test_bars_on_a_log_axis_stand_on_its_floor_and_keep_their_values():
    (boxes,) = drawn(bars([0, 10], [5, 5000]), y=Axis(range=(1, 100), log=True)).marks
    assert [*boxes.left, *boxes.bottom, *boxes.top] == [-4, 6, 1, 1, 5, 5000]


def test_a_crowd_of_rules_is_cut_to_one_a_pixel():
    assert drawn(Rule(np.arange(50_000))).marks[0].at.size <= 301


def test_large_numbers_keep_their_last_digits_on_the_way_to_the_canvas():
    seconds = 1.7e9 + np.array([0, 1, np.nan, 3600.25])
    sent = Chart([Plot([Line(seconds, [1e-9, 1, 2, 1e9])])]).to_dict()["plots"][0]["marks"][0]
    np.testing.assert_array_equal(unpacked(sent["x"]), seconds)
    np.testing.assert_allclose(unpacked(sent["y"]), [1e-9, 1, 2, 1e9], rtol=1e-6)


def test_arrays_of_unequal_length_are_refused():
    with pytest.raises(ValueError, match="shape"):
        Line([1, 2, 3], [1, 2])
    with pytest.raises(InputError, match="x_edges must be 3 numbers"):
        HeatMap([[1, 2]], [0, 1])


def test_the_legend_has_each_label_once():
    assert repr(sample_charts.ranking()) == "<Chart: Ranking, ours, published>"
    first = Line(0, 0, label="a")
    assert Plot([first, Line(1, 1, label="a"), Line(2, 2)]).legend() == [first]

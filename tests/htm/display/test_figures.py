"""Charts and traced panels as files."""

import base64
import io
import json
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

from htm.charts import Axis, Band, Chart, Figure, HeatMap, Labels, Line, Plot, Points, Rule, bars
from htm.display import palette
from htm.display.drawings import drawing_bytes
from htm.display.figures import figure_bytes
from htm.errors import InputError
from tests.sample_charts import MARKUP, logarithmic, ranking, stacked


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def where(png, colour):
    """The rows and the columns of the pixels of this colour."""
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))
    return np.nonzero((pixels == [*bytes.fromhex(colour[1:])]).all(axis=2))


def test_users_text_stays_text_in_every_place():
    found = texts(figure_bytes(Figure([stacked(MARKUP)], MARKUP, f"\x00{MARKUP}"), "svg"))
    # The figure's title and caption; the plot's title, legend, rule, label and x axis.
    assert sum(MARKUP in each for each in found) == 7
    assert {"$$x$$", "100%", "8,000", "permanence", "value"} <= {*found}


def test_a_pdf_embeds_its_fonts_and_is_the_same_each_time():
    figure = Figure([ranking(), logarithmic()], "Two", columns=2)
    content = figure_bytes(figure, "pdf")
    assert content.startswith(b"%PDF") and b"/FontFile2" in content and b"/Type3" not in content
    assert content == figure_bytes(figure, "pdf")


def test_bars_are_as_long_as_their_values_and_a_range_may_run_backwards():
    marks = [bars(0, 2, horizontal=True), bars(1, 1, horizontal=True, colour="red")]
    png = figure_bytes(Chart([Plot(marks, y=Axis(range=(1.5, -0.5)))]), "png")
    (blue_rows, blue), (red_rows, red) = (where(png, palette.LIGHT[c]) for c in ("blue", "red"))
    assert np.ptp(blue) == pytest.approx(2 * np.ptp(red), abs=4)
    assert blue_rows.max() < red_rows.min()


def test_charts_with_next_to_nothing_in_them():
    empty = [Line([], [], label="a"), Points([], []), bars([], []), Rule([]), Labels([], [], [])]
    unknown = [Line([0], [np.nan]), Band([0, 1], np.nan, np.nan), HeatMap([[np.nan]], label="b")]
    charts = [Chart([]), Chart([Plot(empty), Plot(unknown), Plot([HeatMap([[1]])])])]
    assert {"a", "b"} <= {*texts(figure_bytes(Figure(charts), "svg"))}


def test_drawing_leaves_the_users_pyplot_alone():
    with plt.rc_context({"font.size": 30}), plt.ion():
        html = ranking()._repr_html_()
        assert plt.isinteractive() and plt.rcParams["font.size"] == 30 and not plt.get_fignums()
    assert "currentColor" in html and "<style" not in html and "30px" not in html


def traced(*shapes, file_format="png", width=96):
    shapes = [{"clip": None, **shape} for shape in shapes]
    return drawing_bytes(json.dumps({"width": width, "height": 96, "shapes": shapes}), file_format)


def test_a_traced_group_is_moved_scaled_and_clipped():
    square = [["M", 0, 0], ["L", 24, 0], ["L", 24, 24], ["L", 0, 24], ["Z"]]
    red = {"kind": "fill", "outline": square, "colour": [1, 0, 0, 1], "clip": None}
    clip = {"box": [0, 0, 96, 24], "outline": None}
    png = traced({"kind": "group", "shapes": [red], "matrix": [2, 0, 0, 2, 48, 0], "clip": clip})
    rows, columns = where(png, "#ff0000")
    assert [rows.min(), rows.max(), columns.min(), columns.max()] == pytest.approx(
        [0, 49, 100, 199], abs=1
    )


@pytest.mark.parametrize(
    ("matrix", "top"), [([96, 0, 0, 96, 0, 0], 0), ([96, 0, 0, -96, 0, 96], 100)]
)
def test_a_traced_image_keeps_its_way_up(matrix, top):
    file = io.BytesIO()
    Image.fromarray(np.uint8([[[255, 0, 0]], [[0, 0, 255]]])).save(file, "png")
    png = base64.b64encode(file.getvalue()).decode()
    rows, _ = where(
        traced({"kind": "image", "png": png, "matrix": matrix, "opacity": 1}), "#ff0000"
    )
    assert rows.min() == pytest.approx(top, abs=1)


def test_traced_text_stays_text_and_within_its_width():
    font = {"size": 40, "bold": False, "italic": False, "monospace": False, "colour": [1, 0, 0, 1]}
    place = {"matrix": [1, 0, 0, 1, 0, 50], "align": "left", "width": 48}
    text = {"kind": "text", "text": "$H$", **font, **place}
    assert texts(traced(text, file_format="svg")) == ["$H$"]
    assert 85 < where(traced(text), "#ff0000")[1].max() <= 100


def test_cropping_leaves_the_ink_and_a_narrow_margin():
    square = [["M", 10, 20], ["L", 58, 20], ["L", 58, 44], ["L", 10, 44], ["Z"]]
    red = {"kind": "fill", "outline": square, "colour": [1, 0, 0, 1], "clip": None}
    png = drawing_bytes(json.dumps({"width": 300, "height": 300, "shapes": [red]}), "png", True)
    rows, columns = where(png, "#ff0000")
    assert (np.ptp(columns), np.ptp(rows), rows.min()) == pytest.approx((100, 50, 12), abs=3)
    assert Image.open(io.BytesIO(png)).size == pytest.approx((124, 74), abs=4)


def test_too_large_a_panel_is_refused():
    with pytest.raises(InputError, match="too large"):
        traced(width=50_000)

"""Charts on Bokeh, without a browser."""

import gc
import weakref

import panel as pn
from bokeh.events import Tap

from explorer.kit.charts import still_pane
from tests.sample_charts import MARKUP, ranking, stacked


def figures(layout):
    return [pane.object for pane in layout.select(pn.pane.Bokeh)]


def test_plots_share_their_x_range_and_no_text_is_markup_or_tex():
    layout = still_pane(stacked(MARKUP), dark=True)
    top, _, bottom = figures(layout)
    assert top.x_range is bottom.x_range
    for text in (bottom.xaxis.axis_label, bottom.yaxis.major_label_overrides[3]):
        assert "$" in text and "$$" not in text and r"\(" not in text
    legend = layout.select(pn.pane.HTML)[0]
    assert "&lt;img src=x&gt;" in legend.object and "<img" not in legend.object


def test_a_click_names_the_mark_under_it_and_a_replaced_chart_is_freed():
    clicks = []
    (figure,) = figures(still_pane(ranking(), False, clicks.append))
    (callback,) = figure._event_callbacks["tap"]
    for x in (0.5, 0.7):
        callback(Tap(figure, x=x, y=1.1))
    assert [(click.key, click.point) for click in clicks] == [("bar", 1), ("", None)]
    freed = weakref.ref(figure)
    del figure, callback
    gc.collect()
    assert freed() is None

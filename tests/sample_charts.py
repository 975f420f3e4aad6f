"""Charts with every kind of mark, for the tests of the three renderers."""

import numpy as np

from htm.charts import (
    Axis,
    Band,
    Chart,
    ErrorBars,
    HeatMap,
    Labels,
    Line,
    Plot,
    Points,
    Rule,
    bars,
    spans,
)

# What HTML, TeX, mathtext and the libraries' own templates would each take as theirs.
MARKUP = r"_<img src=x> $$\no$$ \(b\) {label} @x & θ"


def stacked(text="forecast"):
    x = np.arange(200.0)
    y = np.sin(x / 9)
    y[90:100] = np.nan
    values = [
        spans([20], [45], label="known fault", colour="amber"),
        Band(x, y - 0.3, y + 0.3, label="interval"),
        Line(x, y, label=text, reading="0.42"),
        Line(x, 40 * x, label="segments", colour="ink", dash="dashed", right=True),
        Rule([120], text=text, colour="purple", dash="dotted"),
        Rule([128], text="learning off", colour="purple", dash="dotted"),
    ]
    scores = [
        Line(x[::10], (x[::10] % 70) / 70, steps=True, colour="amber"),
        Rule(0.7, horizontal=True, label="threshold", colour="red"),
        Points(
            [60, 130],
            0.86,
            marker="diamond",
            colour="red",
            label="alarm",
            key="alarm",
            tips=[text, "second"],
        ),
        Labels([10, 170], 0.5, ["A", text], upright=False),
    ]
    levels = np.outer([1, 0.6, np.nan, 0.2], np.linspace(0, 1, 5))
    heat = HeatMap(levels, [0, 10, 50, 100, 120, 199], label="permanence")
    plots = [
        Plot(values, text, y=Axis("value"), right=Axis("segments"), weight=2),
        Plot(scores, "Scores", y=Axis(range=(0, 1), format="percent")),
        Plot([heat], y=Axis("source", ticks=[(0, "first"), (3, "$$x$$")])),
    ]
    return Chart(plots, Axis(text, format="integer"), cursor=150)


def ranking():
    marks = [
        bars([0, 1, 2], [0.9, 0.6, 0.3], horizontal=True, label="ours", key="bar"),
        ErrorBars([0.9, 0.6, 0.3], [0, 1, 2], [0.05, 0.1, np.nan], horizontal=True, colour="ink"),
        Points([0.8], [0], marker="diamond", hollow=True, colour="ink", label="published"),
    ]
    names = Axis(range=(2.5, -0.5), ticks=[(0, "HTM"), (1, "LSTM"), (2, "ELM")])
    return Chart([Plot(marks, "Ranking", y=names)], Axis("accuracy", (0, 1)))


def logarithmic():
    marks = [
        bars([1, 10, 100], [5, 40_000, 300], [0.5, 5, 50], colour="faint", label="synapses"),
        Points([2, 20, 200], [10, 100, 1000], marker="cross", colour="green", label="seen"),
    ]
    return Chart([Plot(marks, y=Axis("count", log=True))], Axis("size", log=True), square=True)

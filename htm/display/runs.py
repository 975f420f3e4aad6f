"""A run: its latest inputs and its learning curves."""

import htpy as h
from htpy import Element, Node

from htm.display import charts, fields, markup
from htm.display.markup import AMBER
from htm.display.memory import settings_table
from htm.runs import PHASES, Run
from htm.runs.account import outlook, sentence
from htm.runs.advice import advice
from htm.runs.history import CURVE_LABELS, anomaly
from htm.wording import counted

_TAPE = 16


def run(shown: Run) -> Element:
    now, expected = shown.now, shown.expected()
    # Finding out what the latest step did would take it again, and replace `run.memory`.
    if shown.explained and shown.step:
        words = sentence(shown, PHASES[-1], expected)
    else:
        words = f"After {counted(shown.step, 'step')}, {outlook(shown, expected)}."
    return markup.card(
        "Run",
        shown.facts(),
        h.p[words],
        markup.note(advice(shown)),
        _tape(shown),
        _curves(shown),
        markup.folded(
            "Stream and settings", fields.values(now.stream), settings_table(now.settings)
        ),
    )


def _tape(shown: Run) -> Node:
    rows = shown.history.between(shown.step - _TAPE, shown.step)
    if not rows.size:
        return None
    chips = []
    for row, score in zip(rows, anomaly(rows).tolist(), strict=True):
        symbol = shown.script.label(row["symbol"])
        bar = f"linear-gradient(90deg, {AMBER} {score:.0%}, #8883 0) bottom / 100% 4px no-repeat"
        style = f"background: {bar}" + "; margin-left: 10px" * bool(row["boundary"])
        chips.append(h.bdi(".htm-chip", style=style, title=f"{symbol}: {score:.2f}")[symbol])
    return [
        h.div(".htm-row")[h.b["Latest inputs"], markup.quiet("each over its anomaly score")],
        h.div(".htm-row")[chips],
    ]


def _curves(shown: Run) -> Node:
    if not shown.history.rows.size:
        return None
    points = shown.history.curves(shown.window)
    series = {
        CURVE_LABELS[name]: points[name] for name in ("accuracy", "anomaly", "ending_accuracy")
    }
    rules: list[charts.Rule] = [
        ("edit", "2 3", [edit.step for edit in shown.script.recipe.edits]),
        ("endings swap", "6 3", [swap] if (swap := shown.now.stream.swap_at) else []),
        ("now", "", [shown.step] * (shown.step < len(shown.history))),
    ]
    title = f"Means over {counted(shown.window, 'step')}"
    return charts.curves(
        title, points["step"], series, axis="step", up=(0, 1), height=120, rules=rules
    )

"""One of the paper's figures, as plots and a table. Nothing here knows a particular one."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

from explorer.pages.reproduce.choices import Choices, models_of
from explorer.pages.reproduce.study import Results, Rows, require_few_steps, words_of
from htm.experiments import Reproduction
from htm.experiments.spelling import read_changes
from htm.experiments.summary import Line, Plot, Summary
from htm.fields import brief

# Colour and dash. Those that share a dash differ to an eye that lacks red or green cones.
STYLES = (
    ("blue", "solid"), ("ink", "solid"), ("amber", "solid"), ("green", "dashed"),
    ("purple", "dotted"), ("red", "dotdash"), ("muted", "dotdash"), ("amber", "dashed"),
    ("red", "dotted"), ("blue", "dashed"), ("ink", "dotted"),
)  # fmt: skip
_HAVE_CONTROLS = ("rules", "seeds", "models", "full")


class FigureStudy:
    def __init__(self, choices: Choices) -> None:
        if not choices.models:
            raise ValueError("Tick at least one model.")
        changes = read_changes(words_of(choices.settings))
        for name in changes.keys() & _HAVE_CONTROLS:
            raise ValueError(f"{brief(name)} cannot be typed among the other settings.")
        require_few_steps([changes.get("steps")])
        if choices.rules != "paper" or "preset" in changes:
            changes = {"rules": choices.rules, **changes}
        self._whole = whole = Reproduction(
            choices.figure, seeds=choices.seeds, models=choices.models, **changes
        )
        self.name, self.title = whole.figure.name, whole.figure.title.partition(":")[0]
        self.command, self.trials = whole.command, whole.trials
        self._styles = _styles(whole.summary({}), whole)

    def scene(self, results: Results) -> dict[str, Any]:
        whole = self._whole
        summary = whole.summary(results)
        by_seed = [
            whole.summary({t: r for t, r in results.items() if t.is_htm and t.seed == seed})
            for seed in range(whole.seeds)
        ]
        words = ("title", "about", "claim", "setup", "legend", "notes", "cuts", "missing", "errors")
        return {
            **{name: getattr(summary, name) for name in words},
            "models": [model.label for model in whole.models.values()],
            "plots": [
                self._plot(plot, [each.plots[place] for each in by_seed])
                for place, plot in enumerate(summary.plots)
            ],
            "table": _table(summary),
        }

    def _plot(self, plot: Plot, by_seed: list[Plot]) -> dict[str, Any]:
        kept = ("title", "kind", "x_label", "y_label", "x_range", "y_range", "marks")
        lines = []
        for place, line in enumerate(plot.lines):
            bar = ("blue" if line.opens else "faint", "solid")
            colour, dash = bar if plot.kind == "bars" else self._styles[line.label]
            published = [
                (row.x, each.value, each.error, each.source)
                for row in plot.rows
                if row.model == line.model and row.x is not None and row.x <= plot.x_range[1]
                for each in row.published
            ]
            runs = [_points(each.lines[place]) for each in by_seed] if line.opens else []
            lines.append(
                {"label": line.label, "colour": colour, "dash": dash, "points": _points(line)}
                | {"runs": runs, "published": published}
            )
        return {name: getattr(plot, name) for name in kept} | {"lines": lines}

    def recipe(self, point: Mapping[str, Any], results: Results) -> Any:
        match point:
            case {"plot": plot, "line": line, "x": int(x) | float(x), "seed": seed}:
                return self._whole.recipe(plot, line, x, seed, results)
        raise ValueError("That point is no longer in the figure.")

    def runs(self, results: Results) -> Rows:
        return self._whole.table(results)

    def means(self, results: Results) -> Rows:
        return [
            {"plot": plot.title, "model": line.label, "x": None if plot.kind == "bars" else x}
            | {"mean": mean, "sd": sd, "seeds": n}
            for plot in self._whole.summary(results).plots
            for line in plot.lines
            for x, mean, sd, n in zip(line.x, line.mean, line.sd, line.n, strict=True)
        ]


def _points(line: Line) -> list[tuple[float, float, float | None]]:
    triples = zip(line.x, line.mean, line.sd, strict=True)
    return [(x, round(mean, 4), sd and round(sd, 4)) for x, mean, sd in triples]


def _styles(summary: Summary, whole: Reproduction) -> dict[str, tuple[str, str]]:
    """By a line's label. A model keeps its style when others are ticked, unless it is taken."""
    singled_out = (model for panel in whole.figure.panels for model in panel.models)
    usual = dict(zip(dict.fromkeys([*singled_out, *models_of(summary.name)]), STYLES, strict=False))
    lines = [line for plot in summary.plots if plot.kind != "bars" for line in plot.lines]
    styles = {
        line.label: usual[line.model]
        for line in lines
        if line.model in usual and line.label == whole.models[line.model].label
    }
    spare = cycle([style for style in STYLES if style not in styles.values()] or STYLES)
    return {line.label: styles.get(line.label) or next(spare) for line in lines}


def _table(summary: Summary) -> dict[str, Any]:
    """A row for each model, and a column for each reading. A cell is [ours, published]."""
    plots = [plot for plot in summary.plots if plot.rows]
    cells = {
        (row.label, plot.title, row.reading): (row.ours.text, row.published_text)
        for plot in plots
        for row in plot.rows
    }
    columns = list(dict.fromkeys((title, reading) for _, title, reading in cells))
    labels = dict.fromkeys(label for label, _, _ in cells)
    return {
        "columns": [
            (title if len(plots) > 1 and title != reading else "", reading)
            for title, reading in columns
        ],
        "rows": [
            (label, [cells.get((label, *column), ("", "")) for column in columns])
            for label in labels
        ],
    }

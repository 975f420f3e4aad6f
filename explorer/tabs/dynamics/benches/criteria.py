"""Thompson and Spencer's nine criteria, scored for every model."""

from functools import lru_cache
from typing import Any

from explorer.tabs.dynamics.bench import Bench, Example, Part
from explorer.tabs.dynamics.formulae import formulae
from explorer.tabs.dynamics.scene import PINNED, Cell, Matrix, Scene, plot, series_colour
from explorer.tabs.dynamics.state import BenchState, Values
from htm.charts import Chart, Line, Plot, Points
from htm.dynamics import CRITERIA, DualProcess, Model, Stanley, StilesGhosh, WangHsu, contenders
from htm.dynamics.constants import count
from htm.dynamics.criteria import MARGIN, Verdict
from htm.dynamics.effort import TooSlowError
from htm.dynamics.protocols import drawing_times
from htm.errors import InputError
from htm.fields import Fields

_LONG_TERM = ("gamma", "z0", "beta")
# For each bench that lends its constants: the title of their group, its model, and their names.
_OWNERS: dict[str, tuple[str, type[Model], tuple[str, ...]]] = {
    "wanghsu": ("Wang–Hsu", WangHsu, (*_LONG_TERM, "tau", "alpha", "y0")),
    "stanley": ("Stanley", Stanley, ("tau", "alpha", "y0")),
    "order": ("Stiles–Ghosh", StilesGhosh, ("tau", "alpha")),
    "dual": (
        "Dual process",
        DualProcess,
        ("gain", "threshold", "tau", "tau1", "tau3", "alpha", "y0", *_LONG_TERM),
    ),
}


class _Chosen(Fields):
    criterion = count(3, "Criterion", "The row that is looked at.", (1, 9), len(CRITERIA))
    contender = count(3, "Model", "The column that is looked at.", (1, 6), len(contenders()))


@lru_cache(maxsize=64)
def _judged(kind: Any, constants: tuple[tuple[str, Any], ...]) -> list[Verdict | str]:
    """Each verdict, or why there is none. Cached, since a slider changes only some models."""
    model = kind(**dict(constants))
    verdicts: list[Verdict | str] = []
    for criterion in CRITERIA:
        try:
            verdicts.append(criterion.judge(model))
        except TooSlowError:
            raise  # It depends on what else was worked out, so it must not be cached.
        except InputError as error:
            verdicts.append(str(error))
    return verdicts


def _verdicts(model: Model) -> list[Verdict | str]:
    kind: Any = type(model)
    return _judged(kind, tuple(model.to_dict().items()))


def _met(verdict: Verdict | str) -> bool:
    return isinstance(verdict, Verdict) and verdict.met


def _cell(verdict: Verdict | str) -> Cell:
    if isinstance(verdict, str):
        return Cell("?", "no run", 0)
    return Cell("yes" if verdict.met else "no", f"{round(verdict.effect, 3) + 0:+.3f}", verdict.met)


class CriteriaBench(Bench):
    """A table of verdicts, beside the experiment behind the chosen one."""

    name = "criteria"
    title = "Nine criteria"
    about = (
        "Thompson and Spencer's marks of habituation, each run as an experiment. These constants "
        "are shared with each model's own page."
    )
    parts = {
        "chosen": Part(_Chosen),
        **{owner: Part(kind, prefix=f"{owner}_") for owner, (_, kind, _) in _OWNERS.items()},
    }
    groups = {
        title: [f"{owner}_{name}" for name in names] for owner, (title, _, names) in _OWNERS.items()
    }
    borrowed = {
        f"{owner}_{name}": (owner, name) for owner, (*_, names) in _OWNERS.items() for name in names
    }
    selection = ("criterion", "contender")
    examples = {
        "Each model's defaults": Example(),
        "Slower synapses, one α": Example(
            {"stanley_tau": 10, "order_tau": 0.1, "order_alpha": 1.05}
        ),
        "No long-term memory": Example({"wanghsu_z0": 1, "dual_z0": 1}),
        "No sensitisation": Example({"dual_gain": 0, "criterion": 8, "contender": 6}),
    }
    timed = False

    def cell_values(self, row: int, column: int) -> Values:
        return {"criterion": row + 1, "contender": column + 1}

    def _models(self, values: Values) -> dict[str, Model]:
        setup = self.setup(values)
        return contenders(setup.stanley, setup.order, setup.wanghsu, setup.dual)

    def _experiment(self, values: Values) -> list[Plot]:
        model = list(self._models(values).values())[values["contender"] - 1]
        if isinstance(_verdicts(model)[values["criterion"] - 1], str):
            return []
        curves, ends = [], []
        for place, reading in enumerate(CRITERIA[values["criterion"] - 1].readings):
            times, colour = drawing_times(reading.protocol), series_colour(place)
            response = reading.curve(model, times)
            label = f"{reading.label}: {response[-1]:.3f}"
            curves.append(Line(times, response, label=label, colour=colour, key=PINNED))
            ends.append(Points(times[-1], response[-1], colour=colour, size=9))
        # Protocols often share their start, so the shortest is drawn on top.
        curves.sort(key=lambda curve: -curve.x[-1])
        whole = [0, curves[0].x[-1]]
        levels = [Line(whole, end.y[0], colour=end.colour, dash="dotted") for end in ends]
        return [plot("Response R", [*curves, *levels, *ends], weight=2, covers=(0.5, 1))]

    def scene(self, state: BenchState) -> Scene:
        models = self._models(state.values)
        row, column = (state.values[key] - 1 for key in self.selection)
        columns = [_verdicts(model) for model in models.values()]
        (name, model), criterion = list(models.items())[column], CRITERIA[row]
        matrix = Matrix(
            "Does the model meet the criterion?",
            "",
            [f"{number}. {each.claim}" for number, each in enumerate(CRITERIA, 1)],
            list(models),
            [[_cell(verdict) for verdict in line] for line in zip(*columns, strict=True)],
            (row, column),
            "green",
            f"Click a cell for its experiment. The number is the effect on R, which must pass "
            f"{MARGIN}. The margin and the protocols are design choices.",
            ["Met", *(f"{sum(map(_met, verdicts))} of 9" for verdicts in columns)],
        )
        shared: dict[str, Any] = {"matrix": matrix, "equations": formulae(model)}
        if isinstance(verdict := columns[column][row], str):
            return Scene(f"{name}: no verdict.", criterion.method, warning=verdict, **shared)
        plots = self._experiment(state.values)
        return Scene(
            f"{name} {'meets' if verdict.met else 'fails'} criterion {row + 1}.",
            criterion.method,
            plots=self.with_pins(state, plots, *map(self._experiment, self.pinned_values(state))),
            span=(0, Chart(plots).x_range()[1]),
            **shared,
        )

    def table(self, state: BenchState) -> Any:
        """A row for each reading, or one that says why an experiment could not be run."""
        rows: list[dict[str, Any]] = []
        for name, model in self._models(state.values).items():
            for number, (each, verdict) in enumerate(
                zip(CRITERIA, _verdicts(model), strict=True), 1
            ):
                cell = {"model": name, "criterion": number, "claim": each.claim}
                if isinstance(verdict, str):
                    rows.append(cell | {"trouble": verdict})
                    continue
                cell |= {"met": verdict.met, "effect": verdict.effect}
                readings = zip(each.readings, verdict.readings, strict=True)
                rows += [cell | {"reading": reading.label, "R": r} for reading, r in readings]
        return rows

"""What the visitor has chosen. Whether the choices go together is for the study to say."""

import param

from explorer.kit.values import Text
from htm.experiments import FIGURES, TASKS
from htm.experiments.reproduction import USUAL_SEEDS
from htm.experiments.sweep import SWITCH_TASKS
from htm.experiments.tasks import Model
from htm.memory import RULE_LABELS

SWEEP = "sweep"  # The section that follows the figures.
MOST_SEEDS = 20
OF_FIGURES = ("rules", "models", "settings")
OF_SWEEP = ("sweep", "tasks", "grid", "switches", "measure", "across")

_OPENING = next(iter(FIGURES.values()))
_GRID = "activation_threshold=10:25:5\nbit_noise=0:0.3:0.1\nsteps=5000"

READY_MADE: dict[str, dict[str, object]] = {
    "θ against bit noise": {"tasks": ["fig4"], "grid": _GRID, "switches": False},
    "Which switches matter": {"tasks": list(SWITCH_TASKS), "grid": "", "switches": True},
}


class State(param.Parameterized):
    """The figure and the sweep each keep their choices while the other is in view."""

    figure = param.Selector(objects=list(FIGURES), label="Figure")
    sweep = param.Boolean(False, label="Sweep")
    seeds = param.Integer(USUAL_SEEDS, bounds=(1, MOST_SEEDS), label="Seeds")
    rules = param.Selector(
        default="paper",
        objects={label: name for name, label in RULE_LABELS.items()},
        label="Rule set",
    )
    models = param.List(list(_OPENING.models))  # `models_field` declares it for each figure.
    settings = Text(label="Other settings")
    tasks = param.ListSelector(default=["fig4"], objects=list(TASKS), label="Tasks")
    grid = Text(_GRID, label="Grid, a setting to a line")
    switches = param.Boolean(False, label="Also flip each switch in turn")
    measure = Text(label="Measure")
    across = Text(label="Across")
    seed_place = param.Integer(0, bounds=(0, None), label="A click opens seed")


def models_of(figure: str) -> dict[str, Model]:
    """All that can run it, the usual ones first."""
    models = FIGURES[figure].offered
    return {name: models[name] for name in (*FIGURES[figure].models, *models)}


def models_field(figure: str) -> param.ListSelector:
    usual, offered = list(FIGURES[figure].models), list(models_of(figure))
    return param.ListSelector(default=usual, objects=offered, label="Models")


def topic_of(figure: str) -> str:
    """
    >>> topic_of("fig9")
    'Cell death'
    """
    topic = FIGURES[figure].title.rpartition(": ")[2]
    return topic[0].upper() + topic[1:]

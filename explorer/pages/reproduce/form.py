"""What the controls offer."""

import functools
from typing import Any

import param

from explorer.pages.reproduce.choices import LONGEST_TEXT, MOST_SEEDS, Choices, models_of
from htm.experiments import FIGURES, TASKS, Trial
from htm.experiments.spelling import spelt
from htm.experiments.sweep import SWITCH_TASKS
from htm.memory import RULE_LABELS

_OF_A_SWEEP = ("tasks", "grid", "switches", "seeds", "measure", "across")
_READY_MADE = {
    "θ against bit noise": Choices(),
    "Which switches matter": Choices(tasks=SWITCH_TASKS, grid="", switches=True),
}


def form(choices: Choices) -> dict[str, Any]:
    """For form.js. An option is [value, label, help], and a fourth entry says why it is barred."""
    models = models_of(choices.figure).items()
    return {
        "values": choices.spelt(),
        "figures": [(f.name, f.title.partition(":")[0], f.title) for f in FIGURES.values()],
        "rules": list(RULE_LABELS.items()),
        "models": [(name, model.label, model.about, model.missing) for name, model in models],
        "tasks": [(name, task.label, name) for name, task in TASKS.items()],
        "fields": _fields(choices.tasks),
        "ready": [
            (label, {name: each.spelt()[name] for name in _OF_A_SWEEP})
            for label, each in _READY_MADE.items()
        ],
        "most_seeds": MOST_SEEDS,
        "longest_text": LONGEST_TEXT,
    }


@functools.lru_cache(maxsize=16)
def _fields(tasks: tuple[str, ...]) -> list[tuple[str, str]]:
    """All that these tasks can vary, each as a line for the grid to start from."""
    models = dict.fromkeys(name for task in tasks for name in TASKS[task].models)
    declared = {n: kind.param[n] for task in tasks for n, kind in TASKS[task].fields.items()}
    usual = {n: value for task in reversed(tasks) for n, value in Trial.of(task).values.items()}
    tried = {name: _to_try(each, usual.get(name, each.default)) for name, each in declared.items()}
    return [
        (f"rules={','.join(RULE_LABELS)}", "Rule set"),
        (f"model={','.join(list(models)[:4])}", "Model"),
        *(
            (f"{n}={','.join(map(spelt, values))}", declared[n].label)
            for n, values in tried.items()
        ),
    ]


def _to_try(declared: Any, usual: Any) -> list[Any]:
    if isinstance(declared, param.Boolean):
        return [True, False]
    if isinstance(declared, param.Selector):
        return list(declared.objects)
    low, high = declared.get_soft_bounds()
    values = [usual / 2, usual, usual * 2] if usual else [0, high / 4, high / 2]
    digits = None if isinstance(declared, param.Integer) else 4
    return sorted({round(value, digits) for value in values if low <= value <= high} | {usual})

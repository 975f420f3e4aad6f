"""What a visitor can set besides the model's own settings."""

import param

from explorer.kit.player import MAX_STEP, speed_parameter
from explorer.kit.values import Text
from htm.draws import MAX_SEED
from htm.pipeline import MAX_FUTURE, METHODS, PRESETS

SPANS = (40, 100, 400, 2_000)
RIVALS = [name for name in METHODS if name not in ("forecast", "paper")]


class View(param.Parameterized):
    """How a run is looked at and exported. None of this changes it."""

    speed = speed_parameter(20.0)
    readout = param.Selector(objects={"Ours": "ours", "The paper's": "paper"}, label="Read-out")
    view = param.Selector(objects=["why", "inside"], label="View")
    span = param.Selector(default=400, objects=list(SPANS), label="Rows in view")
    rival = param.Selector(objects=[None, *RIVALS], label="Baseline drawn")
    score_from = param.Integer(
        0, bounds=(0, MAX_STEP), label="Count errors from row",
        doc="Leaves earlier rows out of the errors “so far”.",
    )  # fmt: skip
    future = param.Integer(
        0, bounds=(0, MAX_FUTURE), label="Rows past the last",
        doc="Results as CSV also forecasts this many rows to come.",
    )  # fmt: skip
    pasted = Text(longest=999_999, label="Pasted table")


class RunFields(param.Parameterized):
    """Declares the parts of a recipe that belong to neither the pipeline nor the memory."""

    preset = param.Selector(
        objects={preset.label: name for name, preset in PRESETS.items()}, label="Configuration"
    )
    learning = param.Boolean(True, label="Learning")
    seed = param.Integer(
        0, bounds=(0, MAX_SEED), label="Seed", doc="The model's wiring is drawn from this number."
    )
    detector = Text(longest=60, label="Alarms come from")

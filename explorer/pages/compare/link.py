"""A comparison, and what is being looked at in it, as fields of the address."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from explorer.pages.tab import MAX_LINK, TOO_LARGE
from htm.fields import brief
from htm.runs.comparison import GALLERY, LEVELS, Plan

LAYERS = ("synapses", "predictive", "active")
LAYER_OF = {"synapses": "synapses", "predictions": "predictive", "symbol": "predictive"}
MAX_LINK_STEPS = 1_000_000
TOO_LONG = "This comparison is too large for a link. Keep it with Export → Comparison as a file."

_ALLOWANCE = 1_500  # Characters beyond MAX_LINK, which is for one run.
_PLAN_FIELDS = ("cmp.step", "cmp.a", "cmp.b", "cmp.run")


@dataclass(frozen=True)
class Focus:
    layer: str = "synapses"
    find: str | None = None  # The level whose first difference is on screen.
    case: str | None = None  # The gallery's scenario, until it is changed.
    cell: int | None = None
    segment: int = 0  # Which of that cell's segments, those that differ coming first.

    def fields(self) -> dict[str, str | None]:
        cell = None if self.cell is None else f"{self.cell}:{self.segment}"
        return {
            "cmp.case": self.case,
            "cmp.find": self.find,
            "cmp.show": self.layer,
            "cmp.cell": cell,
        }


def of_scenario(name: str) -> tuple[Plan, Focus]:
    level = GALLERY[name].level
    return GALLERY[name].plan(), Focus(LAYER_OF[level], level, name)


def bounded(plan: Plan) -> Plan:
    if plan.step > MAX_LINK_STEPS:
        raise ValueError(
            f"A link or file replays at most {MAX_LINK_STEPS:,} steps, not {plan.step:,}. "
            "htm-explorer compare has no such limit."
        )
    return plan


def read(fields: Mapping[str, str], report: Callable[[str], None]) -> tuple[Plan, Focus]:
    """With no comparison in the address, the default one opens at its first difference."""

    def choice(name: str, options: Collection[str]) -> str | None:
        text = fields.get(f"cmp.{name}")
        if text is None or text in options:
            return text
        report(f"cmp.{name} must be one of {', '.join(options)}, not {brief(text)}.")
        return None

    if fields.get("cmp.run") == TOO_LARGE:
        report("That comparison was too large for a link. Open its saved file instead.")
        fields = {}
    case, find = choice("case", GALLERY), choice("find", LEVELS)
    plan = Plan.from_fields(fields, report)
    if not fields.keys() & _PLAN_FIELDS:
        plan, focus = of_scenario(case) if case else (plan, Focus(find="synapses"))
        find = find or focus.find
    elif "cmp.step" not in fields:
        find = find or "synapses"
    if case and replace(GALLERY[case].plan(), step=plan.step) != plan:
        case = None
    try:
        bounded(plan)
    except ValueError as error:
        report(str(error))
        plan = replace(plan, step=0) if plan.base.step <= MAX_LINK_STEPS else Plan.default()
    focus = Focus(choice("show", LAYERS) or LAYER_OF[find or "synapses"], find, case)

    if (text := fields.get("cmp.cell")) is not None:
        found = re.fullmatch(r"([0-9]{1,6}):([0-9]{1,6})", text)
        if found and int(found[1]) < plan.base.settings.n_cells:
            return plan, replace(focus, cell=int(found[1]), segment=int(found[2]))
        report(f"cmp.cell must be a cell and a segment, such as 12:0, not {brief(text)}.")
    return plan, focus


def fits(fields: Mapping[str, str | None], address: Mapping[str, str]) -> bool:
    """The rest of the address counts too: it holds the Sequence memory tab's run."""
    return len(urlencode({**address, **fields})) <= MAX_LINK + _ALLOWANCE

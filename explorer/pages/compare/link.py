"""A comparison, and what is being looked at in it, as fields of the address."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from explorer.pages.fields import read_option
from explorer.pages.links import LinkReader, Report
from explorer.pages.tab import MAX_LINK
from htm.fields import brief
from htm.runs.comparison import GALLERY, LEVELS, Plan

LAYERS = ("synapses", "predictive", "active")
LAYER_OF = {"synapses": "synapses", "predictions": "predictive", "symbol": "predictive"}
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


def read(fields: Mapping[str, str], report: Report) -> tuple[Plan, Focus]:
    """With no comparison in the address, the default one opens at its first difference."""
    link = LinkReader(fields, report, "cmp.")
    if link.take("run", None, str) is None and "cmp.run" in fields:  # The rest hangs on the run.
        fields, link.unread = {}, {}
    case = link.take("case", None, read_option, GALLERY)
    find = link.take("find", None, read_option, LEVELS)
    plan = Plan.from_fields(fields, report)
    if not fields.keys() & _PLAN_FIELDS:
        plan, focus = of_scenario(case) if case else (plan, Focus(find="synapses"))
        find = find or focus.find
    elif "cmp.step" not in fields:
        find = find or "synapses"
    if case and replace(GALLERY[case].plan(), step=plan.step) != plan:
        case = None
    layer = link.take("show", LAYER_OF[find or "synapses"], read_option, LAYERS)
    chosen = link.take("cell", (), _read_cell, plan.base.settings.n_cells)
    return plan, Focus(layer, find, case, *chosen)


def _read_cell(text: str, n_cells: int) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,6}):([0-9]{1,6})", text)
    if not found or int(found[1]) >= n_cells:
        raise ValueError(f"It must be a cell and a segment, such as 12:0, not {brief(text)}.")
    return int(found[1]), int(found[2])


def fits(fields: Mapping[str, str | None], address: Mapping[str, str]) -> bool:
    """The rest of the address counts too: it holds the Sequence memory tab's run."""
    return len(urlencode({**address, **fields})) <= MAX_LINK + _ALLOWANCE

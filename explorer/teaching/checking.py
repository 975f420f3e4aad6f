"""Holds a part of a lesson against a controller, as it is now."""

from collections.abc import Iterable
from typing import TypedDict

from explorer.kit.actions import Reading
from explorer.kit.controller import Controller
from explorer.tabs import FIRST_TAB
from explorer.teaching.lesson import Part
from explorer.teaching.statements import Condition
from htm.errors import InputError


class Row(TypedDict):
    """A line of the checklist."""

    wanted: str
    now: str
    met: bool


class Outcome(TypedDict, total=False):
    """The model's answer to a part's question: the choices that are true, or the number."""

    readings: list[str]
    choices: list[str]
    number: float
    tolerance: float
    link: dict[str, str]


def spoken(value: Reading) -> str:
    """
    >>> [spoken(value) for value in (True, 1200, 0.30000001, -1e-9, "C D")]
    ['yes', '1,200', '0.3', '0', 'C D']
    """
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else f"{round(value, 3) + 0:,.10g}"


def hold(controller: Controller, conditions: Iterable[Condition]) -> bool:
    return all(each.holds(controller.read(each.measure)[1]) for each in conditions)


def checklist(controller: Controller, part: Part) -> list[Row]:
    """A row for each condition of the goal."""
    readings = [(each, *controller.read(each.measure)) for each in part.goal]
    return [
        Row(wanted=f"{label}: {each.demand}", now=spoken(value), met=each.holds(value))
        for each, label, value in readings
    ]


def outcome(controller: Controller, part: Part) -> Outcome:
    asked = [each.measure for conditions in part.choices.values() for each in conditions]
    values = dict(map(controller.read, [part.number] if part.number else asked))
    readings = [f"{label}: {spoken(value)}" for label, value in values.items()]
    if not part.number:
        true = [choice for choice, tests in part.choices.items() if hold(controller, tests)]
        return Outcome(readings=readings, choices=true)
    [value] = values.values()
    if isinstance(value, str):
        raise InputError(f"{part.number} is not a number. Ask about it with [choices].")
    return Outcome(readings=readings, number=round(value, 4), tolerance=part.tolerance)


def linked_outcome(controller: Controller, part: Part) -> Outcome:
    """With the fields of the URL that opens the model as it is."""
    tab = {} if part.tab == FIRST_TAB else {"tab": part.tab}
    link = tab | controller.spec.to_url(controller.shared_link(wait=True))
    return outcome(controller, part) | {"link": link}

"""Holds a part of a lesson against a model, as it is now. It runs on the worker."""

from collections.abc import Iterable
from typing import Any

from explorer.teaching.lesson import Part
from explorer.teaching.statements import Condition
from explorer.teaching.subjects import Subject


def spoken(value: Any) -> str:
    """
    >>> [spoken(value) for value in (True, 1200, 0.30000001, -1e-9, "C D")]
    ['yes', '1,200', '0.3', '0', 'C D']
    """
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else f"{round(value, 3) + 0:,.10g}"


def hold(subject: Subject, conditions: Iterable[Condition]) -> bool:
    return all(each.holds(subject.read(each.measure)[1]) for each in conditions)


def checklist(subject: Subject, part: Part) -> list[dict[str, Any]]:
    """A row for each condition of the goal."""
    readings = [(each, *subject.read(each.measure)) for each in part.goal]
    return [
        {"wanted": f"{label}: {each.demand}", "now": spoken(value), "met": each.holds(value)}
        for each, label, value in readings
    ]


def outcome(subject: Subject, part: Part) -> dict[str, Any]:
    """The model's answer to the part's question: the choices that are true, or the number."""
    asked = [each.measure for conditions in part.choices.values() for each in conditions]
    readings = dict(map(subject.read, [part.number] if part.number else asked))
    answer: dict[str, Any] = {"readings": [f"{k}: {spoken(v)}" for k, v in readings.items()]}
    if not part.number:
        return answer | {"choices": [k for k, v in part.choices.items() if hold(subject, v)]}
    [value] = readings.values()
    if isinstance(value, str):
        raise ValueError(f"{part.number} is not a number. Ask about it with [choices].")
    return answer | {"number": round(value, 4), "tolerance": part.tolerance}

"""Marks a controller's methods as actions and measures, and checks the arguments sent to them."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import TypeVar, get_args, get_origin

from explorer.kit.values import parse_flag, parse_number, to_text
from htm.errors import InputError
from htm.fields import brief

Reading = str | float | bool
Method = TypeVar("Method", bound=Callable[..., object])
Kind = TypeVar("Kind")


@dataclass(frozen=True, kw_only=True)
class action:
    """Something that a widget, a gesture on the picture, a key or a lesson can do.

    `undo` names it in the history: give it to every action that replaces work. With `merge`,
    quick repeats are one entry. `export` lists it in the Export menu under that label.
    `control` is the name of the control that does it, if that is not the action's own name.
    One that `interrupts` does not wait for work in progress. Lessons can use it if `scripted`.
    """

    undo: str = ""
    merge: bool = False
    export: str = ""
    control: str = ""
    interrupts: bool = False
    scripted: bool = True

    def __call__(self, method: Method) -> Method:
        method.__dict__["marked"] = self
        return method


@dataclass(frozen=True)
class measure:
    """Something that a lesson can read. `label` has a {} for each word that the method takes.

    Lessons call it by the method's name, or by `name`.
    """

    label: str
    name: str = ""

    def __call__(self, method: Method) -> Method:
        method.__dict__["marked"] = self
        return method


@dataclass(frozen=True)
class Measure:
    """A measure of one controller. `read` takes as many words as `label` has {}."""

    label: str
    read: Callable[..., Reading]


def marked(controller: object, kind: type[Kind]) -> dict[str, Kind]:
    """Its actions or its measures, by method name. An override keeps the mark of its base."""
    kinds: tuple[type, type] = type(controller), kind
    return _marks(*kinds)


@cache
def _marks(owner: type, kind: type[Kind]) -> dict[str, Kind]:
    return {
        name: mark
        for base in reversed(owner.__mro__)
        for name, method in vars(base).items()
        if isinstance(mark := getattr(method, "marked", None), kind)
    }


def checked(method: Callable[..., object], arguments: Sequence[object]) -> list[object]:
    """The arguments as a bound method's annotations want them: a lesson has only words to give."""
    name, signature = method.__name__, _signature(method.__func__)  # type: ignore[attr-defined]
    try:
        given = signature.bind(None, *arguments).arguments
    except TypeError as error:
        raise InputError(f"The action {name} cannot be done: {error}.") from None
    converted = []
    for parameter in list(signature.parameters.values())[1 : len(given)]:
        many = parameter.kind is parameter.VAR_POSITIONAL
        for value in given[parameter.name] if many else [given[parameter.name]]:
            converted.append(_converted(value, parameter.annotation, f"The {parameter.name}"))
    return converted


@cache
def _signature(function: Callable[..., object]) -> inspect.Signature:
    return inspect.signature(function)


def _converted(value: object, annotation: type, called: str) -> object:
    kinds = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    if value is None and NoneType in kinds:
        return None
    if isinstance(value, str | int | float):
        text = to_text(value)
        if kinds[0] is str:
            return text
        if kinds[0] is bool:
            return parse_flag(text, called)
        if kinds[0] in (int, float):
            return parse_number(text, whole=kinds[0] is int, called=called)
    if not isinstance(value, tuple(get_origin(kind) or kind for kind in kinds)):
        raise InputError(f"{called} cannot be {brief(value)}.")
    return value

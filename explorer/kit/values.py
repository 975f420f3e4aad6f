"""A declared value as text, and back. Links, widgets and lessons all use this one spelling."""

import copy
import json
import math
import re
from collections.abc import Iterable
from contextlib import suppress
from numbers import Real
from typing import TypeVar, cast

import param

from htm.errors import InputError
from htm.fields import Fields, brief

AUTOMATIC = "auto"  # How None is written.
_TRUTHS = {"1": True, "yes": True, "true": True, "0": False, "no": False, "false": False}

Option = TypeVar("Option")


class Custom(param.Parameter):
    """A value with a spelling of its own. `parse` raises an InputError for bad text."""

    def parse(self, text: str) -> object:
        raise NotImplementedError

    def format(self, value: object) -> str:
        return to_text(value)


class Text(param.String):
    """A string of at most `longest` characters."""

    __slots__ = ("longest",)

    def __init__(self, default: str = "", longest: int = 600, **params: object) -> None:
        self.longest = longest
        super().__init__(default, **params)


def to_text(value: object, declared: param.Parameter | None = None) -> str:
    """
    >>> [to_text(value) for value in (True, 20.0, 0.1, math.inf, None, ("a", "b"))]
    ['1', '20', '0.1', 'max', 'auto', 'a,b']
    """
    if isinstance(declared, Custom):
        return declared.format(value)
    if isinstance(value, str):
        return value
    if value is None:
        return AUTOMATIC
    if isinstance(value, list | tuple):
        return ",".join(map(to_text, value))
    if isinstance(value, int):
        return str(int(value))
    return "max" if value == math.inf else repr(float(cast(float, value))).removesuffix(".0")


def packed(content: object) -> str:
    """As JSON, arrays included. Given lists, Bokeh would walk them number by number in Python."""
    return json.dumps(content, separators=(",", ":"), default=lambda array: array.tolist())


def parse(declared: param.Parameter, text: str, called: str = "It") -> object:
    """The value that `text` gives this parameter. Errors start with `called`."""
    if isinstance(declared, Custom):
        return declared.parse(text)
    if isinstance(declared, param.Boolean):
        return parse_flag(text, called)
    if isinstance(declared, param.ListSelector):
        chosen = [parse_option(word, declared.objects, called) for word in text.split(",") if word]
        return [option for option in declared.objects if option in chosen]
    if isinstance(declared, param.Selector):
        return parse_option(text, declared.objects, called)
    if isinstance(declared, param.Number):
        if declared.allow_None and text == AUTOMATIC:
            return None
        low, high = declared.bounds or (None, None)
        value = parse_number(text, low, high, isinstance(declared, param.Integer), called)
        if isinstance(declared.owner, type) and issubclass(declared.owner, Fields):
            declared.owner.check_values({declared.name: value})
        return value
    if isinstance(declared, Text) and len(text) > declared.longest:
        raise InputError(
            f"{called} may have at most {declared.longest:,} characters, not {len(text):,}."
        )
    return text


def parse_flag(text: str, called: str = "It") -> bool:
    if text.lower() not in _TRUTHS:
        raise InputError(f"{called} must be 1 or 0 (yes or no), not {brief(text)}.")
    return _TRUTHS[text.lower()]


def parse_option(text: str, options: Iterable[Option], called: str = "It") -> Option:
    by_text = {to_text(option): option for option in options}
    if text not in by_text:
        raise InputError(f"{called} must be one of {', '.join(by_text)}, not {brief(text)}.")
    return by_text[text]


def parse_number(
    text: str,
    low: float | None = None,
    high: float | None = None,
    whole: bool = False,
    called: str = "It",
) -> float:
    """A number as people type it. A `whole` one is returned as an int.

    >>> [parse_number(text) for text in ("12", " .5", "0,25", "20,000")]
    [12.0, 0.5, 0.25, 20000.0]
    """
    plain = re.sub(r"^0,", "0.", text.strip().replace("−", "-"))
    if re.fullmatch(r"\d{1,3}(,\d{3})+", plain):
        plain = plain.replace(",", "")
    value: float | str = text
    with suppress(ValueError):
        value = float(plain)
        value = int(value) if value.is_integer() and abs(value) < 2**53 else value
        value = int(plain)  # Exact, however long it is.
    least, most = -1e300 if low is None else low, 1e300 if high is None else high
    if isinstance(value, int if whole else Real) and least <= cast(float, value) <= most:
        return int(value) if whole else float(value)
    kind = "a whole number" if whole else "a number"
    start = "" if low is None else f" from {to_grouped(low)}"
    end = "" if high is None else f" to {to_grouped(high)}"
    raise InputError(f"{called} must be {kind}{start}{end}, not {brief(value)}.")


def to_grouped(number: float) -> str:
    return f"{number:,}" if isinstance(number, int) else f"{number:,.10g}"


def parameters_of(kind: type[param.Parameterized]) -> dict[str, param.Parameter]:
    """A class's parameters by name, in the order of their declaration."""
    declared = kind.param.objects(instance=False)
    return {name: parameter for name, parameter in declared.items() if name != "name"}


def limited(declared: param.Parameter, most: float = math.inf) -> param.Parameter:
    """A copy of a library's number or string, with a limit that the page can bear."""
    if isinstance(declared, param.String):
        return Text(declared.default, label=declared.label, doc=declared.doc)
    narrowed = copy.copy(declared)
    narrowed.watchers = {}
    if isinstance(declared, param.Number) and declared.bounds:
        low, high = declared.bounds
        narrowed.bounds = low, min(high, most)
    return narrowed

"""A declared constant as a control and as text. The form and the link share these."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import param

from htm.dynamics.constants import number
from htm.fields import Fields, brief, whole_number

MAX_TEXT = 600


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else repr(float(value)).removesuffix(".0")


def read_number(text: str, low: Any, high: Any, whole: bool = False, called: str = "It") -> Any:
    """Errors here and below start with `called`, such as a control's label."""
    value: Any = text
    with suppress(ValueError):
        value = float(text)
        value = int(value) if value.is_integer() and abs(value) < 2**53 else value
    return (whole_number if whole else number)(called, value, low, high)


def read_option(text: str, options: Iterable[Any], called: str = "It") -> Any:
    by_text = {as_text(each): each for each in options}
    if text not in by_text:
        raise ValueError(f"{called} must be one of {', '.join(by_text)}, not {brief(text)}.")
    return by_text[text]


@dataclass(frozen=True)
class Control:
    """The field `name` of `kind`, which builds a bench's part `role`.

    `most` lowers its upper limit to what the page can draw. A `whole` slider skips fractions.
    """

    role: str
    kind: type[Fields]
    name: str
    most: float = float("inf")
    whole: bool = False

    @property
    def declared(self) -> Any:
        return self.kind.param[self.name]

    def read(self, text: str, called: str = "It") -> Any:
        declared = self.declared
        if isinstance(declared, param.Boolean):
            return read_option(text, (False, True), called)
        if isinstance(declared, param.Selector):
            return read_option(text, declared.objects, called)
        if isinstance(declared, param.Number):
            (low, high), whole = declared.bounds, isinstance(declared, param.Integer)
            value = read_number(text, low, min(high, self.most), whole, called)
            self.kind.check_values({self.name: value})
            return value
        if len(text) > MAX_TEXT:
            raise ValueError(f"{called} may have at most {MAX_TEXT} characters, not {len(text):,}.")
        return text

    def description(self) -> dict[str, Any]:
        """What form.js builds the control from."""
        declared = self.declared
        named = {"label": declared.label, "help": declared.doc}
        if isinstance(declared, param.Boolean):
            return named | {"kind": "toggle"}
        if isinstance(declared, param.Selector):
            return named | {"kind": "choices", "options": [*map(list, declared.names.items())]}
        if isinstance(declared, param.Number):
            low, high = declared.get_soft_bounds()
            whole = self.whole or isinstance(declared, param.Integer)
            ends = {"low": low, "high": min(high, self.most)}
            return named | ends | {"kind": "slider", "whole": whole}
        return named | {"kind": "lines"}

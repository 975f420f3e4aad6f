"""A tab's state as the fields of a URL. A bad field is reported, and the others are kept."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TypeVar

import param

from explorer.kit.values import parse, to_text
from htm.errors import InputError

# Servers, mail and chat programs begin to refuse or cut URLs at about 8,000 characters.
MAX_FIELD = 6_000
MAX_URL = 7_500
TOO_LARGE = "too-large"  # Stands in the URL for a field that does not fit.
VERSION = "1"
_MOST_COMPLAINTS = 5

Link = Mapping[str, str]
Declared = Mapping[str, param.Parameter]
Value = TypeVar("Value")


class LinkReader:
    """One tab's fields, by their names without `prefix`. Each is read once."""

    def __init__(self, fields: Link, prefix: str = "") -> None:
        self.unread = dict(fields)
        self.complaints: list[str] = []
        self._prefix = prefix

    def report(self, complaint: str) -> None:
        self.complaints.append(complaint)

    def take(self, name: str, otherwise: Value, parser: Callable[[str], Value]) -> Value:
        """The field as parsed, or `otherwise` if it is absent or refused."""
        if (text := self.unread.pop(name, None)) is None:
            return otherwise
        try:
            if text == TOO_LARGE:
                raise InputError("It was too large for a link. Open its saved file instead.")
            return parser(text)
        except InputError as error:
            self.report(f"The link's {self._prefix}{name[:60]} was left out. {error}")
            return otherwise

    def read(
        self, declared: Declared, defaults: Mapping[str, object] | None = None, prefix: str = ""
    ) -> dict[str, object]:
        """A value for every parameter, from the field called `prefix` and its name."""
        usual = {name: parameter.default for name, parameter in declared.items()}
        usual |= defaults or {}
        return {
            name: self.take(prefix + name, usual[name], partial(parse, parameter))
            for name, parameter in declared.items()
        }

    def fold(
        self, value: Value, names: Iterable[str], change: Callable[[Value, str, str], Value]
    ) -> Value:
        """Apply `change(value, name, text)` for each of these fields in turn."""
        for name in list(names):
            value = self.take(name, value, partial(change, value, name))
        return value

    def refuse_the_rest(self) -> None:
        for name in list(self.unread):
            self.take(name, None, _refuse)


def write(declared: Declared, values: Mapping[str, object], prefix: str = "") -> dict[str, str]:
    """The fields that `LinkReader.read` turns back into these values."""
    return {prefix + name: to_text(value, declared[name]) for name, value in values.items()}


def summary(complaints: Sequence[str]) -> str:
    lines, more = list(complaints[:_MOST_COMPLAINTS]), len(complaints) - _MOST_COMPLAINTS
    return "\n".join([*lines, f"And {more} more."] if more > 0 else lines)


def _refuse(_: str) -> None:
    raise InputError("That is not a known field.")

"""How every tab reads its fields of the address: a bad one is named, and the others are kept."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from htm.fields import brief

TOO_LARGE = "too-large"  # What the address shows for a field that it has no room for.
VERSION = "1"
_MOST_COMPLAINTS = 5

Report = Callable[[str], None]
Value = TypeVar("Value")


class LinkReader:
    """The fields that start with `prefix`, by the rest of their names.

    Of a `versioned` link from a later release, none is read.
    """

    def __init__(
        self, address: Mapping[str, str], report: Report, prefix: str = "", versioned: bool = False
    ) -> None:
        self._report, self._prefix = report, prefix
        own = (name for name in address if name.startswith(prefix))
        self.unread = {name.removeprefix(prefix): address[name] for name in own}
        if versioned and (version := self.unread.pop("v", VERSION)) != VERSION:
            report(f"{prefix}v is {brief(version)}. This release reads only {VERSION}.")
            self.unread = {}

    def take(self, name: str, otherwise: Any, parse: Callable[..., Any], *limits: Any) -> Any:
        """`parse(text, *limits)`, unless the field is absent or that raises a ValueError."""
        if (text := self.unread.pop(name, None)) is None:
            return otherwise
        try:
            if text == TOO_LARGE:
                raise ValueError("It was too large for a link. Open its saved file instead.")
            return parse(text, *limits)
        except ValueError as error:
            self._report(f"The link's {self._prefix}{name[:60]} was left out. {error}")
            return otherwise

    def fold(
        self, value: Value, names: Iterable[str], change: Callable[[Value, str, str], Value]
    ) -> Value:
        """Apply `change(value, name, text)` for each of these fields in turn."""
        for name in list(names):
            value = self.take(name, value, partial(change, value, name))
        return value

    def refuse_the_rest(self) -> None:
        self.fold(None, self.unread, _unknown)


def summary(complaints: Sequence[str]) -> str:
    more = len(complaints) - _MOST_COMPLAINTS
    return "\n".join([*complaints[:_MOST_COMPLAINTS], *[f"And {more} more."] * (more > 0)])


def _unknown(*_: object) -> None:
    raise ValueError("That is not a known field.")

"""What a lesson can do to a player, and read from it."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, ClassVar, NamedTuple, Self

from explorer.shell.worker import Worker
from explorer.teaching.statements import Action, value_of
from htm.fields import brief, whole_number

MOST_STEPS = 100_000

Command = Callable[[], object]


class Measure(NamedTuple):
    """`label` has a {} for each word that `read` takes after the subject."""

    label: str
    read: Callable[..., Any]


class Subject:
    """A method `do_VERB` is an action. All but `commands` must be called on the worker."""

    MEASURES: ClassVar[Mapping[str, Measure]]
    # The control with which a student does each action, unless it has the action's own name.
    CONTROL_OF: ClassVar[Mapping[str, str]] = {}

    def __init__(self, player: Any) -> None:
        self.player = player

    @classmethod
    def of_tab(cls, tab: Any) -> Self:
        raise NotImplementedError

    @classmethod
    def offstage(cls, worker: Worker) -> Self:
        """With a player of its own, and no page."""
        raise NotImplementedError

    @classmethod
    def vocabulary(cls, start: Mapping[str, str]) -> tuple[Mapping[str, Measure], Iterable[str]]:
        """The measures after this link, and the controls that only it has. It must be sound."""
        raise NotImplementedError

    def open(self, start: Mapping[str, str]) -> None:
        raise NotImplementedError

    def link(self) -> dict[str, str]:
        """The fields that open the present state."""
        raise NotImplementedError

    def frame(self) -> dict[str, Any]:
        """The present state, for the tab's replay in site.js."""
        raise NotImplementedError

    def measures(self) -> Mapping[str, Measure]:
        return self.MEASURES

    def read(self, measure: str) -> tuple[str, Any]:
        """Its label, and its value now."""
        found, words = look_up(self.measures(), measure)
        return found.label.format(*words), found.read(self, *words)

    def commands(self, action: Action, pieces: int = 1) -> list[Command]:
        """For `player.do`. Many steps are taken in up to so many `pieces`."""
        method = self.method(action)
        if action.verb != "step" or not action.words:
            return [partial(method, self, *action.words)]
        steps = count(action.words[0])
        sizes = (steps // pieces + (piece < steps % pieces) for piece in range(pieces))
        return [partial(method, self, str(size)) for size in sizes if size]

    def caption(self, action: Action) -> str:
        """What a recording says of an action that has just been done."""
        if action.verb == "set":
            return f"Set {self.read(action.words[0])[0]} to {' '.join(action.words[1:])}"
        return "" if action.verb == "step" else " ".join([action.verb.capitalize(), *action.words])

    @classmethod
    def method(cls, action: Action) -> Callable[..., object]:
        verbs = [name.removeprefix("do_") for name in dir(cls) if name.startswith("do_")]
        if action.verb not in verbs:
            raise ValueError(f"No action is called {brief(action.verb)}. Try: {', '.join(verbs)}.")
        method = getattr(cls, f"do_{action.verb}")
        try:
            inspect.signature(method).bind(cls, *action.words)
        except TypeError as error:
            raise ValueError(f"The action {action.verb} cannot be done: {error}.") from None
        return method

    @classmethod
    def control_for(cls, action: Action) -> str:
        name = action.words[0] if action.verb == "set" else action.verb
        return cls.CONTROL_OF.get(name, name)

    def do_step(self, steps: str = "1") -> None:
        self.player.seek(self.player.playable.step + count(steps))

    def do_back(self, steps: str = "1") -> None:
        self.player.seek(max(0, self.player.playable.step - count(steps)))

    def do_reset(self) -> None:
        self.player.reset()


def look_up(measures: Mapping[str, Measure], measure: str) -> tuple[Measure, list[str]]:
    name, *words = measure.split()
    if name not in measures:
        raise ValueError(f"No measure is called {brief(name)}. Try: {', '.join(measures)}.")
    if len(words) != (wanted := measures[name].label.count("{}")):
        raise ValueError(f"The measure {name} takes {wanted} more words, not {len(words)}.")
    return measures[name], words


def count(text: str) -> int:
    return whole_number("The number of steps", value_of(text), 1, MOST_STEPS)


def without_gaps(fields: Mapping[str, str | None]) -> dict[str, str]:
    return {name: value for name, value in fields.items() if value is not None}

"""A lesson, as read from its file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from explorer.tabs import FIRST_TAB
from explorer.teaching.statements import Action, Condition

SECTIONS = ("predict", "try", "explain", "why")


class Claim(NamedTuple):
    """Words about the model, which are true if the conditions hold after the actions."""

    words: str
    actions: tuple[Action, ...]
    conditions: tuple[Condition, ...]


class Prose(NamedTuple):
    """A passage of a lesson, with the claims that it makes."""

    html: str  # Made by us from Markdown, with any markup of the author's escaped.
    text: str
    claims: tuple[Claim, ...]


@dataclass(frozen=True)
class Part:
    """One round of predicting, trying and explaining. It holds no answer: the model gives that."""

    title: str
    start: Mapping[str, str]  # The fields of a link.
    prepare: tuple[Action, ...]
    controls: tuple[str, ...]
    goal: tuple[Condition, ...]
    solution: tuple[Action, ...]
    choices: Mapping[str, tuple[Condition, ...]]
    number: str | None  # The measure to predict, where there are no choices.
    tolerance: float
    prose: Mapping[str, Prose]  # "setting", and each of SECTIONS.

    @property
    def tab(self) -> str:
        return self.start.get("tab", FIRST_TAB)

    def content(self) -> dict[str, Any]:
        """For card.js."""
        texts = {name: prose.html for name, prose in self.prose.items()}
        asked = {"question": self.prose["predict"].text, "prompt": self.prose["explain"].text}
        return {"title": self.title, "choices": list(self.choices), **texts, **asked}


@dataclass(frozen=True)
class Lesson:
    """An introduction, and parts that each ask one question."""

    name: str  # In links and as a file's name.
    title: str
    introduction: Prose
    parts: tuple[Part, ...]

    def outline(self) -> dict[str, Any]:
        return {"name": self.name, "title": self.title, "parts": [p.title for p in self.parts]}

    def content(self, place: int) -> dict[str, Any]:
        """For card.js."""
        introduction = "" if place else self.introduction.html
        part = self.parts[place].content()
        return {"lesson": self.outline(), "place": place, "introduction": introduction, **part}

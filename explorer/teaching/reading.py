"""Reads a lesson from Markdown."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import parse_qsl

from markdown_it import MarkdownIt
from markdown_it.token import Token

from explorer.teaching import statements
from explorer.teaching.lesson import SECTIONS, Claim, Lesson, Part, Prose
from explorer.teaching.statements import Action, Condition
from htm.errors import InputError
from htm.fields import brief

_KINDS: dict[str, tuple[Any, str]] = {
    "start": (str, "a link in quotes"),
    "prepare": (str, "actions in quotes"),
    "controls": (list, "a list of names"),
    "goal": (str, "conditions in quotes"),
    "solution": (str, "actions in quotes"),
    "choices": (dict, "a table"),
    "number": (str, "a measure in quotes"),
    "tolerance": (int | float, "a number"),
}
_REQUIRED = ("start", "controls", "goal", "solution")

# An author's HTML is shown as text, and an image could call on another host.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")

Tokens = Sequence[Token]


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put `place` before the message of a mistake."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def read_lesson(name: str, markdown: str) -> Lesson:
    _, titled = _split(_MARKDOWN.parse(markdown), "h1")
    if len(titled) != 1:
        raise InputError("A lesson has one title, on a line that starts with “# ”.")
    [(title, body)] = titled
    introduction, sections = _split(body, "h2")
    if not sections:
        raise InputError("A lesson needs a part, under a line that starts with “## ”.")
    if len(dict(sections)) < len(sections):
        raise InputError("Two parts have one title, and answers are kept by title.")
    parts = []
    for heading, tokens in sections:
        with within(f"part {brief(heading)}"):
            parts.append(_part(heading, tokens))
    return Lesson(name, title, _prose(introduction), tuple(parts))


def _split(tokens: Tokens, level: str) -> tuple[Tokens, list[tuple[str, Tokens]]]:
    """What comes before the first heading of this level, and each heading with what follows it."""
    starts = [
        i for i, t in enumerate(tokens) if (t.type, t.tag, t.level) == ("heading_open", level, 0)
    ]
    ends = [*starts, len(tokens)]
    pieces = zip(starts, ends[1:], strict=True)
    return tokens[: ends[0]], [
        (_text(tokens[a + 1].children), tokens[a + 3 : b]) for a, b in pieces
    ]


def _part(title: str, tokens: Tokens) -> Part:
    blocks = [t for t in tokens if t.type == "fence" and t.info.strip().lower() == "toml"]
    if len(blocks) != 1:
        raise InputError(f"A part has one ```toml block, and this has {len(blocks)}.")
    table = _table(blocks[0])
    setting, sections = _split([token for token in tokens if token is not blocks[0]], "h3")
    names = [heading.lower().strip(" :.?") for heading, _ in sections]
    if names != list(SECTIONS):
        raise InputError(
            "Its “### ” headings must be Predict, Try, Explain and Why, in that order, "
            f"not {brief(', '.join(heading for heading, _ in sections))}."
        )
    prose = dict(zip(SECTIONS, (_prose(body) for _, body in sections), strict=True))
    link = table["start"].strip()
    return Part(
        title,
        start=dict(parse_qsl(link.partition("?")[2] or link, keep_blank_values=True)),
        prepare=_actions("prepare", table.get("prepare", "")),
        controls=tuple(map(str, table["controls"])),
        goal=_conditions("goal", table["goal"]),
        solution=_actions("solution", table["solution"]),
        choices={k: _conditions(brief(k), v) for k, v in table.get("choices", {}).items()},
        number=table.get("number"),
        tolerance=table.get("tolerance", 0),
        prose={"setting": _prose(setting), **prose},
    )


def _table(block: Token) -> Mapping[str, Any]:
    # Blank lines in front make the line in tomllib's message that of the file.
    try:
        table = tomllib.loads("\n" * (block.map[0] + 1 if block.map else 0) + block.content)
    except ValueError as error:
        curly = ". Use straight quotes, not “curly” ones" * ("“" in block.content)
        raise InputError(f"{error}{curly}.") from None
    for key, value in table.items():
        if key not in _KINDS:
            raise InputError(f"{brief(key)} is not one of {', '.join(_KINDS)}.")
        if not isinstance(value, _KINDS[key][0]):
            raise InputError(f"{key} must be {_KINDS[key][1]}, not {brief(value)}.")
    if missing := [key for key in _REQUIRED if key not in table]:
        raise InputError(f"It lacks {', '.join(missing)}, which must come before [choices].")
    if bool(table.get("choices")) == bool(table.get("number", "").strip()):
        raise InputError("It needs either [choices] or a number to predict.")
    return table


def _actions(key: str, text: str) -> tuple[Action, ...]:
    actions, conditions = statements.parse(text)
    if conditions:
        raise InputError(f"{key} holds actions, such as “set noise 1”, not {brief(text)}.")
    return actions


def _conditions(key: str, text: object) -> tuple[Condition, ...]:
    actions, conditions = statements.parse(text) if isinstance(text, str) else ((), ())
    if actions or not conditions:
        raise InputError(f"{key} needs conditions, such as “step = 4”, not {brief(text)}.")
    return conditions


def _prose(tokens: Tokens) -> Prose:
    claims = [claim for token in tokens for claim in _take_claims(token.children or [])]
    text = " ".join(_text(token.children) for token in tokens if token.children)
    if found := re.search(r"\]\s*\(\s*check.{0,40}", text, re.IGNORECASE):
        raise InputError(
            f'Write a claim as [words](check "…"), in straight quotes, not {brief(found[0])}.'
        )
    return Prose(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}), text, tuple(claims))


def _take_claims(inline: list[Token]) -> Iterator[Claim]:
    """A claim is written as a link to `check`, and shown as plain words."""
    opens = [i for i, token in enumerate(inline) if token.type == "link_open"]
    closes = [i for i, token in enumerate(inline) if token.type == "link_close"]
    for first, last in zip(opens, closes, strict=True):
        link = inline[first]
        if str(link.attrs["href"]).lower() != "check":
            link.attrs |= {"target": "_blank", "rel": "noopener noreferrer"}
            continue
        words = _text(inline[first:last])
        actions, conditions = statements.parse(str(link.attrs.get("title", "")))
        if not conditions:
            raise InputError(f"The claim {brief(words)} has no condition to check.")
        link.tag, link.attrs, inline[last].tag = "span", {}, "span"
        yield Claim(words, actions, conditions)


def _text(inline: Tokens | None) -> str:
    return "".join(" " if "break" in token.type else token.content for token in inline or ())

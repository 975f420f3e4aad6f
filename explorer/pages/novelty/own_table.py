"""A visitor's own table: reading it, saying what was understood, and reading it another way."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from htm.streams import AmbiguousTable, Table, read_table

_NO_TIMES = "none: number the rows"


class Choice(NamedTuple):
    label: str
    values: Mapping[str, Any]  # By what the visitor sees.
    now: Any = ...


@dataclass(frozen=True)
class OwnTable:
    """The file and what was said of it. Its cells are let go, being many times its size."""

    name: str
    content: bytes
    options: Mapping[str, Any]
    choices: Mapping[str, Choice]  # By `read_table`'s argument.
    facts: str = ""  # Empty while a question is open.
    notes: tuple[str, ...] = ()
    digest: str | None = None  # Of its series, if it gave one.

    def choosing(self, option: str, label: str) -> tuple["OwnTable", Table | None]:
        if option not in self.choices or label not in self.choices[option].values:
            raise ValueError("That choice belongs to another table.")
        kept = dict(self.options)
        if option in ("sheet", "header"):  # The columns are then called otherwise.
            kept = {k: v for k, v in kept.items() if k not in ("column", "time_column")}
        return read(self.name, self.content, {**kept, option: self.choices[option].values[label]})

    def time_texts(self) -> list[str]:
        return read_table(self.content, name=self.name, **self.options).time_texts

    def understood(self) -> dict[str, Any]:
        """For source.js."""
        choices = [
            {"option": option, "label": label, "options": list(values)}
            | {"chosen": next((shown for shown, value in values.items() if value == now), None)}
            for option, (label, values, now) in self.choices.items()
        ]
        said = {"name": self.name, "facts": self.facts, "notes": list(self.notes)}
        return said | {"open": not self.facts, "choices": choices}


def read(name: str, content: bytes, options: Mapping[str, Any]) -> tuple[OwnTable, Table | None]:
    """There is no table if the visitor must first answer a question."""
    try:
        table = read_table(content, name=name, **options)
    except AmbiguousTable as asked:
        question = {asked.option: Choice(asked.question, asked.choices)}
        return OwnTable(name, content, options, question), None
    except ValueError as error:
        raise ValueError(f"Cannot read {name}: {error}") from None
    facts, notes = f"{', '.join(table.facts())}.", tuple(note.text for note in table.notes)
    digest = table.series.digest if table.kind == "numbers" else None
    return OwnTable(name, content, options, _choices(table), facts, notes, digest), table


def _choices(table: Table) -> dict[str, Choice]:
    def named(*kinds: str) -> dict[str, Any]:
        return {each.name: each.name for each in table.columns if each.kind in kinds}

    times = named("time", "numbers") | {_NO_TIMES: None}
    choices = {
        "sheet": Choice("Sheet", {name: name for name in table.sheets}, table.sheet),
        "column": Choice("Values", named("numbers", "words"), table.column),
        "time_column": Choice("Times", times, table.time_column),
        "header": Choice("First row", {"names the columns": True, "is data": False}, table.header),
    }
    if table.separator is not None and table.kind == "numbers":
        choices["decimal"] = Choice("Decimals", {"1.5": ".", "1,5": ","}, table.decimal)
    if table.day_first is not None:
        orders = {"day first": True, "month first": False}
        choices["day_first"] = Choice("Dates", orders, table.day_first)
    return {option: choice for option, choice in choices.items() if len(choice.values) > 1}

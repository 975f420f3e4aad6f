"""A visitor's own table: what was understood of it, and the choices that read it another way."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from explorer.pages.novelty import own_table
from explorer.pages.novelty.own_table import Choice
from htm.novelty.examples import usual_label
from htm.streams import AmbiguousTable, read_columns
from htm.wording import counted

PRINCIPAL = ("First principal axis", "Second principal axis")
_PICKS = ("normal", "across", "up")  # These choose among what has been read.


@dataclass(frozen=True, eq=False)
class OwnFile:
    """`data` is None while a question about the file is open."""

    name: str
    content: bytes
    options: Mapping[str, Any] = field(default_factory=dict)
    choices: Mapping[str, Choice] = field(default_factory=dict)
    facts: str = ""
    notes: tuple[str, ...] = ()
    data: Any = None

    def read(self) -> Self:
        raise NotImplementedError

    def choosing(self, option: str, label: str) -> Self:
        if option not in self.choices or label not in self.choices[option].values:
            raise ValueError("That choice belongs to another table.")
        value = self.choices[option].values[label]
        if option in _PICKS:
            picked = self.choices[option]._replace(now=value)
            return replace(self, choices={**self.choices, option: picked})
        # With another sheet or first row, the columns are called otherwise.
        stale = ("column", "time_column", "label") if option in ("sheet", "header") else ()
        kept = {name: each for name, each in self.options.items() if name not in stale}
        return type(self)(self.name, self.content, {**kept, option: value}).read()

    def menus(self) -> list[tuple[str, str, list[str], str]]:
        """Each choice's name, label, options and the one in force, if any."""
        return [
            (option, label, list(values), next((k for k, v in values.items() if v == now), ""))
            for option, (label, values, now) in self.choices.items()
            if len(values) > 1
        ]


class OwnSeries(OwnFile):
    def read(self) -> Self:
        own, table = own_table.read(self.name, self.content, self.options)
        if table is not None and table.kind != "numbers":
            raise ValueError(f"{self.name} holds words, and these detectors need numbers.")
        series = None if table is None else table.series
        return replace(self, choices=own.choices, facts=own.facts, notes=own.notes, data=series)


class OwnColumns(OwnFile):
    def read(self) -> Self:
        try:
            table = read_columns(self.content, name=self.name, **self.options)
        except AmbiguousTable as asked:
            return replace(self, choices={asked.option: Choice(asked.question, asked.choices)})
        except ValueError as error:
            raise ValueError(f"Cannot read {self.name}: {error}") from None
        labels = {"(none)": None} | {name: name for name in table.label_choices}
        choices = {
            "sheet": Choice("Sheet", {name: name for name in table.sheets}, table.sheet),
            "label": Choice("Label", labels, table.label),
        }
        if table.labels is not None:
            classes = {f"{name} ({rows:,})": name for name, rows in table.classes().items()}
            choices["normal"] = Choice("Normal class", classes, usual_label(table.labels))
        facts = f"{counted(len(table.values), 'row')}, {counted(len(table.names), 'column')}."
        notes = tuple(note.text for note in table.notes)
        return replace(self, choices=choices, facts=facts, notes=notes, data=table)


class OwnPlane(OwnColumns):
    """Two of its columns, or two principal axes. Those are numbered −1 and −2."""

    def read(self) -> Self:
        own = super().read()
        if own.data is None:
            return own
        if len(names := own.data.names) < 2:
            raise ValueError(
                f"{self.name} has one column of numbers, and Points needs two. Try Series."
            )
        axes = {name: place for place, name in enumerate(names)}
        first = (0, 1)
        if len(names) > 2:
            axes, first = {PRINCIPAL[0]: -1, PRINCIPAL[1]: -2} | axes, (-1, -2)
        picks = {"across": Choice("Across", axes, first[0]), "up": Choice("Up", axes, first[1])}
        return replace(own, choices={**own.choices, **picks})

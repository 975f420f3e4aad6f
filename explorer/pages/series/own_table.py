"""A visitor's own table: reading it, saying what was understood, and reading it another way."""

from collections.abc import Mapping
from typing import Any

from htm.streams import AmbiguousTable, Table, read_table

_NO_TIMES = "none: number the rows"


class OwnTable:
    """`table` is None while a `question` is open. It belongs to the worker."""

    def __init__(self, name: str, content: bytes, options: Mapping[str, Any] | None = None) -> None:
        self.name, self._content, self._options = name, content, dict(options or {})
        self.table: Table | None = None
        self._question: AmbiguousTable | None = None
        try:
            self.table = read_table(content, name=name, **self._options)
        except AmbiguousTable as question:
            self._question = question
        except ValueError as error:
            raise ValueError(f"Cannot read {name}: {error}") from None

    def choosing(self, option: str, label: str) -> "OwnTable":
        """The same file, with one of `choices` made."""
        _, _, values = self._choices().get(option, ("", "", {}))
        if label not in values:
            raise ValueError("That choice belongs to another table.")
        kept = {} if option == "sheet" else self._options  # Another sheet has other columns.
        return OwnTable(self.name, self._content, {**kept, option: values[label]})

    def understood(self) -> dict[str, Any]:
        """For source.js."""
        table, question = self.table, self._question
        return {
            "name": self.name,
            "facts": f"{', '.join(table.facts())}." if table else "",
            "notes": [note.text for note in table.notes] if table else [],
            "open": question is not None,
            "choices": [
                {"option": option, "label": label, "options": list(values)}
                | {"chosen": next((k for k, v in values.items() if v == now and table), None)}
                for option, (label, now, values) in self._choices().items()
            ],
        }

    def _choices(self) -> dict[str, tuple[str, Any, Mapping[str, Any]]]:
        """By `read_table`'s argument: what it is called, its value now, and the values on offer."""
        if (question := self._question) is not None:
            return {question.option: (question.question, None, question.choices)}
        table: Any = self.table

        def named(*kinds: str) -> dict[str, Any]:
            return {each.name: each.name for each in table.columns if each.kind in kinds}

        choices = {
            "sheet": ("Sheet", table.sheet, {name: name for name in table.sheets}),
            "column": ("Values", table.column, named("numbers", "words")),
            "time_column": (
                "Times",
                table.time_column,
                named("time", "numbers") | {_NO_TIMES: None},
            ),
            "header": ("First row", table.header, {"names the columns": True, "is data": False}),
        }
        if table.separator is not None and table.kind == "numbers":
            choices["decimal"] = "Decimals", table.decimal, {"1.5": ".", "1,5": ","}
        if table.day_first is not None:
            choices["day_first"] = (
                "Dates",
                table.day_first,
                {"day first": True, "month first": False},
            )
        return {option: choice for option, choice in choices.items() if len(choice[2]) > 1}

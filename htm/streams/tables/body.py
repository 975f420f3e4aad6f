"""The collected columns: sets aside the rows that are not data, and reads the others."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from htm.fields import brief
from htm.streams.tables import sentinels
from htm.streams.tables.candidates import Candidate, Role
from htm.streams.tables.cells import CHUNK, TEXT, Cells, Mask, Texts
from htm.streams.tables.choice import Choice
from htm.streams.tables.findings import Notes
from htm.streams.tables.grouping import Grouping, find_grouping
from htm.streams.tables.kinds import cell_kind
from htm.streams.tables.records import NOT_LEARNED, Records
from htm.streams.tables.sentinels import Codes
from htm.streams.tables.times import Times
from htm.streams.tables.values import Values, proven_mark, read_values

_NO_WORD = ("nan", "n/a", "<na>", "null")  # "NA" and "None" may be categories.
_TOTAL = r"(grand |sub-?)?totale?s?|sum(me|a)?|gesamt(summe)?|insgesamt|totaal|итого|合計|合计"
_TOTAL_LABEL = re.compile(rf"({_TOTAL})\s*:?", re.I)
_SUMMARY_LABEL = re.compile(
    rf"(.* )?({_TOTAL}|average|avg|mean|median|min(imum)?|max(imum)?|count|mittelwert)\b.*", re.I
)


@dataclass
class Body:
    """`collected` are the columns that have all their cells, and `found` all that there are."""

    collected: dict[str, Candidate]
    found: list[Candidate]
    times: Times | None
    cut: Mask  # Rows in which a comma seems to have cut a number in two.
    notes: Notes
    decimal: str | None
    separator: str | None
    _kept: Mask | None = None
    _numbers: dict[str, Values] = field(default_factory=dict)

    def cells(self, name: str) -> Cells:
        cells = self.collected[name].cells
        return cells if self._kept is None else cells.take(self._kept)

    def numbers(self, name: str) -> Values:
        if name not in self._numbers:
            others = (each for each in self.found if each.kind == "numbers" and each.name != name)
            elsewhere = proven_mark(text for each in others for text in each.texts)
            self._numbers[name] = read_values(
                self.cells(name), self.notes, self.decimal, self.separator, elsewhere
            )
        return self._numbers[name]

    def drop_remarks(self, choice: Choice) -> bool:
        """And labelled totals. A row with a time of its own stays. False if none is left."""
        value, times = choice.ranked[0], self.times
        cells, numeric = value.cells, value.kind == "numbers"
        totals, remarks = np.zeros(len(cells), bool), np.zeros(len(cells), bool)
        timeless = np.ones(len(cells), bool)
        if times and times.places is not None:
            timeless = times.missing
            for row in np.flatnonzero(timeless):
                time, text = times.written[row], cells.texts[row]
                if is_summary(time):
                    totals[row] = True
                elif cell_kind(time) == "words":
                    remarks[row] = cell_kind(text) != "numbers" if numeric else not text
        elif cells.texts[-1] == "```" or (numeric and is_summary(cells.texts[-1])):
            remarks[-1] = True
        if numeric:
            totals[timeless] |= totals_among(choice.labels.cells.texts[timeless])
        self.notes.about(
            "skipped", cells.lines[totals], "Skipped ROWS: a total or another summary."
        )
        self.notes.about(
            "skipped", cells.lines[remarks & ~totals], "Skipped ROWS: words, not data."
        )
        if not (kept := ~totals & ~remarks).all():
            self._kept, self.cut, self.times = kept, self.cut[kept], times and times.take(kept)
        return bool(kept.any())

    def grouping(self, keys: Sequence[str]) -> Grouping | None:
        groupings = [Grouping.by(self.cells(key)) for key in keys]
        return functools.reduce(Grouping.crossed, groupings) if keys else None

    def find_grouping(
        self, choice: Choice, taken: list[str], words: bool | None
    ) -> Grouping | None:
        value, *others = choice.ranked
        # Numbered shops look like values, until they turn out to name the series.
        if value.role == Role.VALUE or all(c.role < min(value.role, Role.FLAGS) for c in others):
            taken = [*taken, value.name]
        if not (keys := [self.cells(each.name) for each in choice.keys if each.name not in taken]):
            return None
        numbers = sum(cell_kind(text) == "numbers" for text in value.filled)
        is_log = words or numbers <= 0.1 * len(value.filled)
        return find_grouping(keys, self.times, None if is_log else self.numbers(value.name).values)

    def records(
        self,
        value: Candidate,
        numeric: bool,
        units: Candidate | None,
        inputs: Sequence[str],
        missing: Codes | None,
    ) -> tuple[Records, tuple[float | str, ...]]:
        """With the codes that were taken to mean that a value is missing."""
        cells, codes = self.cells(value.name), tuple(missing or ())
        given = {name: self._input(name, missing) for name in inputs}
        if not numeric:
            return Records(_as_words(cells, codes), None, self.times, given), codes
        read = self.numbers(value.name)
        if units and units is not value:
            read = read.with_units(self.cells(units.name))
        if missing is None:
            codes = sentinels.find_codes(read.values, value.name, ask=True)
        coded = np.isin(read.values, sentinels.as_numbers(codes))
        for code in codes:
            if isinstance(code, str):
                coded |= cells.texts == code
        if coded.any():
            example = brief(cells.texts[coded.argmax()])
            text = f"A code such as {example} says that the value is missing in ROWS: {NOT_LEARNED}"
            self.notes.about("value", cells.lines[coded], text)
        text = f"There are too many cells to tell which is the value in ROWS: {NOT_LEARNED}"
        self.notes.about("value", cells.lines[self.cut], text)
        return Records(cells, read.blanked(coded | self.cut), self.times, given), codes

    def _input(self, name: str, missing: Codes | None) -> NDArray[Any]:
        cells = self.cells(name)
        if self.collected[name].kind == "numbers":
            return sentinels.measurements(self.numbers(name), cells, missing, self.notes)
        texts, places = _as_words(cells, missing or ()).tidied().distinct()
        return np.array(["" if text.lower() in _NO_WORD else text for text in texts], object)[
            places
        ]


def _as_words(cells: Cells, codes: Codes) -> Cells:
    """As codes, 1.0 and 1 are the same."""
    texts, places = cells.distinct()
    blank = {str(code).removesuffix(".0") for code in codes}
    plain = (re.sub(r"^(-?\d+)\.0+$", r"\1", text) for text in texts)
    words = ["" if text in blank else text for text in plain]
    return cells if words == texts else replace(cells, texts=np.array(words, TEXT)[places])


def totals_among(labels: Texts) -> Mask:
    found = np.zeros(labels.size, bool)
    for start in range(0, labels.size, CHUNK):
        texts = labels[start : start + CHUNK].tolist()
        words = {text for text in texts if text[:1].isalpha()}
        if totals := set(filter(_TOTAL_LABEL.fullmatch, words)):
            found[start : start + CHUNK] = [text in totals for text in texts]
    return found


def is_summary(time_text: str) -> bool:
    """Whether what stands in the place of a time says that the row sums up others."""
    return bool(_SUMMARY_LABEL.fullmatch(time_text[:60]))

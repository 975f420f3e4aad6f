"""Reads several columns of numbers, and the class of each row if the table has one."""

from collections import Counter
from dataclasses import dataclass
from types import EllipsisType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from htm.errors import InputError
from htm.fields import brief
from htm.streams.tables import sentinels, vocabulary
from htm.streams.tables.candidates import Candidate, Timing, find, listed, loose
from htm.streams.tables.cells import Cells, Mask, Texts, tidied
from htm.streams.tables.findings import Column, Note, Notes
from htm.streams.tables.gathering import gather, in_use, no_rows, start
from htm.streams.tables.grouping import BLANK
from htm.streams.tables.limits import MAX_BYTES, MAX_ROWS, Limits
from htm.streams.tables.sources import check_options, open_source
from htm.streams.tables.totals import is_summary, labelled_totals
from htm.streams.tables.values import proven_mark, read_values

MAX_CLASSES = 50

_FOOT = 5  # So many last rows may be summaries.


@dataclass(frozen=True, eq=False)
class Columns:
    """A table's measurements, a row for each item, with any labels."""

    name: str
    names: tuple[str, ...]  # Of the columns of `values`.
    values: NDArray[np.float64]  # All finite.
    label: str | None
    labels: Texts | None
    label_choices: tuple[str, ...]  # The columns with few enough different entries.
    columns: tuple[Column, ...]  # All that the table has.
    notes: tuple[Note, ...]
    sheet: str | None
    sheets: tuple[str, ...]

    def classes(self) -> dict[str, int]:
        """How many rows have each label, the commonest first."""
        return {} if self.labels is None else dict(Counter(self.labels.tolist()).most_common())


@np.errstate(over="ignore", invalid="ignore")  # Cells may hold numbers up to 1e308.
def read_columns(
    source: Any,
    *,
    name: str | None = None,
    label: str | EllipsisType | None = ...,
    columns: list[str] | None = None,
    missing: sentinels.Codes | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    max_bytes: int = MAX_BYTES,
    max_rows: int = MAX_ROWS,
) -> Columns:
    r"""Read whatever `read_table` does, as rows of measurements. `label=None`: there is none.

    Unless `columns` names them, all columns of numbers are taken but ids, counters and times.

    >>> table = read_columns("Id;Mass;Width;Class\n1;0,5;3;ok\n2;n/a;4;ok\n3;2,5;9;bad\n")
    >>> table.names, table.values.tolist(), table.classes()
    (('Mass', 'Width'), [[0.5, 3.0], [2.5, 9.0]], {'ok': 1, 'bad': 1})
    """
    check_options(decimal=decimal, separator=separator, header=header, missing=missing)
    opened = open_source(source, Limits(max_bytes, max_rows), separator, sheet, encoding)
    notes, head = opened.notes, start(opened, header)
    found = in_use(head.columns)
    # A number that is cut in two spoils all the cells to its right.
    whole, cut = gather(opened, head, found, found[-1])
    found = list(whole.values())
    first = found[0].cells
    notes.about("skipped", first.lines[cut], "Skipped ROWS: there are more cells than columns.")
    summaries = _summaries(first) & ~cut & (opened.names is None)
    notes.about("skipped", first.lines[summaries], "Skipped ROWS: a total or another summary.")
    if (cut | summaries).all():
        raise no_rows(head.layout)
    cells = {each.name: each.cells.take(~cut & ~summaries) for each in found}

    choices = [each for each in found if _has_classes(cells[each.name].texts)]
    named = None if columns is None else [find(each, found) for each in columns]
    # Of two columns of words, one that says the same in every row is the less likely label.
    free = [each for each in reversed(choices) if each not in (named or ())]
    free.sort(key=lambda each: (cells[each.name].texts == cells[each.name].texts[0]).all())
    labelled = _label(label, found, free, notes)
    numeric = [each for each in found if each.kind == "numbers" and each is not labelled]
    labels = cells[labelled.name] if labelled else None
    second = [
        each
        for each in free
        if each in numeric and _is_second_label(each, cells[each.name], labels)
    ]
    taken = (
        [c for c in numeric if not _is_reference(c) and c not in second] if named is None else named
    )
    if odd := [each.name for each in taken if each not in numeric]:
        raise InputError(f"{brief(odd[0])} is the label, or does not hold numbers. Leave it out.")
    mark = proven_mark(text for each in numeric for text in each.texts)
    read = {}
    for each in taken:
        written = read_values(cells[each.name], notes, decimal, opened.separator, mark)
        read[each.name] = sentinels.measurements(written, cells[each.name], missing, notes)
    read = {k: v for k, v in read.items() if named is not None or np.isnan(v).sum() <= v.size / 2}
    if left := [
        name for name in cells if name not in read and name != (labelled and labelled.name)
    ]:
        why = "not asked for" if named is not None else "words, times, ids, labels or mostly blank"
        notes.assume(f"Left out {listed(left, 8)}: {why}.")
    complete = _whole_rows(read, cells, notes)
    return Columns(
        name=name or opened.name,
        names=tuple(read),
        values=np.column_stack([each[complete] for each in read.values()]),
        label=labelled.name if labelled else None,
        labels=None if labels is None else _classes(labels.take(complete), mark),
        label_choices=tuple(each.name for each in choices),
        columns=tuple(each.column for each in found),
        notes=tuple(notes),
        sheet=opened.sheet,
        sheets=opened.sheets,
    )


def _summaries(first: Cells) -> Mask:
    """A word that other rows have too is a class, even if it is "total" or "average"."""
    found, first_column = labelled_totals(first), first.texts
    found[-_FOOT:] |= np.array([is_summary(text) for text in first_column[-_FOOT:]])
    return found & ~np.isin(first_column, first_column[:-_FOOT][found[:-_FOOT]])


def _has_classes(texts: Texts) -> bool:
    different = set(texts[:1000].tolist())
    if len(different) <= MAX_CLASSES:
        different = set(texts.tolist())
    return any(different) and len(different) <= min(MAX_CLASSES, max(2, len(texts) // 2))


def _is_reference(column: Candidate) -> bool:
    """Whether its numbers only say which row this is, or when."""
    counts_rows = column.is_counter and column.place == 0
    return column.is_identifier or counts_rows or column.timing >= Timing.PLAIN_NUMBERS


def _label_rank(column: Candidate) -> int:
    """How surely it holds classes, if it has few different entries. 0: not at all."""
    name, worded = column.name, column.kind == "words"
    if vocabulary.is_called(name, vocabulary.LABEL) and not name[-1].isdigit():
        return 4
    flags = column.named and set(column.filled) <= {"0", "1", "-1", "0.0", "1.0", "-1.0"}
    if (worded or flags) and (vocabulary.mentions(name, vocabulary.LABEL) or name.lower() == "y"):
        return 3
    return worded + (worded and vocabulary.mentions(name, vocabulary.OUTCOME))


def _is_second_label(column: Candidate, cells: Cells, labels: Cells | None) -> bool:
    """Whether it is called a label, or is a flag or a class number that the label decides."""
    if _label_rank(column):
        return labels is not None
    if labels is None or len(cells) < 20:
        return False
    (entries, own), (classes, theirs) = cells.distinct(), labels.distinct()
    small = all(
        abs(number) <= len(classes) and number % 1 == 0 for number in sentinels.as_numbers(entries)
    )
    return (
        small and len(entries) > 1 and np.unique(theirs * len(entries) + own).size == len(classes)
    )


def _label(
    asked: str | EllipsisType | None, found: list[Candidate], choices: list[Candidate], notes: Notes
) -> Candidate | None:
    if asked is None:
        return None
    if not isinstance(asked, EllipsisType):
        label = find(asked, found)
        if label not in choices:
            raise InputError(
                f"{brief(label.name)} cannot be the label. That needs at most {MAX_CLASSES} "
                "different entries, which recur, and must not be among the columns."
            )
        return label
    best = max(choices, key=_label_rank, default=None)
    if best is None or not _label_rank(best):
        return None
    notes.assume(f"{brief(best.name)} was taken as the label.")
    return best


def _whole_rows(read: dict[str, Any], cells: dict[str, Cells], notes: Notes) -> Mask:
    if not read:
        raise InputError("The table has no column of measurements: only words, times or ids.")
    gaps = np.column_stack([np.isnan(values) for values in read.values()])
    lacking = np.asarray(gaps.any(axis=1))
    worst = cells[list(read)[gaps.sum(axis=0).argmax()]]
    if lacking.all():
        raise InputError(f"No row has all its numbers. {brief(worst.name)} lacks the most.")
    text = f"Skipped ROWS: a number is missing or unreadable, most often in {brief(worst.name)}."
    notes.about("skipped", worst.lines[lacking], text)
    return ~lacking


def _classes(cells: Cells, mark: str | None) -> Texts:
    """One spelling for each class: 1.0 is 1, and Normal is normal if that is commoner."""
    numbers = read_values(cells, Notes(""), mark or ".")
    is_number = ~np.isnan(numbers.values) & (not any(numbers.suffixes))
    as_number = dict(zip(cells.texts[is_number], numbers.values[is_number], strict=True))
    plain = cells.mapped(lambda t: f"{as_number[t]:.15g}" if t in as_number else tidied(t) or BLANK)
    rarest_first = reversed(Counter(plain.texts.tolist()).most_common())
    usual = {loose(text).removesuffix("."): text for text, _ in rarest_first}
    return plain.mapped(lambda text: usual[loose(text).removesuffix(".")]).texts

"""Tells numbers, times and words apart."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterable

from htm.streams.tables.cells import LONGEST, is_missing, shape_of
from htm.streams.tables.dates import time_form
from htm.streams.tables.findings import Kind
from htm.streams.tables.limits import SAMPLE
from htm.streams.tables.units import is_flag, measure
from htm.streams.tables.values import is_accounting_zero, number_form

TYPED = ("time", "numbers")


def cell_kind(text: str) -> Kind:
    """
    >>> [cell_kind(text) for text in ("1 234,5", "31.1.2024", "n/a", "door open")]
    ['numbers', 'time', 'empty', 'words']
    """
    return _shape_kind(shape_of(text)) if len(text) <= LONGEST else "words"


@functools.lru_cache(4096)
def _shape_kind(shape: str) -> Kind:
    if is_missing(shape):
        return "empty"
    if time_form(shape):
        return "time"
    return "numbers" if number_form(shape) or is_accounting_zero(shape) else "words"


def column_kind(texts: Iterable[str]) -> Kind:
    """That of most of the first filled cells. A tie goes to times and numbers."""
    filled = list(itertools.islice(itertools.filterfalse(is_missing, texts), SAMPLE))
    counts = Counter(map(cell_kind, filled))
    forms = (number_form(shape_of(text)) for text in filled if " " not in text)
    units = {measure(form.unit)[0] for form in forms if form and not is_flag(form.unit)}
    if len(units - {""}) > 3:  # Codes, such as 1A and 2B.
        return "words"
    kinds: tuple[Kind, ...] = ("time", "numbers", "words")
    return max(kinds, key=counts.__getitem__) if filled else "empty"


def whole_kind(first: list[str], spread: list[str]) -> Kind:
    """By a column's first cells, or by some from all over: a sensor may start with "offline"."""
    kind = column_kind(first)
    if kind == "words" and column_kind(spread[:: len(spread) // SAMPLE + 1]) == "numbers":
        return "numbers"
    return kind

"""A column of text, and its cells grouped by shape.

A cell's shape is its text with every digit made 0. Millions of cells have only a few shapes, so
each pattern is matched once for a shape and the digits are then read as arrays.
"""

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from htm.streams.tables.limits import SAMPLE

Texts = NDArray[Any]  # Of TEXT, which takes a third of the memory of Python's strings.
Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]

TEXT = np.dtypes.StringDType()
CHUNK = 100_000
LONGEST = 80  # No number or time has more characters.

_SPREAD = 500
_GOLDEN_RATIO = (1 + 5**0.5) / 2
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\u200b\u200e\u200f\u2060\ufeff\xad]")
_ZEROS = str.maketrans("123456789０１２３４５６７８９．", "0" * 19 + ".")
_MISSING = frozenset(
    ["na", "n/a", "n.a.", "n.a", "<na>", "nan", "nat", "null", "none", "nil", "missing", "\\n", "x"]
)
_INFINITE = frozenset(["inf", "infinity", "∞"])


@dataclass(frozen=True)
class ByRow:
    """A record whose arrays all have an entry for each row."""

    def take(self, rows: Rows | Mask) -> Self:
        parts = {each.name: getattr(self, each.name) for each in fields(self)}
        arrays = {name: part[rows] for name, part in parts.items() if isinstance(part, np.ndarray)}
        return replace(self, **arrays)


@dataclass(frozen=True)
class Cells(ByRow):
    """One column, and the line that each of its cells came from."""

    name: str
    texts: Texts
    lines: Rows

    def __len__(self) -> int:
        return self.texts.size

    def spread(self) -> list[str]:
        """Cells from all over the column, at uneven steps so that no cycle hides among them."""
        if len(self) <= _SPREAD:
            return list(self.texts.tolist())
        places = np.sort(np.arange(_SPREAD) * _GOLDEN_RATIO % 1 * len(self)).astype(np.int64)
        return list(self.texts[places].tolist())

    def distinct(self) -> tuple[list[str], Rows]:
        """The different texts in order of first appearance, and each row's place among them."""
        places: dict[str, int] = defaultdict(itertools.count().__next__)
        chunks = (self.texts[at : at + CHUNK].tolist() for at in range(0, len(self), CHUNK))
        texts = itertools.chain.from_iterable(chunks)
        codes = np.fromiter(map(places.__getitem__, texts), np.int64, len(self))
        return list(places), codes

    def mapped(self, change: Callable[[str], str]) -> "Cells":
        """`change` is called once for each different text."""
        texts, codes = self.distinct()
        changed = list(map(change, texts))
        return self if changed == texts else replace(self, texts=np.array(changed, TEXT)[codes])

    def first_filled(self) -> list[str]:
        """The cells from which a format is chosen."""
        return list(itertools.islice(itertools.filterfalse(is_missing, self.texts), SAMPLE))

    def by_shape(self) -> Iterator[tuple[str, Rows, list[str]]]:
        """Each shape with its rows and their texts, a chunk of the column at a time."""
        for start in range(0, len(self), CHUNK):
            texts = self.texts[start : start + CHUNK].tolist()
            # One call for the chunk is several times quicker. No cell holds a NUL.
            shapes = shape_of("\0".join(texts)).split("\0")
            if shapes.count(shapes[0]) == len(shapes):
                yield shapes[0], np.arange(start, start + len(texts)), texts
                continue
            groups = defaultdict(list)
            for row, shape in enumerate(shapes):
                groups[shape].append(row)
            for shape, rows in groups.items():
                yield shape, np.array(rows) + start, [texts[row] for row in rows]


def tidied(text: str) -> str:
    """With single plain spaces, and without a terminal's colour codes or invisible marks."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def shape_of(text: str) -> str:
    return text.translate(_ZEROS)


def is_missing(text: str) -> bool:
    """Whether the text is one of the ways to say that there is no finite number.

    >>> [is_missing(text) for text in ("", "N/A", "-inf", "#DIV/0!", "--", "rain")]
    [True, True, True, True, True, False]
    """
    word = text.lower().strip("+-−–—.…?*: ")
    if text.startswith(": ") and len(text) < 6:  # Eurostat's, with a flag that says why.
        return True
    is_error = text.startswith("#") and text.isupper() and text.endswith(("!", "?", "/A"))
    return not word or word in _MISSING or word in _INFINITE or is_error

"""Symbols whose columns were chosen by the user, and not drawn from the seed."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from htm.errors import InputError
from htm.fields import brief, whole_number
from htm.streams.symbols import SymbolStream
from htm.streams.text import MAX_SYMBOLS, checked_symbol, parse_sequences

MAX_WIDTH = SymbolStream.param.width.bounds[1]
MAX_ENTRIES = 200_000
_HIGHEST_COLUMN = 2**31 - 1  # The model's own size is checked by the recipe.

Columns = tuple[int, ...]


def column_set(columns: Any) -> Columns:
    """Ascending, and each only once: all that a memory hears of an input."""
    if isinstance(columns, str | bytes | Mapping) or not isinstance(columns, Iterable):
        raise InputError(f"Columns must be a sequence of numbers, not {brief(columns)}.")
    found = {whole_number("A column", column, 0, _HIGHEST_COLUMN) for column in columns}
    if len(found) > MAX_WIDTH:
        raise InputError(f"A symbol has at most {MAX_WIDTH:,} columns, not {len(found):,}.")
    return tuple(sorted(found))


def symbol_name(symbol: object) -> str:
    """The name as it reads in a typed sequence. A number stands for its digits."""
    name = checked_symbol(unicodedata.normalize("NFC", str(symbol)))
    if parse_sequences(f"{name} {name}") != ((name, name),):
        raise InputError(f"A slash ends a sequence, so no symbol can be called {brief(name)}.")
    return name


class Alphabet(Mapping[str, Columns]):
    """Each symbol's columns. They may overlap, and differ in number.

    >>> Alphabet({"A": range(3), 7: [9, 2]})
    Alphabet({'A': (0, 1, 2), '7': (2, 9)})
    """

    def __init__(self, symbols: Mapping[Any, Iterable[int]]) -> None:
        if not isinstance(symbols, Mapping):
            raise InputError(f"symbols must give each name its columns, unlike {brief(symbols)}.")
        if len(symbols) > MAX_SYMBOLS:
            raise InputError(f"There are {len(symbols):,} symbols. The limit is {MAX_SYMBOLS:,}.")
        self._columns: dict[str, Columns] = {}
        for symbol, columns in symbols.items():
            if (name := symbol_name(symbol)) in self._columns:
                raise InputError(f"Two symbols are called {brief(name)}.")
            try:
                self._columns[name] = column_set(columns)
            except InputError as error:
                raise InputError(f"Symbol {brief(name)}: {error}") from None
        if (entries := sum(map(len, self.values()))) > MAX_ENTRIES:
            raise InputError(f"The symbols list {entries:,} columns. The limit is {MAX_ENTRIES:,}.")
        self.nbytes = 4 * entries
        self.highest_column = max((columns[-1] for columns in self.values() if columns), default=0)
        self.digest = hashlib.sha256(json.dumps(self._columns).encode()).hexdigest()[:16]

    def __getitem__(self, symbol: str) -> Columns:
        return self._columns[symbol]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __repr__(self) -> str:
        return f"Alphabet({self._columns})" if self.nbytes < 100 else f"<Alphabet of {len(self):,}>"

    def to_dict(self) -> dict[str, list[int]]:
        return {symbol: list(columns) for symbol, columns in self.items()}

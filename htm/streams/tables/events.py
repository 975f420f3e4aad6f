"""Turns a column of event names into a stream of symbols."""

from htm.errors import InputError
from htm.fields import brief
from htm.streams.symbols import SymbolStream
from htm.streams.tables.cells import Cells
from htm.streams.text import (
    MAX_SEQUENCE_STEPS,
    MAX_SEQUENCE_TEXT,
    MAX_SYMBOL_LENGTH,
    MAX_SYMBOLS,
    as_symbol,
)


def _symbols(cells: Cells) -> list[str]:
    """The symbols of as many rows as a stream holds."""
    symbols: dict[str, str] = {}
    taken: set[str] = set()
    shown: list[str] = []
    length = 0
    for name in filter(None, cells.texts):
        if name not in symbols:
            if len(symbols) == MAX_SYMBOLS:
                raise InputError(
                    f"{brief(cells.name)} has more than {MAX_SYMBOLS:,} different entries, the "
                    "limit for symbols. Choose a column of numbers, or of names that recur."
                )
            symbols[name] = _unused(as_symbol(name), taken)
            taken.add(symbols[name])
        length += len(symbols[name]) + 1
        if len(shown) == MAX_SEQUENCE_STEPS or length > MAX_SEQUENCE_TEXT:
            break
        shown.append(symbols[name])
    return shown


def _unused(symbol: str, taken: set[str]) -> str:
    """Names that differ stay different, even if they were shortened or respelt alike."""
    found, copies = symbol, 1
    while found in taken:
        copies += 1
        found = f"{symbol[: MAX_SYMBOL_LENGTH - 5]}~{copies}"
    return found


def event_stream(cells: Cells) -> SymbolStream:
    symbols = _symbols(cells)
    if len(symbols) < 2:
        raise InputError(f"{brief(cells.name)} needs at least two entries to run as symbols.")
    return SymbolStream(sequences=" ".join(symbols))

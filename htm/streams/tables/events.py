"""Turns a column of event names into a stream of symbols."""

import numpy as np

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


def _unused(symbol: str, taken: set[str]) -> str:
    """Names that differ stay different, even if they were shortened or respelt alike."""
    found, copies = symbol, 1
    while found in taken:
        copies += 1
        found = f"{symbol[: MAX_SYMBOL_LENGTH - 5]}~{copies}"
    return found


def event_stream(cells: Cells) -> SymbolStream:
    """Of as many filled rows as a stream holds."""
    names, codes = cells.take(np.flatnonzero(cells.texts != "")[:MAX_SEQUENCE_STEPS]).distinct()
    if len(names) > MAX_SYMBOLS:
        raise InputError(
            f"{brief(cells.name)} has more than {MAX_SYMBOLS:,} different entries, the "
            "limit for symbols. Choose a column of numbers, or of names that recur."
        )
    if codes.size < 2:
        raise InputError(f"{brief(cells.name)} needs at least two entries to run as symbols.")
    symbols: list[str] = []
    for name in names:
        symbols.append(_unused(as_symbol(name), set(symbols)))
    text = " ".join(symbols[code] for code in codes) + " "
    return SymbolStream(sequences=text[:MAX_SEQUENCE_TEXT].rpartition(" ")[0])

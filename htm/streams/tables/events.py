"""Turns a column of event names into a stream of symbols."""

import re
import unicodedata

from htm.fields import brief
from htm.streams.symbols import SymbolStream
from htm.streams.tables.cells import Cells
from htm.streams.tables.findings import Notes
from htm.streams.text import (
    MAX_SEQUENCE_STEPS,
    MAX_SEQUENCE_TEXT,
    MAX_SYMBOL_LENGTH,
    MAX_SYMBOLS,
    as_symbol,
)


def tidied(text: str) -> str:
    """Without a terminal's colour codes, and with single spaces."""
    return " ".join(unicodedata.normalize("NFC", re.sub(r"\x1b\[[\d;]*m", "", text)).split())


def event_symbols(cells: Cells) -> tuple[list[str], int]:
    """The symbols of as many rows as a stream holds, and how many rows that is."""
    symbols: dict[str, str] = {}
    taken: set[str] = set()
    shown: list[str] = []
    length = 0
    for row, text in enumerate(cells.texts):
        if not text:
            continue
        name = tidied(text)
        if name not in symbols:
            if len(symbols) == MAX_SYMBOLS:
                raise ValueError(
                    f"{brief(cells.name)} has more than {MAX_SYMBOLS:,} different entries, the "
                    "limit for symbols. Choose a column of numbers, or of names that recur."
                )
            symbols[name] = _unused(as_symbol(name), taken)
            taken.add(symbols[name])
        length += len(symbols[name]) + 1
        if len(shown) == MAX_SEQUENCE_STEPS or length > MAX_SEQUENCE_TEXT:
            return shown, row
        shown.append(symbols[name])
    return shown, len(cells)


def _unused(symbol: str, taken: set[str]) -> str:
    """Names that differ stay different, even if they were shortened or respelt alike."""
    found, copies = symbol, 1
    while found in taken:
        copies += 1
        found = f"{symbol[: MAX_SYMBOL_LENGTH - 5]}~{copies}"
    return found


def event_stream(cells: Cells) -> SymbolStream:
    symbols, _ = event_symbols(cells)
    if len(symbols) < 2:
        raise ValueError(f"{brief(cells.name)} needs at least two entries to run as symbols.")
    return SymbolStream(sequences=" ".join(symbols))


def report(cells: Cells, notes: Notes) -> None:
    notes.about(
        "value", cells.lines[cells.texts == ""], "No event in ROWS: nothing is shown there."
    )
    try:
        symbols, rows = event_symbols(cells)
    except ValueError as error:  # The table is still worth having, to choose another column from.
        notes.assume(str(error))
    else:
        text = f"The stream leaves out the last ROWS: it is full after {len(symbols):,} events."
        notes.about("skipped", cells.lines[rows:], text)

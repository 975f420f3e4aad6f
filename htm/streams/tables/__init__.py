"""One reader for tables as people save them.

`sources` turns any input into rows of text, `layout` finds the table among the first of them, and
`choice` picks its columns. `body` collects those, and `values`, `times` and `events` read them.
"""

from htm.streams.tables.findings import AmbiguousTable, Column, Note
from htm.streams.tables.limits import MAX_BYTES, MAX_ROWS, TableTooLarge
from htm.streams.tables.reader import read_table
from htm.streams.tables.table import Table

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "AmbiguousTable",
    "Column",
    "Note",
    "Table",
    "TableTooLarge",
    "read_table",
]

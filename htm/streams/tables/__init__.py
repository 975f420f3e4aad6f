"""One reader for tables as people save them.

`sources` turns any input into rows of text, `layout` finds the table among the first of them, and
`candidates` and `choice` judge its columns. `body` collects those, `values` and `parts` read them,
`grouping` finds several series among the rows, and `records` puts each in one unit and in order.
`reader` does all that for a `Table`, and `columns` for several columns of measurements.
"""

from htm.streams.tables.columns import Columns, read_columns
from htm.streams.tables.findings import AmbiguousTable, Column, Note
from htm.streams.tables.limits import MAX_BYTES, MAX_ROWS, TableTooLarge
from htm.streams.tables.reader import read_table
from htm.streams.tables.table import Table

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "AmbiguousTable",
    "Column",
    "Columns",
    "Note",
    "Table",
    "TableTooLarge",
    "read_columns",
    "read_table",
]

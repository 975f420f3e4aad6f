"""One reader for tables as people save them.

`sources` turns any input into rows of text, `layout` finds the table among the first of them,
`gathering` collects its columns and `candidates` judges them. `body` chooses and reads the times
and values, `grouping` finds several series among the rows, and `table` puts each in order.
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

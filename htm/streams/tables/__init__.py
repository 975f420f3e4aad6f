"""One reader for tables as people save them."""

from htm.streams.tables.reader import read_table
from htm.streams.tables.table import MAX_BYTES, MAX_ROWS, AmbiguousTable, Column, Note, Table

__all__ = ["MAX_BYTES", "MAX_ROWS", "AmbiguousTable", "Column", "Note", "Table", "read_table"]

"""How the commands print."""

import textwrap
from collections.abc import Iterable

_WIDTH = 100
_SECOND_COLUMN = 27


def print_wrapped(lines: Iterable[str]) -> None:
    """A line that is indented as a table's row wraps under its second column."""
    for line in lines:
        indent = " " * (_SECOND_COLUMN if line[:4].isspace() else 2)
        print(textwrap.fill(line, _WIDTH, subsequent_indent=indent))

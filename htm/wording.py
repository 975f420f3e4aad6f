"""Small phrases that the library, the page and the command line share."""

from typing import Any

import param


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "cell"), counted(2048, "column")
    ('1 cell', '2,048 columns')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def summed_up(shown: Any) -> str:
    """The plain `repr` of an object whose `facts` also head its drawing."""
    return f"<{type(shown).__name__}: {', '.join(shown.facts())}>"


def value_label(declared: param.Parameter, value: Any) -> str:
    """A setting's value as users read it."""
    if isinstance(declared, param.Selector):
        return next(label for label, each in declared.get_range().items() if each == value)
    if isinstance(declared, param.Boolean):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)

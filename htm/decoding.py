"""Turns a file's bytes into text."""

from htm.errors import InputError
from htm.fields import brief

_USUAL = ("utf-8", "cp1252", "latin-1")  # The last fits any bytes, so nothing is left to chance.


def decoded(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text and its encoding, which a byte-order mark overrules.

    >>> decoded(b"20 \\xb0C"), decoded("20 °C".encode("utf-16"))[0]
    (('20 °C', 'cp1252'), '20 °C')
    """
    from bs4 import UnicodeDammit

    found = UnicodeDammit(content, user_encodings=[encoding or "utf-8", *_USUAL])
    if encoding and len(found.tried_encodings) > 1:
        raise InputError(f"The text is not in {brief(encoding)}. Choose another encoding.")
    return found.unicode_markup or "", found.original_encoding or "utf-8"

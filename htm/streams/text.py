"""Reads sequences as people type them."""

import unicodedata
from collections.abc import Collection

import regex

from htm.fields import brief

MAX_TEXT = 20_000
MAX_SYMBOLS = 1_000
MAX_SYMBOL_LENGTH = 60

Sequences = tuple[tuple[str, ...], ...]

_BETWEEN_SEQUENCES = regex.compile(r"[/／\n\r]")
_WORD = regex.compile(r"[^\s,，、،\u200b\ufeff\p{Cc}\p{Cs}]+")


def _lines(text: str) -> list[list[str]]:
    if len(text) > MAX_TEXT:
        raise ValueError(f"The text has {len(text):,} characters. The limit is {MAX_TEXT:,}.")
    return [
        _WORD.findall(line) for line in _BETWEEN_SEQUENCES.split(unicodedata.normalize("NFC", text))
    ]


def _letters(word: str) -> list[str]:
    """What a reader sees as single letters, however many code points each takes."""
    return regex.findall(r"\X", word)


def checked_symbol(symbol: object) -> str:
    if not isinstance(symbol, str) or not _WORD.fullmatch(symbol):
        raise ValueError(f"A symbol is one word or letter, not {brief(symbol)}.")
    if len(symbol) > MAX_SYMBOL_LENGTH:
        raise ValueError(f"{brief(symbol)} is longer than {MAX_SYMBOL_LENGTH} characters.")
    return symbol


def parse_sequences(text: str) -> Sequences:
    """One sequence to a line, or between slashes. A line without spaces is read letter by letter.

    >>> parse_sequences("ABC / the cat, sat")
    (('A', 'B', 'C'), ('the', 'cat', 'sat'))
    """
    lines = [_letters(words[0]) if len(words) == 1 else words for words in _lines(text) if words]
    symbols = {checked_symbol(symbol) for line in lines for symbol in line}
    if len(symbols) > MAX_SYMBOLS:
        raise ValueError(f"The text has {len(symbols):,} symbols. The limit is {MAX_SYMBOLS:,}.")
    return tuple(map(tuple, lines))


def parse_feed(text: str, known: Collection[str]) -> list[tuple[str, bool]]:
    """Symbols typed to be fed next, each with whether a slash put a boundary before it.

    A lone new word is spelt out only where all the known symbols are letters.

    >>> parse_feed("C / AB", known="ABC")
    [('C', False), ('A', True), ('B', False)]
    """
    spelling = all(len(_letters(symbol)) == 1 for symbol in known)
    fed = []
    for number, words in enumerate(_lines(text)):
        symbols = _letters(words[0]) if spelling and len(words) == 1 else words
        fed += [(checked_symbol(s), number > 0 and i == 0) for i, s in enumerate(symbols)]
    return fed

"""Saves a matplotlib figure as a file in which every text is what was given."""

import io
import logging
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Literal

import matplotlib
from matplotlib import font_manager
from matplotlib.text import Text

FileFormat = Literal["svg", "pdf", "png"]

_FONTS = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans")  # The last comes with matplotlib.
_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # Or "$5 to $10" would be a formula.
    "font.size": 8.5,
    "svg.fonttype": "none",  # Text stays text, which can be edited and searched.
    "pdf.fonttype": 42,  # Journals refuse the default, Type 3.
    "svg.hashsalt": "htm",  # With no date either, the same figure gives the same file.
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_NOT_IN_XML = re.compile("[\x00-\x09\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_lock = threading.RLock()  # Matplotlib's settings are global.

logging.getLogger("fontTools.subset").setLevel(logging.ERROR)  # It lists the tables that it drops.


@contextmanager
def drawing() -> Iterator[None]:
    """Make and save a figure within this. The user's own matplotlib style does not reach it."""
    with _lock, matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS | {"font.family": fonts_for("")})
        warnings.filterwarnings("ignore", "Glyph .* missing")  # It is drawn as a placeholder.
        yield


def printable(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def fonts_for(text: str) -> list[str]:
    """The usual fonts, then installed ones for the characters that those lack."""
    installed = _font_files()
    usual = [name for name in _FONTS if name in installed]
    others = (_font_with(character) for character in text if not character.isascii())
    return list(dict.fromkeys([*usual, *filter(None, others), "sans-serif"]))


@cache
def _font_files() -> dict[str, str]:
    regular = [
        f for f in font_manager.fontManager.ttflist if (f.style, f.weight) == ("normal", 400)
    ]
    regular.sort(key=lambda font: (font.name not in _FONTS, "Sans" not in font.name, font.name))
    return {font.name: font.fname for font in regular if "Last Resort" not in font.name}


@cache
def _characters_of(file: str) -> frozenset[int]:
    return frozenset(font_manager.get_font(file).get_charmap())


def _font_with(character: str) -> str | None:
    files = _font_files().items()
    return next((name for name, file in files if ord(character) in _characters_of(file)), None)


def saved(figure: Any, file_format: FileFormat, **options: Any) -> bytes:
    for text in figure.findobj(Text):
        fonts = dict.fromkeys([*text.get_fontfamily(), *fonts_for(text.get_text())])
        text.set(text=printable(text.get_text()), fontfamily=sorted(fonts, key="sans-serif".__eq__))
    file = io.BytesIO()
    figure.savefig(file, format=file_format, dpi=200, metadata=_UNDATED[file_format], **options)
    return file.getvalue()

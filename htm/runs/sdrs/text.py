"""SDRs as text: one to a line, or each in brackets."""

import io
import json
import re
from collections.abc import Iterator

import numpy as np

from htm.errors import InputError
from htm.fields import brief
from htm.runs.sdrs.matrices import NotSDRs, Readings, Rows, choose, rows_of
from htm.runs.sdrs.recording import require_steps
from htm.streams.codes import Array

RESET_NAMES = ("reset", "resets", "boundary", "boundaries", "starts")
SEQUENCE_NAMES = ("sequence", "sequence_id", "sequence_ids", "seq", "seq_id")

_SEPARATORS = str.maketrans(dict.fromkeys(',;"', " "))
_COMMENT = re.compile(r"^[ \t]*#.*\n?|#.*", re.MULTILINE)
_BRACKETED = re.compile(r"\[([^\[\]]*)\]")
_BETWEEN_BRACKETS = re.compile(r'(?:[\s,;"\[\]]|reset)*', re.IGNORECASE)
_BOUNDARY = re.compile(r"\]|\n\s*\n|reset", re.IGNORECASE)
_BITS = re.compile(r"0[01]{2,}|[01]{7,}")  # No column is written so.
_TRUTHS = {"False": 0, "FALSE": 0, "false": 0, "True": 1, "TRUE": 1, "true": 1}
_NARROWEST = 4  # Fewer numbers to every line are more likely to be a table of measurements.

Line = tuple[int, str]  # Its number, and its text. Empty text is a boundary.


def read(content: bytes, readings: Readings) -> tuple[Rows, Array]:
    """The rows, and whether a sequence starts at each."""
    text = content.decode(json.detect_encoding(content), "replace")
    text = io.StringIO(text, newline=None).read()
    first = _COMMENT.sub("", text[:10_000]).lstrip('" \t\n').partition("\n")[0]
    words = re.sub(r"[\[\]]", " ", first).translate(_SEPARATORS).split()
    bracketed = first.startswith("[") and all(map(_is_number, words[:8]))  # And so no log's line.
    lines = list(_in_brackets(text) if bracketed else _plain_lines(text))
    filled = [place for place, (_, words) in enumerate(lines) if words]
    if not filled:
        raise InputError("There are no inputs.")
    resets = np.diff(filled, prepend=-2) > 1
    lines = [lines[place] for place in filled]
    names = None if bracketed else _header(lines, readings)
    if names is not None:
        lines, resets = lines[1:], resets[1:]
    try:
        rows, marked = _rows(lines, names, readings, bracketed)
    except NotSDRs as error:
        if bracketed or (names is None and _lists_columns(lines[0][1])):  # A slip, and no table.
            raise InputError(str(error)) from None
        raise
    return rows, resets | marked


def _lists_columns(line: str) -> bool:
    words = line.translate(_SEPARATORS).split()
    return bool(_BITS.fullmatch(line)) or (
        len(words) >= _NARROWEST and all(map(str.isdecimal, words))
    )


def _rows(
    lines: list[Line], names: list[str] | None, readings: Readings, bracketed: bool
) -> tuple[Rows, Array]:
    """With the boundaries that a named column marks."""
    as_bits = any(_BITS.fullmatch(text.strip()) for _, text in lines)
    parsed = [_bits(line) if as_bits else _numbers(line) for line in lines]
    marked = np.zeros(len(lines), bool)
    values, sizes = np.concatenate(parsed), np.array([row.size for row in parsed])
    del parsed
    if names is not None and (sizes == len(names)).all():
        values, sizes, marked = _named_columns(values.reshape(sizes.size, -1), names)
    elif names is not None and not all(name[-1:].isdigit() for name in names):
        raise InputError("Its lines do not all have as many numbers as its header has names.")
    if not bracketed and sizes.min() == sizes.max() < _NARROWEST:
        if (values != np.rint(values)).any():
            raise NotSDRs("It holds measurements, and an SDR is made of whole numbers.")
        choose(readings, "With so few numbers to a line, this may be a table.", "sparse", "dense")
    return rows_of(values, sizes, readings, lambda row: f"Line {lines[row][0]:,}"), marked


def _plain_lines(text: str) -> Iterator[Line]:
    for number, line in enumerate(io.StringIO(text), 1):
        require_steps(number // 2)  # Every other line may be a boundary.
        words, comment, _ = line.partition("#")
        bare = words.translate(_SEPARATORS).strip()
        if bare or not comment:
            yield number, words.rstrip("\n") if bare and bare.lower() != "reset" else ""


def _in_brackets(text: str) -> Iterator[Line]:
    """JSON, JSON Lines, or arrays as Python prints them, which may run over several lines."""
    text = _COMMENT.sub("", text)
    require_steps(text.count("[") // 2)
    if text.count("[") != text.count("]"):
        raise InputError("Its brackets do not match. Is it cut short?")
    number, end = 1, 0
    for found in [*_BRACKETED.finditer(text), None]:
        between = text[end : found.start() if found else None]
        number += between.count("\n")
        if not _BETWEEN_BRACKETS.fullmatch(between):
            raise NotSDRs(
                f"Line {number:,} has {brief(between.strip())} outside an SDR's brackets."
            )
        if _BOUNDARY.search(between):
            yield number, ""
        if found:
            yield number, found[1] or " "
            number, end = number + found[1].count("\n"), found.end()


def _bits(line: Line) -> Array:
    number, text = line
    bits = np.frombuffer(text.strip().encode(), np.uint8) - ord("0")
    if (bits > 1).any():
        raise NotSDRs(f"Line {number:,} is not a string of zeros and ones, as others are.")
    return bits


def _numbers(line: Line) -> Array:
    number, text = line
    words = text.translate(_SEPARATORS).split()
    try:
        with np.errstate(over="ignore"):
            return np.array([_TRUTHS.get(word, word) for word in words], np.float32)
    except ValueError:
        odd = next(word for word in words if not _is_number(word))
        raise NotSDRs(f"Line {number:,} has {brief(odd)}, which is not a number.") from None


def _is_number(word: str) -> bool:
    try:
        float(_TRUTHS.get(word, word))
    except ValueError:
        return False
    return True


def _header(lines: list[Line], readings: Readings) -> list[str] | None:
    """The names in the first line, if it is a header. That of a row number is empty."""
    first = lines[0][1]
    words = first.translate(_SEPARATORS).lower().split()
    if "no-header" in readings or len(lines) == 1:
        return None
    index = [""] if first.startswith((",", ";", '"",')) else []  # As pandas and R write one.
    if "header" in readings:
        return index + words
    if index or not all(map(_is_number, words)):
        if len(words) < _NARROWEST or not all(map(_is_sdr_name, words)) or len(_stems(words)) > 1:
            raise NotSDRs(
                f"Its first line, {brief(first)}, is neither an SDR nor a header of SDRs."
            )
        return index + words
    counts_up = len(words) > 2 and words == list(map(str, range(len(words))))
    if not counts_up or "," not in first or any(text == first for _, text in lines[1:]):
        return None
    second = _numbers(lines[1])
    if second.size != len(words):
        return None
    if second.max() <= 1:
        return words
    question = "The first line counts up from 0, as the header that pandas writes does."
    return words if choose(readings, question, "header", "no-header") == "header" else None


def _is_sdr_name(name: str) -> bool:
    return not name or name[-1].isdigit() or name in (*RESET_NAMES, *SEQUENCE_NAMES)


def _stems(names: list[str]) -> set[str]:
    """Such as "bit" for bit0, bit1 and bit2."""
    return {name.rstrip("0123456789") for name in names if name[-1].isdigit()}


def _named_columns(table: Array, names: list[str]) -> tuple[Array, Array, Array]:
    """The values and sizes of the SDRs alone, and the boundaries that other columns mark."""
    resets, kept = np.zeros(len(table), bool), []
    for place, name in enumerate(names):
        if name in RESET_NAMES:
            resets |= table[:, place] != 0
        elif name in SEQUENCE_NAMES:
            resets[1:] |= np.diff(table[:, place]) != 0
        elif name:
            kept.append(place)
    return table[:, kept].ravel(), np.full(len(table), len(kept)), resets

"""The points of the Points bench: where they come from, and what a visitor draws or erases."""

import base64
import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from explorer.pages.novelty.own_file import PRINCIPAL, OwnFile
from explorer.views.novelty.drawing import Window
from htm.novelty import Example, Split, plane
from htm.novelty.rows import Floats

MOST_POINTS = 2_000
MOST_MARKS = 1_000  # Drawn points, and strokes of the eraser. Each takes 4 characters of a link.
ERASER = 0.03  # Its radius, as a share of the window's side.
FRESH_ROWS = 1_000
_LEVELS = 2**12 - 1
_WIDE, _CLOSE = 1.7, 1.2  # Times the cloud's size. The first leaves room for strewn outliers.


def _none() -> Floats:
    return np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Cloud:
    """`fresh` normal points set thresholds. `normal` and `novel` ones then test them.

    `window` holds every point, and places what is drawn by hand. `close` shows the cloud larger.
    """

    window: Window
    train: Floats = field(default_factory=_none)
    normal: Floats = field(default_factory=_none)
    novel: Floats = field(default_factory=_none)
    fresh: Floats | None = None
    outliers: int = 0  # The last so many of `train`.
    axes: tuple[str, str] = ("x", "y")
    note: str = ""
    close: Window | None = None

    def edited(
        self, drawn: str, erased: str, outliers: int, clump: bool, seed: int, wide: bool
    ) -> "Cloud":
        """With the window that is shown. Of a cloud changed by hand, no fresh points are known."""
        kept = self.train[~rubbed_out(self.window.shares(self.train), unpacked(erased))]
        train = np.vstack([kept, self.window.places(unpacked(drawn))])
        cloud = replace(self, fresh=None, normal=_none()) if drawn or erased else self
        if self.close and not (wide or outliers) and self.close.holds(train).all():
            cloud = replace(cloud, window=self.close)
        if not len(train):
            return replace(cloud, train=train)
        added = plane.outliers(self.train if len(self.train) else train, outliers, seed, clump)
        return replace(cloud, train=np.vstack([train, added]), outliers=outliers)


def blank() -> Cloud:
    return Cloud(Window(np.full(2, -3.0), np.full(2, 6.0)))


def of_example(example: Example, seed: int, rows: int) -> Cloud:
    """The window is that of the usual draw, so that what was drawn by hand stays in place."""
    split, usual = example.draw(seed, rows), example.draw()
    fresh, tests = (example.draw(seed + n, FRESH_ROWS) for n in (1, 2))
    window, close = _window(usual.train, usual.test, _WIDE), _window(usual.train, _none(), _CLOSE)
    normal, novel = tests.test[~tests.novel], split.test[split.novel]
    telling = close.holds(novel[:1]).all()  # The probe starts on the first novel point.
    cloud = Cloud(window, split.train, normal, novel, fresh.test[~fresh.novel])
    return replace(cloud, close=close) if telling else cloud


def of_file(own: OwnFile) -> Cloud:
    table, picks = own.data, [own.choices[name].now for name in ("across", "up")]
    values, notes = table.values, []
    if min(picks) < 0:
        flat = plane.project(values)
        values = np.hstack([values, flat.points[:, ::-1]])
        notes.append(f"The two principal axes hold {flat.share:.0%} of the variance.")
    if len(table.names) > 2:
        notes.append("The detectors see only this plane. The leaderboard uses every column.")
    points = values[:, picks]
    train, normal, novel = points, _none(), _none()
    if len(table.classes()) > 1:
        split = Split.labelled(points, table.labels, own.choices["normal"].now)
        train, normal, novel = split.train, split.test[~split.novel], split.test[split.novel]
        notes.append("Every other normal row is learnt, and the rest are test points.")
    if len(train) > MOST_POINTS:
        notes.append(f"{MOST_POINTS:,} of {len(train):,} rows are learnt, evenly spread.")
    train, normal, novel = (_at_most(each) for each in (train, normal, novel))
    across, up = ((*table.names, *PRINCIPAL[::-1])[pick][:40] for pick in picks)
    window = _window(train, np.vstack([normal, novel]), _WIDE, square=False)
    close = None if len(novel) else _window(train, normal, _CLOSE, square=False)
    return Cloud(window, train, normal, novel, axes=(across, up), note=" ".join(notes), close=close)


def _at_most(rows: Floats) -> Floats:
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), MOST_POINTS)).astype(int)]


def _window(train: Floats, test: Floats, margin: float, square: bool = True) -> Window:
    middle, reach = (train.min(0) + train.max(0)) / 2, margin * np.ptp(train, axis=0) / 2
    corners = np.vstack([middle - reach, middle + reach, test])
    middle, span = (corners.min(0) + corners.max(0)) / 2, 1.1 * np.ptp(corners, axis=0)
    span = np.where(span > 1e-9 * np.abs(middle), span, np.maximum(1, np.abs(middle)))
    span = np.full(2, span.max()) if square else span
    return Window(middle - span / 2, span)


def rubbed_out(shares: Floats, strokes: Floats) -> Any:
    return (np.linalg.norm(shares[:, None] - strokes, axis=2) < ERASER).any(axis=1)


def packed(shares: Floats) -> str:
    """Places in the picture, from 0 to 1, in four characters each.

    >>> unpacked(packed(np.array([[0, 1], [0.2, 0.4]]))).round(3).tolist()
    [[0.0, 1.0], [0.2, 0.4]]
    """
    across, up = np.rint(shares.clip(0, 1) * _LEVELS).astype(int).T
    joined = (across << 12 | up).tolist()
    return base64.urlsafe_b64encode(b"".join(each.to_bytes(3) for each in joined)).decode()


def unpacked(text: str) -> Floats:
    if len(text) > 4 * MOST_MARKS:
        raise ValueError(f"A drawing holds at most {MOST_MARKS:,} marks. Clear it, or erase some.")
    if not re.fullmatch(r"(?:[\w-]{4})*", text, re.ASCII):
        raise ValueError("The drawing is damaged. Was the link cut short?")
    joined = np.frombuffer(base64.urlsafe_b64decode(text), np.uint8).reshape(-1, 3)
    whole = joined @ np.array([2**16, 2**8, 1])
    return np.column_stack([whole >> 12, whole & _LEVELS]) / _LEVELS

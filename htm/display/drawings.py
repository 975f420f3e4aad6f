"""Saves the shapes that a browser has traced from a panel (see the app's vector-pen.js)."""

import base64
import io
import itertools
import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.image import BboxImage
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox, TransformedPath
from PIL import Image

from htm.display import files
from htm.display.files import FileFormat
from htm.errors import InputError

Shape = dict[str, Any]

_PIXELS_PER_INCH, _POINTS_PER_PIXEL = 96, 0.75
_MOST_CHARACTERS, _MOST_ARTISTS, _MOST_SIDE, _MOST_PIXELS = 8_000_000, 10_000, 20_000, 20_000_000
_CODES = {"M": [Path.MOVETO], "L": [Path.LINETO], "C": [Path.CURVE4] * 3, "Z": [Path.CLOSEPOLY]}
_MARGIN_INCHES = 0.06
_WIDE_FONT_SCALE = 0.88  # Makes matplotlib's own font about as wide as the page's.
_TOO_LARGE = "This panel is too large to save. Show less in it, or make the window smaller."


def drawing_bytes(drawing: str, file_format: FileFormat, cropped: bool = False) -> bytes:
    """`drawing` is JSON: a `width` and a `height` in pixels, and `shapes`."""
    _require(len(drawing) <= _MOST_CHARACTERS)
    content = json.loads(drawing)
    width, height = content["width"], content["height"]
    _require(
        0 < min(width, height) <= max(width, height) <= _MOST_SIDE
        and width * height <= _MOST_PIXELS
    )
    with files.drawing():
        sheet = _Sheet(width, height)
        sheet.add(content["shapes"], Affine2D(), Bbox.from_bounds(0, 0, width, height))
        crop = _inked_area(sheet.figure) if cropped else None
        return files.saved(sheet.figure, file_format, facecolor="white", bbox_inches=crop)


def _inked_area(figure: Figure) -> Bbox | None:
    """In inches, with a narrow margin: a panel is often taller than what it holds."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    inked = np.asarray(canvas.buffer_rgba())[::-1, :, :3].min(axis=2) < 255
    rows, columns = np.flatnonzero(inked.any(axis=1)), np.flatnonzero(inked.any(axis=0))
    if not rows.size:
        return None
    corners = np.array([(columns[0], rows[0]), (columns[-1] + 1, rows[-1] + 1)])
    return Bbox(corners / figure.dpi).padded(_MARGIN_INCHES)


def _require(within_limit: bool) -> None:
    if not within_limit:
        raise InputError(_TOO_LARGE)


def _path(outline: Sequence[Sequence[Any]]) -> Path:
    codes = [code for command, *_ in outline for code in _CODES[command]]
    numbers = [number for _, *coordinates in outline for number in coordinates or (0, 0)]
    return Path(np.reshape(np.array(numbers, float), (-1, 2)), codes)


def _style(shape: Shape) -> object:
    """Neighbours of one style are drawn together, which is many times faster."""
    return {name: value for name, value in shape.items() if name != "outline"}


def _scale(transform: Any) -> float:
    return math.hypot(*transform.get_matrix()[:2, 0])


class _Sheet:
    """A figure whose coordinates are the panel's pixels, from the top left."""

    def __init__(self, width: float, height: float) -> None:
        self.figure = Figure((width / _PIXELS_PER_INCH, height / _PIXELS_PER_INCH))
        shares = Affine2D().translate(0, -height).scale(1 / width, -1 / height)
        self._to_figure = shares + self.figure.transFigure
        self._artists = self._pixels = 0

    def add(self, shapes: Sequence[Shape], outer: Any, outer_box: Bbox) -> None:
        """`outer` takes the shapes' coordinates to the sheet's, and `outer_box` is what shows."""
        for _, group in itertools.groupby(shapes, _style):
            shape, *others = group
            box, clip = outer_box, shape["clip"] or {}
            if clip:
                corners = outer.transform(np.reshape(clip["box"], (2, 2)))
                if (common := Bbox.intersection(box, Bbox(corners))) is None:
                    continue
                box = common
            placed = Affine2D.from_values(*shape.get("matrix", (1, 0, 0, 1, 0, 0))) + outer
            if shape["kind"] == "group":
                self.add(shape["shapes"], placed, box)
            elif artist := self._artist([shape, *others], placed, box):
                self._artists += 1
                _require(self._artists <= _MOST_ARTISTS)
                self.figure.add_artist(artist)
                artist.set(zorder=0, clip_on=True, clip_box=TransformedBbox(box, self._to_figure))
                if outline := clip.get("outline"):
                    artist.set_clip_path(TransformedPath(_path(outline), outer + self._to_figure))

    def _artist(self, shapes: Sequence[Shape], placed: Any, box: Bbox) -> Any:
        match shapes[0]["kind"]:
            case "text":
                return self._text(shapes[0], placed, box)
            case "image":
                return self._image(shapes[0], placed)
        return self._paths(shapes, placed)

    def _paths(self, shapes: Sequence[Shape], placed: Any) -> PathCollection:
        first, paths = shapes[0], [_path(shape["outline"]) for shape in shapes]
        drawn = PathCollection(paths, transform=placed + self._to_figure)
        if first["kind"] == "fill":
            drawn.set(facecolor=[first["colour"]], linewidth=0)
            return drawn
        dashes = [length / first["width"] for length in first["dash"]]
        drawn.set(
            facecolor="none",
            edgecolor=[first["colour"]],
            linewidth=first["width"] * _scale(placed) * _POINTS_PER_PIXEL,
            linestyle=[(0, dashes)] if any(dashes) else "-",
            capstyle={"square": "projecting"}.get(first["cap"], first["cap"]),
            joinstyle=first["join"],
        )
        return drawn

    def _text(self, shape: Shape, placed: Any, box: Bbox) -> Any:
        """The file's font is not the page's, so a text shrinks if it would outgrow its place."""
        text = files.printable(shape["text"])
        (x, y), (ahead_x, ahead_y) = placed.transform([(0, 0), (1, 0)])
        if not text.strip() or not box.padded(shape["size"] * _scale(placed) / 2).contains(x, y):
            return None
        font = FontProperties(
            family=[*(["DejaVu Sans Mono"] if shape["monospace"] else []), *files.fonts_for(text)],
            style="italic" if shape["italic"] else "normal",
            weight="bold" if shape["bold"] else "normal",
            size=shape["size"],
        )
        width, _, _ = text_to_path.get_text_width_height_descent(text, font, ismath=False)
        usual = _WIDE_FONT_SCALE if font.get_family()[0] == "DejaVu Sans" else 1
        shrink = min(usual, shape["width"] / width) if width else usual
        font.set_size(shape["size"] * shrink * _scale(placed) * _POINTS_PER_PIXEL)
        return Text(
            x,
            y,
            text,
            transform=self._to_figure,
            fontproperties=font,
            color=shape["colour"],
            horizontalalignment=shape["align"],
            rotation=-math.degrees(math.atan2(ahead_y - y, ahead_x - x)),
            rotation_mode="anchor",
        )

    def _image(self, shape: Shape, placed: Any) -> BboxImage:
        image = Image.open(io.BytesIO(base64.b64decode(shape["png"])), formats=["PNG"])
        (left, top), (right, bottom) = placed.transform([(0, 0), (1, 1)])
        self._pixels += image.width * image.height
        _require(self._pixels <= _MOST_PIXELS)
        pixels = np.asarray(image.convert("RGBA"))
        pixels = pixels[:: 1 if top < bottom else -1, :: 1 if left < right else -1]
        box = Bbox(np.sort([(left, top), (right, bottom)], axis=0))
        place = TransformedBbox(box, self._to_figure)
        return BboxImage(place, data=pixels, alpha=shape["opacity"], interpolation="nearest")

"""Widgets made from the declarations of settings."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import panel as pn
import panel_material_ui as pmui
import param

from htm.fields import Fields

COMPACT = {"size": "small", "sizing_mode": "stretch_width"}
_TEXT = {"fontSize": "13px", "color": "var(--ink)"}
_SLIDER = {"& .MuiFormLabel-root": _TEXT, "& .MuiSlider-root": {"padding": "9px 0"}}


def text(words: str = "", *, bold: bool = False, **params: Any) -> pn.pane.Str:
    """A paragraph of plain text, never read as markup."""
    style = (
        "pre { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; "
        f"font: {'700 13px' if bold else '12px'}/1.35 Roboto, system-ui, sans-serif; "
        f"color: var(--{'ink' if bold else 'muted'}); }}"
    )
    params = {"sizing_mode": "stretch_width", "margin": (2, 10), **params}
    return pn.pane.Str(words, stylesheets=[style], **params)


def number_box(label: str, value: float, **params: Any) -> pmui.TextInput:
    """Read it with `typed_number`.

    Material's own number box ignores a second Enter, and tells its value after a quick click.
    """
    return pmui.TextInput(label=label, value=str(value), **params)


def typed_number(words: str) -> Any:
    """Text that is no number is passed on, for its field to refuse by name.

    >>> [typed_number(words) for words in ("12", " .5", "0,25", "20,000", "1,5", "x")]
    [12, 0.5, 0.25, 20000, '1,5', 'x']
    """
    plain = re.sub(r"^0,", "0.", words.strip())
    if re.fullmatch(r"\d{1,3}(,\d{3})+", plain):
        plain = plain.replace(",", "")
    for kind in (int, float):
        with suppress(ValueError):
            return kind(plain)
    return words


def widget_for(declared: param.Parameter, *, slider: bool = False, **params: Any) -> Any:
    """A number gets a box for typing any value, unless a `slider` is asked for."""
    params = {"label": declared.label, "margin": (6, 10), **COMPACT, **params}
    if isinstance(declared, param.Boolean):
        return pmui.Switch(value=declared.default, **params)
    if isinstance(declared, param.Selector):
        return pmui.Select(options=declared.get_range(), value=declared.default, **params)
    if isinstance(declared, param.String):
        # Without a length of its own, the box would silently cut what is pasted.
        return pmui.TextAreaInput(value=declared.default, max_length=10**6, **params)
    if not slider:
        return number_box(value=declared.default, **params)
    params = {"value": declared.default, "step": declared.step or 1, **params}
    start, end = declared.get_soft_bounds()
    if isinstance(declared, param.Integer):
        return pmui.IntSlider(start=start, end=end, sx=_SLIDER, **params)
    return pmui.FloatSlider(start=start, end=end, format="0.00[00]", sx=_SLIDER, **params)


class Controls:
    """Widgets for the fields of one kind of settings. A field may have several.

    `on_change(name, value)` hears what the visitor sets, and never what `show` sets.
    """

    def __init__(self, kind: type[Fields], on_change: Callable[[str, Any], object]) -> None:
        self._kind, self._on_change = kind, on_change
        self._widgets: list[tuple[str, Any]] = []
        self._values: Mapping[str, Any] = {}
        self._showing = False

    def widget(self, name: str, **options: Any) -> Any:
        """A new widget for this field. `options` go to `widget_for`."""
        return self.adopt(name, widget_for(self._kind.param[name], **options))

    def adopt(self, name: str, widget: Any) -> Any:
        """Let a widget made elsewhere stand for this field."""
        self._widgets.append((name, widget))
        self._set(name, widget)
        widget.param.watch(lambda event: self._heard(name, event.new), "value")
        return widget

    def explained(self, names: Iterable[str]) -> Iterator[Any]:
        """Each field's widget, followed by its meaning and source."""
        for name in names:
            yield self.widget(name, margin=(12, 10, 0, 10))
            yield text(self._kind.param[name].doc)

    def show(self, values: Mapping[str, Any]) -> None:
        self._values = values
        with self._quietly():
            for name, widget in self._widgets:
                self._set(name, widget)

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        self._showing = True
        try:
            yield
        finally:
            self._showing = False

    def _set(self, name: str, widget: Any) -> None:
        value = self._values.get(name, widget.value)
        if isinstance(widget, pmui.TextInput):
            value = str(value)
        if value != widget.value:
            if isinstance(widget, pmui.IntSlider | pmui.FloatSlider):
                widget.end = max(widget.end, value)
            widget.value = value

    def _heard(self, name: str, value: Any) -> None:
        if self._showing:
            return
        if isinstance(value, str) and isinstance(self._kind.param[name], param.Number):
            value = typed_number(value)
        self._on_change(name, value)

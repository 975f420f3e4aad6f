"""The app's colours. CSS and canvases read them as variables: `var(--ink)`, `var(--card)` …"""

from typing import Any

from htm.display.palette import DARK, LIGHT

HEADER = "#1c2430"

# For what positions itself in the window's own pixels, and so cannot be enlarged by CSS.
UNZOOMED = {"zoom": "var(--unzoom, 1)"}


def colours(dark: bool) -> dict[str, str]:
    return DARK if dark else LIGHT


def material_theme() -> dict[str, Any]:
    """The same colours for Material's widgets, in light and dark, set compactly."""
    return {
        mode: {
            "palette": {
                "primary": {"main": colour["blue"]},
                "background": {"default": colour["page"], "paper": colour["card"]},
                "text": {"primary": colour["ink"], "secondary": colour["muted"]},
            },
            "typography": {"fontSize": 13, "button": {"textTransform": "none"}},
            "shape": {"borderRadius": 6},
            "components": {
                "MuiButton": {"styleOverrides": {"root": {"fontSize": "13px !important"}}},
                "MuiFormLabel": {"styleOverrides": {"root": {"fontSize": "13px"}}},
                "MuiPopover": {"styleOverrides": {"root": UNZOOMED}},
                "MuiTooltip": {"styleOverrides": {"popper": UNZOOMED}},
                "MuiMenu": {"styleOverrides": {"list": {"zoom": "var(--zoom, 1)"}}},
            },
        }
        for mode, colour in (("light", LIGHT), ("dark", DARK))
    }

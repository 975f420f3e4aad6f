"""The app's colours. CSS and canvases read them as variables: `var(--ink)`, `var(--card)` …"""

from typing import Any

LIGHT = {
    "scheme": "light",
    "page": "#eef1f5",
    "card": "#ffffff",
    "line": "#d3dae3",
    "empty": "#e4e9f0",
    "ink": "#17212e",
    "muted": "#556377",
    "faint": "#a9b4c3",
    "blue": "#1564c0",
    "amber": "#f2a01d",
    "brown": "#6e3f00",
    "red": "#c93a16",
    "purple": "#a81d8c",
    "green": "#0b7f5f",
    "notice": "#fdf1da",
}
DARK = {
    "scheme": "dark",
    "page": "#0f141b",
    "card": "#19212c",
    "line": "#334052",
    "empty": "#273242",
    "ink": "#eef2f7",
    "muted": "#a3b0c2",
    "faint": "#5b6a7f",
    "blue": "#5fb0ff",
    "amber": "#e8981a",
    "brown": "#3a2100",
    "red": "#ff7a59",
    "purple": "#f08adb",
    "green": "#45d1a5",
    "notice": "#3d3017",
}
HEADER = "#1c2430"

# For `styles=` of a Panel layout.
CARD = {
    "background": "var(--card)",
    "border": "1px solid var(--line)",
    "border-radius": "8px",
    "box-sizing": "border-box",
}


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

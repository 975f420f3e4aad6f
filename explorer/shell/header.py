"""The bar at the top of the page: its tabs, its menus and their styles."""

from collections.abc import Callable, Iterable, Mapping

import panel_material_ui as pmui

from explorer.kit import palette
from explorer.kit.changing_menu import ChangingMenu

Actions = Mapping[str, Callable[[], object]]

_TAB_STYLE = {
    "minHeight": "44px",
    "& .MuiTab-root": {"minHeight": "44px", "color": "#c3ccd9", "fontSize": "14px"},
    "& .MuiTab-root.Mui-selected": {
        "color": "#fff !important",  # Later releases of the theme make it black in the dark.
        "boxShadow": f"inset 0 -3px {palette.LIGHT['amber']}",
    },
    "& .MuiTabs-indicator": {"display": "none"},  # It is placed before the fonts have loaded.
    "@media (max-width: 1180px)": {"& .MuiTab-root": {"paddingInline": "8px", "minWidth": 0}},
    "@media (max-width: 900px)": {"& .MuiTab-root": {"paddingInline": "6px", "fontSize": "12px"}},
}
# On a narrow screen only the icons are left. The words stay, for a screen reader.
_ICON_ONLY = {
    "fontSize": "0 !important", "minWidth": "36px",
    "& .MuiButton-startIcon": {"margin": 0},
    "& .MuiButton-startIcon > *": {"fontSize": "22px !important"},
    "& .MuiButton-endIcon": {"display": "none"},
}  # fmt: skip
# The width of the window under which a button loses its word. Beside six tabs, a laptop has room
# for two words.
_WORDS_FROM = {"Lessons": 1360, "Export": 1360, "Undo": 1900, "Redo": 1900}
_NO_HEIGHT = {"minHeight": 0, "height": 0}
_PHONE = "@media (max-width: 700px)"  # The tabs get a row of their own.


def _look(label: str) -> dict[str, object]:
    narrow = f"@media (max-width: {_WORDS_FROM.get(label, 1660)}px)"
    style = {"color": "#fff", "whiteSpace": "nowrap", narrow: _ICON_ONLY}
    style["&.Mui-disabled"] = {"color": "#6b7686"}
    return {"label": label, "variant": "text", "margin": 0, "align": "center", "sx": style}


def page_style(header: bool, tabs: bool) -> dict[str, object]:
    """Without its `header`, the bar is still there with no height, since it holds the messages."""
    shown = {} if header else {"display": "none"}
    return {
        "& .MuiAppBar-root": {"color": "#fff", "boxShadow": "none"}
        | {"background": palette.HEADER if header else "none"},
        "& .MuiToolbar-root": {"minHeight": "44px", "paddingInline": "14px", "margin": 0}
        | (
            {_PHONE: {"minHeight": "80px" if tabs else "44px", "paddingInline": 0}}
            if header
            else _NO_HEIGHT
        ),
        "& .MuiToolbar-root > .MuiIconButton-root": {_PHONE: {"alignSelf": "start"}, **shown},
        "& .MuiToolbar-root > .MuiBox-root": {
            "minWidth": 0,  # So that the tabs can scroll.
            _PHONE: {"flexWrap": "wrap-reverse"},
        },
        "& .MuiToolbar-root > .MuiBox-root:has(.title)": {_PHONE: {"display": "none"}},
        "& .title": {"fontSize": "17px", "fontWeight": 700, "whiteSpace": "nowrap", **shown}
        | {"@media (max-width: 1180px)": {"display": "none"}},
        "& .MuiLinearProgress-root": {"display": "none"},  # The busy bar, which is not used.
        "& .main": {"background": "var(--page)"},
    }


def tab_menu(labels: Iterable[str]) -> pmui.TabMenu:
    return pmui.TabMenu(
        items=list(labels),
        variant="scrollable",
        margin=(0, 0, 0, 12),
        sizing_mode="stretch_width",
        styles={"min-width": "0"},
        stylesheets=[
            f"{_PHONE} {{ :host {{ flex: 1 0 100% !important; margin: 0 !important; }} }}"
        ],
        sx=_TAB_STYLE,
    )


def header_button(
    label: str, icon: str, action: Callable[[], object], **params: object
) -> pmui.Button:
    return pmui.Button(icon=icon, on_click=lambda _: action(), **_look(label), **params)


class Menu:
    """A menu in the header, whose entries can be replaced."""

    def __init__(self, label: str, icon: str, actions: Actions) -> None:
        self._menu = ChangingMenu(lambda entry: self._actions[entry](), icon=icon, **_look(label))
        self.widget = self._menu.widget
        self.offer(actions)

    def offer(self, actions: Actions) -> None:
        self._actions = actions
        self._menu.show(actions)

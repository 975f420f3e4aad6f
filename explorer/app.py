"""The shell: the header, its tabs, and the menu that all tabs share."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

import panel as pn
import panel_material_ui as pmui
from panel.util import edit_readonly

from explorer.pages.tab import Export, Tab, Visit
from explorer.views import palette
from explorer.views.notice import Notice

# Name in the address: label, module, class. A module is imported when its tab first opens.
TABS = {
    "memory": ("Sequence memory", "explorer.pages.memory", "MemoryTab"),
    "compare": ("Paper vs code", "explorer.pages.compare", "CompareTab"),
    "dynamics": ("Dipole and habituation", "explorer.pages.dynamics", "DynamicsTab"),
}

_PAGE_STYLE = {
    "& .MuiAppBar-root": {"background": palette.HEADER, "color": "#fff", "boxShadow": "none"},
    "& .MuiToolbar-root": {"minHeight": "44px", "paddingInline": "14px"},
    "& .title": {"fontSize": "17px", "fontWeight": 700, "whiteSpace": "nowrap"},
    "& .main": {"background": "var(--page)"},
}
_TAB_STYLE = {
    "minHeight": "44px",
    "& .MuiTab-root": {"minHeight": "44px", "color": "#c3ccd9", "fontSize": "14px"},
    "& .MuiTab-root.Mui-selected": {"color": "#fff"},
    "& .MuiTabs-indicator": {"background": palette.LIGHT["amber"], "height": "3px"},
}


class Shell:
    """One visitor's page."""

    def __init__(self, visit: Visit, lessons: Sequence[Any] = ()) -> None:
        self.visit, fields = visit, visit.fields
        visit.dark = fields.get("theme") == "dark"
        self._exports: list[Export] = []
        self._body = pn.Column(sizing_mode="stretch_both", styles={"overflow": "auto"})
        self._menu = pmui.TabMenu(
            items=[label for label, _, _ in TABS.values()],
            variant="scrollable",
            margin=(0, 0, 0, 20),
            sizing_mode="stretch_width",
            sx=_TAB_STYLE,
        )
        plain = {"variant": "text", "margin": (0, 4), "align": "center", "sx": {"color": "#fff"}}
        copy = pmui.Button(label="Copy link", icon="link", **plain)
        self._export = pmui.MenuButton(label="Export", icon="download", **plain)
        notice = Notice(text=visit.message)
        self.page = pmui.Page(
            title="HTM Explorer",
            header=[self._menu, copy, self._export, visit.browser, notice],
            main=[self._body],
            dark_theme=visit.dark,
            busy_indicator=None,
            theme_config=palette.material_theme(),
            sx=_PAGE_STYLE,
        )

        # The page follows Panel's busy flag, and walks all its models each time that flips: twice
        # for every message from the browser. A plain value ends the link.
        with edit_readonly(self.page):
            self.page.busy = False

        copy.on_click(lambda _: visit.browser.copy_address())
        self._export.on_click(self._on_export)
        self._menu.param.watch(lambda event: self._choose(event.new), "active")
        self.page.param.watch(lambda event: self._set_theme(event.new), "dark_theme")
        visit.browser.on_msg(lambda event: self._on_browser(event.data))
        visit.param.watch(lambda event: notice.show(event.new), "message", onlychanged=False)
        visit.param.watch(lambda event: self._open(event.new, event.old), "tab")

        self._set_theme(visit.dark)
        wanted = fields.get("tab", "memory")
        if wanted not in TABS:
            visit.tell(f"The link asks for a tab called {wanted[:40]!r}, which does not exist.")
        visit.tab = wanted if wanted in TABS else "memory"

    def close(self) -> None:
        # Bokeh keeps the page's objects for half a minute more, so empty the models now.
        self.visit.worker.close(self.visit.budget.release)
        while self.visit.tabs:
            self.visit.tabs.popitem()[1].close()

    def _choose(self, position: int) -> None:
        self.visit.tab = list(TABS)[position]

    def _open(self, name: str, previous: str) -> None:
        visit = self.visit
        if previous in visit.tabs:
            visit.tabs[previous].hide()
        with pn.io.hold():
            if name not in visit.tabs:
                _, module, class_name = TABS[name]
                tab: Tab = getattr(import_module(module), class_name)(visit)
                visit.tabs[name] = tab
                self._body.append(pn.Column(tab, sizing_mode="stretch_both"))
            for built, holder in zip(visit.tabs, self._body, strict=True):
                holder.visible = built == name
            picture = Export("View as PNG", lambda: visit.browser.download_picture(f"{name}.png"))
            self._exports = [picture, *visit.tabs[name].exports()]
            self._export.items = [{"label": export.label} for export in self._exports]
            self._menu.active = list(TABS).index(name)
            visit.set_fields({"tab": None if name == "memory" else name})

    def _on_export(self, item: dict[str, str]) -> None:
        for export in self._exports:
            if export.label == item["label"]:
                export.start()

    def _set_theme(self, dark: bool) -> None:
        self.visit.dark = dark
        self.visit.browser.colours = palette.colours(dark)
        self.visit.set_fields({"theme": "dark" if dark else None})

    def _on_browser(self, message: dict[str, Any]) -> None:
        if "key" in message and self.visit.tab in self.visit.tabs:
            self.visit.tabs[self.visit.tab].on_key(message["key"], message["down"])
        elif "copied" in message:
            refused = "The browser kept the clipboard shut. Copy the address bar: it is the link."
            self.visit.tell("Link copied." if message["copied"] else refused)

"""The shell: the header, the tabs, and the lesson beside them."""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Any

import panel as pn
import panel_material_ui as pmui
from panel.util import edit_readonly

from explorer.kit import palette
from explorer.pages import link_fields
from explorer.pages.hiding import CONTROLS, read_names
from explorer.pages.tab import Visit
from explorer.shell.header import Menu, header_button, page_style, tab_menu
from explorer.shell.notice import Notice
from explorer.teaching import load_lessons
from explorer.teaching.lesson import Lesson
from explorer.teaching.panel import LessonPanel
from explorer.views.guide.guide import Guide
from htm.fields import brief

# By name in the address. A tab is imported and built when it is first opened.
TABS = {
    "memory": ("Sequence memory", "explorer.pages.memory.tab:MemoryTab"),
    "compare": ("Paper vs code", "explorer.pages.compare.tab:CompareTab"),
    "dynamics": ("Dipole and habituation", "explorer.pages.dynamics.tab:DynamicsTab"),
    "novelty": ("Novelty", "explorer.pages.novelty.tab:NoveltyTab"),
    "data": ("Data streams", "explorer.pages.series.tab:SeriesTab"),
    "reproduce": ("Reproduce", "explorer.pages.reproduce.tab:ReproduceTab"),
}

# Layouts ask about the width of these, so that they answer to zoom and to the lesson's room alike.
_MEASURED = {"container-type": "inline-size", "min-width": "0"}
_ZOOMED = {"zoom": "var(--zoom, 1)", "--unzoom": "calc(1 / var(--zoom, 1))"}
_SPARED_BY_LARGE_TYPE = ["memory.open", "memory.feed", "memory.histogram"]
_LESSON_ABOVE = "@container (max-width: 900px) { :host { flex-direction: column !important; } }"


class Shell:
    """One visitor's page. Without `lessons`, it has those that come with the app."""

    def __init__(self, visit: Visit, lessons: Sequence[Lesson] | None = None) -> None:
        self.visit, fields = visit, visit.fields
        visit.dark = fields.get("theme") == "dark"
        self._lessons = lessons
        self._lesson_panel: LessonPanel | None = None
        both = {"sizing_mode": "stretch_both"}
        self._body = pn.Column(styles={"overflow": "auto", **_MEASURED}, **both)
        self._beside = pn.Row(
            self._body, styles={"min-width": "0"}, stylesheets=[_LESSON_ABOVE], **both
        )
        newcomer = fields.keys().isdisjoint(("hide", "lesson", "type"))
        self._guide = guide = Guide(offer_tour=newcomer, width=0, height=0, margin=0)
        self._tabs = tab_menu(label for label, _ in TABS.values())
        self._present = Menu("Present", "co_present", {})
        self._export = Menu("Export", "download", {})
        helping = {"Take the tour": guide.start_tour, "Glossary and keys": guide.show_glossary}
        menus = [
            header_button("Lessons", "school", self._list_lessons, css_classes=["tour-lessons"]),
            Menu("Help", "help_outline", helping).widget,
            self._present.widget,
            header_button("Copy link", "link", visit.browser.copy_address),
            self._export.widget,
        ]
        menus[0].styles = {"margin-left": "auto"}
        notice = Notice(text=visit.message)
        self.page = pmui.Page(
            title="HTM Explorer",
            header=[self._tabs, *menus, visit.browser, notice, guide],
            main=[pn.Column(self._beside, styles=_ZOOMED | _MEASURED, **both)],
            dark_theme=visit.dark,
            busy_indicator=None,
            theme_config=palette.material_theme(),
        )

        # The page follows Panel's busy flag, and walks all its models each time that flips: twice
        # for every message from the browser. A plain value ends the link.
        with edit_readonly(self.page):
            self.page.busy = False

        self._tabs.param.watch(lambda event: self._choose(event.new), "active")
        self.page.param.watch(lambda event: self._set_theme(event.new), "dark_theme")
        visit.browser.on_msg(lambda event: self._on_browser(event.data))
        guide.on_msg(lambda event: self._on_guide(event.data))
        visit.param.watch(lambda event: notice.show(event.new), "message", onlychanged=False)
        visit.param.watch(lambda event: self._open(event.new, event.old), "tab")

        hiding = visit.hiding
        hiding.hidden = read_names(fields.get("hide", ""), visit.tell)
        hiding.bind("page", "tabs", self._tabs)
        hiding.bind("page", "menus", *menus)
        self.page.sx = page_style(hiding.shows("page", "header"))
        self._set_theme(visit.dark)
        self._set_large(fields.get("type") == "large")
        self._open_link()

    def close(self) -> None:
        # Bokeh keeps the page's objects for half a minute more, so empty the models now.
        self.visit.worker.close(self.visit.budget.release)
        while self.visit.tabs:
            self.visit.tabs.popitem()[1].close()

    def _open_link(self) -> None:
        visit = self.visit
        wanted, unknown = visit.fields.get("tab", "memory"), link_fields.complaints(visit.fields)
        visit.set_fields(dict.fromkeys(link_fields.unknown(visit.fields)))
        if wanted not in TABS:
            visit.tell(f"The link asks for a tab called {brief(wanted)}, which does not exist.")
        if "lesson" in visit.fields:
            self._panel().open_link()
        visit.tab = visit.tab or (wanted if wanted in TABS else "memory")
        if unknown:
            visit.tell("\n".join(filter(None, [visit.message, *unknown])))

    def _panel(self) -> LessonPanel:
        if self._lesson_panel is None:
            self._lesson_panel = LessonPanel(self.visit, self._lessons or load_lessons())
            self._beside.insert(0, self._lesson_panel.card)
        return self._lesson_panel

    def _list_lessons(self) -> None:
        self._guide.offer_tour = False
        self._panel().open_index()

    def _choose(self, position: int) -> None:
        self.visit.tab = list(TABS)[position]

    def _open(self, name: str, previous: str) -> None:
        visit = self.visit
        if previous in visit.tabs:
            visit.tabs[previous].hide()
        with pn.io.hold():
            if name not in visit.tabs:
                visit.tabs[name] = tab = resolve_name(TABS[name][1])(visit)
                self._body.append(pn.Column(tab, sizing_mode="stretch_both"))
            for built, holder in zip(visit.tabs, self._body, strict=True):
                holder.visible = built == name
            exports = {export.label: export.start for export in visit.tabs[name].exports()}
            self._export.offer(
                {"View as PNG": lambda: visit.browser.download_picture(f"{name}.png"), **exports}
            )
            self._tabs.active, self._guide.tab = list(TABS).index(name), name
            visit.set_fields({"tab": None if name == "memory" else name})

    def _set_theme(self, dark: bool) -> None:
        self.visit.dark = dark
        self.visit.browser.colours = palette.colours(dark)
        self.visit.set_fields({"theme": "dark" if dark else None})

    def _set_large(self, large: bool) -> None:
        self.visit.browser.large = large
        self.visit.hiding.spared = _SPARED_BY_LARGE_TYPE if large else []
        self.visit.set_fields({"type": "large" if large else None})
        self._present.offer(
            {
                "Normal type" if large else "Large type": lambda: self._set_large(not large),
                "Hide controls, or embed…": lambda: self._guide.show_sharing(
                    CONTROLS["page"] | CONTROLS[self.visit.tab]
                ),
            }
        )

    def _on_guide(self, message: dict[str, Any]) -> None:
        if "lessons" in message:
            self._list_lessons()
        elif "tour" in message:
            if self._lesson_panel:
                self._lesson_panel.close()
            self.visit.tab = "memory"

    def _on_browser(self, message: dict[str, Any]) -> None:
        if "key" in message and self.visit.tab in self.visit.tabs:
            self.visit.tabs[self.visit.tab].on_key(message["key"], message["down"])
        elif "pictureless" in message:
            self.visit.tell("There is nothing to save as a picture yet.")
        elif "copied" in message:
            refused = "The browser kept the clipboard shut. Copy the address bar: it is the link."
            caveat = "".join(tab.link_caveat() for tab in self.visit.tabs.values())
            self.visit.tell(("Link copied." if message["copied"] else refused) + caveat)

"""The tab's three sections, of which the gallery and the diagnosis are built when first opened."""

from typing import Any

import panel as pn

from explorer.pages.compare import link
from explorer.pages.compare.bench import Bench
from explorer.pages.compare.player import ComparisonPlayer
from explorer.pages.diagnose import DiagnosePanel
from explorer.pages.fields import read_option
from explorer.pages.links import LinkReader
from explorer.pages.tab import Export, Tab, Visit
from explorer.pages.transport import bar, section_menu
from explorer.views import equations
from explorer.views.compare.gallery import GalleryView
from htm.runs import series, traces
from htm.runs.comparison import GALLERY
from htm.runs.comparison.gallery import GROUPS, SOURCES

SECTIONS = {"Compare": "compare", "Gallery": "gallery", "Diagnose": "diagnose"}
# With `contents`, the bar takes a wrapper's children as its own, so that they wrap one by one.
_SHOWN, _HIDDEN = (f":host {{ display: {how}; }}" for how in ("contents", "none"))


class CompareTab(Tab):
    def __init__(self, visit: Visit, **params: Any) -> None:
        super().__init__(visit, **params)
        problems: list[str] = []
        self.bench = bench = Bench(visit, *link.read(visit.fields, problems.append))
        self._sections: dict[str, Any] = {"compare": bench}
        self._holders = {"compare": pn.Column(bench, sizing_mode="stretch_both")}
        self._menu = section_menu(SECTIONS, "compare")
        self._controls = pn.Row(*bench.controls, stylesheets=[_SHOWN])
        self._layout = pn.Column(
            bar(self._menu, self._controls), self._holders["compare"], sizing_mode="stretch_both"
        )
        visit.hiding.watch(self._arrange)
        self._menu.param.watch(lambda event: self._open(event.new), "value")

        views, reader = (
            self._menu.options.values(),
            LinkReader(visit.fields, problems.append, "cmp."),
        )
        self._menu.value = section = reader.take("view", "compare", read_option, views)
        if section == "compare":
            visit.set_fields({"cmp.view": None})
        visit.complain(problems)

    def __panel__(self) -> pn.Column:
        return self._layout

    def fork_from_memory_tab(self) -> None:
        """Compare from the step that the Sequence memory tab is at."""
        memory: Any = self.visit.tabs["memory"]
        player = self.show_bench()
        player.do(player.fork_from, lambda: memory.player.run)

    def show_bench(self) -> ComparisonPlayer:
        self._menu.value = "compare"
        return self.bench.player

    def exports(self) -> list[Export]:
        everything = Export("Gallery as traces", lambda: self._save_traces("gallery", *GALLERY))
        return [*self.bench.exports(), everything]

    def link_caveat(self) -> str:
        return self.bench.link_caveat()

    def on_key(self, key: str, down: bool) -> None:
        if self._menu.value == "compare":
            self.bench.transport.on_key(key, down)

    def hide(self) -> None:
        self.bench.player.do(self.bench.player.halt)

    def _arrange(self) -> None:
        hiding = self.visit.hiding
        diagnosing = "diagnose" not in (*hiding.withheld, *hiding.hidden)
        self._menu.options = {k: v for k, v in SECTIONS.items() if diagnosing or v != "diagnose"}
        self._menu.visible = hiding.shows("compare", "sections")

    def _open(self, name: str) -> None:
        if name not in self._menu.options.values():
            return
        if name != "compare":
            self.hide()
        with pn.io.hold():
            if name not in self._sections:
                self._sections[name] = self._gallery() if name == "gallery" else self._diagnosis()
                self._holders[name] = pn.Column(
                    self._sections[name], sizing_mode="stretch_both", styles={"overflow": "auto"}
                )
                self._layout.append(self._holders[name])
            for built, holder in self._holders.items():
                holder.visible = built == name
            self._controls.stylesheets = [_SHOWN if name == "compare" else _HIDDEN]
            self.visit.set_fields({"cmp.view": None if name == "compare" else name})

    def _gallery(self) -> GalleryView:
        note = f"{SOURCES} {equations.NOTATION}"
        groups: dict[str, Any] = {**GROUPS, "From numbers to forecasts": series.GALLERY.values()}
        view = GalleryView(
            groups, note, sizing_mode="stretch_width", margin=0, css_classes=["picture"]
        )
        view.on_msg(lambda event: self._on_gallery(event.data))
        return view

    def _diagnosis(self) -> Any:
        return pn.Column(DiagnosePanel(self.visit), margin=(8, 0), sizing_mode="stretch_width")

    def _on_gallery(self, message: dict[str, Any]) -> None:
        if (name := message.get("open")) in GALLERY:
            self.bench.player.do(self.bench.player.open, *link.of_scenario(name))
            self._menu.value = "compare"
        elif (name := message.get("trace")) in GALLERY:
            self._save_traces(name, name)
        elif (name := message.get("paper") or message.get("code")) in series.GALLERY:
            self.visit.tab = "data"
            data: Any = self.visit.tabs["data"]
            data.player.do(data.player.open_entry, name, int("code" in message))

    def _save_traces(self, title: str, *names: str) -> None:
        def content() -> bytes:
            return traces.to_bytes(case for name in names for case in GALLERY[name].traces())

        self.visit.worker.submit(lambda: self.bench.download(f"{title}.json.gz", content))

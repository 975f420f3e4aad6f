"""Lets the shell and the lessons drive the tabs in this folder as they drive those on the kit."""

from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from explorer.kit.actions import Measure, action
from explorer.kit.controller import Controller
from explorer.teaching.statements import Action
from explorer.teaching.subjects import subject_for
from explorer.teaching.subjects.subject import Subject


class _Activity:
    def __init__(self, player: Any) -> None:
        self.player = player

    def __getattr__(self, name: str) -> Any:
        return getattr(self.player, "pause" if name in ("stop", "cancel") else name)


class Bridge(Controller):
    def __init__(self, workspace: Any, spec: Any, tab: Any = None) -> None:
        super().__init__(workspace, spec)
        self._tab, self._start = tab, dict[str, str]()
        if not spec.lessons:
            return
        kind = subject_for(spec.name)
        if tab is None:
            self.subject: Subject = kind.offstage(workspace.jobs)
        else:
            self.subject = kind(tab.bench.player if spec.name == "compare" else tab.player)
        player = self.subject.player
        self.activity = _Activity(player)  # type: ignore[assignment]
        self.listeners = [player.on_change]
        player.on_change = lambda: [listener() for listener in self.listeners[::-1]]

    def submit(self, command: Any) -> None:
        self.subject.player.do(command)

    def open_link(self, link: Any) -> list[str]:
        self._start = {self.spec.url_name(name): text for name, text in link.items()}
        self.subject.open(self._start)
        return []

    def remember(self, label: str, merging: object = None) -> None:
        pass

    def shared_link(self, wait: bool = False) -> Any:
        return self.spec.from_url(self.subject.link())

    def actions(self) -> Any:
        return {name[3:]: action() for name in dir(self.subject) if name.startswith("do_")}

    def prepared(self, name: str, *words: Any) -> Any:
        return partial(self.subject.method(Action(name, words)), self.subject, *words)

    def parameters(self) -> Any:
        return dict.fromkeys(self.subject.vocabulary(self._start)[1])

    def measures(self) -> Any:
        def read(name: str, *words: str) -> Any:
            return self.subject.read(" ".join([name, *words]))[1]

        return {k: Measure(m.label, partial(read, k)) for k, m in self.subject.measures().items()}

    def read(self, phrase: str) -> Any:
        return self.subject.read(phrase)

    def control_of(self, name: str, words: Any) -> str:
        return self.subject.control_for(Action(name, words))

    def caption(self, name: str, words: Any) -> str:
        return self.subject.caption(Action(name, words))

    def recorded_frame(self) -> Any:
        return self.subject.frame()

    def close(self) -> None:
        if self._tab:
            self._tab.close()


class BridgeHost:
    def __init__(self, session: Any, spec: Any) -> None:
        import panel as pn
        import param

        session.tabs[spec.name] = tab = resolve_name(spec.controller)(session)
        session.workspace.controllers[spec.name] = Bridge(session.workspace, spec, tab)
        self.layout = pn.Column(tab, sizing_mode="stretch_both")
        self.exports, self.help = (
            {each.label: each.start for each in tab.exports()},
            dict[str, str](),
        )
        self.on_key, self.hide = lambda key: tab.on_key(key, True), tab.hide
        self.link_caveat, self.refresh = tab.link_caveat, lambda: None
        self.param = type("Silent", (), {"watch": staticmethod(lambda *_: param)})


def site_script(spec: Any) -> Path | None:
    path = Path(__file__).parents[1] / "views" / "site" / f"{spec.name}.js"
    return path if ":" in spec.controller else None


def site_styles(specs: Any) -> dict[str, Any]:
    names = {spec.name for spec in specs if ":" in spec.controller}
    styles = {}
    for tab, key, sheets in [
        ("compare", "curves", "curves:STYLES"),
        ("data", "series", "series.stage:STYLES"),
    ]:
        if tab in names:
            styles[key] = resolve_name(f"explorer.views.{sheets}")
    if "compare" in names:
        read = resolve_name("explorer.views.compare.style:sheets")
        segments = resolve_name("explorer.kit.cells.segment_card:STYLE")
        styles |= {"difference": read("difference"), "finding": [segments, *read("finding")]}
    return styles

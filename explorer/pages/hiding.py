"""Which controls a visitor sees. A link, a lesson or the host can take some away."""

from collections.abc import Callable, Iterable
from typing import Any

import param

from htm.fields import brief

TRANSPORT = {
    "reset": "Reset",
    "back": "Back",
    "play": "Play, Pause",
    "step": "Step",
    "speed": "Speed",
}
# By tab, and then by group. A group's name stands for all that is in it.
CONTROLS: dict[str, dict[str, dict[str, str]]] = {
    "page": {"header": {"tabs": "Tabs", "menus": "Menus"}, "transport": TRANSPORT},
    "memory": {
        "toolbar": {
            "by_phase": "By phase", "learning": "Learning", "disturb": "Disturb", "go": "Go, Run",
            "branches": "Branches", "open": "Open…",
        },
        "sidebar": {
            "rules": "Rule set", "strict": "> or ≥", "activation_threshold": "θ",
            "increment": "p⁺", "decrement": "p⁻", "punishment": "p⁻⁻", "task": "Task",
            "sequences": "Sequences", "boundaries": "Boundaries", "noise": "Noise",
            "dropout": "Missing columns", "size": "Size", "settings": "All settings",
            "fork": "Fork and compare",
        },
        "levers": {
            "swap": "Swap endings", "temporal_noise": "Temporal noise", "bit_noise": "Bit noise",
            "dead": "Cells killed",
        },
        "views": {
            "feed": "Feed next", "pin": "Pin", "inspector": "Inspector", "curves": "Curves",
            "histogram": "Histogram",
        },
    },
    "data": {
        "toolbar": {
            "alarm": "Next alarm", "finish": "To the end", "inject": "Inject",
            "learning": "Learning", "branches": "Branches",
        },
        "sidebar": {
            "series": "Series", "open": "Open, Paste", "readout": "Read-out",
            "horizon": "Rows ahead", "threshold": "Alarm threshold", "preset": "Configuration",
            "settings": "All settings",
        },
        "views": {"errors": "Errors", "explanations": "Why", "inside": "Inside the model"},
    },
    "compare": {
        "toolbar": {
            "sections": "Compare, Gallery, Diagnose", "diagnose": "Diagnose",
            "find": "First difference",
        },
        "sidebar": {
            "rules": "Rules of A and B", "settings": "All rules and values", "task": "Input",
            "sequences": "Sequences", "size": "Model", "open": "Open…",
        },
        "views": {"curves": "Curves"},
    },
    "dynamics": {
        "toolbar": {"benches": "Benches", "mode": "Protocol, Live", "hold": "Hold", "pin": "Pins"},
        "sidebar": {"experiment": "Experiment", "constants": "Constants"},
        "views": {"equations": "Equations"},
    },
    "novelty": {
        "toolbar": {"benches": "Benches", "finish": "To the end", "tools": "Probe, Draw, Erase"},
        "sidebar": {
            "data": "Data", "open": "Open…", "outliers": "Outliers", "rate": "False alarms",
            "detectors": "Detectors", "settings": "Settings",
        },
        "views": {"card": "Detector's card"},
    },
    "reproduce": {
        "toolbar": {"figures": "Figures", "sweep": "Sweep", "run": "Run, Cancel"},
        "sidebar": {
            "rules": "Rule set", "seeds": "Seeds", "settings": "Other settings",
            "models": "Models", "grid": "Grid", "tasks": "Tasks", "command": "Command",
        },
        "views": {"table": "Table", "notes": "Notes"},
    },
}  # fmt: skip


def names_in(*tabs: str) -> list[str]:
    groups = [each for tab in tabs or CONTROLS for each in CONTROLS[tab].items()]
    return list(dict.fromkeys(name for group, members in groups for name in (group, *members)))


def read_names(text: str, report: Callable[[str], None]) -> list[str]:
    """The `hide` field of a link."""
    names, known = [name.strip() for name in text.lower().split(",") if name.strip()], names_in()
    if unknown := [name for name in names if name not in known]:
        report(f"The link hides {brief(', '.join(unknown))}, but no control has that name.")
    return [name for name in dict.fromkeys(names) if name in known]


class Hiding(param.Parameterized):
    hidden = param.List([], doc="What the link hides.")
    only = param.List(None, doc="What a lesson leaves in view, apart from the header's menus.")
    spared = param.List([], doc="Each tab.name that makes room for large type.")
    withheld = param.List([], doc="What the host does not offer.")

    def withhold(self, names: Iterable[str]) -> None:
        self.withheld = [*self.withheld, *names]

    def shows(self, tab: str, name: str, *aliases: str) -> bool:
        groups = CONTROLS["page"] | CONTROLS[tab]
        called = {name, *aliases, *(group for group, members in groups.items() if name in members)}
        if not called.isdisjoint(self.withheld):
            return False
        if self.only is None or name in ("header", "menus"):
            return called.isdisjoint(self.hidden) and f"{tab}.{name}" not in self.spared
        return not called.isdisjoint(self.only)

    def watch(self, arrange: Callable[[], object]) -> None:
        """Call `arrange` now, and whenever what is shown may have changed."""
        self.param.watch(lambda *_: arrange(), ["hidden", "only", "spared", "withheld"])
        arrange()

    def bind(self, tab: str, name: str, *widgets: Any) -> None:
        """For widgets that have no other reason to come and go."""

        def arrange() -> None:
            for widget in widgets:
                widget.visible = self.shows(tab, name)

        self.watch(arrange)

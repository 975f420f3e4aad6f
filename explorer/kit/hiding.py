"""Which controls a visitor sees. A link, a lesson or the host can take some away."""

from collections.abc import Callable, Iterable, Mapping
from typing import Protocol

import param

from explorer.kit.spec import Groups, TabSpec
from htm.fields import brief

PAGE = "page"  # Stands for a tab's name, for the controls that all tabs have.
PAGE_CONTROLS: Groups = {
    "header": {"tabs": "Tabs", "menus": "Menus"},
    "transport": {
        "reset": "Reset",
        "back": "Back",
        "play": "Play, Pause",
        "step": "Step",
        "speed": "Speed",
    },
}


class Hideable(Protocol):
    """A widget."""

    visible: bool


class Hiding(param.Parameterized):
    """Controls are hidden by name. A group's name stands for all that is in it."""

    hidden = param.List([], doc="What the link hides.")
    only = param.List(None, doc="What a lesson leaves in view, apart from the header's menus.")
    large_type = param.Boolean(False)
    withheld = param.List([], doc="What the host does not offer.")

    def __init__(self, tabs: Mapping[str, TabSpec], **params: object) -> None:
        super().__init__(**params)
        self._tabs = tabs

    def groups(self, tab: str) -> Groups:
        return {**PAGE_CONTROLS, **(self._tabs[tab].controls if tab != PAGE else {})}

    def names(self, *tabs: str) -> list[str]:
        """Every group and control of these tabs, or of all tabs."""
        groups = [group for tab in tabs or self._tabs for group in self.groups(tab).items()]
        return list(dict.fromkeys(name for group, members in groups for name in (group, *members)))

    def read_link(self, text: str, report: Callable[[str], None]) -> None:
        """Take in the `hide` field."""
        names = [name.strip() for name in text.lower().split(",") if name.strip()]
        known = self.names()
        if unknown := [name for name in names if name not in known]:
            report(f"The link hides {brief(', '.join(unknown))}, but no control has that name.")
        self.hidden = [name for name in dict.fromkeys(names) if name in known]

    def withhold(self, names: Iterable[str]) -> None:
        self.withheld = [*self.withheld, *names]

    def shows(self, tab: str, *names: str) -> bool:
        """Whether a control that goes by all these names is in view."""
        called = set(names)
        called |= {group for group, members in self.groups(tab).items() if called & set(members)}
        if not called.isdisjoint(self.withheld):
            return False
        if self.only is not None and not called & {"menus"} and names != ("header",):
            return not called.isdisjoint(self.only)
        spared = self._tabs[tab].spared if self.large_type and tab != PAGE else ()
        return called.isdisjoint([*self.hidden, *spared])

    def hidden_in(self, tab: str) -> list[str]:
        return [name for name in self.names(tab) if not self.shows(tab, name)]

    def watch(self, arrange: Callable[[], object]) -> None:
        """Call `arrange` now, and whenever what is shown may have changed."""
        self.param.watch(lambda *_: arrange(), ["hidden", "only", "large_type", "withheld"])
        arrange()

    def bind(self, tab: str, name: str, *widgets: Hideable) -> None:
        """For widgets that have no other reason to come and go."""

        def arrange() -> None:
            for widget in widgets:
                widget.visible = self.shows(tab, name)

        self.watch(arrange)

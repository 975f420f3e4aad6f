"""What the tabs in this folder are built on. Those in explorer/tabs are built on the kit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import panel as pn

from explorer.kit.links import MAX_FIELD as MAX_LINK  # noqa: F401
from explorer.kit.links import MAX_URL as MAX_ADDRESS  # noqa: F401
from explorer.kit.links import summary
from explorer.shell.session import Session


class Visit(Session):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.tabs: dict[str, Any] = {}
        self.processes, self.hand_over = self.workspace.processes, self.download

    def set_fields(self, fields: Mapping[str, str | None], replacing: str | None = None) -> None:
        stale = [name for name in self.fields if replacing and name.startswith(replacing)]
        super().set_fields({**dict.fromkeys(stale), **fields})

    def complain(self, complaints: Sequence[str]) -> None:
        if complaints:
            self.tell(summary(complaints))


@dataclass(frozen=True)
class Export:
    label: str
    start: Callable[[], object]


class Tab(pn.viewable.Viewer):
    def __init__(self, visit: Visit, **params: Any) -> None:
        super().__init__(**params)
        self.visit = visit

    def exports(self) -> list[Export]:
        return []

    def link_caveat(self) -> str:
        return ""

    def on_key(self, key: str, down: bool) -> None:
        pass

    def hide(self) -> None:
        pass

    def close(self) -> None:
        self.hide()

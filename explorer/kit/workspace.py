"""One visitor's work in all the tabs. It needs no page, so tests and lessons use it as it is."""

from collections.abc import Mapping, Sequence
from functools import partial
from importlib import import_module
from typing import Protocol

from explorer.kit.controller import Controller
from explorer.kit.errors import message_for
from explorer.kit.files import File
from explorer.kit.hiding import Hiding
from explorer.kit.history import Entry, History
from explorer.kit.jobs import JobRunner
from explorer.kit.links import Link, summary
from explorer.kit.spec import TabSpec
from htm.runs.budget import Budget


class Page(Protocol):
    """What a workspace asks of the page. Each may be called from the thread of its jobs."""

    def tell_soon(self, message: str) -> None: ...

    def download(self, name: str, content: bytes) -> None: ...

    def show_tab(self, name: str) -> None: ...

    def show_link(self, spec: TabSpec, link: Link) -> None: ...

    def show_history(self, history: History) -> None: ...

    def request_file(self, digest: str) -> None:
        """Ask the browser for its copy of an upload."""

    def store_file(self, file: File) -> None:
        """Have the browser keep a file that it did not upload, such as pasted text."""


class NoPage:
    """Notes what a page would have shown."""

    def __init__(self) -> None:
        self.messages: list[str] = []
        self.downloads: dict[str, bytes] = {}
        self.tab = ""

    def tell_soon(self, message: str) -> None:
        self.messages.append(message)

    def download(self, name: str, content: bytes) -> None:
        self.downloads[name] = content

    def show_tab(self, name: str) -> None:
        self.tab = name

    def show_link(self, spec: TabSpec, link: Link) -> None:
        pass

    def show_history(self, history: History) -> None:
        pass

    def request_file(self, digest: str) -> None:
        pass

    def store_file(self, file: File) -> None:
        pass


class Workspace:
    """Builds each tab's controller when it is first wanted, from the visit's first `url`."""

    def __init__(
        self,
        tabs: Mapping[str, TabSpec],
        url: Link | None = None,
        page: Page | None = None,
        jobs: JobRunner | None = None,
        budget: Budget | None = None,
        processes: int = 1,
    ) -> None:
        self.tabs, self._url = tabs, dict(url or {})
        self.page, self.jobs = page or NoPage(), jobs or JobRunner()
        self.budget = budget or Budget()
        self.processes = processes  # How many the server has.
        self.hiding = Hiding(tabs)
        self.history = History(lambda: self.page.show_history(self.history))
        self.controllers: dict[str, Controller] = {}

    def build(self, tab: str) -> Controller:
        """A new controller, which has opened no link yet."""
        spec = self.tabs[tab]
        kind = getattr(import_module(f"explorer.tabs.{tab}.controller"), spec.controller)
        self.controllers[tab] = kind(self, spec)
        return self.controllers[tab]

    def controller(self, tab: str) -> Controller:
        if tab not in self.controllers:
            controller, link = self.build(tab), self.tabs[tab].from_url(self._url)
            try:
                self.complain(controller.open_link(link))
                if link:  # The URL is about to be replaced by however far the replay got.
                    keep = partial(self.history.record, Entry(tab, "stopping the link", link))
                    controller.activity.if_unfinished(keep)
            except Exception as error:  # The tab has fallen back on its defaults.
                self.page.tell_soon(message_for(error))
        return self.controllers[tab]

    def send(self, tab: str, action: str, *arguments: object) -> None:
        """Open another tab, and hand it something, such as a recipe, through one of its actions."""
        self.page.show_tab(tab)
        self.controller(tab).act(action, *arguments)

    def settle(self) -> None:
        """With no thread: run until no tab is at work. What is playing is left as it is."""
        self.jobs.run_until(lambda: not any(c.activity.working for c in self.controllers.values()))

    def complain(self, complaints: Sequence[str]) -> None:
        if complaints:
            self.page.tell_soon(summary(complaints))

    def travel(self, back: bool) -> None:
        """Undo (`back`) or redo, in whichever tab the latest entry belongs to."""
        for controller in self.controllers.values():
            controller.commit()
        if entries := self.history.undo if back else self.history.redo:
            entry = entries[-1]
            self.page.show_tab(entry.tab)
            self.page.tell_soon(f"{'Undone' if back else 'Redone'}: {entry.label}.")
            self.controller(entry.tab).travel(back)

    def restore_history(self, earlier: dict[str, list[Entry]]) -> None:
        self.history.restore(earlier)
        for controller in self.controllers.values():
            controller.submit(lambda: None)  # So that its Branches are shown.

    def file_arrived(self) -> None:
        for controller in self.controllers.values():
            controller.submit(controller.retry)

    def close(self) -> None:
        while self.controllers:
            self.controllers.popitem()[1].close()
        self.budget.release()

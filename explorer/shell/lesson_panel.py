"""The lesson beside the live view: it sets the tab up, and watches the student's model."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import panel as pn

from explorer.kit.controller import Controller
from explorer.kit.jobs import Command
from explorer.shell.session import Session
from explorer.tabs import TABS
from explorer.teaching import checking
from explorer.teaching.card.card import LessonCard
from explorer.teaching.lesson import Lesson, Part
from explorer.teaching.library import INDEX
from explorer.teaching.scripting import commands, open_start
from explorer.teaching.statements import Action
from htm.errors import InputError
from htm.fields import brief

_CHECKLIST_SECONDS = 0.2


@dataclass(eq=False)
class _Attempt:
    """One student's go at one part. It is `watched` once the model has been set up."""

    part: Part
    watched: bool = False
    met: bool = False
    rows: list[checking.Row] = field(default_factory=list)
    shown_at: float = 0.0


class LessonPanel:
    """The card, and the part that is open in it."""

    def __init__(self, session: Session, lessons: Sequence[Lesson]) -> None:
        self._session = session
        self._lessons = {lesson.name: lesson for lesson in lessons}
        self.card = LessonCard(outlines=[lesson.outline() for lesson in lessons], visible=False)
        self.card.on_msg(lambda event: self._on_message(event.data))
        self._watched_tabs: set[str] = set()
        self._attempt: _Attempt | None = None
        session.param.watch(lambda event: self._on_tab(event.new), "tab")

    def open_link(self) -> None:
        fields = self._session.fields
        name, part = fields["lesson"], fields.get("part", "1")
        if name not in (INDEX, *self._lessons):
            self._session.tell(f"There is no lesson called {brief(name)} here.")
        if name not in self._lessons:
            self.open_index()
            return
        parts = self._lessons[name].parts
        places = {str(place + 1): place for place in range(len(parts))}
        if part not in places:
            self._session.tell(f"The lesson has no part {brief(part)}, so it opens at the first.")
        place = places.get(part, 0)
        # A link that the page has written is the student's own work, which must not be replaced.
        spec = TABS[parts[place].tab]
        self.open(name, place, resume=spec.url_name(spec.marker) in fields)

    def open_index(self) -> None:
        self._leave(INDEX)

    def close(self) -> None:
        self._leave(None)

    def open(self, name: str, place: int, resume: bool = False) -> None:
        lesson, session = self._lessons[name], self._session
        part = lesson.parts[place]
        self._attempt = attempt = _Attempt(part)
        with pn.io.hold():
            session.hiding.only = list(part.controls)
            session.tab = part.tab
            self.card.param.update(content=lesson.content(place), goal=[], visible=True)
            session.set_fields({"lesson": name, "part": str(place + 1)})
        session.worker.submit(partial(self._set_up, attempt, resume=resume))

    def _on_tab(self, tab: str) -> None:
        """Undo can lead to another tab, whose controls the lesson must not hide."""
        if self._attempt and self._attempt.part.tab != tab:
            self.open_index()

    def _leave(self, field: str | None) -> None:
        self._attempt = None
        with pn.io.hold():
            self._session.hiding.only = None
            self.card.param.update(content={}, visible=field is not None)
            self._session.set_fields({"lesson": field, "part": None})

    def _on_message(self, message: Mapping[str, object]) -> None:
        attempt, submit = self._attempt, self._session.worker.submit
        match message:
            case {"open": str(name), "place": int(place)} if name in self._lessons:
                self.open(name, min(max(place, 0), len(self._lessons[name].parts) - 1))
            case {"press": "index"}:
                self.open_index()
            case {"press": "close"}:
                self.close()
            case {"press": "restart"} if attempt:
                submit(partial(self._set_up, attempt))
            case {"press": "show"} if attempt:
                submit(partial(self._set_up, attempt, attempt.part.solution))
            case {"press": "check"} if attempt:
                submit(lambda: self._controller(attempt).submit(partial(self._check, attempt)))

    # These run on the worker.

    def _controller(self, attempt: _Attempt) -> Controller:
        tab = attempt.part.tab
        controller = self._session.workspace.controller(tab)
        if tab not in self._watched_tabs:
            self._watched_tabs.add(tab)
            controller.listeners.append(partial(self._watch, controller))
        return controller

    def _set_up(self, attempt: _Attempt, then: Iterable[Action] = (), resume: bool = False) -> None:
        controller, part = self._controller(attempt), attempt.part

        def start() -> None:
            controller.remember("starting a lesson's part")
            controller.before_leaving("before a lesson")
            open_start(controller, part)

        attempt.watched = False
        if not resume:
            controller.submit(start)
            for action in (*part.prepare, *then):
                for command in commands(controller, action):
                    controller.submit(command)
        controller.submit(lambda: setattr(attempt, "watched", True))

    def _watch(self, controller: Controller) -> None:
        attempt, activity = self._attempt, controller.activity
        if not attempt or attempt.part.tab != controller.spec.name:
            return
        if not attempt.watched or activity.working:
            return
        attempt.watched = False  # Stays so if the model cannot be read: one message is enough.
        rows = checking.checklist(controller, attempt.part)
        was_met, attempt.met, attempt.watched = attempt.met, all(row["met"] for row in rows), True
        if activity.playing and attempt.met and not was_met:
            activity.stop()
        due = not activity.playing or time.monotonic() > attempt.shown_at + _CHECKLIST_SECONDS
        if due and rows != attempt.rows:
            attempt.rows, attempt.shown_at = rows, time.monotonic()
            self._post(attempt, lambda: self.card.param.update(goal=rows))

    def _check(self, attempt: _Attempt) -> None:
        controller = self._controller(attempt)
        controller.activity.stop()
        if not checking.hold(controller, attempt.part.goal):
            raise InputError("The model has moved on. Meet the list under Try, and check again.")
        found = checking.linked_outcome(controller, attempt.part)
        self._post(attempt, lambda: self.card.show_outcome(found))

    def _post(self, attempt: _Attempt, show: Command) -> None:
        self._session.post(lambda: self._attempt is attempt and show())

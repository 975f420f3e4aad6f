"""The lesson beside the live view: it sets the tab up, and watches the student's model."""

import time
from collections.abc import Iterable, Sequence
from typing import Any

import panel as pn

from explorer.pages.tab import Visit
from explorer.teaching import checking
from explorer.teaching.lesson import Lesson, Part
from explorer.teaching.library import INDEX
from explorer.teaching.statements import Action
from explorer.teaching.subjects import Subject, subject_for
from explorer.views.lesson.card import LessonCard
from htm.fields import brief

# A link that has its tab's field is a student's own state, which the part's start must not replace.
_STATE_FIELDS = {
    "memory": "run",
    "compare": "cmp.step",
    "dynamics": "dyn.v",
    "novelty": "nov.v",
    "data": "data.run",
}
_CHECKLIST_SECONDS = 0.2


class LessonPanel:
    def __init__(self, visit: Visit, lessons: Sequence[Lesson]) -> None:
        self._visit = visit
        self._lessons = {lesson.name: lesson for lesson in lessons}
        self.card = LessonCard(outlines=[lesson.outline() for lesson in lessons], visible=False)
        self.card.on_msg(lambda event: self._on_message(event.data))
        self._subjects: dict[str, Subject] = {}
        self._attempt: _Attempt | None = None

    def open_link(self) -> None:
        fields = self._visit.fields
        name, part = fields["lesson"], fields.get("part", "1")
        if name not in (INDEX, *self._lessons):
            self._visit.tell(f"There is no lesson called {brief(name)} here.")
        if name not in self._lessons:
            self.open_index()
            return
        parts = self._lessons[name].parts
        places = {str(place + 1): place for place in range(len(parts))}
        if part not in places:
            self._visit.tell(f"The lesson has no part {brief(part)}, so it opens at the first.")
        place = places.get(part, 0)
        self.open(name, place, resume=_STATE_FIELDS[parts[place].tab] in fields)

    def open_index(self) -> None:
        self._leave(INDEX)

    def close(self) -> None:
        self._leave(None)

    def open(self, name: str, place: int, resume: bool = False) -> None:
        lesson, visit = self._lessons[name], self._visit
        part = lesson.parts[place]
        with pn.io.hold():
            visit.hiding.only = list(part.controls)
            visit.tab = part.tab
            self.card.param.update(content=lesson.content(place), goal=[], visible=True)
            visit.set_fields({"lesson": name, "part": str(place + 1)})
        self._attempt = _Attempt(self._subject(part.tab), part)
        self._restart(self._attempt, start=not resume)

    def _leave(self, field: str | None) -> None:
        self._attempt = None
        with pn.io.hold():
            self._visit.hiding.only = None
            self.card.param.update(content={}, visible=field is not None)
            self._visit.set_fields({"lesson": field, "part": None})

    def _subject(self, tab: str) -> Subject:
        subject = subject_for(tab).of_tab(self._visit.tabs[tab])
        if tab not in self._subjects:
            self._subjects[tab], repaint = subject, subject.player.on_change

            def on_change() -> None:
                try:
                    self._watch(subject)
                finally:
                    repaint()

            subject.player.on_change = on_change
        return self._subjects[tab]

    def _restart(
        self, attempt: "_Attempt", then: Iterable[Action] = (), start: bool = True
    ) -> None:
        subject, player = attempt.subject, attempt.subject.player
        player.do(attempt.unsettle)
        if start:
            player.do(lambda: subject.open(attempt.part.start))
            for action in (*attempt.part.prepare, *then):
                for command in subject.commands(action):
                    player.do(command)
        player.do(attempt.settle)

    def _on_message(self, message: dict[str, Any]) -> None:
        attempt = self._attempt
        match message:
            case {"open": str(name), "place": int(place)} if name in self._lessons:
                self.open(name, min(max(place, 0), len(self._lessons[name].parts) - 1))
            case {"press": "index"}:
                self.open_index()
            case {"press": "close"}:
                self.close()
            case {"press": "restart" | "show" as what} if attempt:
                self._restart(attempt, attempt.part.solution if what == "show" else ())
            case {"press": "check"} if attempt:
                attempt.subject.player.do(self._check, attempt)

    # These run on the worker.

    def _watch(self, subject: Subject) -> None:
        attempt, player = self._attempt, subject.player
        if not attempt or attempt.subject is not subject or not attempt.settled or player.working:
            return
        attempt.settled = (
            False  # Stays so if the lesson cannot read this model: one message will do.
        )
        rows = checking.checklist(subject, attempt.part)
        was_met, attempt.met, attempt.settled = attempt.met, all(row["met"] for row in rows), True
        if player.playing and attempt.met and not was_met:
            player.pause()
        due = not player.playing or time.monotonic() > attempt.shown_at + _CHECKLIST_SECONDS
        if due and rows != attempt.rows:
            attempt.rows, attempt.shown_at = rows, time.monotonic()
            self._post(attempt, lambda: self.card.param.update(goal=rows))

    def _check(self, attempt: "_Attempt") -> None:
        subject = attempt.subject
        subject.player.pause()
        if not checking.hold(subject, attempt.part.goal):
            raise ValueError("The model has moved on. Meet the list under Try, and check again.")
        found = checking.outcome(subject, attempt.part) | {"link": subject.link()}
        self._post(attempt, lambda: self.card.show_outcome(found))

    def _post(self, attempt: "_Attempt", show: Any) -> None:
        self._visit.post(lambda: self._attempt is attempt and show())


class _Attempt:
    """One student's go at one part. It is `settled` once the model has been set up."""

    def __init__(self, subject: Subject, part: Part) -> None:
        self.subject, self.part = subject, part
        self.settled = self.met = False
        self.rows: list[dict[str, Any]] = []
        self.shown_at = 0.0

    def unsettle(self) -> None:
        self.settled = False

    def settle(self) -> None:
        self.settled = True

"""Plays lessons with no page, to check them, to find their answers and to record them."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from explorer.pages import link_fields
from explorer.pages.hiding import Hiding, names_in
from explorer.shell.worker import Worker
from explorer.teaching import checking
from explorer.teaching.lesson import Claim, Lesson, Part
from explorer.teaching.reading import within
from explorer.teaching.statements import Action
from explorer.teaching.subjects import Subject, subject_for
from explorer.teaching.subjects.subject import look_up
from htm.fields import brief

_MOST_PIECES = 120  # Frames for one run of steps in a recording.


class Rehearsal:
    """One part's model. Each method waits for the worker, and raises what went wrong there."""

    def __init__(self, part: Part, worker: Worker, problems: list[str]) -> None:
        self.part, self._problems = part, problems
        self.subject: Subject = subject_for(part.tab).offstage(worker)
        self.call(lambda: self.subject.open(part.start))
        self.perform(part.prepare)

    def call(self, command: Callable[[], Any]) -> Any:
        results, done = [], threading.Event()
        self.subject.player.do(lambda: results.append(command()))
        self.subject.player.do(done.set)
        done.wait()
        if self._problems:
            raise ValueError(self._problems[0])
        return results[0]

    def perform(self, actions: Iterable[Action]) -> None:
        for action in actions:
            for command in self.subject.commands(action):
                self.call(command)


@contextmanager
def rehearsing(part: Part) -> Iterator[Rehearsal]:
    problems: list[str] = []
    worker = Worker(problems.append)
    try:
        yield Rehearsal(part, worker, problems)
    finally:
        worker.close()


@contextmanager
def about(lesson: Lesson, part: Part) -> Iterator[None]:
    with within(f"Lesson {lesson.name}, part {brief(part.title)}"):
        yield


def claims_of(lesson: Lesson, part: Part) -> Iterator[tuple[Claim, bool]]:
    """Each claim, and whether it is about the model after the solution and not at the start."""
    opening = lesson.introduction.claims if part is lesson.parts[0] else ()
    yield from ((claim, False) for claim in opening)
    for name, prose in part.prose.items():
        yield from ((claim, name in ("explain", "why")) for claim in prose.claims)


def vet(lesson: Lesson) -> None:
    """Refuse a bad link, or a name that means nothing, without running any model."""
    for part in lesson.parts:
        with about(lesson, part):
            for complaint in link_fields.complaints(part.start):
                raise ValueError(complaint)
            kind = subject_for(part.tab)
            measures, own_controls = kind.vocabulary(part.start)
            known = [*names_in("page", part.tab), *own_controls]
            if unknown := [name for name in part.controls if name not in known]:
                raise ValueError(
                    f"No control is called {brief(unknown[0])}. Try: {', '.join(known)}."
                )
            claims = [claim for claim, _ in claims_of(lesson, part)]
            for actions in (part.prepare, part.solution, *(claim.actions for claim in claims)):
                for action in actions:
                    kind.method(action)
            tests = (part.goal, *part.choices.values(), *(claim.conditions for claim in claims))
            named = [condition.measure for conditions in tests for condition in conditions]
            for measure in named + ([part.number] if part.number else []):
                look_up(measures, measure)


class Result(NamedTuple):
    answer: str
    readings: list[str]
    claims: int


def verify(lesson: Lesson, part: Part) -> Result:
    """Play the solution and every claim. A ValueError names the first thing that is untrue."""
    with about(lesson, part):
        with rehearsing(part) as rehearsal:
            subject = rehearsal.subject
            _require_controls(part, subject)
            if rehearsal.call(lambda: checking.hold(subject, part.goal)):
                raise ValueError("The goal is met at the start, so there is nothing to try.")
            rehearsal.perform(part.solution)
            for row in rehearsal.call(lambda: checking.checklist(subject, part)):
                if not row["met"]:
                    raise ValueError(
                        f"The solution misses “{row['wanted']}”: it gives {row['now']}."
                    )
            found = rehearsal.call(lambda: checking.outcome(subject, part))
        if part.choices and len(found["choices"]) != 1:
            raise ValueError(
                f"One choice must be true after the solution, and {len(found['choices'])} are "
                f"({'; '.join(found['readings'])})."
            )
        claims = list(claims_of(lesson, part))
        for claim, solved in claims:
            _verify_claim(part, claim, solved)
    answer = found["choices"][0] if part.choices else checking.spoken(found["number"])
    return Result(answer, found["readings"], len(claims))


def _require_controls(part: Part, subject: Subject) -> None:
    hiding = Hiding(only=list(part.controls))
    for action in part.solution:
        name = subject.control_for(action)
        ways = [
            name,
            *["play", "finish"] * (name == "step"),
            *["constants"] * (action.verb == "set"),
        ]
        if not any(hiding.shows(part.tab, way) for way in ways):
            raise ValueError(f"The solution uses {name}, which is not among the controls.")


def _verify_claim(part: Part, claim: Claim, solved: bool) -> None:
    with rehearsing(part) as rehearsal:
        rehearsal.perform([*(part.solution if solved else ()), *claim.actions])
        for condition in claim.conditions:
            _, value = rehearsal.call(lambda each=condition: rehearsal.subject.read(each.measure))  # type: ignore[misc]
            if not condition.holds(value):
                raise ValueError(
                    f"{brief(claim.words)} needs “{condition}”, but the model gives "
                    f"{checking.spoken(value)}."
                )


def record(lesson: Lesson, part: Part) -> list[dict[str, Any]]:
    """The solution, frame by frame, each with the checklist and any outcome."""
    with about(lesson, part), rehearsing(part) as rehearsal:
        subject = rehearsal.subject

        def frame(caption: str) -> dict[str, Any]:
            rows = checking.checklist(subject, part)
            found = checking.outcome(subject, part) if all(row["met"] for row in rows) else None
            answer = found and found | {"link": subject.link()}
            return {"view": subject.frame(), "caption": caption, "goal": rows, "outcome": answer}

        frames = [rehearsal.call(lambda: frame("The start"))]
        for action in part.solution:
            for command in subject.commands(action, _MOST_PIECES):
                rehearsal.call(command)
                frames.append(rehearsal.call(lambda each=action: frame(subject.caption(each))))  # type: ignore[misc]
    return frames

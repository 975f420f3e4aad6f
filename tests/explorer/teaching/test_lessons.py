"""The lessons that ship: every solution, every claim, and the lab's answer key."""

import re
from pathlib import Path

import pytest

from explorer.teaching import checking, load_lessons, rehearsal
from explorer.teaching.statements import Action

LESSONS = load_lessons()
PARTS = [
    pytest.param(lesson, part, id=f"{lesson.name}-{number}")
    for lesson in LESSONS
    for number, part in enumerate(lesson.parts, 1)
]
LAB = (Path(__file__).parents[3] / "docs/lab.md").read_text(encoding="utf-8")
NUMBER = r"(?<![\w.])\d[\d,]*(?:\.\d+)?"


@pytest.mark.parametrize(("lesson", "part"), PARTS)
def test_the_model_bears_out_every_claim_and_the_answer_key(lesson, part):
    rehearsal.vet(lesson)
    result = rehearsal.verify(lesson, part)
    assert part.prose["why"].claims
    assert f"| {part.title} | {result.answer} |" in LAB


@pytest.mark.parametrize(("lesson", "part"), PARTS)
def test_the_numbers_in_a_claim_are_those_that_are_checked(lesson, part):
    for claim, _ in rehearsal.claims_of(lesson, part):
        checked = re.findall(NUMBER, " ".join(map(str, (*claim.actions, *claim.conditions))))
        said = [number.replace(",", "") for number in re.findall(NUMBER, claim.words)]
        assert set(map(float, said)) <= {float(n.rstrip(",")) for n in checked}, claim.words


def test_the_lab_plan_takes_ninety_minutes_and_names_every_lesson():
    slots = [tuple(map(int, slot)) for slot in re.findall(r"^\| (\d+)–(\d+) \|", LAB, re.MULTILINE)]
    assert [start for start, _ in slots] == [0, *(end for _, end in slots[:-1])]
    assert slots[-1][1] == 90
    assert [lesson.name for lesson in LESSONS if f"?lesson={lesson.name}" not in LAB] == []


@pytest.mark.parametrize(("lesson", "part"), PARTS)
def test_going_on_past_the_goal_never_turns_the_answer(lesson, part):
    played = rehearsal.Rehearsal(part)
    played.perform(part.solution)
    right = checking.outcome(played.controller, part)
    for steps in (1, 1, 1, 1, 2, 7, 24, 600):
        played.perform([Action("step", (str(steps),))])
        if checking.hold(played.controller, part.goal):
            later = checking.outcome(played.controller, part)
            assert later | {"readings": 0} == right | {"readings": 0}

"""Searches the hypotheses. Each contradiction rules out a whole box, so few are ever tried."""

import heapq
import itertools
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar

from htm.runs.diagnosis.hypotheses import Answer, Box, Hypothesis
from htm.runs.diagnosis.judging import Judge, OutOfEffortError

Key = TypeVar("Key")


def find(judge: Judge, box: Box, liked: Hypothesis, until: float = math.inf) -> Hypothesis | None:
    """A hypothesis in the box that fits, changing as few of `liked`'s fields as can be.

    It tries no further one once the judge's work has passed `until`.
    """
    space, order = judge.space, itertools.count()

    def entry(part: Box) -> tuple[int, int, Box]:
        return -(part & liked.point).bit_count(), next(order), part

    queue = [entry(box)] if space.holds_any(box) else []
    while queue:
        if judge.work > until:
            raise OutOfEffortError
        part = heapq.heappop(queue)[-1]
        hypothesis = space.nearest(part, liked)
        verdict = judge.verdict(hypothesis)
        if verdict.finding is None:
            return hypothesis
        for rest in space.without(part, verdict.box):
            heapq.heappush(queue, entry(rest))
    return None


def any_fits(judge: Judge, box: Box, liked: Hypothesis) -> bool:
    known = any(judge.space.holds_any(box & fitting) for fitting in judge.fitting)
    return known or find(judge, box, liked) is not None


def answers(
    judge: Judge, questions: Mapping[Key, Callable[[], Answer]], until: float
) -> dict[Key, Answer]:
    """Those that can be had by this much work. Each gets a turn, so the hard starve no others."""
    found: dict[Key, Answer] = {}
    for share in (0.1, 0.3, 1):
        waiting = [key for key in questions if key not in found]
        for place, key in enumerate(waiting):
            turn = share * (until - judge.work) / (len(waiting) - place) ** 0.5
            with suppress(OutOfEffortError), judge.limited_to(max(0, turn)):
                found[key] = questions[key]()
    return found

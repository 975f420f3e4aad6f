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

_PATIENCE = (
    8  # So many hypotheses are tried before the search starts again, and then twice as many.
)


def find(judge: Judge, box: Box, liked: Hypothesis, until: float = math.inf) -> Hypothesis | None:
    """A hypothesis in the box that fits, changing as few of `liked`'s fields as can be.

    It tries no further one once the judge's work has passed `until`.
    """
    space, order = judge.space, itertools.count()
    # Each part comes with the refutations that may reach into it, and how many were known then.
    whole: tuple[int, int, Box, list[Box], int] = (0, next(order), box, [], 0)
    queue = [whole] if space.holds_any(box) else []
    n_tried, patience = 0, _PATIENCE
    while queue:
        if judge.work > until:
            raise OutOfEffortError
        *_, part, holes, n_seen = heapq.heappop(queue)
        holes = [h for h in (*holes, *judge.refutations[n_seen:]) if space.holds_any(h & part)]
        n_seen = len(judge.refutations)
        judge.spend(1 + len(holes) // 100)
        # A hole that leaves the part in one piece, or in none, is cut out at no cost.
        hole = min(holes, key=lambda hole: space.n_fields(part & ~hole), default=0)
        if not holes or space.n_fields(part & ~hole) > 1:
            hypothesis = space.nearest(part, liked)
            around = [hole for hole in holes if hypothesis.within(hole)]
            if not around:
                verdict = judge.verdict(hypothesis)
                if verdict.finding is None:
                    return hypothesis
                around, n_tried = [verdict.box], n_tried + 1
                if n_tried == patience:  # Early contradictions have cut the box into crumbs.
                    judge.refute_widely(hypothesis)
                    queue, patience = [whole], 2 * patience
                    continue
            hole = min(around, key=lambda hole: space.n_fields(part & ~hole))
        for rest in space.without(part, hole):
            closeness = (rest & liked.point).bit_count()
            heapq.heappush(queue, (-closeness, next(order), rest, holes, n_seen))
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

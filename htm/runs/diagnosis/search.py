"""Searches the hypotheses. Each contradiction rules out a whole box, so few are ever tried."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from htm.runs.diagnosis.episodes import Episode
from htm.runs.diagnosis.hypotheses import Answer, Box, Hypothesis
from htm.runs.diagnosis.judging import Judge, OutOfEffortError

Key = TypeVar("Key")
Place = tuple[Episode, int | None]  # With a column.

_COST_OF_BREAKING, _COST_OF_HIDING = 3, 3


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
    judge: Judge, questions: Mapping[Key, Callable[[], Answer]], work: float
) -> dict[Key, Answer]:
    """Those that can be had with so much work. Each gets a turn, so the hard starve no others."""
    found: dict[Key, Answer] = {}
    end = judge.work + work
    for share in (0.1, 0.3, 1):
        waiting = [key for key in questions if key not in found]
        for place, key in enumerate(waiting):
            turn = share * (end - judge.work) / (len(waiting) - place) ** 0.5
            with suppress(OutOfEffortError), judge.limited_to(max(0, turn)):
                found[key] = questions[key]()
    return found


def _blame(judge: Judge, hypothesis: Hypothesis) -> Iterator[tuple[Place, float]]:
    for episode, finding in judge.findings(hypothesis):
        # A column is left at its first contradiction, so an early one hides more.
        unseen = (episode.steps[-1].number - finding.step) / len(episode.steps)
        yield (episode, finding.column), finding.weight * (1 + 4 * unseen)
    # After a wrong prediction a column's next step cannot be judged, which must be no advantage.
    for episode, column, _ in judge.unfollowed(hypothesis):
        if len(episode.steps) == 1:
            yield (episode, column), _COST_OF_HIDING


def closest(
    judge: Judge, start: Hypothesis, changes: list[dict[str, Any]], until: float
) -> Hypothesis:
    """Try these changes, then one field at a time, keeping each that leaves less unexplained.

    A change must mend far more than it breaks: a bug that spares half of the segments is not a
    memory that never punishes.
    """
    space, best, blame = judge.space, start, dict(_blame(judge, start))

    def improves(change: dict[str, Any]) -> bool:
        nonlocal best, blame
        if not blame or judge.work > until:
            return False
        hypothesis, margin, left = space.hypothesis(best.values | change), sum(blame.values()), {}
        for place, weight in _blame(judge, hypothesis):
            left[place] = weight
            margin -= weight if place in blame else _COST_OF_BREAKING * weight
            if margin < 1e-6:
                return False
        # Rules under which columns cannot be followed would escape blame for anything.
        if judge.share_followed(hypothesis) < 0.8 * judge.share_followed(best):
            return False
        best, blame = hypothesis, left
        return True

    def each_field() -> Iterator[dict[str, Any]]:
        for name in sorted(space.bits, key=lambda name: len(space.bits[name])):
            yield from ({name: value} for value in space.outwards(name, best.values[name])[1:])

    for change in changes:
        improves(change)
    while sum(map(improves, each_field())):
        pass
    return best

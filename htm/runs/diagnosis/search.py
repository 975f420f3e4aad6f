"""Searches the hypotheses. Each contradiction rules out a whole box, so few are ever tried."""

import heapq
import itertools
import math
from collections.abc import Iterable
from typing import Any

from htm.runs.diagnosis.hypotheses import Box, Hypothesis
from htm.runs.diagnosis.judging import Judge


class OutOfEffortError(Exception):
    """A search was stopped before it could say yes or no."""


def find(judge: Judge, box: Box, liked: Hypothesis, until: float) -> Hypothesis | None:
    """A hypothesis in the box that fits, changing as few of `liked`'s fields as can be.

    It gives up once the judge's work has passed `until`.
    """
    space, order = judge.space, itertools.count()

    def entry(part: Box) -> tuple[int, int, Box]:
        return -(part & liked.point).bit_count(), next(order), part

    queue = [entry(box)]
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


def values_that_fit(
    judge: Judge, box: Box, name: str, witness: Hypothesis, until: float
) -> tuple[list[Any], list[Any]]:
    """The field's values with which some hypothesis in the box fits, and those left untried."""
    space, fit, untried = judge.space, [], []
    values = space.values(box, name)
    place = values.index(witness.values[name])
    for value in sorted(values, key=lambda value: abs(values.index(value) - place)):
        part = box & space.where(name, [value])
        try:
            known = any(space.holds_any(part & fitting) for fitting in judge.fitting)
            if known or find(judge, part, witness, until):
                fit.append(value)
        except OutOfEffortError:
            untried.append(value)
    return sorted(fit, key=values.index), sorted(untried, key=values.index)


def _misfit(judge: Judge, hypothesis: Hypothesis, enough: float) -> float:
    """How badly a hypothesis does. Counting stops at `enough`."""
    total = 0.0
    for episode, finding in judge.findings(hypothesis):
        # A column is left at its first contradiction, so an early one hides more.
        unseen = (episode.steps[-1].number - finding.step) / len(episode.steps)
        total += max(1, finding.weight) * (1 + 4 * unseen)
        if total >= enough:
            break
    return total


def closest(judge: Judge, starts: Iterable[Hypothesis], until: float) -> Hypothesis:
    """From the best of `starts`, change one field at a time while that leaves less unexplained."""
    space, least, best = judge.space, math.inf, None

    def improves(hypothesis: Hypothesis) -> bool:
        nonlocal least, best
        if best is not None and (judge.work > until or not least):
            return False
        if (misfit := _misfit(judge, hypothesis, least)) >= least:
            return False
        # Rules under which columns cannot be followed would escape blame for anything.
        if best is not None and judge.share_followed(hypothesis) < 0.8 * judge.share_followed(best):
            return False
        least, best = misfit, hypothesis
        return True

    for start in starts:
        improves(start)
    assert best is not None
    improved = True
    while improved:
        improved = False
        for name, values in sorted(space.bits.items(), key=lambda item: len(item[1])):
            place = list(values).index(best.values[name])
            for _, value in sorted(enumerate(values), key=lambda item: abs(item[0] - place))[1:]:
                improved |= improves(space.hypothesis(best.values | {name: value}))
    return best

"""Follows one column through an episode under one hypothesis."""

import heapq
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field

from htm.runs.diagnosis import matching
from htm.runs.diagnosis.dendrites import MAX_WORLDS, UndecidedError, World
from htm.runs.diagnosis.episodes import Episode, segments_in
from htm.runs.diagnosis.findings import ContradictionError, Finding
from htm.runs.diagnosis.hypotheses import Box, Rules
from htm.runs.diagnosis.stepping import ColumnStep, UnfollowableError

UNBOUNDED = 2**40

Sizes = tuple[int, int, int, int]  # The fewest and most segments, then synapses.


@dataclass(slots=True)
class Outcome:
    """It is the same for every hypothesis in `box`."""

    box: Box = 0
    finding: Finding | None = None  # The first only: later ones would be its consequences.
    followed: int = 0  # The inputs to this column whose learning could be worked out.
    work: int = 0
    growth: list[tuple[int, ...]] = field(default_factory=list)  # Time, then the change in Sizes.


def follow(episode: Episode, column: int, horizon: int, rules: Rules) -> Outcome:
    """Check the episode's first `horizon` steps, visiting only those that can matter."""
    return _Follower(episode, column, rules).run(horizon)


def _in_every_world(worlds: list[World], advance: Callable[[World], list[World]]) -> list[World]:
    """Drop the worlds that the trace contradicts, and split those where a draw matters."""
    pending, found, contradiction, splits = worlds[::-1], [], None, 0
    while pending:
        world = pending.pop()
        try:
            found += advance(world)
        except ContradictionError as error:
            contradiction = contradiction or error
        except UndecidedError as error:
            vague, splits = error.dendrite, splits + 1
            if splits > MAX_WORLDS or not vague.has_few_outcomes():
                raise UnfollowableError from None
            pending += [
                tuple(outcome if dendrite is vague else dendrite for dendrite in world)
                for outcome in vague.outcomes()
            ]
    if not found:
        raise contradiction or UnfollowableError
    return found


def _sizes(worlds: list[World]) -> Sizes:
    if not worlds:
        return 0, UNBOUNDED, 0, UNBOUNDED
    bounds = [[dendrite.size() for dendrite in world] for world in worlds]
    return (
        min(map(len, worlds)),
        max(map(len, worlds)),
        min(sum(low for low, _ in world) for world in bounds),
        max(sum(high for _, high in world) for world in bounds),
    )


class _Follower:
    """`worlds` holds each way that the column may be. It is empty while that is unknown."""

    def __init__(self, episode: Episode, column: int, rules: Rules) -> None:
        self._episode, self._column, self._rules = episode, column, rules
        self._cells = episode.givens.cells(column)
        self._worlds = [] if episode.start is None else [segments_in(episode.start, self._cells)]
        self._sizes = _sizes(self._worlds)
        self._agenda = sorted({0, *episode.mentions.get(column, ()), *episode.with_state})
        self._watched: dict[frozenset[int], int] = {}  # A segment's sources: since when.
        self._outcome = Outcome()

    def run(self, horizon: int) -> Outcome:
        outcome, agenda, t = self._outcome, self._agenda, -1
        try:
            while agenda and agenda[0] < horizon:
                previous, t = t, heapq.heappop(agenda)
                if t != previous:
                    self._visit(t)
        except ContradictionError as error:
            outcome.finding, horizon = error.finding, t + 1
        self._rely_on_silence(horizon)
        outcome.box = self._rules.box
        return outcome

    def _visit(self, t: int) -> None:
        episode, earlier = self._episode, self._worlds
        state = episode.steps[t].after
        if not earlier and state is None:
            return
        at = ColumnStep(episode, t, self._column, self._rules)
        self._outcome.work += 1 + len(earlier)
        worlds = [] if (t, self._column) in episode.faults else self._advanced(earlier, at.learn)
        self._outcome.followed += bool(worlds) and at.is_input
        if state is not None:
            recorded = segments_in(state, self._cells)
            one_step = earlier[0] if len(episode.steps) == 1 and earlier else None
            worlds = self._confirmed(at, worlds, recorded, one_step)
        elif len(worlds) > 1:
            worlds = list({tuple(d.key for d in world): world for world in worlds}.values())
        self._worlds = self._advanced(worlds, at.predict) if len(worlds) <= MAX_WORLDS else []
        if len(episode.steps) > 1 and (t == 0 or self._worlds != earlier):
            self._note_changes(t)

    def _advanced(
        self, worlds: list[World], advance: Callable[[World], list[World]]
    ) -> list[World]:
        try:
            return _in_every_world(worlds, advance)
        except UnfollowableError:
            return []

    def _confirmed(
        self, at: ColumnStep, worlds: list[World], recorded: World, start: World | None
    ) -> list[World]:
        """The world to go on from, if any of these agrees with the recorded one."""
        leftovers = []
        for world in worlds:
            missing, extra = matching.unmatched(world, recorded)
            if not missing and not extra:
                keeps_ages = at.givens.lowest and not any(dendrite.draws for dendrite in world)
                return [tuple(d.recorded() for d in world) if keeps_ages else recorded]
            leftovers.append((missing, extra))
        if not leftovers:
            return [] if at.givens.lowest else [recorded]
        missing, extra = min(leftovers, key=lambda sides: len(sides[0]) + len(sides[1]))
        raise ContradictionError(matching.difference(at, start, missing, extra))

    def _note_changes(self, t: int) -> None:
        episode = self._episode
        if episode.with_totals and (sizes := _sizes(self._worlds)) != self._sizes:
            self._outcome.growth.append((t, *map(int.__sub__, sizes, self._sizes)))
            self._sizes = sizes
        if not self._worlds:
            self._rely_on_silence(t + 1)
        for world in self._worlds:
            for dendrite in world:
                if dendrite.sources not in self._watched:
                    self._watched[dendrite.sources] = t
                    loud, _ = episode.reach(dendrite.sources, self._rules.hypothesis.min_match)
                    for time in loud[bisect_left(loud, t) :]:
                        heapq.heappush(self._agenda, time)  # It may predict,
                        heapq.heappush(self._agenda, time + 1)  # and then learn.

    def _rely_on_silence(self, horizon: int) -> None:
        """Steps were skipped because no segment matched, which holds only for high thresholds."""
        enough = self._rules.hypothesis.min_match
        for sources, since in self._watched.items():
            quiet = self._episode.reach(sources, enough)[1][since:horizon]
            self._rules.matches(int(quiet.max(initial=0)))
        self._outcome.work += len(self._watched)
        self._watched.clear()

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
    """`worlds` holds each way that the column may be. It is empty while that is unknown.

    The agenda lists half steps: 2t is the learning of step t, and 2t + 1 its prediction.
    """

    def __init__(self, episode: Episode, column: int, rules: Rules) -> None:
        self._episode, self._column, self._rules = episode, column, rules
        self._cells = episode.givens.cells(column)
        self._start = None if episode.start is None else segments_in(episode.start, self._cells)
        self._worlds = [] if self._start is None else [self._start]
        self._sizes = _sizes(self._worlds if episode.with_totals else [])
        stated = (2 * t + half for t in (0, *episode.with_state) for half in (0, 1))
        self._agenda = sorted({*stated, *episode.mentions.get(column, ())})
        self._watched: dict[frozenset[int], int] = {}  # A segment's sources: since when.
        self._outcome = Outcome()

    def run(self, horizon: int) -> Outcome:
        outcome, agenda, moment = self._outcome, self._agenda, -1
        try:
            while agenda and agenda[0] < 2 * horizon:
                previous, moment = moment, heapq.heappop(agenda)
                if moment != previous:
                    self._visit(*divmod(moment, 2))
        except ContradictionError as error:
            outcome.finding, horizon = error.finding, moment // 2 + 1
        self._rely_on_silence(horizon)
        outcome.box = self._rules.box
        return outcome

    def _visit(self, t: int, predicting: int) -> None:
        episode, earlier = self._episode, self._worlds
        if not earlier and (predicting or episode.steps[t].after is None):
            return
        at = ColumnStep(episode, t, self._column, self._rules)
        if (t, self._column) in episode.faults:
            worlds = []
        else:
            worlds = self._advanced(at.predict) if predicting else self._learned(at)
        self._worlds = worlds if len(worlds) <= MAX_WORLDS else []
        # Predicting changes no synapse, but it may split the worlds or lose them all.
        changed = len(self._worlds) != len(earlier) if predicting else t == 0 or worlds != earlier
        if changed and len(episode.steps) > 1:
            self._note_changes(t)

    def _learned(self, at: ColumnStep) -> list[World]:
        worlds = self._advanced(at.learn)
        self._outcome.followed += bool(worlds) and at.is_input
        if at.step.after is not None:
            return self._confirmed(at, worlds, segments_in(at.step.after, self._cells))
        if len(worlds) > 1:
            return list({tuple(d.key for d in world): world for world in worlds}.values())
        return worlds

    def _advanced(self, advance: Callable[[World], list[World]]) -> list[World]:
        """Drop the worlds that the trace contradicts, and split those where a draw matters."""
        pending, found, contradiction, splits = self._worlds[::-1], [], None, 0
        while pending:
            world = pending.pop()
            self._outcome.work += 1
            try:
                found += advance(world)
            except ContradictionError as error:
                contradiction = contradiction or error
            except UnfollowableError:
                return []
            except UndecidedError as error:
                vague, splits = error.dendrite, splits + 1
                if splits > MAX_WORLDS or not vague.has_few_outcomes():
                    return []
                pending += [
                    tuple(outcome if dendrite is vague else dendrite for dendrite in world)
                    for outcome in vague.outcomes()
                ]
        if contradiction and not found:
            raise contradiction
        return found

    def _confirmed(self, at: ColumnStep, worlds: list[World], recorded: World) -> list[World]:
        """The world to go on from, if any of these agrees with the recorded one."""
        start, leftovers = self._start if len(self._episode.steps) == 1 else None, []
        for world in worlds:
            missing, extra = matching.unmatched(world, recorded)
            if missing or extra:
                leftovers.append((missing, extra))
            elif at.givens.lowest and not any(dendrite.draws for dendrite in world):
                return [tuple(dendrite.recorded() for dendrite in world)]  # It knows their ages.
            else:
                if start is not None and (finding := matching.misdated(at, start, recorded)):
                    raise ContradictionError(finding)
                return [recorded]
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
                        heapq.heappush(self._agenda, 2 * time + 1)  # It may predict,
                        heapq.heappush(self._agenda, 2 * time + 2)  # and then learn.

    def _rely_on_silence(self, horizon: int) -> None:
        """Steps were skipped because no segment matched, which holds only for high thresholds."""
        enough = self._rules.hypothesis.min_match
        for sources, since in self._watched.items():
            quiet = self._episode.reach(sources, enough)[1][since:horizon]
            self._rules.matches(int(quiet.max(initial=0)))
        self._outcome.work += len(self._watched)
        self._watched.clear()

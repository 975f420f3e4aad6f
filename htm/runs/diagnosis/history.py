"""When each recorded segment was created, active and changed, worked out from earlier states."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from htm.runs.diagnosis.dendrites import ACTIVE, CREATED, PUNISHED, REINFORCED, Dendrite
from htm.runs.diagnosis.episodes import Episode, places_in, segments_in

# A step and, where that is only the first state to list the segment, its recorded `last_used`.
Time = tuple[int, float]


@dataclass(eq=False)
class _Life:
    """One segment, through an unbroken row of states."""

    first: Time
    # Step, event, and the overlap if it counts only for a segment that eq. 1 makes active.
    events: list[tuple[int, int, int | None]] = field(default_factory=list)

    def latest(self, kinds: Collection[int], before: int, fires: Callable[[int], bool]) -> Time:
        for step, kind, overlap in reversed(self.events):
            if step < before and kind in kinds and (overlap is None or fires(overlap)):
                return step, math.inf
        return self.first if len(kinds) > 1 else (self.first[0], math.inf)


_Lives = list[tuple[Dendrite, _Life]]


class History:
    """A column is traced when it is first asked about, which few ever are."""

    def __init__(self, episodes: list[Episode], min_match: int) -> None:
        self._episodes, self._min_match = episodes, min_match
        self._columns: dict[int, dict[Episode, _Lives]] = {}

    def latest(
        self,
        episode: Episode,
        dendrite: Dendrite,
        kinds: Collection[int],
        fires: Callable[[int], bool],
    ) -> Time:
        """The last time that one of these kinds of event befell the segment."""
        if step := max(dendrite.stamps[kind] for kind in kinds):
            return step, math.inf
        column = dendrite.cell // episode.givens.width
        if column not in self._columns:
            self._columns[column] = dict(self._traced(column))
        # Twins cannot be told apart, so either may be the one that was used longest ago.
        return min(
            life.latest(kinds, episode.steps[0].number, fires)
            for twin, life in self._columns[column][episode]
            if twin.cell == dendrite.cell and twin.origin == dendrite.origin
        )

    def _traced(self, column: int) -> Iterator[tuple[Episode, _Lives]]:
        lives: _Lives = []
        for episode in self._episodes:
            cells, start = episode.givens.cells(column), episode.start
            if start is None:
                continue
            if episode.previous is None:
                uses = start.last_used[places_in(start, cells)].tolist()
                firsts = [_Life((episode.steps[0].number - 1, use)) for use in uses]
                lives = list(zip(segments_in(start, cells), firsts, strict=True))
            if column in episode.mentions:
                yield episode, lives
            if len(episode.steps) == 1 and (after := episode.steps[0].after) is not None:
                if column in episode.changed_columns:
                    lives = self._continued(episode, column, lives, segments_in(after, cells))
                if column in episode.mentions or episode.steps[0].now.predictive is None:
                    _note_activity(episode, column, lives)

    def _continued(
        self, episode: Episode, column: int, lives: _Lives, later: Collection[Dendrite]
    ) -> _Lives:
        """Pair each segment after a step with the one that it was."""
        number, found, changed = episode.steps[0].number, [], []
        left = sorted(lives, key=lambda pair: pair[1].first, reverse=True)
        for new in later:
            same = (p for p in left if p[0].cell == new.cell and p[0].origin == new.origin)
            if pair := next(same, None):
                left.remove(pair)
                found.append((new, pair[1]))
            else:
                changed.append(new)
        event = REINFORCED if column in episode.inputs[0] else PUNISHED
        for new in changed:
            shared = {
                pair: len(pair[0].wiring.sources & new.wiring.sources)
                for pair in left
                if pair[0].cell == new.cell
            }
            pair = max(shared, key=shared.__getitem__, default=None)
            # Had an old segment shared enough of a new one's sources, it would have matched.
            looks_new = set(new.wiring.sure.values()) <= {episode.givens.initial}
            if pair is None or (event == REINFORCED and looks_new and shared[pair] < self._min_match):
                found.append((new, _Life((number, math.inf), [(number, CREATED, None)])))
            else:
                left.remove(pair)
                pair[1].events.append((number, event, None))
                found.append((new, pair[1]))
        return found


def _note_activity(episode: Episode, column: int, lives: _Lives) -> None:
    (step,), givens = episode.steps, episode.givens
    if not step.learn:
        return

    def overlaps(moment: int) -> Iterator[tuple[_Life, int]]:
        predictive = episode.predictive(moment, column)
        for dendrite, life in lives:
            if predictive is None or dendrite.cell in predictive:
                yield life, dendrite.wiring.overlap(episode.active(moment), givens.connected)[0]

    if column in episode.inputs[0]:  # Reinforcing leaves no mark on synapses that are at 1.
        for life, overlap in overlaps(0):
            life.events.append((step.number, REINFORCED, overlap))
    for life, overlap in overlaps(1):
        life.events.append((step.number, ACTIVE, overlap))

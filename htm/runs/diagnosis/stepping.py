"""One step of one column, with every legal draw left open.

The engine takes one path and cannot be told which draws were made. This takes all paths at once,
and notes which rules it relied on. The tests hold the two to each other.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations, islice

from htm.fields import UNIT
from htm.runs.diagnosis import wording
from htm.runs.diagnosis.activation import cell_finding
from htm.runs.diagnosis.dendrites import (
    MAX_WORLDS,
    Bounds,
    Dendrite,
    Draw,
    UndecidedError,
    Units,
    World,
)
from htm.runs.diagnosis.episodes import Episode
from htm.runs.diagnosis.findings import ContradictionError
from htm.runs.diagnosis.hypotheses import THETA, Rules

_MAX_DRAWS = 4  # On one segment. Each further one loosens the bounds on its counts.
_AFTER_ANY_RECORDED_USE = 2**53


class UnfollowableError(Exception):
    """Nothing can be said about this column until its next recorded state."""


def _settled(dendrite: Dendrite, bounds: Bounds, test: Callable[[int], bool]) -> bool:
    """The answer of a test that rises with a count, if all the counts in the bounds agree."""
    low, high = bounds
    if test(low):
        return True
    if high == low or not test(high):
        return False
    raise UndecidedError(dendrite)


class ColumnStep:
    def __init__(self, episode: Episode, t: int, column: int, rules: Rules) -> None:
        self._episode, self._rules, self.column = episode, rules, column
        self.step, self.givens = episode.steps[t], episode.givens
        self.is_input = column in episode.inputs[t]
        self._time = _AFTER_ANY_RECORDED_USE + t

    @cached_property
    def was(self) -> frozenset[int]:
        return self._episode.cell_set(self.step.was.active)

    @property
    def active(self) -> frozenset[int]:
        return self._episode.cell_set(self.step.now.active)

    def learn(self, world: World) -> list[World]:
        """Each way that the column's segments may be after this step."""
        if not self.is_input:
            return [self._punish(world) if self.step.learn else world]
        firing = self.firing(world, self.was)
        self._check_cells(world, sorted({dendrite.cell for dendrite in firing}))
        if firing:
            return [self._changed(world, firing, self._reinforced)]
        if best := self._best_matches(world):
            self._winners([best[0].cell], lambda: wording.best_match(best[0], self.was), best[0])
            ties = best[:1] if self.givens.lowest else best
            return [self._changed(world, [tie], self._reinforced) for tie in ties]
        owned = Counter(dendrite.cell for dendrite in world)
        cells = self.givens.cells(self.column)
        fewest = min(owned.values()) if len(owned) == len(cells) else 0
        tied = [cell for cell in cells if owned.get(cell, 0) == fewest]
        lowest = self.givens.lowest
        winners = self._winners(tied[:1] if lowest else tied, lambda: wording.least_used(lowest))
        return [after for cell in winners for after in self._with_new_segment(world, cell)]

    def predict(self, world: World) -> list[World]:
        active, recorded = self.active, self.step.now.predictive
        firing = self.firing(world, active)
        if recorded is not None:
            expected = sorted({dendrite.cell for dendrite in firing})
            if expected != (found := self.givens.among(recorded, self.column)):
                raise ContradictionError(
                    wording.misprediction(self, self._rules, world, active, expected, found)
                )
        if self.step.after is not None and not self.givens.lowest:
            return [world]  # The next episode reads `last_used` from the state.
        return [self._changed(world, firing, lambda dendrite: dendrite.used_at(self._time))]

    # Which segments respond.

    def _near(self, world: World, active: frozenset[int], matching: bool) -> list[Dendrite]:
        """The segments with enough active sources that they may fire or, if asked, match."""
        rules = self._rules
        enough = rules.hypothesis.min_match if matching else rules.hypothesis.values[THETA]
        near, closest = [], 0
        for dendrite in world:
            if (count := len(dendrite.sources & active)) >= enough:
                near.append(dendrite)
            elif count > closest:
                closest = count
        if closest:  # Passing over the others relies on the thresholds being above this.
            rules.matches(closest) if matching else rules.reaches(THETA, closest)
        return near

    def firing(self, world: World, active: frozenset[int]) -> list[Dendrite]:
        return [
            dendrite
            for dendrite in self._near(world, active, matching=False)
            if _settled(
                dendrite, dendrite.overlap(active, self.givens.connected), self._rules.fires
            )
        ]

    def _matching(self, world: World) -> list[Dendrite]:
        return [
            dendrite
            for dendrite in self._near(world, self.was, matching=True)
            if _settled(dendrite, dendrite.potential(self.was), self._rules.matches)
        ]

    def _best_matches(self, world: World) -> list[Dendrite]:
        """Those with most active synapses, on the lowest cell that has one."""
        potentials = {d: d.potential(self.was) for d in self._matching(world)}
        top = max((low for low, _ in potentials.values()), default=0)
        rivals = [dendrite for dendrite, (_, high) in potentials.items() if high >= top]
        for dendrite in rivals if len(rivals) > 1 else []:
            if potentials[dendrite] != (top, top):
                raise UndecidedError(dendrite)
        cell = min((dendrite.cell for dendrite in rivals), default=None)
        return [dendrite for dendrite in rivals if dendrite.cell == cell]

    # Which cells respond.

    def _check_cells(self, world: World, predicted: list[int]) -> None:
        recorded = self.step.was.predictive
        if recorded is not None:
            if self.givens.among(recorded, self.column) != predicted:
                raise UnfollowableError  # The step that predicted them has the finding.
        elif finding := cell_finding(self.step, self.givens, self.column, True, predicted):
            active = self.givens.among(self.step.now.active, self.column)
            found = [] if predicted and len(active) == self.givens.width else active
            cause = wording.misprediction(self, self._rules, world, self.was, predicted, found)
            raise ContradictionError(replace(finding, segment=cause.segment))

    def _winners(
        self, legal: list[int], why: Callable[[], str], best: Dendrite | None = None
    ) -> list[int]:
        """Those of the legal winners of a burst that the trace allows."""
        if self.step.now.winners is None:
            return legal
        found = self.givens.among(self.step.now.winners, self.column)
        if len(found) != 1 or found[0] not in legal:
            raise ContradictionError(wording.wrong_winner(self, why(), legal, found, best))
        return found

    # What they learn.

    def _changed(
        self, world: World, chosen: list[Dendrite], change: Callable[[Dendrite], Dendrite | None]
    ) -> World:
        if not chosen or not self.step.learn:
            return world
        after = []
        for dendrite in world:
            try:
                changed = change(dendrite) if dendrite in chosen else dendrite
            except UndecidedError:
                raise UndecidedError(dendrite) from None
            after += [] if changed is None else [changed]
        return tuple(after)

    def _punish(self, world: World) -> World:
        rules = self._rules
        near = self._near(world, self.was, matching=True)
        if not near or not rules.decide("punishment", bool):
            return world
        wrong = self.firing(tuple(near), self.was)
        others = tuple(dendrite for dendrite in near if dendrite not in wrong)
        if others and rules.ask("punish_segments") == "matching":
            wrong += self._matching(others)
        return self._changed(world, wrong, lambda dendrite: self._adapted(dendrite, "punish"))

    def _adapted(self, dendrite: Dendrite, cause: str) -> Dendrite | None:
        was, connected = self.was, self.givens.connected

        def moved(part: Units) -> Units:
            kinds = [2 * (p >= connected) + (cell in was) for cell, p in part.items()]
            deltas = self._rules.deltas(cause, set(kinds))
            values = [p + deltas[kind] for p, kind in zip(part.values(), kinds, strict=True)]
            if min(values, default=1) > 0 and max(values, default=0) <= UNIT:
                return dict(zip(part, values, strict=True))
            clipped = {cell: min(max(p, 0), UNIT) for cell, p in zip(part, values, strict=True)}
            if min(values) <= 0 and self._rules.ask("prune"):
                return {cell: p for cell, p in clipped.items() if p}
            return clipped

        after = dendrite.moved(moved)
        return after if _settled(dendrite, after.size(), bool) else None

    def _reinforced(self, dendrite: Dendrite) -> Dendrite | None:
        low, high = dendrite.potential(self.was)
        batch = self.givens.max_new
        topped_up = max(0, batch - high), max(0, batch - low)
        wanted = {"none": (0, 0), "full": (batch, batch), "top_up": topped_up}
        after = self._adapted(dendrite, "reinforce")
        if after is None or after.sure.keys() >= self.was:
            return after
        return self._grown(after, self._rules.decide("regrow", wanted.__getitem__))

    def _with_new_segment(self, world: World, cell: int) -> Iterator[World]:
        if not self.step.learn or not (self.was or self._rules.ask("empty_segments")):
            yield world
            return
        own = sorted((d for d in world if d.cell == cell), key=lambda d: d.last_used)
        excess = len(own) + 1 - self.givens.max_segments
        if excess > 0 and not self._rules.ask("evict_segments"):
            yield world
            return
        batch = self.givens.max_new
        new = self._grown(Dendrite(cell, {}, last_used=self._time), (batch, batch))
        for evicted in self._stalest(own, excess):
            yield (*(dendrite for dendrite in world if dendrite not in evicted), new)

    def _stalest(self, by_use: list[Dendrite], excess: int) -> list[list[Dendrite]]:
        """Each legal choice of segments to evict."""
        if excess <= 0 or self.givens.lowest:
            return [by_use[: max(0, excess)]]
        last = by_use[excess - 1].last_used
        sure = [dendrite for dendrite in by_use if dendrite.last_used < last]
        tied = [dendrite for dendrite in by_use if dendrite.last_used == last]
        most = max(MAX_WORLDS, len(tied))
        choices = list(islice(combinations(tied, excess - len(sure)), most + 1))
        if len(choices) > most:
            raise UnfollowableError
        return [[*sure, *choice] for choice in choices]

    def _grown(self, dendrite: Dendrite, wanted: Bounds) -> Dendrite:
        if not wanted[1] or not self.was:
            return dendrite
        winners, givens = self.step.was.winners, self.givens
        known = None if winners is None else self._episode.cell_set(winners)
        sources = self._rules.decide("grow_from", lambda v: self.was if v == "active" else known)
        pool = self.was if sources is None else sources
        least_taken, most_taken = dendrite.potential(pool)
        # Unrecorded winners are some of the active cells, perhaps all taken already.
        fewest = 0 if sources is None else min(wanted[0], len(pool) - most_taken)
        most = min(wanted[1], len(pool) - least_taken)
        if most <= 0:
            return dendrite
        candidates = sorted(pool - dendrite.sure.keys())
        vague = fewest != most or any(not pool.isdisjoint(draw.alive) for draw in dendrite.draws)
        if (vague and dendrite.has_few_outcomes()) or len(dendrite.draws) >= _MAX_DRAWS:
            raise UndecidedError(dendrite)
        if dendrite.size()[1] + most > givens.max_synapses:
            if dendrite.draws or (vague and dendrite.sure):
                raise UndecidedError(dendrite)
            dendrite = self._with_room(dendrite, most, pool)
            room = max(0, givens.max_synapses - dendrite.size()[1])
            fewest, most = min(fewest, room), min(most, room)
        if givens.lowest and not vague:
            new = dict.fromkeys(candidates[:most], givens.initial)
            return dendrite.having(dendrite.sure | new, dendrite.draws)
        draw = Draw(dict.fromkeys(candidates, givens.initial), 0, fewest, most)
        return dendrite.having(dendrite.sure, (*dendrite.draws, draw))

    def _with_room(self, dendrite: Dendrite, n_new: int, spared: frozenset[int]) -> Dendrite:
        """Without its weakest synapses. Which of the equally weak stay is a draw."""
        sure = dendrite.sure
        weakest = sorted((cell for cell in sure if cell not in spared), key=sure.__getitem__)
        if not weakest or not self._rules.ask("evict_synapses"):
            return dendrite
        evicted = weakest[: len(sure) + n_new - self.givens.max_synapses]
        tied = (
            {}
            if self.givens.lowest
            else {c: sure[c] for c in weakest if sure[c] == sure[evicted[-1]]}
        )
        kept = {cell: p for cell, p in sure.items() if cell not in evicted and cell not in tied}
        staying = len(tied.keys() - evicted)
        return dendrite.having(kept, (Draw(tied, 0, staying, staying),))

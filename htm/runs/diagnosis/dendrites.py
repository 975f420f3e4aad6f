"""A segment as far as a trace reveals it: some synapses are sure, and others were drawn unseen."""

from collections.abc import Callable, Iterator, Set
from itertools import combinations
from math import comb
from typing import NamedTuple

# The most ways that one column is followed in at once. Past that, it is given up.
MAX_WORLDS = 24

Units = dict[int, int]  # Source cell: permanence in ten-thousandths.
Bounds = tuple[int, int]  # The least and the most that a count can be.


class Draw(NamedTuple):
    """From `fewest` to `most` members of a pool became synapses; which ones is unknown."""

    alive: Units  # The permanence that each member has now, if it was drawn.
    n_dead: int  # Further members, which have been deleted since if they were drawn.
    fewest: int
    most: int

    def drawn(self, members: int) -> Bounds:
        """How many of so many living members were drawn."""
        others = len(self.alive) + self.n_dead - members
        return max(0, self.fewest - others), min(self.most, members)

    @property
    def sizes(self) -> range:
        low, high = self.drawn(len(self.alive))
        return range(low, high + 1)

    def without(self, sure: Units) -> "Draw":
        """No cell has two synapses on one segment, so these were not drawn."""
        if self.alive.keys().isdisjoint(sure):
            return self
        return self._replace(alive={c: p for c, p in self.alive.items() if c not in sure})


class Dendrite:
    """Never changed once made. Pools may overlap each other, but not the sure synapses."""

    __slots__ = ("_key", "_size", "cell", "draws", "last_used", "origin", "sources", "sure")

    def __init__(
        self,
        cell: int,
        sure: Units,
        draws: tuple[Draw, ...] = (),
        last_used: int = 0,
        origin: Units | None = None,
        sources: frozenset[int] | None = None,
    ) -> None:
        self.cell, self.sure, self.draws, self.last_used = cell, sure, draws, last_used
        self.origin = origin  # Its synapses in the last recorded state, if it was there.
        self.sources = sources or frozenset(sure).union(*(draw.alive for draw in draws))
        self._key: tuple[object, ...] | None = None
        self._size: Bounds | None = None if draws else (len(sure), len(sure))

    def moved(self, move: Callable[[Units], Units]) -> "Dendrite":
        """The same segment with other permanences. `move` may delete synapses too."""
        sure, draws = move(self.sure) if self.sure else {}, []
        deleted = len(self.sure) - len(sure)
        for draw in self.draws:
            alive = move(draw.alive)
            deleted += (dying := len(draw.alive) - len(alive))
            draws.append(Draw(alive, draw.n_dead + dying, draw.fewest, draw.most))
        if deleted:
            return self.having(sure, tuple(draws))
        after = Dendrite(self.cell, sure, tuple(draws), self.last_used, self.origin, self.sources)
        after._size = self._size
        return after

    def having(self, sure: Units, draws: tuple[Draw, ...]) -> "Dendrite":
        """The same segment with other synapses. A draw that leaves no choice becomes sure."""
        draws = tuple(draw.without(sure) for draw in draws if draw.most)
        for place, draw in enumerate(draws):
            if draw.sizes.start >= len(draw.alive):
                return self.having(sure | draw.alive, draws[:place] + draws[place + 1 :])
        return Dendrite(self.cell, sure, draws, self.last_used, self.origin)

    def used_at(self, time: int) -> "Dendrite":
        return Dendrite(self.cell, self.sure, self.draws, time, self.origin, self.sources)

    def recorded(self) -> "Dendrite":
        """The same segment, once a recorded state has confirmed it."""
        return Dendrite(self.cell, self.sure, self.draws, self.last_used, self.sure, self.sources)

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for segments with the same future."""
        if self._key is None:
            draws = ((frozenset(draw.alive.items()), *draw[1:]) for draw in self.draws)
            self._key = (self.cell, self.last_used, frozenset(self.sure.items()), *draws)
        return self._key

    def _count(self, among: Callable[[Units], int], ceiling: int) -> Bounds:
        low = high = among(self.sure) if self.sure else 0
        for draw in self.draws:
            fewest, most = draw.drawn(among(draw.alive))
            low, high = low + fewest, high + most
        return low, min(high, ceiling)

    def size(self) -> Bounds:
        if self._size is None:
            self._size = self._count(len, len(self.sources))
        return self._size

    def potential(self, active: Set[int]) -> Bounds:
        heard = self.sources & active
        return self._count(lambda part: len(heard.intersection(part)), len(heard))

    def overlap(self, active: Set[int], connected: int) -> Bounds:
        """The left side of eq. 1."""
        heard = self.sources & active
        return self._count(
            lambda part: len([1 for cell, p in part.items() if p >= connected and cell in heard]),
            len(heard),
        )

    def has_few_outcomes(self) -> bool:
        """Whether `outcomes` is short enough to follow each."""
        if not self.draws:
            return False
        draw = self.draws[0]
        return sum(comb(len(draw.alive), size) for size in draw.sizes) <= MAX_WORLDS

    def outcomes(self) -> Iterator["Dendrite"]:
        """Every way in which its first draw may have gone."""
        draw = self.draws[0]
        for size in draw.sizes:
            for drawn in combinations(draw.alive.items(), size):
                yield self.having(self.sure | dict(drawn), self.draws[1:])

    def admits(self, recorded: Units) -> bool:
        """Whether its draws may have left these synapses. Lenient only where pools overlap."""
        if not self.draws or not self.sure.items() <= recorded.items():
            return self.sure == recorded
        found = [draw.alive.items() & recorded.items() for draw in self.draws]
        low, high = self.size()
        if not low <= len(recorded) == len(self.sure) + len(set().union(*found)) <= high:
            return False
        return all(
            len(mine) >= draw.sizes.start
            and len(mine.difference(*(other for other in found if other is not mine))) <= draw.most
            for draw, mine in zip(self.draws, found, strict=True)
        )

    def closest_to(self, recorded: Units) -> Units:
        """Its synapses under legal draws that are as like those recorded as can be, to show."""
        synapses = dict(self.sure)
        for draw in self.draws:
            pool = [cell for cell in draw.alive if cell not in synapses]
            pool.sort(key=lambda c: (recorded.get(c) != draw.alive[c], c not in recorded))
            seen = len(recorded.keys() & pool)
            size = max(draw.sizes.start, min(seen, draw.most))
            synapses.update((cell, draw.alive[cell]) for cell in pool[:size])
        return synapses


World = tuple[Dendrite, ...]  # One way that a column's segments may be, oldest first if known.


class UndecidedError(Exception):
    """What happens next depends on how this segment's draws went."""

    def __init__(self, dendrite: Dendrite) -> None:
        self.dendrite = dendrite

"""A segment as far as a trace reveals it: some synapses are sure, and others were drawn unseen."""

from collections.abc import Callable, Iterator, Set
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

from htm.memory.settings import MAX_CELLS

# The most ways that one column is followed in at once. Past that, it is given up.
MAX_WORLDS = 24
# A faulty segment's second synapse from a cell has the source `cell + COPY`, and so on.
COPY = MAX_CELLS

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
        """No source is on a segment twice, so these were not drawn."""
        if self.alive.keys().isdisjoint(sure):
            return self
        return self._replace(alive={c: p for c, p in self.alive.items() if c not in sure})


class Wiring:
    """A segment's synapses. Pools may overlap each other, but not the sure synapses.

    The columns of one input mostly learn alike, so their segments share a wiring, and `cache`
    keeps what was worked out for the first of them. Nothing else in a wiring ever changes.
    """

    __slots__ = ("_key", "cache", "draws", "size", "sources", "strongest", "sure")

    def __init__(
        self, sure: Units, draws: tuple[Draw, ...] = (), like: "Wiring | None" = None
    ) -> None:
        """`like` differs from this wiring in its permanences alone."""
        self.sure, self.draws = sure, draws
        self.sources: frozenset[int] = (
            like.sources if like else frozenset(sure).union(*(draw.alive for draw in draws))
        )
        self.size: Bounds = like.size if like else self._count(len, len(self.sources))
        self.strongest = max(sure.values(), default=0)  # The highest permanence that it may have.
        for draw in draws:
            self.strongest = max(self.strongest, *draw.alive.values(), 0)
        self.cache: dict[object, Any] = {}
        self._key: tuple[object, ...] | None = None

    @classmethod
    def of(cls, sure: Units, draws: tuple[Draw, ...]) -> "Wiring":
        """A draw that leaves no choice becomes sure."""
        draws = tuple(draw.without(sure) for draw in draws if draw.most)
        for place, draw in enumerate(draws):
            if draw.sizes.start >= len(draw.alive):
                return cls.of(sure | draw.alive, draws[:place] + draws[place + 1 :])
        return cls(sure, draws)

    def moved(self, move: Callable[[Units], Units]) -> "Wiring":
        """The same synapses with other permanences. `move` may delete some too."""
        sure, draws = move(self.sure) if self.sure else {}, []
        deleted = len(self.sure) - len(sure)
        for draw in self.draws:
            alive = move(draw.alive)
            deleted += (dying := len(draw.alive) - len(alive))
            draws.append(Draw(alive, draw.n_dead + dying, draw.fewest, draw.most))
        return Wiring.of(sure, tuple(draws)) if deleted else Wiring(sure, tuple(draws), self)

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for wirings with the same future."""
        if self._key is None:
            draws = ((frozenset(draw.alive.items()), *draw[1:]) for draw in self.draws)
            self._key = (frozenset(self.sure.items()), *draws)
        return self._key

    def _count(self, among: Callable[[Units], int], ceiling: int) -> Bounds:
        low = high = among(self.sure) if self.sure else 0
        for draw in self.draws:
            fewest, most = draw.drawn(among(draw.alive))
            low, high = low + fewest, high + most
        return low, min(high, ceiling)

    def potential(self, active: Set[int]) -> Bounds:
        """The synapses from active cells, connected or not."""
        heard = self.sources & active
        if not self.draws:
            return len(heard), len(heard)
        return self._count(lambda part: len(heard.intersection(part)), len(heard))

    def overlap(self, active: Set[int], connected: int) -> Bounds:
        """The left side of eq. 1."""
        if self.strongest < connected:
            return 0, 0
        heard = self.sources & active
        return self._count(
            lambda part: len([1 for cell, p in part.items() if p >= connected and cell in heard]),
            len(heard),
        )

    def sum_of_squares(self) -> Bounds:
        low = high = sum(p * p for p in self.sure.values())
        for draw in self.draws:
            squares, sizes = sorted(p * p for p in draw.alive.values()), draw.sizes
            low += sum(squares[: sizes.start])
            high += sum(squares[::-1][: sizes.stop - 1])
        return low, high

    def has_few_outcomes(self) -> bool:
        """Whether `outcomes` is short enough to follow each."""
        if not self.draws:
            return False
        draw = self.draws[0]
        return sum(comb(len(draw.alive), size) for size in draw.sizes) <= MAX_WORLDS

    def outcomes(self) -> Iterator["Wiring"]:
        """Every way in which its first draw may have gone."""
        draw = self.draws[0]
        for size in draw.sizes:
            for drawn in combinations(draw.alive.items(), size):
                yield Wiring.of(self.sure | dict(drawn), self.draws[1:])

    def admits(self, recorded: Units) -> bool:
        """Whether its draws may have left these synapses. Lenient only where pools overlap."""
        if not self.draws or not self.sure.items() <= recorded.items():
            return self.sure == recorded
        found = [draw.alive.items() & recorded.items() for draw in self.draws]
        low, high = self.size
        if not low <= len(recorded) == len(self.sure) + len(set().union(*found)) <= high:
            return False
        return all(
            len(mine) >= draw.sizes.start
            and len(mine.difference(*(other for other in found if other is not mine))) <= draw.most
            for draw, mine in zip(self.draws, found, strict=True)
        )

    def aligned(self, recorded: Units) -> Units:
        """The recorded synapses, with the copies of each source numbered as they are here."""
        if max(recorded, default=0) < COPY and max(self.sources, default=0) < COPY:
            return recorded
        left = [(source % COPY, p) for source, p in recorded.items()]
        synapses: Units = {}
        for part in (self.sure, *(draw.alive for draw in self.draws)):
            for source, p in part.items():
                if source not in synapses and (source % COPY, p) in left:
                    left.remove((source % COPY, p))
                    synapses[source] = p
        for cell, p in left:
            synapses[next_copy(cell, synapses.keys())] = p
        return synapses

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


def next_copy(cell: int, taken: Set[int]) -> int:
    """The source that one more synapse from this cell goes by."""
    while cell in taken:
        cell += COPY
    return cell


CREATED, ACTIVE, REINFORCED, PUNISHED = EVENTS = range(4)
Stamps = tuple[int, ...]  # The latest step of each event in this episode, or 0.


class Dendrite:
    """A segment. It is never changed once made."""

    __slots__ = ("cell", "origin", "stamps", "wiring")

    def __init__(
        self, cell: int, wiring: Wiring, origin: Units | None, stamps: Stamps = (0, 0, 0, 0)
    ) -> None:
        self.cell, self.wiring, self.stamps = cell, wiring, stamps
        self.origin = origin  # Its synapses in the last recorded state, if it was there.

    def wired(self, wiring: Wiring) -> "Dendrite":
        return Dendrite(self.cell, wiring, self.origin, self.stamps)

    def after(self, event: int, step: int, wiring: Wiring) -> "Dendrite":
        stamps = list(self.stamps)
        stamps[event] = step
        return Dendrite(self.cell, wiring, self.origin, tuple(stamps))

    def recorded(self) -> "Dendrite":
        """The same segment, once a recorded state has confirmed it."""
        return Dendrite(self.cell, self.wiring, self.wiring.sure, self.stamps)

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for segments with the same future."""
        return self.cell, self.stamps, self.wiring.key


World = tuple[Dendrite, ...]  # One way that a column's segments may be, oldest first if known.


class UndecidedError(Exception):
    """What happens next depends on how the draws of a segment with this wiring went."""

    def __init__(self, wiring: Wiring) -> None:
        self.wiring = wiring


class UnfollowableError(Exception):
    """Nothing can be said about this column until its next recorded state."""


def settled(wiring: Wiring, bounds: Bounds, test: Callable[[int], bool]) -> bool:
    """The answer of a test that rises with a count, if all the counts in the bounds agree."""
    low, high = bounds
    if test(low):
        return True
    if high == low or not test(high):
        return False
    raise UndecidedError(wiring)

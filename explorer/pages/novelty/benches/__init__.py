"""The benches, in the order in which they are offered."""

from explorer.pages.novelty.benches.bench import Bench
from explorer.pages.novelty.benches.leaderboard import Leaderboard
from explorer.pages.novelty.benches.patterns import Patterns
from explorer.pages.novelty.benches.points import Points
from explorer.pages.novelty.benches.series import Streams

BENCHES: dict[str, type[Bench]] = {
    kind.name: kind for kind in (Points, Patterns, Streams, Leaderboard)
}

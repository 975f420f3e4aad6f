"""One segment as a card: its synapses against the connection threshold, and eq. 1 worked out."""

from collections.abc import Mapping, Set
from typing import Literal, Required, TypedDict

from htm.memory import Segment, Settings

Bar = TypedDict(
    "Bar",
    {
        "source": int,
        "permanence": float | None,  # The one that eq. 1 used.
        "from": float | None,
        "to": float | None,
        "kind": Literal["counts", "weak", "silent"],
    },
)


class Card(TypedDict, total=False):
    """For segment-card.js. A segment that does not exist has only a title and a note."""

    title: Required[str]
    note: Required[str]
    bars: list[Bar]
    connected: float
    count: int
    threshold: int
    strict: bool
    verdicts: list[dict[str, bool]]


def segment_card(
    segment: Segment | None,
    active: Set[int],
    settings: Settings,
    *,
    before: Mapping[int, float] | None = None,
    after: Mapping[int, float] | None = None,
    title: str = "",
    note: str = "",
) -> Card:
    """`active` are the cells that eq. 1 counts. None stands for a segment that does not exist.

    Give the synapses `before` or `after` a change, to have that change drawn on the bars.
    """
    if segment is None:
        return {"title": title, "note": note}
    now = segment.synapses
    earlier, later = now if before is None else before, now if after is None else after
    counted = segment.counted(active, settings.connected_permanence)
    bars: list[Bar] = [
        {
            "source": source,
            "permanence": now.get(source),
            "from": earlier.get(source),
            "to": later.get(source),
            "kind": "counts" if source in counted else "weak" if source in active else "silent",
        }
        for source in sorted({*earlier, *now, *later})
    ]
    verdicts = [
        {"strict": strict, "active": settings.is_active(len(counted), strict)}
        for strict in (True, False)
    ]
    return {
        "title": title,
        "note": note,
        "bars": bars,
        "connected": settings.connected_permanence,
        "count": len(counted),
        "threshold": settings.activation_threshold,
        "strict": settings.strict,
        "verdicts": verdicts,
    }

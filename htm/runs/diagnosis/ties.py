"""How the code breaks a tie between equally matching segments. Any way is legal."""

from typing import Any

from htm.runs.diagnosis import wording
from htm.runs.diagnosis.dendrites import CREATED, Dendrite
from htm.runs.diagnosis.episodes import Episode
from htm.runs.diagnosis.findings import Cause, Finding, listed
from htm.runs.diagnosis.hypotheses import Hypothesis
from htm.runs.diagnosis.judging import Judge
from htm.runs.diagnosis.stepping import Tie

_WAYS = {
    "lowest": "the lowest cell",
    "oldest": "the oldest segment",
    "highest": "the highest cell",
    "newest": "the newest segment",
}


def tie_habit(judge: Judge, best: Hypothesis) -> Cause | None:
    """None if the trace shows no such tie."""
    ties = [(e, tie) for e, _, outcome in judge.outcomes(best) for tie in outcome.ties]
    if not ties:
        return None
    kept = [way for way in _WAYS if all(_goes(judge, way, *each) for each in ties)]
    how = "go to " + " or ".join(_WAYS[way] for way in kept) if kept else "seem drawn at random"
    text = f"ties between equally matching segments {how}, which is legal"
    return Cause.of(kept[0] if kept else "random", text, [_finding(*each) for each in ties])


def _goes(judge: Judge, way: str, episode: Episode, tie: Tie) -> bool:
    """Whether the tie may have been broken in this way."""

    def bounds(dendrite: Dendrite) -> tuple[Any, Any]:
        if way in ("lowest", "highest"):
            return dendrite.cell, dendrite.cell
        return judge.history.latest(episode, dendrite, (CREATED,), bool)

    lows, highs = zip(*map(bounds, tie.rivals), strict=True)
    won = [bounds(dendrite) for dendrite in tie.rivals if dendrite.cell == tie.winner]
    if way in ("lowest", "oldest"):
        return any(low <= min(highs) for low, _ in won)
    return any(high >= max(lows) for _, high in won)


def _finding(episode: Episode, tie: Tie) -> Finding:
    was, cells = episode.active(2 * tie.t), sorted({dendrite.cell for dendrite in tie.rivals})
    count = wording.between(tie.rivals[0].wiring.potential(was))
    message = (
        f"Segments of {listed(cells)} each have {count} synapses from active cells. "
        f"Cell {tie.winner} won, and any of them may."
    )
    rivals = tuple(
        wording.shown(d, was, f"Cell {d.cell} {'won' if d.cell == tie.winner else 'tied'}")
        for d in sorted(tie.rivals, key=lambda dendrite: dendrite.cell != tie.winner)
    )
    step, column = episode.steps[tie.t].number, tie.winner // episode.givens.width
    return Finding(step, "winner", column, "tie", message, rivals=rivals)

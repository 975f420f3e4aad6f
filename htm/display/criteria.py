"""The nine criteria of habituation, and the verdicts on one model or several."""

import htpy as h
from htpy import Element, Node

from htm.display import markup
from htm.display.markup import BLUE
from htm.dynamics.criteria import CRITERIA, MARGIN, Criterion, Scorecard, Scorecards, Verdict

_TITLE = "Thompson and Spencer’s criteria"
_KEY = f"R is the response to a unit probe. An effect must pass {MARGIN:g}."


def _claim(criterion: Criterion) -> Node:
    return h.span(title=criterion.method)[f"{CRITERIA.index(criterion) + 1}. {criterion.claim}"]


def _readings(criterion: Criterion, verdict: Verdict) -> list[str]:
    pairs = zip(criterion.readings, verdict.readings, strict=True)
    return [f"{reading.label}: {value:.3f}" for reading, value in pairs]


def _met(verdict: Verdict) -> Node:
    if not verdict.met:
        return markup.quiet("no")
    return h.b(style="white-space: nowrap")[h.span(style=f"color: {BLUE}")["● "], "yes"]


def criteria(shown: tuple[Criterion, ...]) -> Element:
    rows = [[_claim(criterion), criterion.method] for criterion in shown]
    return markup.card(_TITLE, (), markup.table(["Criterion", "Experiment"], rows))


def scorecard(verdicts: Scorecard) -> Element:
    rows = [
        [_claim(c), _met(v), f"{v.effect:.3f}", [h.div[line] for line in _readings(c, v)]]
        for c, v in verdicts.judged
    ]
    table = markup.table(["Criterion", "Met", "Effect", "R"], rows)
    return markup.card(_TITLE, verdicts.facts(), table, h.p[markup.quiet(_KEY)])


def scorecards(cards: Scorecards) -> Element:
    columns = [
        [h.span(title="\n".join(_readings(c, v)))[_met(v)] for c, v in card.judged]
        for card in cards.values()
    ]
    rows = [*zip(map(_claim, CRITERIA), *columns, strict=True)]
    totals = [h.b["Met"], *(h.b[str(card.n_met)] for card in cards.values())]
    table = markup.table(["Criterion", *map(str, cards)], [*rows, totals])
    return markup.card(_TITLE, (), table)

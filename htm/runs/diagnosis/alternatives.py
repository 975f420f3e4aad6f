"""What else would fit, beside the best hypothesis, and where the rest fails."""

from functools import partial
from typing import Any

from htm.memory import RULES, SWITCHES
from htm.runs.diagnosis import search
from htm.runs.diagnosis.habits import HABITS
from htm.runs.diagnosis.hypotheses import INFERRED, RATES, THETA, THETA_M, VALUES, Hypothesis
from htm.runs.diagnosis.judging import Judge
from htm.runs.diagnosis.results import Objections

_STAGE = "Trying the other settings"


def fitting_values(
    judge: Judge, best: Hypothesis, params: dict[str, Any], failing_alone: Objections
) -> tuple[dict[str, list[Any]], list[str]]:
    """For each field, the values that are not ruled out. Then the fields not tried to the end."""
    space, questions = judge.space, {}
    as_declared = [name for name in INFERRED if params.get(name) == best.values[name]]
    box = space.pinned({name: best.values[name] for name in (*HABITS, *as_declared)})
    for name in (*SWITCHES, *INFERRED, "unclipped"):
        scope, values = box, space.outwards(name, best.values[name])
        if name in (*as_declared, "unclipped"):
            # Does the trace bear it out, the rest being as they are?
            scope = space.pinned({k: v for k, v in best.values.items() if k != name})
            values = [*values[:1], 0.0, *values[1:3]] if name in RATES else values
        for value in values:
            part = scope & space.where(name, [value])
            if name == THETA_M and value != best.values[name]:
                part &= space.above(THETA, value - 1)  # Above θ it is θ, which says nothing.
            if space.holds_any(part):
                questions[name, value] = partial(search.any_fits, judge, part, best)
    # The thresholds have many values, which must not crowd out the switches.
    switches = {key: ask for key, ask in questions.items() if key[0] not in VALUES}
    numbers = {key: ask for key, ask in questions.items() if key[0] in VALUES}
    # What fails alone is the likeliest to be ruled out, and the rest takes a pass to confirm.
    suspect = {key: ask for key, ask in switches.items() if key in failing_alone}
    until = judge.begin(_STAGE)
    answers = search.answers(judge, suspect, judge.begin(_STAGE, 3 / 4))
    answers |= search.answers(judge, {k: q for k, q in switches.items() if k not in answers}, until)
    answers |= search.answers(judge, numbers, judge.begin(_STAGE, 1 / 3))
    fits = {
        name: [v for v in values if (name, v) in questions and answers.get((name, v), True)]
        for name, values in space.bits.items()
    }
    return fits, list(dict.fromkeys(key[0] for key in questions if key not in answers))


def objections(judge: Judge, best: Hypothesis, params: dict[str, Any]) -> Objections:
    """Change each switch alone, and each value to what was declared."""
    changes = [(name, value) for name in RULES["nupic"] for value in judge.space.bits[name]]
    changes += [(name, params[name]) for name in VALUES if name in params]
    questions = {
        (name, value): partial(
            judge.first_finding, judge.space.hypothesis(best.values | {name: value})
        )
        for name, value in changes
        if value != best.values[name]
    }
    answers = search.answers(judge, questions, judge.begin(_STAGE, 1 / 3))
    return {change: finding for change in questions if (finding := answers.get(change))}

"""A diagnosis in sentences, for the terminal and the page alike."""

from typing import Any

from htm.memory import RULE_LABELS, RULES
from htm.runs.diagnosis.caveats import percent
from htm.runs.diagnosis.findings import PHASES, counted, spans
from htm.runs.diagnosis.hypotheses import THETA, THETA_M
from htm.runs.diagnosis.results import Diagnosis

SYMBOLS = {THETA: "θ", THETA_M: "θₘ", "increment": "p⁺", "decrement": "p⁻", "punishment": "p⁻⁻"}


def word(value: Any) -> str:
    """A value as a trace spells it."""
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, float) else str(value)


def choices(values: list[Any]) -> str:
    """
    >>> choices([1, 2, 3, 4]), choices([0.0, 0.01, 0.02, 0.1]), choices([False, True])
    ('1–4', '4 values from 0 to 0.1', 'false, true')
    """
    if values and all(type(value) is int for value in values):
        return spans(values)
    if len(values) > 3:
        return f"{len(values)} values from {word(values[0])} to {word(values[-1])}"
    return ", ".join(map(word, values))


def headline(found: Diagnosis) -> str:
    if not found.explained:
        count = len(found.unexplained_steps)
        verdict = "No rules fit" if found.exhaustive else "No rules fit, of those tried"
        return f"{verdict}: {count:,} of {counted(found.n_steps, 'step')} unexplained."
    fitting = [name for name, finding in found.rule_sets.items() if finding is None]
    rules = " and ".join(map(_rule_set, fitting)) or "rules of its own"
    if found.followed < 1:
        return (
            f"Fits {rules}, in the {percent(found.followed)} of its learning that can be checked."
        )
    steps = f"all {found.n_steps:,} steps" if found.n_steps > 1 else "its one step"
    return f"Fits {rules} in {steps}."


def details(found: Diagnosis) -> list[str]:
    """The sentences that follow the headline."""
    sentences = []
    if not found.explained:
        phase, (first, *_) = next(iter(found.by_phase().items()))
        sentences.append(f"The first is step {first.step:,}, in {PHASES[phase].lower()}.")
        sentences.append(f"Closest are {_nearest_rules(found)}.")
        if any(finding.on_threshold for finding in found.findings if finding.step == first.step):
            sentences.append(
                "A permanence exactly at the connection threshold seems not to count: the code may "
                "test > there, or its floats may fall just short. NuPIC allows a margin of 0.00001."
            )
    elif all(found.rule_sets.values()):
        sentences.append(f"They are {_nearest_rules(found)}.")
        if found.followed < 1 and (failure := found.rule_sets["nupic"]):
            sentences.append(
                f"Or a bug or a value is to blame: NuPIC’s fail at step {failure.step:,}."
            )
    sentences += [
        f"{SYMBOLS.get(name, name)}: {_misdeclaration(found, name)}." for name in found.misdeclared
    ]
    if n_open := sum(len(fit) > 1 for fit in found.switches.values()):
        sentences.append(f"The trace leaves {n_open} of the {len(found.switches)} switches open.")
    return sentences


def switch_account(found: Diagnosis, name: str) -> str:
    """Whether a switch is determined, and where each of its other values fails."""
    fit = found.switches[name]
    remarks = ["not determined"] if len(fit) > 1 else []
    remarks += [
        f"{word(value)}{' alone' * (value in fit)} fails at step {finding.step:,}"
        for (field, value), finding in found.objections.items()
        if field == name
    ]
    return "; ".join(remarks)


def value_account(found: Diagnosis, name: str) -> str:
    """What the trace shows of θ, θm or a rate."""
    value = found.values[name]
    if name in found.misdeclared:
        return _misdeclaration(found, name)
    start = "not declared" if value.declared is None else f"declared {word(value.declared)}"
    if not found.explained:
        return f"{start}, taken as {word(value.behaves_as)}" if value.declared is None else start
    if len(value.fit) > 1:
        if name in (THETA, THETA_M) or value.declared is None:
            return f"{start}; {choices(value.fit)} fit"
        return f"{start}; others fit too"
    return (
        f"{start}, behaves as {word(value.behaves_as)}"
        if value.declared is None
        else f"{start}, confirmed"
    )


def _misdeclaration(found: Diagnosis, name: str) -> str:
    start, best = f"declared {word(found.declared[name])}, behaves as", found.best[name]
    fit = found.values[name].fit if name in found.values else []
    if name == THETA and len(fit) == len(found.switches["strict"]) == 2:
        # A count above 12 is a count of at least 13: no trace can tell them apart.
        (other,) = set(fit) - {best}
        return f"{start} {best} (or {other} with {'≥' if found.best['strict'] else '>'})"
    return f"{start} one of {choices(fit)}" if len(fit) > 1 else f"{start} {word(best)}"


def _rule_set(name: str) -> str:
    return "NuPIC’s rules" if name == "nupic" else f"the rules “{RULE_LABELS[name]}”"


def _nearest_rules(found: Diagnosis) -> str:
    departures = {
        name: [f"{k} = {word(found.best[k])}" for k, v in RULES[name].items() if found.best[k] != v]
        for name in found.rule_sets
    }
    name = min(departures, key=lambda name: len(departures[name]))
    changes = ", ".join(departures[name])
    return f"{_rule_set(name)}, but with {changes}" if changes else _rule_set(name)

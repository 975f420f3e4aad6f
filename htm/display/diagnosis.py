"""Which rules a trace follows, or where it follows none."""

import htpy as h
from htpy import Element, Node

from htm.display import fields, markup
from htm.memory import Settings
from htm.runs.diagnosis import PHASES, Diagnosis, summary
from htm.wording import counted

_MOST_FINDINGS = 3  # For each phase.


def diagnosis(found: Diagnosis) -> Element:
    values = [[*fields.naming(Settings, name), _account(found, name)] for name in found.values]
    return markup.card(
        "Diagnosis",
        [found.name],
        h.p[h.b[summary.headline(found)], " ", " ".join(summary.details(found))],
        _switches(found) if found.explained else _unexplained(found),
        markup.table(["Value", "", "The trace shows"], values),
        [markup.note(words) for words in found.notes],
    )


def _account(found: Diagnosis, name: str) -> Node:
    words = summary.value_account(found, name)
    return h.b[words] if name in found.misdeclared else words


def _switches(found: Diagnosis) -> Node:
    rows = [
        [
            *fields.naming(Settings, name),
            summary.choices(fit) if len(fit) > 1 else h.b[summary.choices(fit)],
            markup.quiet(summary.switch_account(found, name)),
        ]
        for name, fit in found.switches.items()
    ]
    return markup.table(["Switch", "", "Fits", ""], rows)


def _unexplained(found: Diagnosis) -> Node:
    rows: list[list[Node]] = []
    for phase, findings in found.by_phase().items():
        firsts = {finding.step: finding for finding in reversed(findings)}
        shown = [
            h.div[markup.quiet(f"Step {step:,}: "), firsts[step].message]
            for step in sorted(firsts)[:_MOST_FINDINGS]
        ]
        rows.append([[h.div[PHASES[phase]], markup.quiet(counted(len(firsts), "step"))], shown])
    return markup.table(["Unexplained", "The first of them"], rows)

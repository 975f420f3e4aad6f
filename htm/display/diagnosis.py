"""Which rules a trace follows, and the causes of its departures."""

import htpy as h
from htpy import Element, Node

from htm.display import fields, markup
from htm.memory import Settings
from htm.runs.diagnosis import Diagnosis, summary

_MOST_FINDINGS = 2  # For each cause.


def diagnosis(found: Diagnosis) -> Element:
    values = [[*fields.naming(Settings, name), _account(found, name)] for name in found.values]
    sentences = " ".join([summary.coverage(found), *summary.details(found)])
    return markup.card(
        "Diagnosis",
        [found.name],
        h.p[h.b[summary.verdict(found)], " ", sentences],
        _causes(found) if found.causes else None,
        [markup.note(f"Accepted: {summary.cause_line(cause)}.") for cause in found.accepted],
        markup.note(f"{summary.sentence_case(summary.cause_line(found.ties))}.")
        if found.ties
        else None,
        _switches(found),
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


def _causes(found: Diagnosis) -> Node:
    rows: list[list[Node]] = []
    for cause in found.causes:
        shown = [
            h.div[markup.quiet(f"Step {finding.step:,}: "), finding.message]
            for finding in cause.one_a_step()[:_MOST_FINDINGS]
        ]
        line = summary.sentence_case(summary.cause_line(cause))
        rows.append([[h.div[line], markup.quiet(cause.key)], shown])
    return markup.table(["Cause", "Where it first shows"], rows)

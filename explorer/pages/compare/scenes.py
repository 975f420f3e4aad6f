"""Turns the player's state into what the two views draw. It runs on the worker."""

from typing import Any

import numpy as np

from explorer.kit.cells import groups as grid
from explorer.kit.cells.scene import symbol_groups
from explorer.kit.cells.segment_card import Card, segment_card
from explorer.pages.compare.player import ComparisonPlayer
from explorer.views.compare.difference import Cells, magnified
from explorer.views.curves import Series, chart
from htm.runs.comparison import GALLERY, LEVEL_LABELS, STAGES, Account, Cause, Comparison, sides
from htm.runs.comparison.causes import EFFECTS
from htm.runs.start import birth
from htm.wording import value_label

SERIES = {
    "synapses": Series("Apart: synapses", "ink"),
    "predictions": Series("predictions", "green"),
    "symbol": Series("symbol", "red", "dashed"),
    "accuracy_a": Series("Accuracy: A", "blue", "dashed"),
    "accuracy_b": Series("B", "amber", "dotted"),
}
_FOLLOWED_SPEED = 5  # Explaining a step takes it again, which is too dear above this.
_HINT = (
    "Choose a kind of first difference above, to see the segment responsible and the cause. "
    "Or click a cell, to see its segments on both sides."
)


def worded(field: str, a: Any, b: Any) -> list[str]:
    """A field's label and its two values, as users read them."""
    declared = sides.kind_of(field).param[field]
    return [declared.label, value_label(declared, a), value_label(declared, b)]


def frame(player: ComparisonPlayer) -> dict[str, Any]:
    comparison, layer = player.comparison, player.focus.layer
    if layer == "synapses":
        distance = comparison.distance()
        marks, summary = distance.cells_by_kind(), str(distance)
    else:
        split = comparison.active_cells() if layer == "active" else comparison.predictive_cells()
        marks = dict(zip(("only_a", "only_b", "same"), split, strict=True))
        summary = f"{layer.capitalize()} cells: {split}."
    heading = f"Step {comparison.step:,}: “{comparison.a.symbol}”. {comparison.expectations()}"
    selected = player.focus.cell
    if selected is None and player.finding:
        selected = player.finding.cell
    return {
        "step": comparison.step,
        "heading": heading if comparison.step else "Step 0: both models are empty.",
        "summary": summary,
        "layer": layer,
        "scene": _scene(comparison, marks, selected),
    }


def curves(comparison: Comparison) -> dict[str, Any]:
    """The axis counts from the fork: a few steps after a long past would not show otherwise."""
    points, start = comparison.curves(), comparison.start
    points["step"] = points["step"] - start
    fork = [(0, f"steps since the fork at step {start:,}")] if start else []
    return chart(SERIES, points, comparison.step - start, comparison.end - start, fork)


def _scene(comparison: Comparison, marks: Cells, selected: int | None) -> dict[str, Any]:
    run = comparison.a
    columns, height = run.now.settings.columns, run.now.settings.cells_per_column
    codes = run.script.codes[: run.now.n_symbols]
    scene: dict[str, Any] = {
        "cells": height,
        "selected": selected,
        "input": comparison.input_columns(),
    }
    if not grid.fits_fixed(columns, height, codes):
        chosen = None if selected is None else selected // height
        scene |= {"overview": columns} | magnified(marks, height, chosen)
    else:
        involved = np.union1d(scene["input"], np.concatenate([*marks.values()]) // height)
        scene |= {"groups": symbol_groups(run, involved), "marks": marks}
    if (dead := run.memory.dead_cells).size:  # Both sides lose the same cells.
        in_view = [column for group in scene["groups"] for column in group["columns"]]
        scene["marks"] = {**scene["marks"], "dead": dead[np.isin(dead // height, in_view)]}
    return scene


def finding(player: ComparisonPlayer) -> dict[str, Any]:
    """The chosen cell if there is one; else the first difference; else what is known so far."""
    found, case = player.finding, player.focus.case
    story = {"story": f"{GALLERY[case].title}. {GALLERY[case].story}"} if case else {}
    if player.focus.cell is not None:
        return _chosen(player, player.focus.cell)
    if found is None:
        return _overview(player) | story
    title = f"Responsible: the segment of cell {found.cell} created {birth(found.born)}"
    return story | {
        "title": found.headline,
        "text": found.extent,
        "cause": _cause(found.cause),
        "segment": _segment(title, found.a, found.b, found.level == "synapses", case),
    }


def _overview(player: ComparisonPlayer) -> dict[str, Any]:
    comparison = player.comparison
    if not comparison.disagreements():
        text = "They draw the same random numbers too, so they never differ. Change one side."
        return {"title": "A and B have equal settings", "text": text}
    if player.in_vain:
        level, step = player.in_vain
        title = f"No difference in {LEVEL_LABELS[level]} up to step {step:,}"
        return {"title": title, "text": "Ask again to search further, or try another input."}
    first = comparison.log.first
    known = [
        f"{label.capitalize()}: "
        + (f"first at step {first[level]:,}." if level in first else "no difference yet.")
        for level, label in LEVEL_LABELS.items()
    ]
    return {"title": "Where do they part?", "text": "\n".join([*known, "", _HINT])}


def _chosen(player: ComparisonPlayer, cell: int) -> dict[str, Any]:
    comparison = player.comparison
    column = cell // player.plan.base.settings.cells_per_column
    heading = {"title": f"Cell {cell}, in column {column}", "closable": True}
    if player.playing and player.speed > _FOLLOWED_SPEED:
        return heading | {"text": "Pause, or play slowly, to see its segments."}
    if not (births := comparison.births(cell)):
        return heading | {"text": "It has no segment on either side."}
    place = player.focus.segment % len(births)
    a, b = comparison.accounts(cell, births[place])
    title = f"Segment {place + 1} of {len(births)}, created {birth(births[place])}"
    segment = _segment(title, a, b, player.focus.layer == "synapses", player.focus.case)
    return heading | {
        "text": "Segments that differ come first.",
        "segment": segment | {"turns": len(births) > 1},
    }


def _cause(cause: Cause) -> dict[str, Any]:
    words = {flip.field: worded(flip.field, flip.a, flip.b) for flip in cause.flips}
    return {
        "fields": [words[field] for field in cause.fields],
        "joint": cause.joint,
        "evidence": cause.evidence,
        "flips": [[words[flip.field][0], EFFECTS[flip.effect]] for flip in cause.flips],
    }


def _segment(
    title: str, a: Account, b: Account, learning: bool, case: str | None
) -> dict[str, Any]:
    """The bars show the step's `learning`, or else the prediction that follows it."""
    stages = [stage for stage in STAGES if learning or stage == "after" or a.changed or b.changed]
    name_a, name_b = GALLERY[case].sides if case else (a.rules, b.rules)
    return {
        "title": title,
        "cards": [_card(a, learning, name_a), _card(b, learning, name_b)],
        "rows": [[STAGES[stage], list(a.lines[stage]), list(b.lines[stage])] for stage in stages],
    }


def _card(account: Account, learning: bool, name: str) -> Card:
    shown = account.after or account.before
    before, after = (s.synapses if s else {} for s in (account.before, account.after))
    return segment_card(
        shown,
        account.was_active if learning else account.active,
        account.settings,
        before=before,
        after=after,
        title=name,
        note="" if shown else "No such segment on this side.",
    )

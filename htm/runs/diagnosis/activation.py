"""Eq. 2, and the other checks that need no hypothesis about the rules."""

from collections.abc import Iterator

import numpy as np

from htm.runs.diagnosis.episodes import Episode, Givens
from htm.runs.diagnosis.findings import Finding, counted, listed
from htm.runs.traces.cases import RecordedStep, State

Repeats = list[tuple[int, int]]  # Cell and source, where a segment has two synapses from one cell.


def cell_finding(
    step: RecordedStep, givens: Givens, column: int, is_input: bool, predicted: list[int]
) -> Finding | None:
    """What is wrong with a column's active and winner cells, given which were predictive."""
    expected = (predicted or list(givens.cells(column))) if is_input else []
    active = givens.among(step.now.active, column)
    if active != expected:
        why = "had no predictive cell" if is_input else "is not in the input"
        why = f"had {listed(predicted)} predictive" if predicted and is_input else why
        message = (
            f"Column {column} {why}, so {listed(expected)} should fire. "
            f"The trace has {listed(active)}."
        )
        return Finding(step.number, "activate", column, message, expected, active)
    if step.now.winners is None:
        return None
    winners = givens.among(step.now.winners, column)
    if is_input and not predicted:
        if len(winners) == 1:
            return None
        message = f"Column {column} burst, so one cell should win. The trace has {listed(winners)}."
        return Finding(step.number, "winner", column, message, active[:1], winners)
    if winners == active:
        return None
    message = (
        f"Column {column} did not burst, so its winners are its active cells: {listed(active)}. "
        f"The trace has {listed(winners)}."
    )
    return Finding(step.number, "winner", column, message, active, winners)


def plain_findings(episode: Episode) -> Iterator[Finding]:
    """What no rules could explain. Columns whose cells make no sense are marked as faults."""
    givens, repeats = episode.givens, _repeats(episode.start or State.empty())
    episode.faults.update((0, cell // givens.width) for cell, _ in repeats)
    for t, step in enumerate(episode.steps):
        lit = [
            cells // givens.width
            for cells in (step.now.active, step.now.winners)
            if cells is not None
        ]
        for column in sorted(episode.inputs[t].union(np.unique(np.concatenate(lit)).tolist())):
            is_input = column in episode.inputs[t]
            if step.was.predictive is not None:
                readings = [givens.among(step.was.predictive, column)]
            else:
                readings = [givens.among(step.now.active, column), []]
            found = [cell_finding(step, givens, column, is_input, cells) for cells in readings]
            if all(found) and found[0] is not None:
                episode.faults.add((t, column))
                yield found[0]
        if step.after is not None:
            yield from _miscounts(step, step.after)
            yield from _duplicates(episode, t, step.after, repeats)


def _miscounts(step: RecordedStep, state: State) -> Iterator[Finding]:
    for noun, total, listed_size in (
        ("segment", step.n_segments, state.cells.size),
        ("synapse", step.n_synapses, state.sources.size),
    ):
        if total not in (None, listed_size):
            message = f"n_{noun}s is {total:,}, but the state lists {counted(listed_size, noun)}."
            yield Finding(step.number, "totals", None, message)


def _repeats(state: State) -> Repeats:
    owners = np.repeat(np.arange(state.cells.size), np.diff(state.bounds))
    pairs = np.sort(owners << 32 | state.sources)
    again = pairs[1:][pairs[1:] == pairs[:-1]]
    return list(zip(state.cells[again >> 32].tolist(), (again & 2**32 - 1).tolist(), strict=True))


def _duplicates(episode: Episode, t: int, state: State, earlier: Repeats) -> Iterator[Finding]:
    for cell, source in _repeats(state):
        column = cell // episode.givens.width
        if (t, column) not in episode.faults and (cell, source) not in earlier:
            message = (
                f"A segment of cell {cell} has two synapses from cell {source}. Growth should "
                "pass over the cells that a segment already listens to."
            )
            yield Finding(episode.steps[t].number, "grow", column, message)
        episode.faults.add((t, column))

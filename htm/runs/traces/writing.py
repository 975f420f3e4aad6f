"""Our own runs in the trace format, for other people's test suites."""

import gzip
import json
from collections.abc import Iterable
from typing import Any

from htm.fields import whole_number
from htm.memory import Settings, Snapshot, TemporalMemory
from htm.runs.recipe import Recipe
from htm.runs.script import Script

FORMAT = 1
MAX_EXPORT_STEPS = 20_000
MAX_EXPORT_ENTRIES = 3_000_000  # Cells, segments and synapses: about 40 MB of JSON.


def state_dict(snapshot: Snapshot) -> dict[str, Any]:
    """A state as a trace holds it."""
    return {
        "iteration": snapshot.iteration,
        "active": snapshot.active.tolist(),
        "winner": snapshot.winners.tolist(),
        "segments": [
            {"cell": s.cell, "last_used": s.last_used, "synapses": [*map(list, s.synapses.items())]}
            for s in snapshot.segments()
        ],
    }


def recorded_step(
    memory: TemporalMemory, columns: list[int], *, reset: bool, learn: bool, state: bool
) -> dict[str, Any]:
    """Take one step, and describe it as a trace does."""
    if reset:
        memory.reset()
    step = memory.step(columns, learn)
    return {
        "reset": reset,
        "learn": learn,
        "columns": columns,
        "active": step.active_cells.tolist(),
        "winner": step.winner_cells.tolist(),
        "predictive": step.predictive_cells.tolist(),
        "n_segments": memory.n_segments,
        "n_synapses": memory.n_synapses,
    } | ({"after": state_dict(memory.snapshot())} if state else {})


def export(
    recipe: Recipe, name: str = "run", *, steps: int | None = None, every: int = 1
) -> dict[str, Any]:
    """A "runs" case of the recipe's first `steps` steps: by default, all up to its end.

    The whole state is included after each `every` steps, and after the last. A step before which
    settings were edited has `params` of its own, with the fields that changed.

    >>> from htm.streams import task
    >>> case = export(Recipe(Settings.preset("classroom"), task("context", 256)), steps=5, every=3)
    >>> ["after" in step for step in case["steps"]]
    [False, False, True, False, True]
    """
    total = recipe.end if steps is None else steps
    whole_number("The number of steps in a trace", total, 1, MAX_EXPORT_STEPS)
    whole_number("every", every, 1, MAX_EXPORT_STEPS)
    script = Script(recipe)
    _require_small(script, total, every)
    first = script.at(0).settings
    memory, recorded = TemporalMemory(first, recipe.seed), []
    lowest = True
    for number in range(total):
        stretch, (_, batch) = script.at(number), script.inputs(number, 1)
        edited = {}
        if stretch.start == number:
            edited = _params(memory.settings.differences(stretch.settings))
            memory.settings = stretch.settings
            lowest &= stretch.settings.draws == "lowest"
        step = recorded_step(
            memory,
            sorted(set(batch.columns.tolist())),
            reset=bool(batch.resets[0]),
            learn=stretch.learn,
            state=_has_state(number, total, every),
        )
        recorded.append(({"params": edited} if edited else {}) | step)
    return {
        "name": name,
        "params": _params(first.to_dict()),
        "randomness": "lowest" if lowest else "foreign",
        "steps": recorded,
    }


def to_bytes(cases: Iterable[dict[str, Any]], kind: str = "runs") -> bytes:
    """The contents of a `.json.gz` file. Equal cases give equal bytes."""
    text = json.dumps({"format": FORMAT, "kind": kind, "cases": list(cases)}, separators=(",", ":"))
    return gzip.compress(text.encode(), compresslevel=6, mtime=0)


def _params(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name != "draws"}


def _has_state(number: int, total: int, every: int) -> bool:
    return (number + 1) % every == 0 or number + 1 == total


def _require_small(script: Script, total: int, every: int) -> None:
    """Count the entries on a trial run, which is far quicker than writing them out."""
    settings: Settings = script.at(0).settings
    memory, entries = TemporalMemory(settings, script.recipe.seed), 0
    for number in range(total):
        stretch, (_, batch) = script.at(number), script.inputs(number, 1)
        if stretch.start == number:
            memory.settings = stretch.settings
        memory.run(batch, stretch.learn)
        entries += memory.active_cells.size + memory.predictive_cells.size + 2 * batch.columns.size
        if _has_state(number, total, every):
            entries += memory.active_cells.size + 3 * memory.n_segments + memory.n_synapses
        if entries > MAX_EXPORT_ENTRIES:
            raise ValueError(
                f"An exported trace holds at most {MAX_EXPORT_ENTRIES:,} cells and synapses, and "
                f"this one passes that at step {number + 1:,} of {total:,}. Export fewer steps, "
                "or the state less often."
            )

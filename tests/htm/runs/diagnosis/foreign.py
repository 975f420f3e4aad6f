"""Someone else's temporal memory: floats, its own generator, and bugs on request."""

import random
from dataclasses import dataclass

import numpy as np

from htm.memory import RULES, SWITCHES
from htm.runs import traces

PARAMS = {
    "columns": 24,
    "cells_per_column": 3,
    "activation_threshold": 3,
    "matching_threshold": 2,
    "initial_permanence": 0.3,
    "connected_permanence": 0.5,
    "increment": 0.1,
    "decrement": 0.07,
    "punishment": 0.11,
    "max_new_synapses": 4,
    "max_segments_per_cell": 2,
    "max_synapses_per_segment": 6,
}
EPSILON = 1e-5

# Each bug that can be planted, and the key of the cause that should be named for it.
KNOWN_HABITS = {
    "no clipping at 1": "unclipped",
    "no clipping at 0": "negative",
    "percentages": "percentages",
    "connected only above the threshold": "at_threshold",
    "duplicate synapses": "duplicates",
    "no cap on synapses": "synapse_cap",
    "the cap on synapses is one too high": "synapse_cap",
    "max_new_synapses caps the segment": "synapse_cap",
    "no cap on segments": "segment_cap",
    "the cap on segments is for the column": "segment_cap",
    "evicts one synapse at a time": "synapse_eviction",
    "evicts the winners' synapses too": "synapse_eviction",
    "evicts the strongest synapse": "synapse_eviction",
    "any change renews last_used": "segment_eviction",
    "evicts the freshest segment": "segment_eviction",
    "use is never noted": "segment_eviction",
    "predicts before learning": "predicts_early",
    "only the best segment learns": "one_learner",
    "punishes where the column came": "punishes_inputs",
    "the punishment's sign is reversed": "punishment_sign",
    "the decrement's sign is reversed": "decrement_sign",
    "a reset keeps the winners": "keeps_winners",
    "empty segments stay": "keeps_empty",
    "resets are not recorded": "missing_reset",
}
OTHER_BUGS = {
    "wrong first permanence": "initial_permanence",
    "the worst match learns": "not_best_match",
    "any cell wins": "not_least_used",
    "learns when told not to": "needless_change",
    "one predicted cell fires": "predicted_cells_silent",
    "reinforces twice if sure": "reinforced_active",
    "spares odd cells": "not_punished",
}
BUGS = KNOWN_HABITS | OTHER_BUGS


@dataclass(eq=False)
class Segment:
    cell: int
    last_used: int
    synapses: list  # [source, permanence]


class Memory:
    """`ties` says which of equally matching segments wins: lowest, oldest or random."""

    def __init__(self, seed=0, bugs=(), real=float, ties="lowest", margin=EPSILON, **settings):
        assert set(bugs) <= set(BUGS), bugs
        vars(self).update(PARAMS | RULES["nupic"] | settings)
        self.random, self.bugs, self.real, self.ties = random.Random(seed), bugs, real, ties
        self.margin = -EPSILON if "connected only above the threshold" in bugs else margin
        self.min_match = min(self.matching_threshold, self.activation_threshold)
        self.segments, self.active, self.winners, self.iteration = [], set(), set(), 0
        self.firing, self.potentials = [], {}

    def reset(self):
        self.active, self.firing, self.potentials = set(), [], {}
        if "a reset keeps the winners" not in self.bugs:
            self.winners = set()

    def is_connected(self, permanence):
        return permanence >= self.connected_permanence - self.margin

    def responses(self, active):
        """The active segments, and the matching ones with their counts."""
        firing, potentials = [], {}
        for segment in self.segments:
            heard = [p for source, p in segment.synapses if source in active]
            if sum(map(self.is_connected, heard)) >= self.activation_threshold + self.strict:
                firing.append(segment)
            if len(heard) >= self.min_match:
                potentials[segment] = len(heard)
        return firing, potentials

    def adapt(self, segment, change):
        floor = -99 if "no clipping at 0" in self.bugs else 0
        ceiling = 99 if "no clipping at 1" in self.bugs else 1
        for synapse in segment.synapses:
            moved = synapse[1] + self.real(change(*synapse))
            synapse[1] = min(max(moved, self.real(floor)), self.real(ceiling))
        if self.prune and not floor:
            segment.synapses = [synapse for synapse in segment.synapses if synapse[1] > EPSILON]
        if "any change renews last_used" in self.bugs:
            segment.last_used = self.iteration
        least = "empty segments stay" not in self.bugs
        least = self.min_match if self.prune_segments == "unmatchable" else least
        if len(segment.synapses) < least and segment in self.segments:
            self.segments.remove(segment)

    def reinforce_one(self, segment):
        def change(source, permanence):
            if self.reinforce == "connected" and not self.is_connected(permanence):
                return 0
            sign = 1 if "the decrement's sign is reversed" in self.bugs else -1
            return self.increment if source in self.active else sign * self.decrement

        wanted = {"none": 0, "full": self.max_new_synapses}.get(
            self.regrow, self.max_new_synapses - self.potentials[segment]
        )
        self.adapt(segment, change)
        if segment in self.segments:
            self.grow(segment, wanted)

    def punish(self, segment):
        def change(source, permanence):
            hit = {"all": True, "active": source in self.active}
            sign = 1 if "the punishment's sign is reversed" in self.bugs else -1
            is_hit = hit.get(self.punish_synapses, self.is_connected(permanence))
            return sign * self.punishment * is_hit

        self.adapt(segment, change)

    @property
    def synapse_cap(self):
        wrong = {
            "no cap on synapses": 999,
            "the cap on synapses is one too high": self.max_synapses_per_segment + 1,
            "max_new_synapses caps the segment": self.max_new_synapses,
        }
        return next((wrong[b] for b in self.bugs if b in wrong), self.max_synapses_per_segment)

    def evict_synapse(self, segment, spared):
        spare = [synapse for synapse in segment.synapses if synapse[0] not in spared]
        if spare and self.evict_synapses:
            pick = max if "evicts the strongest synapse" in self.bugs else min
            segment.synapses.remove(pick(spare, key=lambda synapse: round(synapse[1], 4)))
        return bool(spare and self.evict_synapses)

    def grow(self, segment, wanted):
        kept = "a reset keeps the winners" in self.bugs and not self.active
        sources = self.winners if self.grow_from == "winners" or kept else self.active
        old = {} if "duplicate synapses" in self.bugs else {s[0]: s for s in segment.synapses}
        candidates = sorted(sources if self.grow_candidates == "all" else sources - old.keys())
        n, cap = min(wanted, len(candidates)), self.synapse_cap
        initial = self.real(
            self.initial_permanence + 0.05 * ("wrong first permanence" in self.bugs)
        )
        singly = "evicts one synapse at a time" in self.bugs
        spared = () if singly or "evicts the winners' synapses too" in self.bugs else sources
        if not singly:
            while n > 0 and len(segment.synapses) + n > cap and self.evict_synapse(segment, spared):
                pass
            n = min(n, cap - len(segment.synapses))
        if self.grow_candidates == "new" or wanted < len(candidates):
            self.random.shuffle(candidates)
        for source in candidates:
            if n <= 0:
                break
            if source in old:
                old[source][1] = max(old[source][1], initial)
            elif len(segment.synapses) < cap or self.evict_synapse(segment, spared):
                segment.synapses.append([source, initial])
                n -= 1

    def best_match(self, matching):
        sign = -1 if "the worst match learns" in self.bugs else 1
        top = max(sign * self.potentials[segment] for segment in matching)
        tied = [segment for segment in matching if sign * self.potentials[segment] == top]
        if self.ties == "random":
            return self.random.choice(tied)
        return tied[0] if self.ties == "oldest" else min(tied, key=lambda segment: segment.cell)

    def least_used(self, cells):
        if self.repeat_winner and (again := self.winners.intersection(cells)):
            return min(again)
        owned = {cell: sum(s.cell == cell for s in self.segments) for cell in cells}
        fewest = 99 if "any cell wins" in self.bugs else min(owned.values())
        tied = [cell for cell in cells if owned[cell] <= fewest]
        return tied[0] if self.winner_ties == "lowest" else self.random.choice(tied)

    def create(self, winner, cells):
        def worth(segment):
            if self.evict_segments_by == "recency":
                return segment.last_used
            return sum(permanence**2 for _, permanence in segment.synapses)

        scope = cells if "the cap on segments is for the column" in self.bugs else [winner]
        rivals = [segment for segment in self.segments if segment.cell in scope]
        if len(rivals) >= self.max_segments_per_cell and "no cap on segments" not in self.bugs:
            if not self.evict_segments:
                return
            pick = max if "evicts the freshest segment" in self.bugs else min
            self.segments.remove(pick(rivals, key=worth))
        self.segments.append(Segment(winner, self.iteration, []))
        self.grow(self.segments[-1], self.max_new_synapses)

    def activate(self, column, learn):
        """The column's active cells and its winners."""
        cells = range(column * self.cells_per_column, (column + 1) * self.cells_per_column)
        if right := [segment for segment in self.firing if segment.cell in cells]:
            right = right[:1] if "one predicted cell fires" in self.bugs else right
            best = max(right, key=self.potentials.get)
            learners = [best] if "only the best segment learns" in self.bugs else right
            for segment in learners * learn * (1 + ("reinforces twice if sure" in self.bugs)):
                self.reinforce_one(segment)
            return ({segment.cell for segment in right},) * 2
        if matching := [segment for segment in self.potentials if segment.cell in cells]:
            best = self.best_match(matching)
            if learn:
                self.reinforce_one(best)
            return cells, {best.cell}
        winner = self.least_used(cells)
        if learn and (self.winners or self.empty_segments):
            self.create(winner, cells)
        return cells, {winner}

    def step(self, columns, learn):
        learn = learn or "learns when told not to" in self.bugs
        width, active, winners, early = self.cells_per_column, set(), set(), None
        if "predicts before learning" in self.bugs:
            predicted = {s.cell for s in self.firing if s.cell // width in columns}
            bursting = set(columns) - {cell // width for cell in predicted}
            early = self.responses(
                predicted | {c * width + i for c in bursting for i in range(width)}
            )
        for column in columns:
            lit, won = self.activate(column, learn)
            active, winners = active.union(lit), winners | won
        for segment in self.potentials if self.punish_segments == "matching" else self.firing:
            came = segment.cell // width in columns
            spared = came and "punishes where the column came" not in self.bugs
            spared = spared or ("spares odd cells" in self.bugs and segment.cell % 2)
            if learn and self.punishment and not spared:
                self.punish(segment)
        self.active, self.winners = active, winners
        self.firing, self.potentials = early or self.responses(active)
        for segment in self.firing * (learn and "use is never noted" not in self.bugs):
            segment.last_used = self.iteration
        self.iteration += learn
        return {segment.cell for segment in self.firing}


def record(n_steps=200, seed=0, width=5, noise=0.2, bugs=(), dated=True, resets=0.6, **options):
    """A case that declares PARAMS' fields and hides the other switches."""
    memory, chance = Memory(seed, bugs, **options), random.Random(seed + 1000)
    symbols = [chance.sample(range(memory.columns), width) for _ in range(7)]
    sequences, waiting, steps = ([0, 1, 2, 3], [4, 1, 2, 5], [0, 6, 3]), [], []
    scale = 100 if "percentages" in bugs else 1
    for _ in range(n_steps):
        reset = not waiting and chance.random() < resets
        waiting = waiting or list(chance.choice(sequences))
        columns = set(symbols[waiting.pop(0)])
        if chance.random() < noise:
            columns ^= set(chance.sample(range(memory.columns), 3))
        if reset:
            memory.reset()
        learn = chance.random() > 0.04
        predictive = memory.step(sorted(columns), learn)
        segments = [
            {"cell": s.cell, "synapses": [[source, scale * float(p)] for source, p in s.synapses]}
            | ({"last_used": s.last_used} if dated else {})
            for s in memory.segments
        ]
        steps.append(
            {
                "reset": reset and "resets are not recorded" not in bugs,
                "learn": learn,
                "columns": sorted(columns),
                "active": sorted(memory.active),
                "winner": sorted(memory.winners),
                "predictive": sorted(predictive),
                "n_segments": len(segments),
                "n_synapses": sum(len(segment["synapses"]) for segment in segments),
                "after": {"segments": segments},
            }
        )
    params = {name: getattr(memory, name) for name in PARAMS}
    return {"name": "foreign", "params": params, "steps": steps}


def random_settings(seed):
    """Any switches, with values that are likely to bring them into play."""
    pick = random.Random(seed).choice
    choices = {
        "reinforce": ["all", "all", "connected"],
        "punish_segments": ["active", "matching"],
        "punish_synapses": ["connected", "all", "active"],
        "grow_from": ["active", "winners"],
        "regrow": ["none", "full", "top_up"],
        "matching_threshold": [1, 2, 3, 5],
        "winner_ties": ["draw", "lowest"],
        "prune_segments": ["empty", "unmatchable"],
        "grow_candidates": ["new", "all"],
        "evict_segments_by": ["recency", "permanence"],
        "cells_per_column": [1, 2, 4],
        "initial_permanence": [0.21, 0.4, 0.55],
        "decrement": [0, 0.07, 0.2],
        "punishment": [0, 0.03, 0.21],
        "max_new_synapses": [3, 4, 6],
        "max_segments_per_cell": [1, 2, 50],
        "max_synapses_per_segment": [4, 7, 50],
    }
    return {name: pick(choices.get(name, [False, True])) for name in (*SWITCHES, *choices)} | {
        "real": pick([float, np.float32]),
        "ties": pick(["lowest", "oldest", "random"]),
    }


def without(case, *fields, every=None):
    """The case without these fields of its steps, except in each `every`th step."""
    steps = [
        {k: v for k, v in step.items() if k not in fields or (every and number % every == 0)}
        for number, step in enumerate(case["steps"], 1)
    ]
    return case | {"steps": steps}


def read(case):
    (found,) = traces.from_bytes(traces.to_bytes([case]))
    return found

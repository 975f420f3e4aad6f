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


@dataclass(eq=False)
class Segment:
    cell: int
    last_used: int
    synapses: list  # [source, permanence]


class Memory:
    def __init__(self, seed=0, bug=None, real=float, **settings):
        vars(self).update(PARAMS | RULES["nupic"] | settings)
        self.random, self.bug, self.real = random.Random(seed), bug, real
        self.segments, self.active, self.winners, self.iteration = [], set(), set(), 0

    def is_connected(self, permanence):
        margin = EPSILON if self.bug == "connected only above the threshold" else -EPSILON
        return permanence > self.connected_permanence + margin

    def potential(self, segment):
        return sum(source in self.active for source, _ in segment.synapses)

    def fires(self, segment):
        count = sum(s in self.active and self.is_connected(p) for s, p in segment.synapses)
        return count >= self.activation_threshold + self.strict

    def matches(self, segment):
        return self.potential(segment) >= min(self.matching_threshold, self.activation_threshold)

    def adapt(self, segment, change):
        ceiling = 9 if self.bug == "no clipping at 1" else 1
        for synapse in segment.synapses:
            moved = synapse[1] + self.real(change(*synapse))
            synapse[1] = min(max(moved, self.real(0)), self.real(ceiling))
        if self.prune:
            segment.synapses = [synapse for synapse in segment.synapses if synapse[1] > EPSILON]
        if not segment.synapses:
            self.segments.remove(segment)

    def reinforce_one(self, segment):
        def change(source, permanence):
            if self.reinforce == "connected" and not self.is_connected(permanence):
                return 0
            return self.increment if source in self.active else -self.decrement

        wanted = {"none": 0, "full": self.max_new_synapses}.get(
            self.regrow, self.max_new_synapses - self.potential(segment)
        )
        self.adapt(segment, change)
        if segment.synapses:
            self.grow(segment, wanted)

    def punish(self, segment):
        def change(source, permanence):
            hit = {"all": True, "active": source in self.active}
            return -self.punishment * hit.get(self.punish_synapses, self.is_connected(permanence))

        self.adapt(segment, change)

    def grow(self, segment, wanted):
        sources = self.winners if self.grow_from == "winners" else self.active
        taken = set() if self.bug == "duplicate synapses" else {s for s, _ in segment.synapses}
        candidates = sorted(sources - taken)
        n = min(wanted, len(candidates))
        while n > 0 and len(segment.synapses) + n > self.max_synapses_per_segment:
            spare = [synapse for synapse in segment.synapses if synapse[0] not in sources]
            if not (spare and self.evict_synapses):
                break
            pick = max if self.bug == "evicts the strongest synapse" else min
            segment.synapses.remove(pick(spare, key=lambda synapse: round(synapse[1], 4)))
        n = max(0, min(n, self.max_synapses_per_segment - len(segment.synapses)))
        initial = self.real(self.initial_permanence + 0.05 * (self.bug == "wrong first permanence"))
        segment.synapses += [[source, initial] for source in self.random.sample(candidates, n)]

    def burst(self, cells, matching, learn):
        if matching:
            sign = -1 if self.bug == "the worst match learns" else 1
            best = min(
                matching, key=lambda segment: (-sign * self.potential(segment), segment.cell)
            )
            if learn:
                self.reinforce_one(best)
            return best.cell
        owned = {cell: [s for s in self.segments if s.cell == cell] for cell in cells}
        fewest = 99 if self.bug == "any cell wins" else min(map(len, owned.values()))
        winner = self.random.choice([cell for cell in cells if len(owned[cell]) <= fewest])
        if learn and (self.winners or self.empty_segments):
            if len(owned[winner]) >= self.max_segments_per_cell:
                if not self.evict_segments:
                    return winner
                pick = max if self.bug == "evicts the freshest segment" else min
                self.segments.remove(pick(owned[winner], key=lambda segment: segment.last_used))
            self.segments.append(Segment(winner, self.iteration, []))
            self.grow(self.segments[-1], self.max_new_synapses)
        return winner

    def step(self, columns, learn):
        width, active, winners = self.cells_per_column, set(), set()
        learn = learn or self.bug == "learns when told not to"
        firing = [segment for segment in self.segments if self.fires(segment)]
        matching = [segment for segment in self.segments if self.matches(segment)]
        for column in columns:
            cells = range(column * width, (column + 1) * width)
            if right := [segment for segment in firing if segment.cell in cells]:
                right = right[:1] if self.bug == "one predicted cell fires" else right
                active |= {segment.cell for segment in right}
                winners |= {segment.cell for segment in right}
                for segment in right * learn * (1 + (self.bug == "reinforces twice if sure")):
                    self.reinforce_one(segment)
            else:
                active |= set(cells)
                winners.add(self.burst(cells, [s for s in matching if s.cell in cells], learn))
        for segment in matching if self.punish_segments == "matching" else firing:
            spared = self.bug == "spares odd cells" and segment.cell % 2
            if learn and self.punishment and segment.cell // width not in columns and not spared:
                self.punish(segment)
        self.active, self.winners = active, winners
        firing = [segment for segment in self.segments if self.fires(segment)]
        for segment in firing * (learn and self.bug != "use is never noted"):
            segment.last_used = self.iteration
        self.iteration += learn
        return {segment.cell for segment in firing}


def record(n_steps=200, seed=0, width=5, noise=0.2, **options):
    """A case that declares PARAMS' fields and hides the other switches."""
    memory, chance = Memory(seed, **options), random.Random(seed + 1000)
    symbols = [chance.sample(range(memory.columns), width) for _ in range(7)]
    sequences, waiting, steps = ([0, 1, 2, 3], [4, 1, 2, 5], [0, 6, 3]), [], []
    for _ in range(n_steps):
        reset = not waiting and chance.random() < 0.6
        waiting = waiting or list(chance.choice(sequences))
        columns = set(symbols[waiting.pop(0)])
        if chance.random() < noise:
            columns ^= set(chance.sample(range(memory.columns), 3))
        if reset:
            memory.active, memory.winners = set(), set()
        learn = chance.random() > 0.04
        predictive = memory.step(sorted(columns), learn)
        segments = [
            {
                "cell": s.cell,
                "last_used": s.last_used,
                "synapses": [[source, float(permanence)] for source, permanence in s.synapses],
            }
            for s in memory.segments
        ]
        steps.append(
            {
                "reset": reset,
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
        "cells_per_column": [1, 2, 4],
        "initial_permanence": [0.21, 0.4, 0.55],
        "decrement": [0, 0.07, 0.2],
        "punishment": [0, 0.03, 0.21],
        "max_new_synapses": [3, 4, 6],
        "max_segments_per_cell": [1, 2, 50],
        "max_synapses_per_segment": [4, 7, 50],
    }
    return {name: pick(choices.get(name, [False, True])) for name in (*SWITCHES, *choices)} | {
        "real": pick([float, np.float32])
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

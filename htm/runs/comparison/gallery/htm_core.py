"""The five rules on which htm.core 2.2.0 departs from NuPIC."""

from functools import partial

from htm.runs.comparison.gallery.scenario import Scenario

_departure = partial(Scenario, sides=("NuPIC", "htm.core"))

HTM_CORE = (
    _departure(
        "repeat_winner", "A column that comes twice", "repeat_winner", (False, True),
        formula="",
        paper="When a column bursts and no segment matches, a cell with the fewest segments wins.",
        code="If the column had a winner in the step before, that cell wins again.",
        story="Q follows Q. NuPIC gives the second Q other cells, and so can tell the two apart. "
        "htm.core uses the same cells again.",
        sequences="P Q Q", step=3,
    ),
    _departure(
        "winner_ties", "A tie for the winner", "winner_ties", ("draw", "lowest"),
        formula="",
        paper="Of the cells with the fewest segments, one is drawn at random.",
        code="The lowest numbered always wins.",
        story="No cell has a segment yet, so all are tied. NuPIC’s winners are scattered, and "
        "htm.core’s are the first of each column.",
        sequences="P Q", step=2, settings={"draws": "random"},
    ),
    _departure(
        "prune_segments", "A segment too small to match", "prune_segments",
        ("empty", "unmatchable"),
        formula="",
        paper="A segment is deleted when its last synapse is.",
        code="A segment is deleted once it has fewer than θₘ synapses, since it can never match "
        "again.",
        story="P and Q share two columns, so R’s segments match after Q, and lose two of their "
        "three synapses to the punishment. θₘ is 2, and htm.core deletes what is left.",
        sequences="P R / Q S", step=4,
        settings={"columns": 12, "punishment": 0.25}, stream={"codes": "random"}, seed=793,
    ),
    _departure(
        "grow_candidates", "Growing a synapse that is there", "grow_candidates", ("new", "all"),
        formula="",
        paper="A segment grows only from the winners that it has no synapse from.",
        code="It goes through all the winners, and makes room for all that it wants. A synapse "
        "that it meets is raised to the initial permanence, if it is lower.",
        story="R punishes Q’s synapses down to 0.06, and Q then raises them to 0.16. Their "
        "segments want a fourth, and in looking for it htm.core lifts all three to 0.21.",
        sequences="P Q / P R / P Q", step=6,
        settings={"punishment": 0.15, "max_new_synapses": 4},
    ),
    _departure(
        "evict_segments_by", "Which segment a full cell drops", "evict_segments_by",
        ("recency", "permanence"),
        formula="",
        paper="The one that was made or active longest ago.",
        code="The one with the least sum of squared permanences.",
        story="With a cap of 2, S’s cells are full when R comes. NuPIC forgets P, which is the "
        "older. htm.core forgets Q, which was seen only once.",
        sequences="P S / P S / Q S / R S", step=8,
        settings={"cells_per_column": 1, "max_segments_per_cell": 2},
    ),
)  # fmt: skip

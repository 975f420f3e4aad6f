"""The eleven rules on which the draft (arXiv 1512.05463v2, as transcribed) and NuPIC differ."""

from htm.runs.comparison.gallery.scenario import Scenario

EQ_1 = r"\lVert \tilde D \circ A^{t} \rVert_1 > \theta"
EQ_3 = r"\Delta D = p^{+}\, \tilde D \circ A^{t-1} - p^{-}\, \tilde D \circ (1 - A^{t-1})"
EQ_4 = (
    r"\Delta D = p^{--}\, \tilde D \quad \text{if the cell is silent and } "
    r"\lVert \tilde D \circ A^{t-1} \rVert_1 > \theta"
)
RECALLED = (
    "The journal version is recalled to use Ḋ, which is 1 wherever D > 0, in place of D̃. "
    "That is unverified."
)

SWITCHES = (
    Scenario(
        "strict", "Above θ, or at least θ", "strict", (True, False),
        formula=EQ_1,
        paper="Eq. 1: a segment is active when its connected synapses from active cells number "
        "more than θ.",
        code="NuPIC tests count ≥ θ, so it predicts with one synapse fewer.",
        story="θ is 3, and Q’s segments have just three synapses. Once these connect, only the "
        "code expects Q after P.",
        sequences="P Q", step=5, level="predictions",
        settings={"activation_threshold": 3, "initial_permanence": 0.41},
    ),
    Scenario(
        "reinforce", "Which synapses are reinforced", "reinforce", ("connected", "all"),
        formula=EQ_3,
        paper=f"Eq. 3 in the draft is masked by D̃, so it moves connected synapses only. {RECALLED}",
        code="NuPIC moves every synapse of a reinforced segment, connected or not.",
        story="The second time that Q follows P, the code raises the new synapses from 0.21. "
        "Under the draft’s mask they stay.",
        sequences="P Q", step=4,
    ),
    Scenario(
        "punish_segments", "Which segments are punished", "punish_segments",
        ("active", "matching"),
        formula=EQ_4,
        paper="Eq. 4 reaches only segments that were active, and so really predicted.",
        code="NuPIC punishes every matching segment outside the input’s columns, even one whose "
        "synapses are all too weak to predict.",
        story="R comes where Q came before. Q’s young segments matched without predicting, and "
        "only the code weakens them.",
        sequences="P Q / P R", step=4,
    ),
    Scenario(
        "punish_synapses", "Which synapses are punished", "punish_synapses",
        ("connected", "active"),
        formula=EQ_4,
        paper="Eq. 4 in the draft weakens all connected synapses, whatever their source. It is "
        f"printed without a minus sign, and read here as a decay. {RECALLED}",
        code="NuPIC weakens the synapses from cells that were active, connected or not.",
        story="Q’s segments listen to P in two contexts. When one of them predicts Q wrongly, the "
        "paper also weakens the synapses from the other.",
        sequences="X P Q / Y P Q / Y P R", step=9,
        settings={"initial_permanence": 0.51, "max_new_synapses": 6},
    ),
    Scenario(
        "grow_from", "Where synapses grow from", "grow_from", ("active", "winners"),
        formula=r"\text{sources} \subseteq A^{t-1}",
        paper="The draft grows synapses from the cells that were active. The symbols are ours.",
        code="NuPIC grows from the winner cells only: one in each bursting column.",
        story="P bursts, so six cells are active and three are winners. Q’s new segments take six "
        "synapses on one side and three on the other.",
        sequences="P Q", step=2, settings={"max_new_synapses": 6},
    ),
    Scenario(
        "empty_segments", "Segments with nothing to listen to", "empty_segments", (True, False),
        formula="",
        paper="The draft is silent. Its plainest reading gives a bursting column a new segment "
        "even when no cell was active before.",
        code="NuPIC creates a segment only if there are winner cells to grow from.",
        story="Nothing comes before the first P. One side gives its columns segments, which stay "
        "empty.",
        sequences="P Q", step=1,
    ),
    Scenario(
        "regrow", "Growth on an old segment", "regrow", ("none", "top_up"),
        formula="",
        paper="The draft is silent. In its plainest reading a segment gets all its synapses when "
        "it is created.",
        code="NuPIC tops a reinforced segment up, until a full batch comes from active cells.",
        story="After Y, other cells of P win. The code adds synapses from them to Q’s old "
        "segments.",
        sequences="X P Q / Y P Q", step=6, settings={"max_new_synapses": 6},
    ),
    Scenario(
        "matching_threshold", "How close a match must be", "matching_threshold", (1, 2),
        formula="",
        paper="The draft gives no threshold. In its plainest reading the closest segment learns, "
        "even if only one of its synapses comes from an active cell.",
        code="NuPIC asks for θₘ such synapses, and otherwise starts a new segment. θₘ is 10 by "
        "default and 15 in the authors’ scripts; 2 stands in for it here.",
        story="P and Q share one column by chance. With θₘ = 1, R after Q rewrites what was "
        "learned about R after P.",
        sequences="P R / Q R", step=4,
        settings={"columns": 12}, stream={"codes": "random"}, seed=4,
    ),
    Scenario(
        "prune", "Synapses that reach zero", "prune", (False, True),
        formula=r"0 \le D \le 1",
        paper="The draft keeps permanences between 0 and 1, and is silent on deleting. In its "
        "plainest reading a synapse at 0 stays, and still counts towards a match.",
        code="NuPIC deletes a synapse that reaches 0, and a segment that is left empty.",
        story="Q never comes again, and three punishments of 0.1 wear its synapses down to 0.",
        sequences="P Q / P R / P R / P R", step=8, settings={"punishment": 0.1},
    ),
    Scenario(
        "evict_segments", "A cell that is full", "evict_segments", (False, True),
        formula=r"\text{segments per cell} \le 128",
        paper="Table 1 gives a cap, and the draft is silent on reaching it. In the plainest "
        "reading no segment is added.",
        code="NuPIC drops the cell’s least recently used segment to make room.",
        story="With a cap of 2, S’s cells are full when the third context comes. The code forgets "
        "P to learn R.",
        sequences="P S / Q S / R S", step=6,
        settings={"cells_per_column": 1, "max_segments_per_cell": 2},
    ),
    Scenario(
        "evict_synapses", "A segment that is full", "evict_synapses", (False, True),
        formula=r"\text{synapses per segment} \le 128",
        paper="Table 1 gives a cap, and the draft is silent on reaching it. In the plainest "
        "reading fewer synapses are grown.",
        code="NuPIC drops the segment’s weakest synapses to make room.",
        story="With a cap of 4, Q’s segments have room for one more synapse and want three. The "
        "code drops two old ones.",
        sequences="X P Q / Y P Q", step=6,
        settings={"max_new_synapses": 6, "max_synapses_per_segment": 4},
    ),
)  # fmt: skip

"""The values on which the paper's Table 1 and NuPIC or the authors' scripts differ."""

from htm.runs.comparison.gallery.scenario import Scenario

_FROM_SCRIPTS = "The value used here for Table 1, 0.1, is taken from the authors’ scripts."

VALUES = (
    Scenario(
        "activation_threshold", "θ: 15 or 13", "activation_threshold", (15, 13),
        formula=r"\theta = 15",
        paper="Table 1 sets the threshold of eq. 1 to 15.",
        code="NuPIC’s default is 13. The authors’ scripts use 15, and NAB’s numentaTM 20.",
        story="P has 14 columns, and synapses start connected. P count of 14 is enough for the "
        "code only.",
        sequences="P Q", step=3, level="predictions", stream={"width": 14},
        settings={"matching_threshold": 10, "max_new_synapses": 20, "initial_permanence": 0.51},
    ),
    Scenario(
        "max_new_synapses", "New synapses: 32 or 20", "max_new_synapses", (32, 20),
        formula=r"\text{new synapses per step} \le 32",
        paper="Table 1 lets a segment grow 32 synapses in a step.",
        code="NuPIC’s default is 20. Its high-order example uses 40, and the authors’ scripts 32.",
        story="P has 40 columns, as in the paper. Q’s new segments sample 32 of them, or 20.",
        sequences="P Q", step=2, stream={"width": 40},
    ),
    Scenario(
        "punishment", "p⁻⁻: 0.01 or none", "punishment", (0.01, 0.0),
        formula=r"p^{--} = 0.01",
        paper="Table 1 takes 0.01 from a segment that predicted wrongly.",
        code="NuPIC’s default is 0, which turns eq. 4 off.",
        story="Q is predicted and R comes. With the default, the wrong prediction costs nothing.",
        sequences="P Q / P R", step=4, settings={"initial_permanence": 0.51},
    ),
    Scenario(
        "punishment_scripts", "p⁻⁻: 0.01 or 0.02", "punishment", (0.01, 0.02),
        formula=r"p^{--} = 0.01",
        paper="Table 1 takes 0.01 from a segment that predicted wrongly.",
        code="The authors’ scripts for the symbol tasks run NuPIC with 0.02, and with 0.01 only "
        "when cells are killed.",
        story="Q is predicted and R comes. One punishment leaves the paper’s synapses connected, "
        "and disconnects the scripts’.",
        sequences="P Q / P R", step=4, settings={"initial_permanence": 0.51},
    ),
    Scenario(
        "max_segments_per_cell", "Segments per cell: 128 or 255", "max_segments_per_cell", (2, 4),
        formula=r"\text{segments per cell} \le 128",
        paper="Table 1 allows a cell 128 segments.",
        code="NuPIC’s default is 255. The authors’ scripts use 128.",
        story="Caps of 2 and 4 stand in for 128 and 255, which take hundreds of steps to reach. "
        "The third context for S pushes out the first on one side only.",
        sequences="P S / Q S / R S", step=6, settings={"cells_per_column": 1},
    ),
    Scenario(
        "max_synapses_per_segment", "Synapses per segment: 128 or 32", "max_synapses_per_segment",
        (128, 32),
        formula=r"\text{synapses per segment} \le 128",
        paper="Table 1 allows a segment 128 synapses.",
        code="NuPIC’s default is 255. The YAML file that the authors’ taxi script loads uses 32, "
        "as does NuPIC’s taxi example, which runs an older algorithm.",
        story="Q’s new segments want a synapse from each of P’s 40 columns. P cap of 32 cuts "
        "them short.",
        sequences="P Q", step=2, stream={"width": 40}, settings={"max_new_synapses": 40},
    ),
    Scenario(
        "connected_permanence", "Connected from 0.5 or 0.3", "connected_permanence", (0.5, 0.3),
        formula=r"\tilde D = 1 \text{ where } D \ge 0.5",
        paper="Table 1 connects a synapse at 0.5.",
        code="NuPIC’s default agrees, but its high-order example uses 0.3.",
        story="One reinforcement takes the synapses from 0.21 to 0.31. That connects them in the "
        "example; Table 1 needs two more.",
        sequences="P Q", step=5, level="predictions",
    ),
    Scenario(
        "initial_permanence", "New synapses at 0.21 or 0.24", "initial_permanence", (0.21, 0.24),
        formula=r"D_{\text{new}} = 0.21",
        paper="Table 1 starts a synapse at 0.21.",
        code="NuPIC’s default agrees, but NAB’s numentaTM detector uses 0.24.",
        story="The very first synapses already differ.",
        sequences="P Q", step=2,
    ),
    Scenario(
        "increment", "p⁺: 0.1 or 0.04", "increment", (0.1, 0.04),
        formula=r"p^{+}\, \tilde D \circ A^{t-1}",
        paper=f"Eq. 3 adds p⁺ to synapses from active cells. {_FROM_SCRIPTS}",
        code="NuPIC’s default is also 0.1, but NAB’s numentaTM detector uses 0.04.",
        story="The second time that Q follows P, its synapses rise by different amounts.",
        sequences="P Q", step=4,
    ),
    Scenario(
        "decrement", "p⁻: 0.1 or 0.008", "decrement", (0.1, 0.008),
        formula=r"p^{-}\, \tilde D \circ (1 - A^{t-1})",
        paper=f"Eq. 3 takes p⁻ from synapses from silent cells. {_FROM_SCRIPTS}",
        code="NuPIC’s default is also 0.1, but NAB’s numentaTM detector uses 0.008.",
        story="Q’s segments listen to P in two contexts. When one returns, the synapses from the "
        "other fall by different amounts.",
        sequences="X P Q / Y P Q / Y P Q", step=9,
        settings={"initial_permanence": 0.51, "max_new_synapses": 6},
    ),
)  # fmt: skip

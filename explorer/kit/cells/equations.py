"""The paper's eqs. 1–4 in LaTeX, as the settings have them."""

from htm.memory import Settings

NOTATION = (
    "A: the active cells. D: a segment's permanences. D̃: 1 where a synapse is connected. "
    "Ḋ: 1 where there is a synapse. ∘: the product, entry by entry."
)

_CONNECTED, _EXISTING = r"\tilde{D}", r"\overset{\bullet}{D}"
_MASKS = {"connected": _CONNECTED, "all": _EXISTING, "active": rf"{_EXISTING} \circ A^{{t-1}}"}


def equation(number: int, settings: Settings) -> str:
    """LaTeX for one of eqs. 1–4."""
    test = ">" if settings.strict else r"\geq"
    return {
        1: rf"\lVert {_CONNECTED} \circ A^t \rVert_1 {test} \theta",
        2: r"a^t = \text{predictive}^{t-1} \text{, or all if none}",
        3: rf"\Delta D = {_MASKS[settings.reinforce]} \circ (p^+ A^{{t-1}} - p^- (1 - A^{{t-1}}))",
        4: rf"\Delta D = -p^{{--}} \, {_MASKS[settings.punish_synapses]}",
    }[number]

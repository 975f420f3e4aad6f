"""A model and a stream that suit the user's own SDRs."""

from typing import Any

from htm.memory import SWITCHES, Settings
from htm.memory.settings import MAX_CELLS
from htm.runs.recipe import Recipe
from htm.runs.sdrs.recording import RECORDED, SDRs
from htm.streams import SymbolStream
from htm.streams.alphabet import MAX_WIDTH

_WIDE = 20  # From this many active columns up, Table 1's threshold of 15 has room.


def recipe_for(inputs: SDRs, settings: Settings | None = None, seed: int = 0) -> Recipe:
    """A new model that is shown these inputs, over and over. See `settings_for`.

    >>> from htm.runs import Run, read_sdrs
    >>> run = Run(recipe_for(read_sdrs([range(0, 8), range(8, 16), range(16, 24)])))
    >>> run.advance(16)
    >>> run.symbol, run.expected()
    ('A', [('B', 1.0)])
    """
    return Recipe(settings or settings_for(inputs), stream_for(inputs), seed, inputs=inputs)


def stream_for(inputs: SDRs, **changes: Any) -> SymbolStream:
    width = min(max(inputs.width, 1), MAX_WIDTH)
    return SymbolStream(**{"sequences": RECORDED, "width": width, **changes})


def settings_for(inputs: SDRs, like: Settings | None = None) -> Settings:
    """A model with room for the inputs, and thresholds that they can reach.

    It is `like` if that fits. Otherwise it has that one's rules, with Table 1's values or, for
    inputs of under 20 active columns, the classroom's.
    """
    if like and like == with_columns_for(inputs, like) and like.activation_threshold < inputs.width:
        return like
    preset = Settings.preset("table1" if inputs.width >= _WIDE else "classroom")
    if preset.activation_threshold >= inputs.width:
        threshold = max(1, inputs.width * 5 // 8)
        preset = preset.replace(activation_threshold=threshold, matching_threshold=threshold)
    if like:
        rules = {name: getattr(like, name) for name in SWITCHES}
        if like.matching_threshold != 1:  # Only the draft's θm means the same at any size.
            del rules["matching_threshold"]
        preset = preset.replace(**rules)
    return with_columns_for(inputs, preset)


def with_columns_for(inputs: SDRs, settings: Settings) -> Settings:
    """The same values, with the inputs' number of columns or, if that is unknown, enough."""
    columns = inputs.columns or max(int(settings.columns), inputs.highest_column + 1)
    cells = min(int(settings.cells_per_column), MAX_CELLS // columns)
    return settings.replace(columns=columns, cells_per_column=cells)

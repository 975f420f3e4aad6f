"""What clicks on the cells and the inspector do, in any tab that has them."""

from collections.abc import Callable
from typing import Any

from explorer.pages.memory.following import follow
from explorer.pages.tab import Visit


def on_cells(
    message: dict[str, Any], visit: Visit, player: Any, show_life: Callable[[Any], None]
) -> None:
    match message:
        case {"follow": born, "cell": cell}:
            player.do(follow, visit, player, show_life, cell, born)
        case {"cell": cell}:
            player.do(player.select, cell, message.get("side"), message.get("born"))
        case {"column": column}:
            player.do(lambda: player.select(column * player.run.now.settings.cells_per_column))
        case {"press": "cancel"}:
            player.do(player.pause)

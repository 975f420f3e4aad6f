"""Opens one of a study's runs in the tab that shows its kind."""

from functools import partial
from typing import Any

from explorer.pages.memory.address import Address
from explorer.pages.series import address as series_address
from explorer.pages.tab import Visit
from htm.runs import Recipe

_READ_OUT = "paper"  # The figures score the paper's classifier, not the tab's usual forecast.


def open_run(visit: Visit, recipe: Any) -> None:
    """On the worker. A run that is already in that tab goes to its Branches."""
    if isinstance(recipe, Recipe):
        name, fields = "memory", Address(recipe).fields()
    else:
        name, fields = "data", series_address.write(recipe, series_address.Look(_READ_OUT))
    visit.post(partial(_show, visit, name, fields, recipe))


def _show(visit: Visit, name: str, fields: dict[str, str | None], recipe: Any) -> None:
    player = getattr(visit.tabs.get(name), "player", None)
    if player is None:
        visit.set_fields(fields)  # The tab reads them when it is built.
    elif name == "memory":
        player.do(player.open, recipe)
    else:
        player.do(player.open, recipe, "before a figure's run")
        player.do(player.set_option, "readout", _READ_OUT)
    visit.tab = name
    window = "The curves here average over their own window. " * (name == "memory")
    visit.tell(
        f"This is the run of seed {recipe.seed}, at step {recipe.step:,}. {window}Reproduce still "
        "has your results."
    )

"""Opens one of a study's runs in the tab that shows its kind."""

from typing import Any

from explorer.pages.tab import Visit
from htm.runs import Recipe


def open_run(visit: Visit, recipe: Any) -> None:
    if isinstance(recipe, Recipe):
        visit.workspace.send("memory", "open_recipe", recipe)
    else:
        visit.workspace.send("data", "open_recipe", recipe, "paper")
    visit.tell_soon(f"This is the run of seed {recipe.seed}, at step {recipe.step:,}.")

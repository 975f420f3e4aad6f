"""Runs that are no longer on screen, and the menu that brings them back."""

from collections.abc import Callable
from typing import Any

from explorer.kit.changing_menu import ChangingMenu
from explorer.pages.hiding import Hiding
from explorer.pages.transport import IN_BAR, MENU_IN_BAR


class Branches:
    """Each is kept as its recipe. It belongs to the worker."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self.recipes: dict[str, Any] = {}  # By label.
        self._tell, self._count = tell, 0

    def shelve(self, recipe: Any, why: str) -> None:
        if recipe.end:
            self._count += 1
            self.recipes[f"{self._count}. {recipe.end:,} steps, {why}"] = recipe

    def collect(self, run: Any) -> None:
        """Take the futures that edits in the past have cut off."""
        while run.abandoned:
            recipe = run.abandoned.pop()
            self.shelve(recipe, f"left at step {run.step:,}")
            self._tell(f"A new branch. The old one, to step {recipe.end:,}, is under Branches.")


class BranchMenu:
    def __init__(self, hiding: Hiding, tab: str, on_choice: Callable[[str], object]) -> None:
        place = {**IN_BAR, "margin": (0, 3, 0, 12)}
        self._menu = ChangingMenu(on_choice, label="Branches", **MENU_IN_BAR, **place)
        self.widget = self._menu.widget
        self._shows = lambda: hiding.shows(tab, "branches")
        self.widget.param.watch(lambda _: self._arrange(), "items")
        hiding.watch(self._arrange)

    def show(self, labels: list[str]) -> None:
        self._menu.show(reversed(labels))

    def _arrange(self) -> None:
        self.widget.visible = bool(self.widget.items) and self._shows()

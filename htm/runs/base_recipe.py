"""What every recipe has, for symbols and for series: settings, a seed, and a log of edits."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise
from typing import Any, ClassVar, Generic, Self, TypeVar

from htm.draws import MAX_SEED
from htm.errors import InputError
from htm.fields import Fields, brief, whole_number
from htm.memory import SIZE, Settings

MAX_RUN_STEPS = 10**9
MAX_EDITS = 2_000


def check_changes(kind: type[Fields], values: Any, fixed: Iterable[str]) -> None:
    """Check an edit's changes to one group of settings, of which some are `fixed` for good."""
    if not isinstance(values, Mapping):
        raise InputError(f"An edit needs names with values, not {brief(values)}.")
    kind.check_values(values)
    for name in fixed:
        if name in values:
            raise InputError(f"{name}={brief(values[name])} needs a new model.")


@dataclass(frozen=True)
class BaseEdit:
    """All that was changed between step `step` and the next. A default changes nothing."""

    step: int
    settings: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        whole_number("An edit's step", self.step, 0, MAX_RUN_STEPS)
        check_changes(Settings, self.settings, SIZE)

    def to_dict(self) -> dict[str, Any]:
        """The step, and only what was changed."""
        blank = asdict(type(self)(self.step))
        return {"step": self.step} | {k: v for k, v in asdict(self).items() if v != blank[k]}

    @property
    def is_empty(self) -> bool:
        return self == type(self)(self.step)

    def undecided(self) -> Self:
        """Without what it says of the next step's input."""
        return self


AnEdit = TypeVar("AnEdit", bound=BaseEdit)


class BaseRecipe(Generic[AnEdit]):
    """A subclass is a frozen dataclass with these fields, and those that say what the input is.

    `step` is the step to show, and `end` the furthest that was reached. `digest`, if known, is
    that of the memory at `step`.
    """

    edit_type: ClassVar[type[Any]]
    __dataclass_fields__: ClassVar[dict[str, Any]]

    settings: Settings
    seed: int
    edits: tuple[AnEdit, ...]
    step: int
    end: int
    digest: str | None

    def __post_init__(self) -> None:
        whole_number("seed", self.seed, 0, MAX_SEED)
        whole_number("step", self.step, 0, MAX_RUN_STEPS)
        whole_number("end", self.end, 0, MAX_RUN_STEPS)
        if not isinstance(self.digest, str | None):
            raise InputError(f"digest must be text, not {brief(self.digest)}.")
        if len(self.edits) > MAX_EDITS:
            raise InputError(f"A run holds at most {MAX_EDITS:,} edits. Start a new one.")
        if any(earlier.step >= later.step for earlier, later in pairwise(self.edits)):
            raise InputError("Edits must be in order, one for each step.")
        # Settings can be assigned to, and a recipe must not change under its run.
        object.__setattr__(self, "settings", self.settings.replace())
        object.__setattr__(self, "edits", tuple(self.edits))
        object.__setattr__(self, "step", max(self.step, self.first))
        last_edit = (edit.step for edit in self.edits[-1:])
        object.__setattr__(self, "end", max(self.end, self.step, *last_edit))

    @property
    def first(self) -> int:
        """The step that the run starts at."""
        return 0

    def edit_at(self, step: int) -> AnEdit:
        """It is empty if nothing was changed there."""
        return next((edit for edit in self.edits if edit.step == step), self.edit_type(step))

    def cut_at(self, step: int, **changes: Any) -> Self:
        """The recipe up to `step`, with these changes there and nothing decided about the rest."""
        edit = replace(self.edit_at(step).undecided(), **changes)
        edits = (*(e for e in self.edits if e.step < step), *([] if edit.is_empty else [edit]))
        return replace(self, edits=edits, step=step, end=step, digest=None)

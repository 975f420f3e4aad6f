"""A run is a recipe: stream, settings, seed and a log of edits decide every state."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from htm.errors import InputError
from htm.fields import Fields, Fraction, whole_number
from htm.memory import LearningRule, Settings
from htm.runs.base_recipe import MAX_RUN_STEPS, BaseEdit, BaseRecipe, check_changes
from htm.runs.python_rule import PythonRule
from htm.runs.sdrs.recording import SDRs
from htm.runs.start import Start
from htm.streams import CODING, Alphabet, SymbolStream
from htm.streams.text import checked_symbol

MAX_POSITION = 50_000


class Damage(Fields):
    """What is done to the model itself."""

    dead = Fraction(
        0.0, softbounds=(0, 0.9), step=0.05, label="Cells killed",
        doc="This share of the cells, picked at random, lose their segments and never fire again, "
        "even in a burst. The paper's Figure 9.",
    )  # fmt: skip


@dataclass(frozen=True)
class Edit(BaseEdit):
    """All that was changed between step `step` and the next."""

    stream: Mapping[str, Any] = field(default_factory=dict)
    learn: bool | None = None
    feed: str | None = None  # Shown at the next step, while the stream waits.
    boundary: bool = False  # Reset the model before the fed symbol.
    dead: float | None = None  # Kill cells until this share of all is dead.
    use_rule: bool | None = None  # Whether the recipe's `learning_rule` does the learning.

    def __post_init__(self) -> None:
        super().__post_init__()
        check_changes(SymbolStream, self.stream, CODING)
        flags = isinstance(self.learn, bool | None), isinstance(self.use_rule, bool | None)
        if not all(flags) or not isinstance(self.boundary, bool):
            raise InputError("An edit's learn, use_rule and boundary must each be True or False.")
        if self.feed is not None:
            checked_symbol(self.feed)
        if self.dead is not None:
            object.__setattr__(self, "dead", Damage(dead=self.dead).to_dict()["dead"])

    def undecided(self) -> Self:
        return replace(self, feed=None, boundary=False)


@dataclass(frozen=True)
class Recipe(BaseRecipe[Edit]):
    """Everything needed to get the same synapses again, on any machine.

    `step` is the step to show, and `end` the furthest that was reached. `digest`, if known, is
    that of the memory at `step`. With a `start`, the run begins in that state and at its step.
    The symbols of `alphabet` have the columns that it gives them, and the stream begins
    `position` steps in. `adopt` sets these three. `inputs` are the user's own SDRs, which the
    stream shows while its `sequences` are `RECORDED`: see `recipe_for`. A `learning_rule` is a
    function that learns in place of the settings' rules: see `htm.memory.LearningStep`.
    """

    edit_type = Edit

    settings: Settings = field(default_factory=Settings)
    stream: SymbolStream = field(default_factory=SymbolStream)
    seed: int = 0
    edits: tuple[Edit, ...] = ()
    step: int = 0
    end: int = 0
    digest: str | None = None
    start: Start | None = None
    alphabet: Alphabet | None = None
    position: int = 0
    inputs: SDRs | None = None
    learning_rule: LearningRule | None = None

    def __post_init__(self) -> None:
        if self.stream.width > self.settings.columns:
            raise InputError(
                f"A symbol cannot have {self.stream.width} columns out of {self.settings.columns}."
            )
        self._check_given()
        super().__post_init__()
        object.__setattr__(self, "learning_rule", PythonRule.of(self.learning_rule))

    def _check_given(self) -> None:
        start, alphabet, settings = self.start, self.alphabet, self.settings
        if not isinstance(start, Start | None) or not isinstance(alphabet, Alphabet | None):
            raise InputError("start must be a Start, and alphabet an Alphabet: see runs.adopt.")
        if self.inputs is not None and (alphabet or not isinstance(self.inputs, SDRs)):
            raise InputError("inputs must come from runs.read_sdrs, and bring their own symbols.")
        whole_number("position", self.position, 0, max(MAX_POSITION, len(self.inputs or ())))
        whole_number("The start's step", self.first, 0, MAX_RUN_STEPS)
        if start and start.highest_cell >= settings.n_cells:
            raise InputError(
                f"The start names cell {start.highest_cell}, but there are only {settings.n_cells}."
            )
        if (given := self.inputs or alphabet) and given.highest_column >= settings.columns:
            raise InputError(
                f"The run's own symbols reach column {given.highest_column}, so they do not fit "
                f"a model of {settings.columns} columns."
            )
        if self.edits and self.edits[0].step < self.first:
            raise InputError(f"The run starts at step {self.first:,}, so no edit can be earlier.")

    @property
    def first(self) -> int:
        return self.start.step if self.start else 0

    @property
    def attached_bytes(self) -> int:
        """The memory that the start and the inputs take."""
        return sum(item.nbytes for item in (self.start, self.inputs) if item)

"""A series, the settings of a whole pipeline, a seed and a log of edits decide every state."""

import bisect
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, ClassVar, Self

from htm.fields import brief, whole_number
from htm.memory import SIZE, Settings
from htm.pipeline import LIVE, PRESETS, PipelineSettings
from htm.pipeline.pipeline import check_fit
from htm.runs.recipe import MAX_RUN_STEPS, check_changes, check_progress
from htm.runs.series.injections import Injection
from htm.runs.series.source import Source
from htm.streams import Series
from htm.streams.codes import Array

MAX_INJECTIONS = 100
_FIXED = [name for name in PipelineSettings.names() if name not in LIVE]


@dataclass(frozen=True)
class SeriesEdit:
    """All that was changed between step `step` and the next, which reads row `step`."""

    step: int
    settings: Mapping[str, Any] = field(default_factory=dict)
    pipeline: Mapping[str, Any] = field(default_factory=dict)
    learn: bool | None = None
    inject: tuple[Injection, ...] = ()

    def __post_init__(self) -> None:
        whole_number("An edit's step", self.step, 0, MAX_RUN_STEPS)
        check_changes(Settings, self.settings, SIZE)
        check_changes(PipelineSettings, self.pipeline, _FIXED)
        if not isinstance(self.learn, bool | None):
            raise ValueError("An edit's learn must be True or False.")
        if not isinstance(self.inject, list | tuple):
            raise ValueError(f"An edit's inject must be a list, not {brief(self.inject)}.")
        object.__setattr__(self, "inject", tuple(map(_injection, self.inject)))

    def to_dict(self) -> dict[str, Any]:
        """The step, and only what was changed."""
        blank = asdict(SeriesEdit(self.step))
        return {"step": self.step} | {k: v for k, v in asdict(self).items() if v != blank[k]}

    @property
    def is_empty(self) -> bool:
        return not (self.settings or self.pipeline or self.inject) and self.learn is None


def _injection(given: Any) -> Injection:
    if isinstance(given, Mapping) and given.keys() == {"kind", "size", "rows"}:
        return Injection(**given)
    if not isinstance(given, Injection):
        raise ValueError(f"An injection has a kind, a size and rows, unlike {brief(given)}.")
    return given


@dataclass(frozen=True)
class SeriesRecipe:
    """`settings` are the memory's. `step`, `end` and `digest` are as in a `Recipe`.

    >>> SeriesRecipe.of("sawtooth", horizon=5).pipeline
    PipelineSettings(horizon=5)
    """

    source: Source
    pipeline: PipelineSettings = field(default_factory=PipelineSettings)
    settings: Settings = field(default_factory=Settings)
    seed: int = 0
    edits: tuple[SeriesEdit, ...] = ()
    step: int = 0
    end: int = 0
    digest: str | None = None

    first: ClassVar[int] = 0

    def __post_init__(self) -> None:
        kinds = {"source": Source, "pipeline": PipelineSettings, "settings": Settings}
        for name, kind in kinds.items():
            if not isinstance(getattr(self, name), kind):
                raise ValueError(f"{name} must be a {kind.__name__}: see SeriesRecipe.of.")
        check_progress(self)
        check_fit(self.pipeline, self.settings)
        end = max(self.end, self.step, *(edit.step for edit in self.edits[-1:]))
        if end > len(self.series):
            raise ValueError(f"The series has {len(self.series):,} rows, so no step {end:,}.")
        if len(self.injections) > MAX_INJECTIONS:
            raise ValueError(f"A run holds at most {MAX_INJECTIONS} injections. Start a new one.")
        if self.series.times is None and any(i.kind == "figure11" for _, i in self.injections):
            raise ValueError("Figure 11 changes weekday rush hours, so it needs timestamps.")
        # Settings can be assigned to, and a recipe must not change under its run.
        object.__setattr__(self, "settings", self.settings.replace())
        object.__setattr__(self, "edits", tuple(self.edits))
        object.__setattr__(self, "end", end)

    @classmethod
    def of(
        cls, data: Source | Series | str, preset: str = "automatic", seed: int = 0, **values: Any
    ) -> Self:
        """For a series, or a data set's name. `values` are fields of `PipelineSettings`."""
        pipeline = PipelineSettings.preset(preset, **values)
        return cls(Source.of(data), pipeline, PRESETS[preset].memory_settings(), seed)

    @property
    def series(self) -> Series:
        """Without the injections."""
        return self.source.series

    @property
    def injections(self) -> list[tuple[int, Injection]]:
        """Each with the first row that it changes."""
        return [(edit.step, injection) for edit in self.edits for injection in edit.inject]


@dataclass(frozen=True)
class Stretch:
    """From step `start` until the next stretch, nothing is edited."""

    start: int
    settings: Settings
    pipeline: PipelineSettings
    learn: bool = True


class SeriesScript:
    """What the pipeline is given, and under what settings, at any step."""

    def __init__(self, recipe: SeriesRecipe, earlier: "SeriesScript | None" = None) -> None:
        """`earlier` is a script with the same beginning, whose shared edits need no new work."""
        self.recipe = recipe
        self._stretches = [Stretch(0, recipe.settings, recipe.pipeline)]
        known = earlier.recipe.edits if earlier else ()
        for place, edit in enumerate(recipe.edits):
            known = known if place < len(known) and known[place] == edit else ()
            self._stretches.append(
                earlier._stretches[place + 1] if earlier and known else self._after(edit)
            )
        self._starts = [stretch.start for stretch in self._stretches]
        same = earlier and earlier.recipe.injections == recipe.injections
        self.values: Array = earlier.values if earlier and same else self._injected()

    def _after(self, edit: SeriesEdit) -> Stretch:
        last = self._stretches[-1]
        return replace(
            last,
            start=edit.step,
            settings=last.settings.replace(**edit.settings) if edit.settings else last.settings,
            pipeline=last.pipeline.replace(**edit.pipeline) if edit.pipeline else last.pipeline,
            learn=last.learn if edit.learn is None else edit.learn,
        )

    def _injected(self) -> Array:
        series = self.recipe.series
        if not self.recipe.injections:
            return series.values
        values = series.values.copy()
        for row, injection in self.recipe.injections:
            injection.apply(values[row:], None if series.times is None else series.times[row:])
        values.flags.writeable = False
        return values

    def at(self, step: int) -> Stretch:
        """What holds after `step` steps and any edit made there. At −1, before any edit."""
        return self._stretches[bisect.bisect_right(self._starts, step, 1) - 1]

    def unedited_until(self, step: int) -> int:
        """The step at which the stretch ends."""
        return [*self._starts, self.values.size][bisect.bisect_right(self._starts, step)]

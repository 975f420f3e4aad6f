"""What the visitor has chosen. The link's `rep.` fields and the controls spell it alike."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Self

from explorer.pages.fields import read_option
from explorer.pages.links import VERSION, LinkReader, Report
from htm.experiments import FIGURES, TASKS
from htm.experiments.reproduction import USUAL_SEEDS
from htm.fields import read_value, whole_number
from htm.memory import RULE_LABELS

PREFIX = "rep."
MOST_SEEDS, LONGEST_TEXT = 20, 600

_OF_FIGURES = ("rules", "models", "settings")
_OF_SWEEP = ("tasks", "grid", "switches", "measure", "across")
_OPENING = next(iter(FIGURES.values()))


def models_of(figure: str) -> dict[str, Any]:
    """All that can run it, the usual ones first."""
    models = FIGURES[figure].offered
    return {name: models[name] for name in (*FIGURES[figure].models, *models)}


@dataclass(frozen=True)
class Choices:
    """Each is sound by itself. Whether they go together is for the study to say."""

    figure: str = _OPENING.name
    sweep: bool = False  # Whether the sweep is in view, and not the figure.
    seeds: int = USUAL_SEEDS
    rules: str = "paper"
    models: tuple[str, ...] = _OPENING.models
    settings: str = ""
    tasks: tuple[str, ...] = ("fig4",)
    grid: str = "activation_threshold=10:25:5\nbit_noise=0:0.3:0.1\nsteps=5000"
    switches: bool = False
    measure: str = ""
    across: str = ""

    def having(self, name: object, text: str) -> Self:
        """Another figure comes with its own models."""
        value: Any
        match name:
            case "figure":
                figure = read_option(text, FIGURES)
                models = self.models if figure == self.figure else FIGURES[figure].models
                return replace(self, figure=figure, models=models)
            case "sweep" | "switches":
                value = read_option(text, ("0", "1")) == "1"
            case "seeds":
                value = whole_number("The number of seeds", read_value(text), 1, MOST_SEEDS)
            case "rules":
                value = read_option(text, RULE_LABELS)
            case "models" | "tasks":
                known = TASKS if name == "tasks" else models_of(self.figure)
                chosen = {read_option(word, known) for word in text.split(",") if word}
                value = tuple(word for word in known if word in chosen)
            case "settings" | "grid" | "measure" | "across":
                if len(value := text.strip()) > LONGEST_TEXT:
                    raise ValueError(f"It must have at most {LONGEST_TEXT} characters.")
            case _:
                raise ValueError("That is not a known field.")
        return replace(self, **{str(name): value})

    def spelt(self) -> dict[str, str]:
        return {name: _spelt(value) for name, value in asdict(self).items()}

    def link(self) -> dict[str, str | None]:
        """What is in view is written in full, so that later defaults cannot change it."""
        texts, usual = self.spelt(), Choices().having("figure", self.figure).spelt()
        unseen = ("sweep", *_OF_SWEEP) if not self.sweep else _OF_FIGURES
        plain = [name for name in texts if name in unseen or not texts[name]]
        left_out = [name for name in plain if texts[name] == usual[name]]
        written = {name: None if name in left_out else text for name, text in texts.items()}
        return {PREFIX + name: text for name, text in {"v": VERSION, **written}.items()}


def read(address: Mapping[str, str], report: Report) -> Choices:
    """A bad field is reported, and the others are kept."""
    link = LinkReader(address, report, PREFIX, versioned=True)
    choices = link.fold(Choices(), (field.name for field in fields(Choices)), Choices.having)
    link.refuse_the_rest()
    return choices


def _spelt(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(value)
    return str(int(value)) if isinstance(value, bool) else str(value)

"""What a visitor has chosen on a bench: data, up to four detectors and their settings."""

from collections.abc import Mapping
from typing import Any, ClassVar

from explorer.pages.fields import read_number
from explorer.pages.novelty.fields import (
    described,
    read_setting,
    read_settings,
    spelt,
    spelt_settings,
)
from explorer.pages.novelty.own_file import OwnFile
from explorer.pages.transport import read_speed, spelt_speed
from htm.fields import Count, Fields, brief
from htm.novelty import DETECTORS, EXAMPLES, Detector, Example

MOST_SHOWN = 4
OWN, BLANK = "own", "blank"  # Among the names of the data.
_MOST_STEPS = 10**9


class Drawn(Fields):
    seed = Count(
        0, bounds=(0, 2**31), softbounds=(0, 99), label="Random draw", doc="Another sample."
    )


class BenchState:
    """State is changed as text, by `set` and `edit`. What is refused changes nothing.

    A method `set_NAME` reads a field of the link, and `do_NAME` carries out a gesture.
    """

    name: ClassVar[str]
    OPTIONS: ClassVar[type[Fields]]
    IN_VIEW: ClassVar[tuple[str, ...]]  # The other options are a click away.
    TELLING: ClassVar[tuple[str, ...]] = ()  # The detectors that are offered first.
    OPENING: ClassVar[tuple[str, tuple[str, ...]]]  # The data, and the detectors.
    OF_THE_DATA: ClassVar[tuple[str, ...]] = ("step",)  # Fields that are emptied by other data.
    SPEED: ClassVar[float] = 100.0
    FILE: ClassVar[type[OwnFile] | None] = None

    def __init__(self) -> None:
        self.values = self.OPTIONS().to_dict()
        self.shown = self.OPENING[1]
        self.focus = self.shown[0]
        self.settings: dict[str, dict[str, Any]] = {}  # Those that are not the defaults.
        self.own: OwnFile | None = None
        self.step: int | None = None  # None is the end.
        self.speed = self.SPEED
        self.unscaled = False  # The data are best not standardised.
        self.set_data(self.OPENING[0])
        self._opening = self.fields()

    # What a bench fills in.

    def examples(self) -> Mapping[str, tuple[str, str]]:
        """Each name's label and group."""
        raise NotImplementedError

    def takes(self, detector: type[Detector]) -> bool:
        raise NotImplementedError

    def _own_fields(self) -> dict[str, str]:
        return {}

    def _case(self, example: Example, own_threshold: bool) -> dict[str, str]:
        """The fields under which a failure on this example is as its card says."""
        return {"data": example.key, "seed": "0", "rate": "5"}

    # What there is.

    def sources(self) -> Mapping[str, tuple[str, str]]:
        own = {OWN: (self.own.name[:60], "Your own")} if self.own else {}
        return {**self.examples(), **own}

    def offered(self) -> list[str]:
        return [key for key, detector in DETECTORS.items() if self.takes(detector)]

    def about(self) -> str:
        return EXAMPLES[self.data].about if self.data in EXAMPLES else ""

    def control(self, name: str) -> dict[str, Any]:
        return described(self.OPTIONS, name)

    def setting(self, key: str, name: str) -> dict[str, Any]:
        return described(DETECTORS[key], name)

    @property
    def uses_own_file(self) -> bool:
        return self.data == OWN

    def resolved(self, key: str) -> dict[str, Any]:
        """Every setting of a detector."""
        usual = _defaults(key)
        if self.unscaled and "standardise" in usual:
            usual["standardise"] = False
        return usual | self.settings.get(key, {})

    # As text.

    def fields(self) -> dict[str, str]:
        fields = {"data": self.data, "show": ",".join(self.shown), "card": self.focus}
        fields |= {name: spelt(value) for name, value in self.values.items()}
        optional = self._own_fields() | {"step": "" if self.step is None else str(self.step)}
        optional["speed"] = "" if self.speed == self.SPEED else spelt_speed(self.speed)
        fields |= {name: text for name, text in optional.items() if text}
        for key in dict.fromkeys((*self.shown, *self.settings)):
            usual = _defaults(key)
            usual.pop("standardise", None)  # Unless it is set, the data decide.
            fields[key] = spelt_settings(usual | self.settings.get(key, {}))
        return fields

    @property
    def changed(self) -> bool:
        return self.fields() != self._opening

    def set(self, name: str, text: str) -> None:
        if name in self.values:
            self.values[name] = read_setting(self.OPTIONS, name, text)
        elif name in DETECTORS:
            given = self.settings.get(name, {}) | read_settings(DETECTORS[name], text)
            usual = _defaults(name) | {"standardise": None}
            self.settings[name] = {k: value for k, value in given.items() if value != usual[k]}
            if not self.settings[name]:
                del self.settings[name]
        elif hasattr(self, f"set_{name}"):
            getattr(self, f"set_{name}")(text)
        else:
            raise ValueError("That is not a known field.")

    def edit(self, name: str, text: str) -> None:
        if hasattr(self, f"do_{name}"):
            getattr(self, f"do_{name}")(text)
        else:
            self.set(name, text)

    def set_data(self, text: str) -> None:
        if text not in (known := self.sources()):
            raise ValueError(f"No data are called {brief(text)}. Try: {', '.join(known)}.")
        self.data = text
        for name in self.OF_THE_DATA:
            self.set(name, "")
        if "rows" in self.values and text in EXAMPLES:
            self.values["rows"] = EXAMPLES[text].rows

    def set_show(self, text: str) -> None:
        keys = tuple(dict.fromkeys(self._known(key) for key in text.split(",") if key))
        if len(keys) > MOST_SHOWN:
            raise ValueError(f"At most {MOST_SHOWN} detectors fit side by side, not {len(keys)}.")
        self.shown = keys
        if keys and self.focus not in keys:
            self.focus = keys[-1]

    def set_card(self, text: str) -> None:
        self.focus = self._known(text)

    def set_step(self, text: str) -> None:
        self.step = read_number(text, 0, _MOST_STEPS, True, "The step") if text else None

    def set_speed(self, text: str) -> None:
        self.speed = read_speed(text)

    def _known(self, key: str) -> str:
        if key not in (offered := self.offered()):
            raise ValueError(f"This bench has no detector {brief(key)}. Try: {', '.join(offered)}.")
        return key

    # Gestures.

    def do_toggle(self, key: str) -> None:
        if key in self.shown:
            self.set_show(",".join(each for each in self.shown if each != key))
        else:
            self._bring(key)

    def _bring(self, key: str) -> None:
        """One too many takes the place of the oldest."""
        self.set_show(
            ",".join(self.shown if key in self.shown else (*self.shown, key)[-MOST_SHOWN:])
        )
        self.focus = key

    def do_rate(self, text: str) -> None:
        """Whoever sets the rate wants it to decide."""
        self.set("rate", text)
        if self.values.get("cut") == "own":
            self.values["cut"] = "fresh"

    def do_defaults(self, key: str) -> None:
        self.settings.pop(key, None)

    def do_choose(self, text: str) -> None:
        option, _, label = text.partition(":")
        if self.own:
            self.own = self.own.choosing(option, label)
            self.set_data(OWN)

    def open_file(self, name: str, content: bytes) -> None:
        if not self.FILE:
            raise ValueError("This bench takes no table. Open it on one of the others.")
        self.own = self.FILE(name, content).read()
        self.set_data(OWN)

    def _own_data(self) -> Any:
        if not self.own or self.own.data is None:
            raise ValueError("There is a question about your table. Answer it on the left.")
        return self.own.data

    # A card's case of failure.

    def can_fail(self, key: str) -> bool:
        if key not in DETECTORS:
            raise ValueError(f"No detector is called {brief(key)}.")
        detector = DETECTORS[key]
        return self.takes(detector) and detector.card.failure.example in self.examples()

    def fail(self, key: str) -> None:
        failure = DETECTORS[key].card.failure
        for name, text in self._case(EXAMPLES[failure.example], failure.own_threshold).items():
            self.set(name, text)
        self.do_defaults(key)
        self.set(key, spelt_settings(failure.settings))
        self._bring(key)

    def is_failing(self, key: str) -> bool:
        """Whether all that matters is still as `fail` leaves it."""
        failure = DETECTORS[key].card.failure
        if self.data != failure.example or key not in self.shown:
            return False
        fields, usual = self.fields(), _defaults(key)
        case = self._case(EXAMPLES[failure.example], failure.own_threshold)
        same_settings = usual | self.settings.get(key, {}) == usual | dict(failure.settings)
        return same_settings and all(fields.get(name, "") == text for name, text in case.items())


def _defaults(key: str) -> dict[str, Any]:
    kind = DETECTORS[key]
    return {name: kind.param[name].default for name in kind.names()}

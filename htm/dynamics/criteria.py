"""Thompson and Spencer's nine criteria of habituation, each as an experiment on a model.

The protocols and the margin are design choices. A pulse has amplitude 1, length 1 and period 2.
R is the response to a unit probe. Stimuli A and B have separate synapses.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from htm.drawn import Drawn
from htm.dynamics.habituation import DualProcess, Stanley, StilesGhosh, WangHsu
from htm.dynamics.kernels.equations import Floats
from htm.dynamics.model import Model, Stretch
from htm.errors import InputError
from htm.wording import summed_up

MARGIN = 0.02


def pulses(n: int, name: str = "A", amplitude: float = 1, period: float = 2) -> list[Stretch]:
    return [(1, {name: amplitude}), (period - 1, {})] * n


def rest(duration: float) -> list[Stretch]:
    return [(duration, {})]


@dataclass(frozen=True)
class Reading:
    """R at the end of `protocol`, for a probe that is `share_of_b` B and the remainder A."""

    label: str
    protocol: Sequence[Stretch] = field(repr=False)
    share_of_b: float = 0

    def curve(self, model: Model, times: Floats | None = None) -> Floats:
        """R at `times` on the way; by default, only at the end."""
        response = _response(model, self.protocol, "A", times)
        if not self.share_of_b:
            return response
        other = _response(model, self.protocol, "B", times)
        return (1 - self.share_of_b) * response + self.share_of_b * other


def _response(model: Model, protocol: Sequence[Stretch], to: str, times: Floats | None) -> Floats:
    if isinstance(model, DualProcess):
        return model.run(protocol, times).whole()[f"response_{to}"]
    # A lone synapse feels only its own stimulus. Stiles-Ghosh takes inputs up to 1, so a stronger
    # one is given to it as the same equation with τ and α rescaled.
    levels = [inputs.get(to, 0) for _, inputs in protocol]
    name, column, scale = "S", "response", 1.0
    if isinstance(model, StilesGhosh):
        name, column, scale = "A", "W_A", max(1, *levels)
        if (overshoot := model.tau * (model.alpha + scale)) >= 1:
            raise InputError(
                f"With input {scale:g}, τ(α + {scale:g}) must stay below 1, not {overshoot:.3g}."
            )
        model = model.replace(tau=model.tau * scale, alpha=model.alpha / scale)
    own = [(time, {name: level / scale}) for (time, _), level in zip(protocol, levels, strict=True)]
    return model.run(own, times).whole()[column]


@dataclass(frozen=True)
class Verdict:
    """`effect` is how far the readings go the way that the criterion asks."""

    readings: tuple[float, ...]
    effect: float

    @property
    def met(self) -> bool:
        return self.effect > MARGIN


def _drop(first: float, second: float) -> float:
    return first - second


def _fading_gain(first: float, without_first: float, last: float, without_last: float) -> float:
    gain = first - without_first
    return min(gain, gain - (last - without_last))


@dataclass(frozen=True)
class Criterion:
    """Unless `effect` says otherwise, it is met when the second reading is below the first."""

    claim: str
    method: str
    readings: tuple[Reading, ...] = field(repr=False)
    effect: Callable[..., float] = field(default=_drop, repr=False)

    def judge(self, model: Model) -> Verdict:
        values = tuple(float(np.squeeze(reading.curve(model))) for reading in self.readings)
        return Verdict(values, self.effect(*values))


class Criteria(tuple[Criterion, ...], Drawn):
    _drawing = "criteria:criteria"


class Scorecard(list[Verdict], Drawn):
    """The verdicts on one model, in the order of `CRITERIA`."""

    _drawing = "criteria:scorecard"
    __repr__ = summed_up

    def __init__(self, model: Model) -> None:
        # Kept apart, since a list can be sorted or cut.
        self.judged = [(criterion, criterion.judge(model)) for criterion in CRITERIA]
        self.model = model.replace()
        super().__init__(verdict for _, verdict in self.judged)

    @property
    def n_met(self) -> int:
        return sum(verdict.met for _, verdict in self.judged)

    def facts(self) -> list[str]:
        met = [str(number) for number, (_, verdict) in enumerate(self.judged, 1) if verdict.met]
        which = f" ({' '.join(met)})" * bool(met)
        return [repr(self.model), f"meets {self.n_met} of {len(self.judged)}{which}"]


class Scorecards(dict[str, Scorecard], Drawn):
    _drawing = "criteria:scorecards"


_TRAINED = pulses(20)
_STARTLE = pulses(1, "B", amplitude=3)
_SEVEN_STARTLES = _TRAINED + (_STARTLE + pulses(5)) * 7

_NINE = (
    Criterion(
        "Repetition lowers the response",
        "20 pulses, against none.",
        (Reading("untrained", rest(40)), Reading("20 pulses", _TRAINED)),
    ),
    Criterion(
        "Rest restores it",
        "20 pulses, then a rest of 50.",
        (Reading("after rest", _TRAINED + rest(50)), Reading("before rest", _TRAINED)),
    ),
    Criterion(
        "Later series habituate faster",
        "Five series of 20 pulses, with rests of 500; R is read after pulse 10.",
        (
            Reading("first series", pulses(10)),
            Reading("fifth series", (_TRAINED + rest(500)) * 4 + pulses(10)),
        ),
    ),
    Criterion(
        "Faster pulses habituate more",
        "10 pulses, slow and fast.",
        (Reading("period 8", pulses(10, period=8)), Reading("period 2", pulses(10))),
    ),
    Criterion(
        "Weaker stimuli habituate more",
        "10 pulses, strong and weak.",
        (Reading("amplitude 2", pulses(10, amplitude=2)), Reading("amplitude 1", pulses(10))),
    ),
    Criterion(
        "Overtraining delays recovery",
        "40 or 120 pulses, then a rest of 20.",
        (
            Reading("40 pulses", pulses(40) + rest(20)),
            Reading("120 pulses", pulses(120) + rest(20)),
        ),
    ),
    Criterion(
        "It spreads to similar stimuli",
        "20 pulses of A, then a probe that is half A and half B.",
        (Reading("untrained", rest(40), 0.5), Reading("trained on A", _TRAINED, 0.5)),
    ),
    Criterion(
        "Another stimulus restores it",
        "20 pulses of A, then one of B at amplitude 3, or an equal rest.",
        (Reading("after B", _TRAINED + _STARTLE), Reading("after rest", _TRAINED + rest(2))),
    ),
    Criterion(
        "That restoration itself fades",
        "As in 8, with B repeated after every 5 of A; the first gain against the eighth.",
        (
            Reading("first B", _TRAINED + _STARTLE),
            Reading("rest instead", _TRAINED + rest(2)),
            Reading("eighth B", _SEVEN_STARTLES + _STARTLE),
            Reading("rest instead of eighth", _SEVEN_STARTLES + rest(2)),
        ),
        _fading_gain,
    ),
)
CRITERIA = Criteria(_NINE)


def contenders(
    stanley: Stanley | None = None,
    stiles_ghosh: StilesGhosh | None = None,
    wang_hsu: WangHsu | None = None,
    dual: DualProcess | None = None,
) -> dict[str, Model]:
    """The six models of the scorecard: three synapses, and `dual` wired in three ways."""
    dual = dual or DualProcess()
    return {
        "Stanley": stanley or Stanley(),
        "Stiles–Ghosh": stiles_ghosh or StilesGhosh(),
        "Wang–Hsu": wang_hsu or WangHsu(),
        "Dual, w₁ fixed": dual.replace(w1_habituates=False, long_term=False),
        "Dual, w₁ habituates": dual.replace(w1_habituates=True, long_term=False),
        "Dual with Wang–Hsu": dual.replace(w1_habituates=True, long_term=True),
    }


def scorecard(model: Model) -> Scorecard:
    """The nine verdicts on a Stanley, Stiles-Ghosh, Wang-Hsu or dual-process model.

    >>> [sum(verdict.met for verdict in scorecard(model)) for model in contenders().values()]
    [4, 4, 6, 6, 7, 9]
    """
    if not isinstance(model, Stanley | StilesGhosh | WangHsu | DualProcess):
        raise InputError(f"The criteria judge a habituating synapse, not {type(model).__name__}.")
    return Scorecard(model)


def scorecards(models: Mapping[str, Model] | None = None) -> Scorecards:
    """A scorecard for each named model, by default for the `contenders`: one table in Jupyter.

    >>> scorecards()["Stanley"]
    <Scorecard: Stanley(), meets 4 of 9 (1 2 4 7)>
    """
    models = contenders() if models is None else models
    if not isinstance(models, Mapping):
        raise InputError('Give each model a name, as in scorecards({"slow": Stanley(tau=10)}).')
    return Scorecards({name: scorecard(model) for name, model in models.items()})

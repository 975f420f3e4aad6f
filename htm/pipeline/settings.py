"""Every choice in a pipeline besides the memory's own, declared once."""

from typing import Any, NamedTuple, Self

from htm.errors import InputError
from htm.fields import Amount, Choice, Count, Fields, Flag, Fraction, brief
from htm.memory import Settings

MAX_HORIZON = 1_000
MAX_SEASON = 4_096  # Rows.
LARGEST = 1e100  # Larger values count as this, so that their squares stay finite.

# These can change between two rows. The others decide what every learned weight means.
LIVE = ("classifier_rate", "printed_sign", "coverage", "max_segments", "detector", "threshold")


class Preset(NamedTuple):
    label: str
    memory: str  # A preset of `Settings`.
    values: dict[str, Any]

    def memory_settings(self) -> Settings:
        return Settings.preset(self.memory)


PRESETS = {
    "automatic": Preset("Automatic", "table1", {}),
    "authors": Preset(
        "The authors' taxi scripts",
        "scripts_taxi",
        {
            "horizon": 5,
            "encoding": "authors",
            "pooler": "learning",
            "pooler_passes": 5,
            "classifier_rate": 0.005,
            "max_segments": 0,
            "detector": "likelihood",
            "probation": 750,
        },
    ),
}


class PipelineSettings(Fields):
    """From a number to columns, and from cells to a forecast and an alarm.

    >>> PipelineSettings.preset("authors", pooler="fixed").reads_ahead
    False
    """

    horizon = Count(
        1, bounds=(1, MAX_HORIZON), softbounds=(1, 48), constant=True, label="Rows ahead",
        doc="How many rows before its time each forecast is made. The paper uses 5.",
    )  # fmt: skip
    season = Count(
        0, bounds=(0, MAX_SEASON), constant=True, label="Season, in rows",
        doc="After how many rows the series repeats. With 0, seasons are found from the "
        "timestamps and from the rows seen so far.",
    )  # fmt: skip
    encoding = Choice(
        default="automatic", constant=True, label="Encoders",
        objects={"chosen from the data": "automatic", "the authors' taxi scripts": "authors"},
        doc="How a row becomes bits. The authors encode the value within a range that they knew "
        "beforehand, the time of day and the weekday.",
    )  # fmt: skip
    low = Amount(
        0.0, bounds=(-LARGEST, LARGEST), constant=True, label="Lowest value",
        doc="For the authors' encoders: anything lower gets the same bits as this.",
    )  # fmt: skip
    high = Amount(
        40_000.0, bounds=(-LARGEST, LARGEST), constant=True, label="Highest value",
        doc="For the authors' encoders: anything higher gets the same bits as this.",
    )  # fmt: skip

    active_columns = Count(
        40, bounds=(1, 256), softbounds=(10, 80), constant=True, label="Active columns",
        doc="How many columns win for each row. The paper says 2% of 2048, which is 41, and also "
        "40. The taxi scripts use 40.",
    )  # fmt: skip
    pooler = Choice(
        default="fixed", constant=True, label="Spatial pooler",
        objects={"fixed, as in the paper": "fixed", "learning, as in NuPIC": "learning"},
        doc="The paper wires each column to a random half of the bits, for good. In NuPIC a "
        "winning column strengthens its synapses from the bits that are on.",
    )  # fmt: skip
    pooler_passes = Count(
        0, bounds=(0, 10), constant=True, label="Passes of pretraining",
        doc="A learning pooler reads the first 5,000 rows this often before the run, and is then "
        "frozen. The authors make 5 passes. With 0 it learns as the rows come.",
    )  # fmt: skip
    pooler_connected = Fraction(
        0.5, constant=True, label="Pooler's connection threshold",
        doc="A learning pooler's synapse counts from this permanence up. From the taxi scripts.",
    )  # fmt: skip
    pooler_increment = Fraction(
        0.0001, softbounds=(0, 0.1), step=0.0001, constant=True, label="Pooler strengthens by",
        doc="Added to a winning column's synapses from bits that are on. From the taxi scripts.",
    )  # fmt: skip
    pooler_decrement = Fraction(
        0.0005, softbounds=(0, 0.1), step=0.0001, constant=True, label="Pooler weakens by",
        doc="Taken from a winning column's synapses from bits that are off. From the taxi scripts.",
    )  # fmt: skip

    max_segments = Count(
        100_000, bounds=(0, 10**7), softbounds=(0, 200_000), constant=True, label="Segments in all",
        doc="The memory drops its least recently used segments to stay within this many. With 0 "
        "it grows without limit, as in the paper.",
    )  # fmt: skip

    buckets = Count(
        22, bounds=(2, 128), constant=True, label="Buckets",
        doc="The paper's classifier cuts the range into this many parts, and gives each a "
        "probability. The paper uses 22.",
    )  # fmt: skip
    classifier_rate = Fraction(
        0.005, softbounds=(0, 0.1), step=0.001, constant=True, label="λ classifier's rate",
        doc="How far each row moves the classifier's weights. Eq. 7; the value is from the "
        "authors' scripts.",
    )  # fmt: skip
    printed_sign = Flag(
        False, constant=True, label="Eq. 7's sign as printed",
        doc="The draft prints Δw = λ(y − z)x. Added to the weights, that makes the true bucket "
        "less likely. NuPIC adds λ(z − y)x.",
    )  # fmt: skip
    coverage = Amount(
        0.9, bounds=(0.5, 0.99), step=0.01, constant=True, label="Interval's coverage",
        doc="The share of values that should fall within the forecast's interval.",
    )  # fmt: skip

    detector = Choice(
        default="habituating", constant=True, label="Alarms come from",
        objects={"six habituating signals": "habituating", "Numenta's likelihood": "likelihood"},
        doc="Ours asks whether the value, the forecast's miss, the season, the shape, the order "
        "or a flat stretch is far beyond what it has got used to. Numenta's asks whether the "
        "memory has lately burst more or less than usual.",
    )  # fmt: skip
    threshold = Amount(
        0.5, bounds=(0.01, 1), softbounds=(0.3, 0.9), step=0.01, constant=True,
        label="Alarm threshold",
        doc="An anomaly score from here up raises an alarm. Lower finds more, and more in error.",
    )  # fmt: skip
    probation = Count(
        24, bounds=(24, 100_000), softbounds=(24, 750), constant=True, label="Rows before alarms",
        doc="The detector only watches this many values, and gives them no score: by default two "
        "years of months, or a day of hours. Numenta's benchmark waits for up to 750.",
    )  # fmt: skip

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        if not self.low < self.high:
            raise InputError(f"low must be below high, but they are {self.low} and {self.high}.")
        if self.reads_ahead and self.encoding != "authors":
            raise InputError(
                "Pretraining needs the authors' encoders, which are known beforehand. Set "
                "pooler_passes to 0, and the pooler learns as the rows come."
            )
        if self.season == 1:
            raise InputError("A season is at least 2 rows long. Give 0 to have seasons found.")
        if 0 < self.max_segments < 2 * self.active_columns:
            raise InputError(
                f"max_segments must be 0, for no limit, or at least {2 * self.active_columns}, "
                f"not {self.max_segments}."
            )

    @classmethod
    def preset(cls, name: str, **values: Any) -> Self:
        """`PRESETS[name].memory_settings()` is the memory that goes with it."""
        if not isinstance(name, str) or name not in PRESETS:
            raise InputError(f"No preset is called {brief(name)}. Try: {', '.join(PRESETS)}.")
        return cls(**{**PRESETS[name].values, **values})

    @property
    def reads_ahead(self) -> bool:
        """Whether the pooler sees early rows before their time. Nothing else ever does."""
        return self.pooler == "learning" and self.pooler_passes > 0

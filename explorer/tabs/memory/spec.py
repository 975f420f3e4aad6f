from explorer.kit.spec import TabSpec
from htm.memory import Settings
from htm.streams import SymbolStream

# Fields for writing a link by hand. The page replaces them with `run`.
SHORT_FORMS = ("preset", "rules", "task", "seed", *Settings.names(), *SymbolStream.names(), "step")

SPEC = TabSpec(
    title="Sequence memory",
    order=1,
    controller="MemoryController",
    prefix="",
    bare_fields=("held", "run", "file", "read_as", *SHORT_FORMS, "speed", "cell", "phase", "pin"),
    marker="run",
    step_field="step",
    spared=("open", "feed", "histogram"),
    styles=("kit/cells/segment_card.css", "kit/cells/cells.css"),
    stills=("life",),
    controls={
        "toolbar": {
            "by_phase": "By phase",
            "learning": "Learning",
            "disturb": "Disturb",
            "go": "Go, Run",
            "branches": "Branches",
            "open": "Open…",
        },
        "sidebar": {
            "rules": "Rule set",
            "strict": "> or ≥",
            "activation_threshold": "θ",
            "increment": "p⁺",
            "decrement": "p⁻",
            "punishment": "p⁻⁻",
            "task": "Task",
            "sequences": "Sequences",
            "boundaries": "Boundaries",
            "noise": "Noise",
            "dropout": "Missing columns",
            "size": "Size",
            "settings": "All settings",
            "fork": "Fork and compare",
        },
        "levers": {
            "swap": "Swap endings",
            "temporal_noise": "Temporal noise",
            "bit_noise": "Bit noise",
            "dead": "Cells killed",
        },
        "views": {
            "feed": "Feed next",
            "pin": "Pin",
            "inspector": "Inspector",
            "curves": "Curves",
            "histogram": "Histogram",
        },
    },
)

from explorer.kit.spec import TabSpec

SPEC = TabSpec(
    title="Data streams",
    order=5,
    controller="DataStreams",
    prefix="data.",
    marker="run",
    step_field="step",
    styles=("kit/cells/segment_card.css", "kit/cells/cells.css"),
    stills=("life",),
    controls={
        "toolbar": {
            "alarm": "Next alarm",
            "finish": "To the end",
            "inject": "Inject",
            "learning": "Learning",
            "branches": "Branches",
        },
        "sidebar": {
            "series": "Series",
            "open": "Open, Paste",
            "readout": "Read-out",
            "horizon": "Rows ahead",
            "threshold": "Alarm threshold",
            "preset": "Configuration",
            "settings": "All settings",
        },
        "views": {"errors": "Errors", "explanations": "Why", "inside": "Inside the model"},
    },
)

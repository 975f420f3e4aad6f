from explorer.kit.spec import TabSpec

SPEC = TabSpec(
    title="Novelty",
    order=4,
    controller="NoveltyController",
    prefix="nov.",
    controls={
        "toolbar": {"benches": "Benches", "finish": "To the end", "tools": "Probe, Draw, Plant"},
        "sidebar": {
            "data": "Data",
            "open": "Open…",
            "outliers": "Outliers",
            "rate": "False alarms",
            "detectors": "Detectors",
            "settings": "Settings",
        },
        "views": {"card": "Detector's card"},
    },
)

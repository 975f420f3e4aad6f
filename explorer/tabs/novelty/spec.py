from explorer.kit.spec import TabSpec

SPEC = TabSpec(
    title="Novelty",
    order=4,
    controller="explorer.pages.novelty.tab:NoveltyTab",
    prefix="nov.",
    controls={
        "toolbar": {"benches": "Benches", "finish": "To the end", "tools": "Probe, Draw, Erase"},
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

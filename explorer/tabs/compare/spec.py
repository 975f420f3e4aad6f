from explorer.kit.spec import TabSpec

SPEC = TabSpec(
    title="Paper vs code",
    order=2,
    controller="CompareController",
    prefix="cmp.",
    bare_fields=("diag.example",),
    step_field="step",
    styles=("kit/cells/segment_card.css", "tabs/compare/diagnose/report.css"),
    controls={
        "toolbar": {
            "sections": "Compare, Gallery, Diagnose",
            "diagnose": "Diagnose",
            "find": "First difference",
        },
        "sidebar": {
            "rules": "Rules of A and B",
            "settings": "All rules and values",
            "task": "Input",
            "sequences": "Sequences",
            "size": "Model",
            "open": "Open…",
        },
        "views": {"curves": "Curves"},
    },
)

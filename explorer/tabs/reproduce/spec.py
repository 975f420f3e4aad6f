from explorer.kit.spec import TabSpec

SPEC = TabSpec(
    title="Reproduce",
    order=6,
    controller="explorer.pages.reproduce.tab:ReproduceTab",
    prefix="rep.",
    lessons=False,
    controls={
        "toolbar": {"figures": "Figures", "sweep": "Sweep", "run": "Run, Cancel"},
        "sidebar": {
            "rules": "Rule set",
            "seeds": "Seeds",
            "settings": "Other settings",
            "models": "Models",
            "grid": "Grid",
            "tasks": "Tasks",
            "command": "Command",
        },
        "views": {"table": "Table", "notes": "Notes"},
    },
)

from explorer.kit.spec import TabSpec

SPEC = TabSpec(
    title="Dipole and habituation",
    order=3,
    controller="DynamicsController",
    prefix="dyn.",
    controls={
        "toolbar": {"benches": "Benches", "mode": "Protocol, Live", "hold": "Hold", "pin": "Pins"},
        "sidebar": {"experiment": "Experiment", "constants": "Constants"},
        "views": {"equations": "Equations"},
    },
)

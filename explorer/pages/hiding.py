"""The names of the controls, for the tabs in this folder."""

from explorer.kit.hiding import Hiding
from explorer.tabs import TABS

CONTROLS = {name: spec.controls for name, spec in TABS.items()}
names_in = Hiding(TABS).names

"""Lets the shell drive the tab in this folder as it drives those on the kit."""

from pkgutil import resolve_name
from typing import Any

import panel as pn
import param


class BridgeHost(param.Parameterized):
    exports, help = param.Dict({}), param.Dict({})

    def __init__(self, session: Any, spec: Any) -> None:
        tab = resolve_name(spec.controller)(session)
        super().__init__(exports={each.label: each.start for each in tab.exports()})
        session.workspace.controllers[spec.name] = tab
        tab.commit = tab.submit = self.on_key = self.refresh = lambda *_: None
        tab.retry = None
        self.layout = pn.Column(tab, sizing_mode="stretch_both")
        self.hide, self.link_caveat = tab.hide, tab.link_caveat

"""What LibreOffice loads: the handler of the menu's commands, which Addons.xcu names."""
from __future__ import annotations

from typing import Any

import unohelper
from com.sun.star.frame import XDispatch, XDispatchProvider
from com.sun.star.lang import XInitialization

from cellsolve_calc.session import run_command

PROTOCOL = "org.cellsolve.calc:"


class Commands(unohelper.Base, XInitialization, XDispatchProvider, XDispatch):
    def __init__(self, context: Any) -> None:
        self.context = context
        self.frame: Any = None

    def initialize(self, arguments: tuple[Any, ...]) -> None:
        self.frame = arguments[0]

    def queryDispatch(self, url: Any, target: str, flags: int) -> Commands | None:
        """None greys the command out, as in the print preview."""
        view = self.frame.getController()
        return self if url.Protocol == PROTOCOL and hasattr(view, "getActiveSheet") else None

    def queryDispatches(self, requests: tuple[Any, ...]) -> tuple[Commands | None, ...]:
        return tuple(self.queryDispatch(each.FeatureURL, "", 0) for each in requests)

    def dispatch(self, url: Any, arguments: tuple[Any, ...]) -> None:
        run_command(self.context, self.frame.getController(), url.Path)

    def addStatusListener(self, listener: Any, url: Any) -> None:
        """The commands have no state to report."""

    def removeStatusListener(self, listener: Any, url: Any) -> None:
        """See addStatusListener."""


g_ImplementationHelper = unohelper.ImplementationHelper()
g_ImplementationHelper.addImplementation(
    Commands, "org.cellsolve.calc.Commands", ("com.sun.star.frame.ProtocolHandler",))

"""A LibreOffice with the extension in a fresh profile, worked through its menu and windows.

It runs in the current folder, which must hold cellsolve.oxt.
"""
from __future__ import annotations

import atexit
import os
import signal
import subprocess
import time
from pathlib import Path
from typing import Any, Callable, TypeVar

import uno
import unohelper
from com.sun.star.awt import XCallback
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.lang import DisposedException
from com.sun.star.task import XInteractionHandler
from com.sun.star.ucb import XCommandEnvironment

PATIENCE, LIFETIME = 120, 550  # seconds
SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale"><value>{0}</value></prop>
<prop oor:name="ooLocale"><value>{0}</value></prop></item>
<item oor:path="/org.openoffice.Office.Linguistic/General">
<prop oor:name="UILocale"><value>{0}</value></prop></item></oor:items>"""

T = TypeVar("T")


def wait_for(find: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "it didn't happen in time"
        time.sleep(0.02)
    return found


def properties(**values: object) -> tuple[Any, ...]:
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


class Call(unohelper.Base, XCallback):
    def __init__(self, action: Callable[[], Any]) -> None:
        self.action = action
        self.outcome: list[tuple[Any, Exception | None]] = []

    def notify(self, data: object) -> None:
        try:
            self.outcome.append((self.action(), None))
        except Exception as error:
            self.outcome.append((None, error))


class Consent(unohelper.Base, XCommandEnvironment, XInteractionHandler):
    """Answers "Do you want to install this extension?" with yes."""

    def getInteractionHandler(self) -> Consent:
        return self

    def getProgressHandler(self) -> None:
        return None

    def handle(self, request: Any) -> None:
        approve = uno.getTypeByName("com.sun.star.task.XInteractionApprove")
        next(each for each in request.getContinuations() if each.queryInterface(approve)).select()


class Office:
    def __init__(self, language: str) -> None:
        self.profile = Path("profile").resolve()
        (self.profile / "user").mkdir(parents=True)
        (self.profile / "user/registrymodifications.xcu").write_text(SETTINGS.format(language))
        atexit.register(self.kill)
        self.start()
        # As Tools > Extension Manager does it. unopkg refuses to work for root.
        manager = self.context.getByName("/singletons/com.sun.star.deployment.ExtensionManager")
        manager.addExtension(Path("cellsolve.oxt").resolve().as_uri(), (), "user", None, Consent())
        self.quit()
        self.start()
        self.tools = self.read_tools_menu()

    def start(self) -> None:
        connection = f"pipe,name=cellsolve{os.getpid()};urp;"
        temporary = Path("tmp").resolve()
        temporary.mkdir(exist_ok=True)
        # The extension must find the program where it was installed. A shell ignores SIGINT for a
        # program that it starts in the background.
        self.process = subprocess.Popen(
            ["timeout", "-s", "KILL", str(LIFETIME), "env", "--ignore-signal=INT", "soffice",
             f"-env:UserInstallation={self.profile.as_uri()}", "--headless", "--norestore",
             f"--accept={connection}"], start_new_session=True,
            env={**os.environ, "PATH": os.defpath, "TMPDIR": str(temporary)})
        resolver = uno.getComponentContext().ServiceManager.createInstance(
            "com.sun.star.bridge.UnoUrlResolver")

        def connect() -> Any:
            try:
                return resolver.resolve(f"uno:{connection}StarOffice.ComponentContext")
            except NoConnectException:
                return None

        self.context: Any = wait_for(connect)
        self.desktop = self.service("frame.Desktop")

    def quit(self) -> None:
        try:
            self.desktop.terminate()
        except DisposedException:
            pass
        assert self.process.wait(PATIENCE) == 0

    def kill(self) -> None:
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def service(self, name: str) -> Any:
        return self.context.ServiceManager.createInstance(f"com.sun.star.{name}")

    def on_main_thread(self, action: Callable[[], Any]) -> Any:
        """As for a user's actions; so also after all that is already waiting to run there."""
        call = Call(action)
        self.service("awt.AsyncCallback").addCallback(call, None)
        value, error = wait_for(lambda: call.outcome)[0]
        if error:
            raise error
        return value

    def open(self, path: str = "", **options: object) -> Any:
        url = Path(path).resolve().as_uri() if path else "private:factory/scalc"
        return self.on_main_thread(
            lambda: self.desktop.loadComponentFromURL(url, "_blank", 0, properties(**options)))

    def close(self, document: Any) -> None:
        self.on_main_thread(lambda: document.close(True))

    def read_tools_menu(self) -> dict[str, str]:
        """The commands by their titles. LibreOffice destroys a menu when Python lets go of it, and
        crashes if its window closed first; so these and their window stay until it is killed."""
        def read() -> dict[str, str]:
            layout = self.spare.CurrentController.Frame.LayoutManager
            bar = layout.getElement("private:resource/menubar/menubar").XMenuBar
            tools = next(bar.getPopupMenu(item) for item in items(bar)
                         if bar.getCommand(item) == ".uno:ToolsMenu")
            self.menus = bar, tools
            return {tools.getItemText(item).replace("~", ""): tools.getCommand(item)
                    for item in items(tools)}

        self.spare: Any = self.open()
        return dict(self.on_main_thread(read))

    def documents(self) -> list[Any]:
        return [each for each in self.desktop.Components if each != self.spare]

    def choose(self, document: Any, title: str) -> None:
        """Triggers the command of that entry of the Tools menu, and lets it start."""
        frame, dispatcher = document.CurrentController.Frame, self.service("frame.DispatchHelper")
        self.on_main_thread(lambda: dispatcher.executeDispatch(frame, self.tools[title], "", 0, ()))
        self.on_main_thread(lambda: None)

    def windows(self) -> list[Window]:
        def find() -> list[Window]:
            toolkit = self.service("awt.Toolkit")
            tops = [toolkit.getTopWindow(i) for i in range(toolkit.TopWindowCount)]
            return [Window(self, top) for top in tops
                    if hasattr(top, "getTitle") and top.getTitle().startswith("cellsolve")]

        return list(self.on_main_thread(find))

    def window(self, title: str) -> Window:
        return wait_for(lambda: next((each for each in self.windows() if each.title == title), None))


def items(menu: Any) -> list[int]:
    return [menu.getItemId(i) for i in range(menu.getItemCount())]


class Window:
    """Its text is what it showed when it was found."""

    def __init__(self, office: Office, peer: Any) -> None:
        self.office, self.title = office, peer.getTitle()
        dialog = peer.AccessibleContext
        self.controls = [dialog.getAccessibleChild(i) for i in range(dialog.AccessibleChildCount)]
        self.fields = [each for each in self.controls if hasattr(each, "insertText")]
        self.text = "\n".join(each.getText() for each in self.controls if hasattr(each, "getText"))

    def press(self, label: str) -> None:
        button = next(each.AccessibleContext for each in self.controls
                      if each.AccessibleContext.AccessibleName == label.rstrip("."))
        self.office.on_main_thread(lambda: button.doAccessibleAction(0))
        for _ in ("the button's event", "the action that it put off"):
            self.office.on_main_thread(lambda: None)

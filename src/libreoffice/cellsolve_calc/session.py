"""What the extension is doing for one document: asking for a model, solving it, or reporting.

All of this runs on LibreOffice's main thread. Only the wait for the program has its own.
"""
from __future__ import annotations

from typing import Any, Callable

import unohelper
from com.sun.star.awt import XCallback
from com.sun.star.util import XModifyListener

from . import Refusal
from .cells import write_answer
from .model import Model, choose_model, stored_models
from .program import TRIALS, Run
from .windows import Action, ModelWindow, ProgressWindow, ResultWindow, Window

UNCHANGED = "No cell was changed."

sessions: dict[str, Session] = {}  # by the document's RuntimeUID


class Callback(unohelper.Base, XCallback):
    def __init__(self, action: Action) -> None:
        self.action = action

    def notify(self, data: object) -> None:
        self.action()


class Session(unohelper.Base, XModifyListener):
    def __init__(self, context: Any, view: Any) -> None:
        self.context, self.view, self.document = context, view, view.getModel()
        self.key = str(self.document.RuntimeUID)
        self.main_thread = context.ServiceManager.createInstance("com.sun.star.awt.AsyncCallback")
        self.window: Window | None = None
        self.run: Run | None = None
        self.edited = False
        self.sheet_name: str = view.getActiveSheet().Name  # of the model
        sessions[self.key] = self
        self.document.addModifyListener(self)
        self.view.addEventListener(self)

    def later(self, action: Action) -> None:
        """Runs the action on the main thread, unless the session has ended, and shows any fault."""
        def attempt() -> None:
            if sessions.get(self.key) is not self:
                return
            try:
                action()
            except Refusal as refusal:
                self.report(UNCHANGED, str(refusal))
            except Exception as error:  # LibreOffice would drop it without a word.
                self.report("cellsolve failed.", f"{type(error).__name__}: {error}")

        self.main_thread.addCallback(Callback(attempt), None)

    def show(self, window: Window, actions: dict[str, Action]) -> None:
        def deferred(action: Action) -> Action:
            """A window must not be disposed of within its own event, nor act twice on two clicks."""
            return lambda: self.later(lambda: action() if self.window is window else None)

        if self.window:
            self.window.close()
        self.window = window
        window.show(self.view.getFrame(), {label: deferred(do) for label, do in actions.items()})

    def report(self, headline: str, text: str) -> None:
        self.cancel_run()
        window = ResultWindow(self.context, headline, text)
        self.show(window, {"Edit Model...": self.edit, "Close": self.end})

    def cancel_run(self) -> None:
        if self.run:
            self.run.kill()
            self.run = None

    def end(self) -> None:
        if sessions.get(self.key) is self:
            del sessions[self.key]
            self.cancel_run()
            if self.window:
                self.window.close()
            self.document.removeModifyListener(self)
            self.view.removeEventListener(self)

    def modified(self, event: Any) -> None:
        self.edited = True

    def disposing(self, event: Any) -> None:
        """The document or its window is closing."""
        self.end()

    def finish_typing(self) -> None:
        """Enters the cell that is being typed in, as Save does."""
        dispatcher = self.context.ServiceManager.createInstance("com.sun.star.frame.DispatchHelper")
        dispatcher.executeDispatch(self.view.getFrame(), ".uno:AcceptFormula", "", 0, ())

    def model(self) -> Model:
        """Looked up afresh, since sheets may be moved or deleted while a window is open."""
        if not self.document.Sheets.hasByName(self.sheet_name):
            raise Refusal(f"There is no longer a sheet {self.sheet_name}.")
        sheet = self.document.Sheets.getByName(self.sheet_name)
        if sheet.IsScenario:
            raise Refusal(f"{self.sheet_name} is a scenario. Go to the sheet that it belongs to.")
        return Model(self.document, sheet)

    def solve_or_ask(self) -> None:
        model = choose_model(self.document, self.view.getActiveSheet())
        self.sheet_name = model.sheet.Name
        if model.exists():
            self.solve()
        else:
            self.edit()

    def edit(self) -> None:
        window = ModelWindow(self.context, self.sheet_name, self.model().read())
        if not self.model().exists() and (others := stored_models(self.document)):
            window.show_remark(f"This is a new model. The sheet {others[0].sheet.Name} has one too.")

        def store_then(action: Action) -> Action:
            def store() -> None:
                self.finish_typing()
                try:
                    model = self.model()
                    if window.entries() != model.read() or not model.exists():
                        model.store(window.entries())
                except Refusal as refusal:
                    window.show_remark(str(refusal))
                else:
                    action()
            return store

        self.show(window, {"Solve": store_then(self.solve), "Keep": store_then(self.end),
                           "Cancel": self.end})

    def solve(self) -> None:
        self.finish_typing()
        # LibreOffice can miss an edit that reaches a cell through an array formula of an .xlsx file.
        self.document.calculateAll()
        model = self.model()
        checked = model.checked_areas()
        run = Run(self.context, self.document)
        sheet = next(name for name, each in run.sheets.items() if each.Name == self.sheet_name)
        # A circular reference may not converge at a probe, and Track Changes would list it.
        probes = not self.document.IsIterationEnabled and not self.document.RecordChanges
        run.start(sheet, model.seconds(), list(checked), probes,
                  lambda: self.later(lambda: self.deliver(run, checked)))
        self.run, self.edited = run, False
        window = ProgressWindow(self.context, self.sheet_name, model.seconds())

        def stop() -> None:
            if not window.is_stopping():  # a second signal would end the program at once
                window.show_stopping()
                run.stop()

        self.show(window, {"Stop": stop, "Cancel": self.end})

    def deliver(self, run: Run, checked: dict[str, Any]) -> None:
        if run is not self.run:
            return
        self.run = None
        self.finish_typing()  # or writing the answer would discard it
        if self.edited:
            raise Refusal("The document was edited during the run, so the answer may not fit it. "
                          "Solve again.")
        if run.failure:
            raise run.failure
        text = run.text()
        if not run.has_answer():
            self.report(f"There is no answer. {UNCHANGED}", text)
            return
        try:
            write_answer(self.document, run, checked)
        except Refusal as refusal:
            raise Refusal(f"{refusal}\n\n{text}") from None
        if run.over_trials():
            text = (f"The model uses random numbers, so it was solved for the mean of {TRIALS} "
                    f"draws. The cells show one other draw.\n\n{text}")
        self.report("The answer is in the variable cells. Edit ▸ Undo takes it back.", text)


COMMANDS: dict[str, Callable[[Session], None]] = {"solve": Session.solve_or_ask,
                                                  "edit": Session.edit}


def run_command(context: Any, view: Any, command: str) -> None:
    """A run or a half-typed model is brought to the front, and not replaced."""
    earlier = sessions.get(view.getModel().RuntimeUID)
    if earlier and not isinstance(earlier.window, ResultWindow):
        if earlier.window:
            earlier.window.to_front()
        return
    if earlier:
        earlier.end()
    session = Session(context, view)
    session.later(lambda: COMMANDS[command](session))

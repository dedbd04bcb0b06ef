"""The extension's windows. None is modal, so the document can be scrolled and read beside them."""
from __future__ import annotations

from typing import Any, Callable

import unohelper
from com.sun.star.awt import FontDescriptor, XActionListener, XItemListener, XTopWindowListener
from com.sun.star.awt.FontWeight import BOLD
from com.sun.star.awt.PosSize import POS

from .model import MAXIMUM, MINIMUM, TARGET, UNSET_SECONDS, Entries

# Lengths are in dialog units, which follow the size of the system's font.
MARGIN, LINE, FIELD, BUTTON_WIDTH, BUTTON_HEIGHT = 6, 10, 12, 62, 14
INSET = 70  # pixels

Action = Callable[[], None]
Box = tuple[int, int, int, int]  # left, top, width, height


class Window(unohelper.Base, XActionListener, XTopWindowListener):
    default_button = focus = ""  # names of controls

    def __init__(self, context: Any, title: str, width: int, height: int) -> None:
        self.context, self.width, self.height = context, width, height
        self.model = context.ServiceManager.createInstance("com.sun.star.awt.UnoControlDialogModel")
        self.model.setPropertyValues(("Height", "Title", "Width"), (height, title, width))
        self.dialog = context.ServiceManager.createInstance("com.sun.star.awt.UnoControlDialog")
        self.dialog.setModel(self.model)
        self.actions: dict[str, Action] = {}

    def add(self, kind: str, name: str, box: Box, **properties: object) -> Any:
        control = self.model.createInstance(f"com.sun.star.awt.UnoControl{kind}Model")
        control.PositionX, control.PositionY, control.Width, control.Height = box
        control.TabIndex = len(self.model.ElementNames)
        for key, value in properties.items():
            setattr(control, key, value)
        self.model.insertByName(name, control)
        return control

    def add_label(self, text: str, left: int, top: int, width: int, lines: int = 1) -> Any:
        return self.add("FixedText", f"label at {left} {top}", (left, top, width, lines * LINE),
                        Label=text, MultiLine=True, NoLabel=True)

    def show(self, frame: Any, actions: dict[str, Action]) -> None:
        """A button for each action. Closing the window does the last."""
        self.actions = actions
        top = self.height - MARGIN - BUTTON_HEIGHT
        for i, label in enumerate(actions):
            left = self.width - (len(actions) - i) * (BUTTON_WIDTH + MARGIN)
            self.add("Button", label, (left, top, BUTTON_WIDTH, BUTTON_HEIGHT), Label=label,
                     DefaultButton=label == self.default_button)
            self.dialog.getControl(label).setActionCommand(label)
            self.dialog.getControl(label).addActionListener(self)
        parent = frame.ContainerWindow
        self.dialog.setVisible(False)
        self.dialog.createPeer(parent.Toolkit, parent)
        self.dialog.addTopWindowListener(self)
        # At the bottom right, where it hides the fewest cells.
        room, size = parent.getPosSize(), self.dialog.getPosSize()
        self.dialog.setPosSize(max(room.Width - size.Width - INSET, 0),
                               max(room.Height - size.Height - INSET, 0), 0, 0, POS)
        self.dialog.setVisible(True)
        if self.focus:
            self.dialog.getControl(self.focus).setFocus()

    def to_front(self) -> None:
        self.dialog.toFront()

    def close(self) -> None:
        self.actions = {}
        self.dialog.dispose()

    def actionPerformed(self, event: Any) -> None:
        self.actions[event.ActionCommand]()

    def windowClosing(self, event: Any) -> None:
        if self.actions:
            list(self.actions.values())[-1]()

    def ignore(self, event: Any) -> None:
        """For the listeners' other events."""

    windowOpened = windowClosed = windowMinimized = windowNormalized = ignore
    windowActivated = windowDeactivated = disposing = ignore


class ProgressWindow(Window):
    def __init__(self, context: Any, sheet: str, seconds: int) -> None:
        super().__init__(context, "cellsolve is running", 220, 66)
        self.text = self.add_label(
            f"Solving the model of the sheet {sheet}, for at most {seconds} s.\n"
            "Stop keeps the best point so far. Cancel changes nothing.",
            MARGIN, MARGIN, self.width - 2 * MARGIN, lines=3)

    def is_stopping(self) -> bool:
        return not self.model.getByName("Stop").Enabled

    def show_stopping(self) -> None:
        self.text.Label = "Stopping…"
        self.model.getByName("Stop").Enabled = False


class ResultWindow(Window):
    default_button = focus = "Close"

    def __init__(self, context: Any, headline: str, text: str) -> None:
        lines = sum(len(line) // 80 + 1 for line in text.splitlines())
        height = 7 * min(max(lines, 4), 16) + MARGIN
        super().__init__(context, "cellsolve", 290, height + LINE + BUTTON_HEIGHT + 4 * MARGIN)
        width = self.width - 2 * MARGIN
        self.add_label(headline, MARGIN, MARGIN, width).FontWeight = BOLD
        self.add("Edit", "text", (MARGIN, 2 * MARGIN + LINE, width, height), Text=text,
                 MultiLine=True, ReadOnly=True, AutoVScroll=True, Tabstop=False,
                 FontDescriptor=FontDescriptor(Name="Liberation Mono;DejaVu Sans Mono", Height=9))


class ModelWindow(Window, XItemListener):
    default_button = "Solve"

    def __init__(self, context: Any, sheet: str, entries: Entries) -> None:
        super().__init__(context, f"cellsolve model of the sheet {sheet}", 280, 228)
        left, width = 70, self.width - 2 * MARGIN
        field = self.width - left - MARGIN
        self.add_label("Objective cell", MARGIN, 8, 60)
        self.objective = self.add("Edit", "objective", (left, 6, field, FIELD),
                                  Text=entries.objective)
        goals = {MAXIMUM: "Maximum", MINIMUM: "Minimum", TARGET: "Value of"}
        self.goals = {goal: self.add("RadioButton", label, (left + 50 * i, 25, 48, LINE),
                                     Label=label, State=int(goal == entries.goal))
                      for i, (goal, label) in enumerate(goals.items())}
        self.target = self.add("Edit", "target", (left + 150, 23, field - 150, FIELD),
                               Text=entries.target, Enabled=entries.goal == TARGET)
        for label in goals.values():
            self.dialog.getControl(label).addItemListener(self)
        self.add_label("Variable cells", MARGIN, 42, 60)
        self.variables = self.add("Edit", "variables", (left, 40, field, FIELD),
                                  Text=entries.variables, HelpText="Such as B2:B9; D2")
        self.add_label("Constraints, one on each line, such as\n"
                       "C2:C5 <= E2:E5      0 <= B2:B9 <= 2*F1      B2:B9 integer      D2 binary",
                       MARGIN, 58, width, lines=2)
        self.constraints = self.add("Edit", "constraints", (MARGIN, 78, width, 72),
                                    Text=entries.constraints, MultiLine=True, AutoVScroll=True)
        self.nonnegative = self.add("CheckBox", "nonnegative", (MARGIN, 153, width, LINE),
                                    Label="Variables without a lower bound are at least 0",
                                    State=int(entries.nonnegative))
        self.add_label("Time limit, s", MARGIN, 170, 60)
        self.seconds = self.add("NumericField", "seconds", (left, 168, 48, FIELD),
                                DecimalAccuracy=0, ValueMin=1, ValueMax=UNSET_SECONDS - 1,
                                Value=entries.seconds)
        self.remark = self.add_label("", MARGIN, 186, width, lines=2)
        self.remark.FontWeight = BOLD
        self.first_seconds = entries.seconds

    def itemStateChanged(self, event: Any) -> None:
        self.target.Enabled = bool(self.goals[TARGET].State)

    def entries(self) -> Entries:
        goal = next((goal for goal, button in self.goals.items() if button.State), MAXIMUM)
        return Entries(self.objective.Text, goal, self.target.Text, self.variables.Text,
                       self.constraints.Text, bool(self.nonnegative.State),
                       int(self.seconds.Value or self.first_seconds))

    def show_remark(self, text: str) -> None:
        self.remark.Label = text

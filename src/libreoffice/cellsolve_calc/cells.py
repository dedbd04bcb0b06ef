"""Writes an answer into the document, and checks it against LibreOffice's own calculation."""
from __future__ import annotations

from contextlib import suppress
from typing import Any, Iterator

from com.sun.star.util import InvalidStateException

from . import Refusal

UNDO_TITLE = "Solve with cellsolve"
# These tell a function that works differently from rounding error, and are no test of the answer.
RELATIVE_TOLERANCE = 1e-6
ROUNDING = 1e-12


class UndoStep:
    """Within a `with`, all changes are one step for Edit > Undo, and the view isn't redrawn."""

    def __init__(self, document: Any, title: str) -> None:
        self.document, self.title = document, title

    def __enter__(self) -> None:
        if self.document.isReadonly():
            raise Refusal("The document is read-only. Choose Edit ▸ Edit Mode first.")
        self.document.UndoManager.enterUndoContext(self.title)
        self.document.lockControllers()
        self.document.addActionLock()

    def __exit__(self, *exception: object) -> None:
        self.document.removeActionLock()
        self.document.unlockControllers()
        with suppress(InvalidStateException):  # if Undo is turned off
            self.document.UndoManager.leaveUndoContext()


def describe(cell: Any) -> str:
    sheet, _, address = cell.AbsoluteName.rpartition(".")
    return f"{sheet[1:]}.{address.replace('$', '')}"


def locate(sheets: dict[str, Any], variables: dict[str, float]) -> list[tuple[Any, float]]:
    """Each value with its cell, for keys such as 'Plan ''B'''!C4. Refuses a protected cell."""
    located = []
    for key, value in variables.items():
        name, _, address = key.rpartition("!")
        sheet = sheets[name[1:-1].replace("''", "'") if name.startswith("'") else name]
        # By position, as the user's formula syntax may be R1C1.
        letters = address.rstrip("0123456789")
        column = sum((ord(letter) - ord("@")) * 26**i for i, letter in enumerate(letters[::-1]))
        cell = sheet.getCellByPosition(column - 1, int(address[len(letters):]) - 1)
        if sheet.isProtected() and cell.CellProtection.IsLocked:
            raise Refusal(f"The variable {describe(cell)} is protected. Turn off "
                          "Tools ▸ Protect Sheet, and solve again.")
        located.append((cell, value))
    return located


def numbers_by_cell(area: Any, values: Any) -> Iterator[tuple[Any, float]]:
    """Pairs what --get gave for an area with its cells."""
    for row, line in enumerate(values if isinstance(values, list) else [[values]]):
        for column, value in enumerate(line):
            if isinstance(value, (int, float)):
                yield area.getCellByPosition(column, row), value


def disagreement(expected: list[tuple[Any, float]], iteration_error: float) -> str | None:
    noise = ROUNDING * max(abs(value) for _, value in expected) + iteration_error
    for cell, value in expected:
        tolerance = RELATIVE_TOLERANCE * max(abs(value), 1) + noise
        if cell.getError() or abs(cell.getValue() - value) > tolerance:
            shown = cell.getString() if cell.getError() else f"{cell.getValue():.10g}"
            return (f"At the answer, LibreOffice calculates {describe(cell)} as {shown}, and "
                    f"cellsolve as {value:.10g}.")
    return None


def write_answer(document: Any, sheets: dict[str, Any], result: dict[str, Any],
                 checked: dict[str, Any]) -> None:
    """Changes all the variable cells or none. `checked` has the areas that --get asked for."""
    variables = locate(sheets, result["variables"])
    before = [cell.getDataArray() for cell, _ in variables]
    with UndoStep(document, UNDO_TITLE):
        for cell, value in variables:
            cell.setValue(value)
    document.calculate()
    expected = variables + [pair for name, area in checked.items()
                            for pair in numbers_by_cell(area, result["cells"][name])]
    iteration_error = 100 * document.IterationEpsilon if document.IsIterationEnabled else 0
    fault = disagreement(expected, iteration_error)
    if not fault:
        return
    undo = document.UndoManager
    if undo.isUndoPossible() and undo.getCurrentUndoActionTitle() == UNDO_TITLE:
        undo.undo()
        fault += " Edit ▸ Redo enters the answer all the same."
    else:  # Undo can be turned off.
        for (cell, _), content in zip(variables, before):
            cell.setDataArray(content)
    document.calculate()
    raise Refusal(fault)

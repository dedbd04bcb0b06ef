"""Writes an answer into the document, and checks it against LibreOffice's own calculation."""
from __future__ import annotations

from contextlib import contextmanager, suppress
from itertools import groupby
from typing import Any, Iterator, NamedTuple

from com.sun.star.util import InvalidStateException

from . import Refusal
from .program import Run

UNDO_TITLE = "Solve with cellsolve"
MOST_SINGLE_WRITES = 200
# These tell a function that works differently from rounding error, and are no test of the answer.
RELATIVE_TOLERANCE = 1e-6
ROUNDING = 1e-12


class Place(NamedTuple):
    """Stands for a cell. Each cell object that is kept makes every later edit slower."""
    area: Any  # a sheet or a range
    column: int
    row: int

    def cell(self) -> Any:
        return self.area.getCellByPosition(self.column, self.row)


Contents = list[tuple[Place, Any]]  # numbers, or text, which is empty for a blank
Numbers = list[tuple[Place, float]]


@contextmanager
def undo_step(document: Any, title: str) -> Iterator[None]:
    """All changes within it are one step for Edit > Undo, and the view isn't redrawn."""
    if document.isReadonly():
        raise Refusal("The document is read-only. Choose Edit ▸ Edit Mode first.")
    document.UndoManager.enterUndoContext(title)
    document.lockControllers()
    document.addActionLock()
    try:
        yield
    finally:
        document.removeActionLock()
        document.unlockControllers()
        with suppress(InvalidStateException):  # if Undo is turned off
            document.UndoManager.leaveUndoContext()


def strips(contents: Contents, down: bool) -> list[Contents]:
    """Splits cells of one sheet into unbroken parts of columns, or of rows."""
    def position(item: tuple[Place, Any]) -> tuple[int, int]:
        _, column, row = item[0]
        return (column, row) if down else (row, column)

    found: list[Contents] = []
    following = None
    for item in sorted(contents, key=position):
        line, index = position(item)
        if (line, index) != following:
            found.append([])
        found[-1].append(item)
        following = line, index + 1
    return found


def put_cells(contents: Contents) -> None:
    for place, content in contents:
        if isinstance(content, str):
            place.cell().setString(content)
        else:
            place.cell().setValue(content)


def occupy(area: Any) -> bool:
    """Undo of setDataArray leaves a number in a cell that was blank, and Undo of setValue deletes
    such a cell's comment. Undo of an array formula does neither, so one is entered first."""
    area.setArrayFormula("=0")
    return bool(area.getArrayFormula())  # It is refused over merged cells.


def put_strip(sheet: Any, strip: Contents) -> None:
    first, last = strip[0][0], strip[-1][0]
    area = sheet.getCellRangeByPosition(first.column, first.row, last.column, last.row)
    values = [value for _, value in strip]
    if len(strip) > 1 and occupy(area):
        area.setDataArray([values] if first.row == last.row else [[value] for value in values])
    else:
        put_cells(strip)


def put_on_sheet(sheet: Any, contents: Contents) -> None:
    """Undo takes milliseconds for each write, so many cells go in strips; but not those with a
    comment, which that would delete."""
    comments = {(each.Position.Column, each.Position.Row) for each in sheet.Annotations}
    commented = [item for item in contents if item[0][1:] in comments]
    plain = [item for item in contents if item[0][1:] not in comments]
    for place, _ in commented:
        occupy(place.cell())
    put_cells(commented)
    if len(plain) <= MOST_SINGLE_WRITES:
        put_cells(plain)
        return
    for strip in min(strips(plain, down=True), strips(plain, down=False), key=len):
        put_strip(sheet, strip)


def put(document: Any, contents: Contents) -> None:
    if document.RecordChanges:  # Track Changes would miss a strip.
        put_cells(contents)
    else:
        for _, items in groupby(contents, key=lambda item: id(item[0].area)):
            of_sheet = list(items)
            put_on_sheet(of_sheet[0][0].area, of_sheet)
    document.calculate()


def describe(cell: Any) -> str:
    sheet, _, address = cell.AbsoluteName.rpartition(".")
    return f"{sheet[1:]}.{address.replace('$', '')}"


def locate(sheets: dict[str, Any], variables: dict[str, float]) -> Numbers:
    """Each value with its cell, for keys such as 'Plan ''B'''!C4. Refuses a protected cell."""
    located = []
    protected = {name for name, sheet in sheets.items() if sheet.isProtected()}
    for key, value in variables.items():
        name, _, address = key.rpartition("!")
        name = name[1:-1].replace("''", "'") if name.startswith("'") else name
        # By position, as the user's formula syntax may be R1C1.
        letters = address.rstrip("0123456789")
        column = sum((ord(letter) - ord("@")) * 26**i for i, letter in enumerate(letters[::-1]))
        place = Place(sheets[name], column - 1, int(address[len(letters):]) - 1)
        if name in protected and place.cell().CellProtection.IsLocked:
            raise Refusal(f"The variable {describe(place.cell())} is protected. Turn off "
                          "Tools ▸ Protect Sheet, and solve again.")
        located.append((place, value))
    return located


def numbers_by_cell(areas: dict[str, Any], cells: dict[str, Any]) -> Numbers:
    """Pairs what --get gave for each area with its cells."""
    return [(Place(areas[name], column, row), value) for name, values in cells.items()
            for row, line in enumerate(values if isinstance(values, list) else [[values]])
            for column, value in enumerate(line) if isinstance(value, (int, float))]


def disagreement(document: Any, expected: Numbers, errors_count: bool) -> str | None:
    noise = ROUNDING * max((abs(value) for _, value in expected), default=0)
    if document.IsIterationEnabled:
        noise += 100 * document.IterationEpsilon
    for place, value in expected:
        cell = place.cell()
        if cell.getError():
            if not errors_count:
                continue
            shown = cell.getString()
        elif abs(cell.getValue() - value) > RELATIVE_TOLERANCE * max(abs(value), 1) + noise:
            shown = f"{cell.getValue():.10g}"
        else:
            continue
        return f"LibreOffice calculates {describe(cell)} as {shown}, and cellsolve as {value:.10g}."
    return None


def try_probe(document: Any, run: Run, areas: dict[str, Any]) -> str | None:
    """Where the two programs differ beside the answer, if they do. Leaves that point in the cells."""
    if not run.probe:
        return None
    put(document, locate(run.sheets, {**run.result["variables"], **run.probe.variables}))
    # The constraints don't hold here, and LibreOffice gives errors sooner, as for an underflow.
    fault = disagreement(document, numbers_by_cell(areas, run.probe.cells), errors_count=False)
    return fault and f"With 1 in the variables that the answer leaves at 0, {fault}"


def write_answer(document: Any, run: Run, areas: dict[str, Any]) -> None:
    """Changes all the variable cells or none. `areas` are those that --get asked for."""
    variables = locate(run.sheets, run.result["variables"])
    before = [(place, place.cell().getDataArray()[0][0]) for place, _ in variables]
    with undo_step(document, UNDO_TITLE):
        fault = try_probe(document, run, areas)
        put(document, variables)
    expected = variables + numbers_by_cell(areas, run.result.get("cells", {}))
    if difference := disagreement(document, expected, errors_count=True):
        fault = f"At the answer, {difference}"
    if not fault:
        return
    undo = document.UndoManager
    if undo.isUndoPossible() and undo.getCurrentUndoActionTitle() == UNDO_TITLE:
        undo.undo()
        fault += " Edit ▸ Redo enters the answer all the same."
    else:  # Undo can be turned off.
        put_cells(before)
    document.calculate()
    raise Refusal(fault)

"""A sheet's Solver model, kept in the solver_* names that Excel and cellsolve use.

LibreOffice parses and prints every formula, so they are in the user's language and syntax.
"""
from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from com.sun.star.sheet import ComplexReference
from com.sun.star.sheet.ReferenceFlags import (COLUMN_RELATIVE, ROW_RELATIVE, SHEET_3D,
                                               SHEET_RELATIVE)
from com.sun.star.table import CellAddress

from . import Refusal
from .cells import undo_step
from .export import real_sheets

MAXIMUM, MINIMUM, TARGET = 1, 2, 3
AT_MOST, EQUAL, AT_LEAST, INTEGER, BINARY, ALL_DIFFERENT = range(1, 7)
ON, OFF = 1, 2
DEFAULT_SECONDS = 60
UNSET_SECONDS = 2147483647
PUSH = 0  # the op-code of a constant or a reference

# The first spelling of each is the one that is shown.
RELATIONS = {"<=": AT_MOST, "≤": AT_MOST, ">=": AT_LEAST, "≥": AT_LEAST, "=": EQUAL, "==": EQUAL,
             "integer": INTEGER, "int": INTEGER, "binary": BINARY, "bin": BINARY,
             "alldifferent": ALL_DIFFERENT, "dif": ALL_DIFFERENT}
SYMBOLS = {relation: symbol for symbol, relation in reversed(RELATIONS.items())}
KIND_LABELS = {INTEGER: '"integer"', BINARY: '"binary"', ALL_DIFFERENT: '"AllDifferent"'}

Tokens = tuple[Any, ...]


@dataclass
class Entries:
    """A model as the dialog shows it."""
    objective: str
    goal: int
    target: str
    variables: str
    constraints: str
    nonnegative: bool
    seconds: int


def split(text: str, separator: str) -> list[str]:
    """Splits at a pattern outside quotes and brackets. The separators are the odd items."""
    parts, start, depth = [], 0, 0
    for match in re.finditer(f"""'[^']*'|"[^"]*"|([([{{])|([])}}])|({separator})""", text):
        depth += bool(match[1]) - bool(match[2])
        if match[3] and not depth:
            parts += [text[start:match.start()].strip(), match[3]]
            start = match.end()
    return [*parts, text[start:].strip()]


def corners(token: Any) -> list[Any]:
    """The references in a token: one for a cell, two for a range, or none."""
    if hasattr(token.Data, "Reference1"):
        return [token.Data.Reference1, token.Data.Reference2]
    return [token.Data] if hasattr(token.Data, "RelativeRow") else []


def set_corners(token: Any, ends: list[Any]) -> None:
    """Needed after a change to them, since `corners` gives copies."""
    if ends:
        token.Data = ends[0] if len(ends) == 1 else ComplexReference(*ends)


class Model:
    def __init__(self, document: Any, sheet: Any) -> None:
        self.document, self.sheet = document, sheet
        self.origin = CellAddress(sheet.RangeAddress.Sheet, 0, 0)
        self.parser = document.createInstance("com.sun.star.sheet.FormulaParser")
        self.names = document.NamedRanges if self.is_shared() else sheet.NamedRanges

    def is_shared(self) -> bool:
        """Names of the whole document count for the sheet that the variables lie on."""
        names = self.document.NamedRanges
        if self.sheet.NamedRanges.hasByName("solver_adj") or not names.hasByName("solver_adj"):
            return False
        sheets = [corner.Sheet for token in names.getByName("solver_adj").getTokens()
                  for corner in corners(token)]
        return bool((sheets[0] if sheets else 0) == self.origin.Sheet)

    def exists(self) -> bool:
        return self.find("adj") is not None

    def find(self, key: str) -> Any:
        name = f"solver_{key}"
        return self.names.getByName(name) if self.names.hasByName(name) else None

    def setting(self, key: str, missing: int) -> int:
        name = self.find(key)
        if name is None:
            return missing
        if name.ReferredCells:
            return int(name.ReferredCells.getCellByPosition(0, 0).getValue())
        try:
            return int(float({"TRUE": "1", "FALSE": "0"}.get(name.Content.rstrip("()"),
                                                             name.Content)))
        except ValueError:
            return missing

    def seconds(self) -> int:
        seconds = self.setting("tim", UNSET_SECONDS)
        return seconds if 0 < seconds < UNSET_SECONDS else DEFAULT_SECONDS

    def checked_areas(self) -> dict[str, Any]:
        """The cells of the objective and of the constraints, by name."""
        count = self.setting("num", 0)
        keys = ["opt"] + [f"{side}{i + 1}" for i in range(count) for side in ("lhs", "rhs")]
        names = map(self.find, keys)
        return {name.Name: name.ReferredCells for name in names if name and name.ReferredCells}

    def text(self, key: str) -> str:
        name = self.find(key)
        tokens = name.getTokens() if name else ()
        for token in tokens:
            ends = corners(token)
            if all(corner.Sheet == self.origin.Sheet for corner in ends):
                for corner in ends:
                    corner.Flags &= ~SHEET_3D
                set_corners(token, ends)
        return str(self.parser.printFormula(tokens, self.origin))

    def constraint_text(self, number: int) -> str:
        relation = self.setting(f"rel{number}", AT_MOST)
        right = "" if relation in KIND_LABELS else self.text(f"rhs{number}")
        return f"{self.text(f'lhs{number}')} {SYMBOLS.get(relation, '?')} {right}".strip()

    def read(self) -> Entries:
        lines = [self.constraint_text(i + 1) for i in range(self.setting("num", 0))]
        return Entries(self.text("opt").strip('"'), self.setting("typ", MAXIMUM),
                       self.text("val") or "0", self.text("adj"), "\n".join(lines),
                       self.setting("neg", ON) == ON, self.seconds())

    def parse(self, text: str) -> Tokens:
        """With absolute references that name their sheet, or they would move with the cursor."""
        tokens: Tokens = self.parser.parseFormula(text.strip().lstrip("="), self.origin)
        if not tokens:
            raise Refusal("something is missing")
        for token in tokens:
            if token.OpCode != PUSH and isinstance(token.Data, str):
                raise Refusal(f"LibreOffice doesn't know “{token.Data}”")
            ends = corners(token)
            for corner in ends:
                if corner.Flags & COLUMN_RELATIVE:
                    corner.Column = corner.RelativeColumn
                if corner.Flags & ROW_RELATIVE:
                    corner.Row = corner.RelativeRow
                if corner.Flags & SHEET_RELATIVE:
                    corner.Sheet = self.origin.Sheet + corner.RelativeSheet
                corner.Flags &= ~(COLUMN_RELATIVE | ROW_RELATIVE | SHEET_RELATIVE)
            if ends:
                ends[0].Flags |= SHEET_3D
            set_corners(token, ends)
        return tokens

    def cell_count(self, text: str) -> float:
        """0 for a formula or a number, and a half for a name that may or may not give cells."""
        token, *others = self.parse(text)
        if others:
            return 0
        if ends := corners(token):
            first, last = ends[0], ends[-1]
            return float((abs(last.Row - first.Row) + 1) * (abs(last.Column - first.Column) + 1))
        for names in (self.sheet.NamedRanges, self.document.NamedRanges):
            if names.hasByName(text):
                area = names.getByName(text).ReferredCells
                return float(area.Rows.Count * area.Columns.Count) if area else 0.5
        return 0

    def separator(self) -> Any:
        return self.parse("1;1")[1]

    def parse_cells(self, text: str) -> Tokens:
        """Joins several areas with the list separator, as `~` doesn't survive in an .xlsx file."""
        tokens: list[Any] = []
        for part in split(text, "[;,~]")[::2]:
            if not self.cell_count(part):
                raise Refusal(f"“{part}” is no cell or range")
            tokens += [self.separator(), *self.parse(part)]
        return tuple(tokens[1:])

    def parse_objective(self, text: str) -> Tokens:
        if not 0 < self.cell_count(text) <= 1:
            raise Refusal("it must be one cell")
        return self.parse(text)

    def parse_target(self, text: str) -> Tokens:
        tokens = self.parse(text)
        if not all(token.Data is None or isinstance(token.Data, (int, float)) for token in tokens):
            raise Refusal("it must be a number; to reach another cell, use a constraint")
        return tokens

    def parse_comparison(self, left: str, relation: int, right: str) -> tuple[Tokens, int, Tokens]:
        """The side with more cells goes on the left, so that `0 <= B2:B9` bounds those cells."""
        if self.cell_count(right) > self.cell_count(left):
            left, relation, right = right, AT_MOST + AT_LEAST - relation, left
        if not self.cell_count(left):
            raise Refusal("one side must be a cell or a range; put the formula in a cell")
        limit, separator = self.parse(right), self.separator().OpCode
        if any(token.OpCode == separator for token in limit) and not re.search("[({]", right):
            raise Refusal(f"“{right}” is a list, and no number; check its decimal mark")
        return self.parse(left), relation, limit

    def parse_constraint(self, line: str) -> list[tuple[Tokens, int, Tokens]]:
        cells, _, word = line.rpartition(" ")
        kind = RELATIONS.get(word.lower(), 0)
        if kind in KIND_LABELS:
            areas = split(cells.rstrip("= "), "[;,~]")[::2]
            if kind == ALL_DIFFERENT and len(areas) > 1:
                raise Refusal("cells that are all different must be one range")
            return [(self.parse_cells(area), kind, self.parse(KIND_LABELS[kind])) for area in areas]
        parts = split(line, "[<>=]+|≤|≥")
        if len(parts) == 1 or not all(symbol in RELATIONS for symbol in parts[1::2]):
            raise Refusal("it needs <=, = or >=, or to end with integer, binary or alldifferent")
        return [self.parse_comparison(parts[i - 1], RELATIONS[parts[i]], parts[i + 1])
                for i in range(1, len(parts), 2)]

    def definitions(self, entries: Entries) -> dict[str, Tokens]:
        """The content of each name, by its key. Refuses a faulty entry."""
        found: dict[str, Tokens] = {}
        constraints = []
        try:
            place = "Objective"
            if objective := entries.objective.strip():
                found["opt"] = self.parse_objective(objective)
            place = "Value of"
            found["val"] = self.parse_target(entries.target if entries.goal == TARGET else "0")
            place = "Variable cells"
            found["adj"] = self.parse_cells(entries.variables)
            for line in filter(None, map(str.strip, entries.constraints.splitlines())):
                place = line
                constraints += self.parse_constraint(line)
        except Refusal as refusal:
            raise Refusal(f"{place}: {refusal}.") from None
        if not objective and not constraints:
            raise Refusal("Give an objective or a constraint.")
        numbers = {"typ": entries.goal, "neg": ON if entries.nonnegative else OFF, "rlx": OFF,
                   "num": len(constraints)}
        if entries.seconds != self.seconds():
            numbers["tim"] = entries.seconds
        for i, (left, relation, right) in enumerate(constraints, 1):
            found[f"lhs{i}"], numbers[f"rel{i}"], found[f"rhs{i}"] = left, relation, right
        return {**found, **{key: self.parse(str(number)) for key, number in numbers.items()}}

    def store(self, entries: Entries) -> None:
        """Excel's other settings are kept."""
        definitions = self.definitions(entries)
        with undo_step(self.document, "Edit cellsolve Model"):
            for name in self.names.ElementNames:
                if re.fullmatch(r"solver_(opt|(lhs|rel|rhs)\d+)", name):
                    self.names.removeByName(name)
            for key, tokens in definitions.items():
                if self.find(key) is None:
                    self.names.addNewByName(f"solver_{key}", "0", self.origin, 0)
                self.find(key).setTokens(tokens)


def stored_models(document: Any) -> list[Model]:
    return [model for sheet in real_sheets(document)
            if (model := Model(document, sheet)).exists()]


def choose_model(document: Any, active_sheet: Any) -> Model:
    """The model of the sheet in front, or else the document's only one, or else an empty one."""
    active = Model(document, active_sheet)
    if active.exists() and not active_sheet.IsScenario:
        return active
    models = stored_models(document)
    if len(models) > 1:
        listed = "".join(f"\n  {model.sheet.Name}" for model in models)
        raise Refusal(f"Several sheets have a model. Go to the one to solve:{listed}")
    return models[0] if models else active

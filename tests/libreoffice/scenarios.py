"""What a user does with the extension. test_extension.c runs each class in a folder of its own."""
from __future__ import annotations

import os
import shutil
import subprocess
import unittest
from pathlib import Path
from typing import Any, Callable

import uno

from office import Office, Window, properties, wait_for

SOLVE, EDIT = "Solve with cellsolve", "Edit cellsolve Model..."
SOLVED, UNCHANGED = "The answer is in the variable cells", "No cell was changed"
XLSX, ODS = "Calc MS Excel 2007 XML", "calc8"
PROGRAM = Path(os.environ["BUILD"], "cellsolve")
INSTALLED = Path("bin/cellsolve")
FIELDS = ("objective", "target", "variables", "constraints", "seconds")

# Most of 3·A1 + 2·A2 with A1 + A2 ≤ 4.5 and A1 ≤ 3 is 12, at (3, 1.5).
PLAN = {"B1": "=3*A1+2*A2", "B2": "=A1+A2", "C2": "4.5"}
PLAN_MODEL = {"objective": "B1", "variables": "A1; A2", "constraints": "B2 <= C2\n0 <= A1 <= 3"}


def cell(sheet: Any, address: str) -> Any:
    return sheet.getCellRangeByName(address)


def answer(sheet: Any) -> list[object]:
    return [row[0] for row in cell(sheet, "A1:A2").getDataArray()]


def install(script: str) -> None:
    INSTALLED.parent.mkdir(exist_ok=True)
    INSTALLED.write_text(f"#!/bin/sh\n{script}\n")
    INSTALLED.chmod(0o755)


class Scenario(unittest.TestCase):
    language = "en-US"
    office: Office

    @classmethod
    def setUpClass(cls) -> None:
        cls.office = Office(cls.language)
        cls.addClassCleanup(cls.office.kill)

    def setUp(self) -> None:
        install(f"exec '{PROGRAM}' \"$@\"")

    def tearDown(self) -> None:
        for document in self.office.documents():
            self.office.close(document)
        self.assertEqual(self.office.windows(), [])
        wait_for(lambda: not list(Path("tmp").glob("cellsolve-calc-*")))

    def new_plan(self, **cells: str) -> tuple[Any, Any]:
        document = self.office.open()
        sheet = document.Sheets[0]
        for address, formula in {**PLAN, **cells}.items():
            cell(sheet, address).setFormula(formula)
        return document, sheet

    def model_window(self) -> Window:
        window, = self.office.windows()
        self.assertIn("cellsolve model", window.title, window.text)
        return window

    def define(self, document: Any, *buttons: str, command: str = EDIT, **entries: str) -> None:
        self.office.choose(document, command)
        window = self.model_window()
        for name, text in entries.items():
            window.fields[FIELDS.index(name)].setText(text)
        for button in buttons:
            window.press(button)

    def result(self) -> str:
        return self.office.window("cellsolve").text

    def solve(self, document: Any) -> str:
        self.office.choose(document, SOLVE)
        return self.result()

    def stored_plan(self, **cells: str) -> tuple[Any, Any]:
        document, sheet = self.new_plan(**cells)
        self.define(document, "Keep", **PLAN_MODEL)
        return document, sheet

    def reopened(self, document: Any, name: str, kind: str, **options: object) -> Any:
        document.storeToURL(Path(name).resolve().as_uri(), properties(FilterName=kind, **options))
        self.office.close(document)
        return self.office.open(name, **options)


class Solving(Scenario):
    def banner_is_green(self, document: Any) -> bool:
        """The colour comes from conditional formats, which the HTML export applies."""
        document.storeToURL(Path("page/page.html").resolve().as_uri(),
                            properties(FilterName="HTML (StarCalc)"))
        banner = cell(document.Sheets["Result"], "A5").String
        before = Path("page/page.html").read_text().partition(banner[:5])[0]
        colour = before.rpartition("<td")[2].partition('bgcolor="#')[2][:6]
        red, green, _ = bytes.fromhex(colour)
        self.assertEqual(green > red, banner.startswith("OK"), banner)
        return green > red

    def test_a_changed_day_gives_a_new_line_and_a_green_banner(self) -> None:
        subprocess.run([PROGRAM, "svm", Path(os.environ["SAMPLES"], "heatstroke.csv"),
                        "-o", "heatstroke.xlsx"], check=True, capture_output=True)
        saved = Path("heatstroke.xlsx").read_bytes()
        document = self.office.open("heatstroke.xlsx")
        result, multipliers = document.Sheets["Result"], cell(document.Sheets["Dual"], "B5:B19")
        before = multipliers.getDataArray()
        cell(document.Sheets["Data"], "C5").setValue(76)
        self.assertFalse(self.banner_is_green(document))

        self.assertRegex(self.solve(document), f"(?s){SOLVED}.*optimal.*= 0.391387927")
        # Through the support vectors (25, 76), (30, 54) and (27, 57): w = (44, 10)/51.
        self.assertEqual(cell(result, "A4").String, "0.86x + 0.2y − 35.47 = 0")
        self.assertTrue(self.banner_is_green(document))
        self.assertEqual(Path("heatstroke.xlsx").read_bytes(), saved)
        self.assertTrue(document.isModified())

        document.UndoManager.undo()
        self.assertEqual(multipliers.getDataArray(), before)
        self.assertEqual(cell(document.Sheets["Data"], "C5").Value, 76)

    def test_a_new_document_is_asked_for_its_model_and_keeps_it(self) -> None:
        document, sheet = self.new_plan()
        self.define(document, "Solve", command=SOLVE, **PLAN_MODEL)
        self.assertIn(SOLVED, self.result())
        self.assertEqual(answer(sheet), [3, 1.5])
        self.assertFalse(document.hasLocation())
        for limit, name, kind in ((5, "plan.xlsx", XLSX), (6, "plan.ods", ODS), (7, "b.xlsx", XLSX)):
            document = self.reopened(document, name, kind)
            cell(document.Sheets[0], "C2").setValue(limit)
            self.assertIn(SOLVED, self.solve(document))
            self.assertEqual(answer(document.Sheets[0]), [3, limit - 3])

    def test_a_document_with_a_password_is_solved(self) -> None:
        for name, kind in (("secret.ods", ODS), ("secret.xlsx", XLSX)):
            document = self.reopened(self.stored_plan()[0], name, kind, Password="secret")
            self.assertIn(SOLVED, self.solve(document))
            self.office.close(document)

    def test_the_model_follows_its_sheet_whatever_that_is_called(self) -> None:
        document, sheet = self.stored_plan()
        name = "-It's a.b!c, \"R&D\" ~ über 日本 of more than 31 letters"
        sheet.Name = name
        document.Sheets.insertNewByName(name + " too", 0)
        document.Sheets[name].Rows.insertByIndex(1, 1)
        document.Sheets[name].Rows.removeByIndex(1, 1)
        document.CurrentController.setActiveSheet(document.Sheets[0])
        self.assertIn(SOLVED, self.solve(document))
        self.assertEqual([answer(each) for each in document.Sheets], [["", ""], [3, 1.5]])

    def test_of_several_models_the_one_in_front_is_solved(self) -> None:
        document, sheet = self.stored_plan()
        document.Sheets.copyByName(sheet.Name, "Copy", 1)
        document.Sheets.insertNewByName("Notes", 2)
        document.CurrentController.setActiveSheet(document.Sheets["Notes"])
        self.assertRegex(self.solve(document), "Several sheets.*\n.*Sheet1\n.*Copy")
        document.CurrentController.setActiveSheet(document.Sheets["Copy"])
        self.assertIn(SOLVED, self.solve(document))
        self.assertEqual([answer(document.Sheets[i]) for i in (0, 1)], [["", ""], [3, 1.5]])

    def test_scenarios_are_neither_models_nor_sheets(self) -> None:
        document, sheet = self.stored_plan()
        document.Sheets.insertNewByName("First", 0)
        document.Sheets.insertNewByName("Last", 2)
        for each in (document.Sheets["First"], document.Sheets["Sheet1"]):
            each.Scenarios.addNewByName(f"Case of {each.Name}", (cell(each, "C2").RangeAddress,), "")
        document.CurrentController.setActiveSheet(document.Sheets["Last"])
        document.protect("secret")
        self.assertIn(SOLVED, self.solve(document))
        self.assertEqual([each.Name for each in document.Sheets if answer(each) == [3, 1.5]],
                         ["Sheet1"])

    def test_a_linked_sheet_does_not_shift_the_answer(self) -> None:
        self.office.close(self.reopened(self.new_plan()[0], "linked.ods", ODS))
        for mode in (uno.Enum("com.sun.star.sheet.SheetLinkMode", each) for each in ("VALUE", "NORMAL")):
            document, _ = self.stored_plan()
            document.Sheets.insertNewByName("Linked", 0)
            document.Sheets[0].link(Path("linked.ods").resolve().as_uri(), "Sheet1", "", "", mode)
            self.assertIn(SOLVED, self.solve(document))
            self.assertEqual([answer(each) for each in document.Sheets], [["", ""], [3, 1.5]])
            self.office.close(document)

    def test_a_conflict_is_shown_and_the_model_can_be_mended(self) -> None:
        document, sheet = self.new_plan()
        self.define(document, "Solve", **{**PLAN_MODEL, "constraints": "B2 <= C2\nA1 >= 5"})
        self.assertRegex(self.result(), "(?s)no answer.*conflict.*B2 <= C2.*A1 >= 5")
        self.assertEqual(answer(sheet), ["", ""])
        self.office.window("cellsolve").press("Edit Model...")
        window = self.model_window()
        self.assertIn("$B$2 <= $C$2\n$A$1 >= 5", window.text)
        window.fields[FIELDS.index("constraints")].setText("C2 >= SUM(A1:A2)\nA1:A2 integer")
        window.press("Solve")
        self.assertIn(SOLVED, self.result())
        self.assertEqual(answer(sheet), [4, 0])

    def test_a_sample_can_be_amended_with_names_and_other_sheets(self) -> None:
        shutil.copyfile(Path(os.environ["SAMPLES"], "product-mix.xlsx"), "mix.xlsx")
        document = self.office.open("mix.xlsx")
        document.Sheets.insertNewByName("More limits", 0)
        cell(document.Sheets[0], "B3").setValue(12000)
        document.NamedRanges.addNewByName("profit", "$'Product mix'.$B$5",
                                          cell(document.Sheets[0], "A1").CellAddress, 0)
        document.CurrentController.setActiveSheet(document.Sheets[1])
        self.define(document, seconds="30")
        window = self.model_window()
        field = window.fields[FIELDS.index("constraints")]
        field.setText(field.getText() + "\nprofit <= 'More limits'.B3")
        window.press("Solve")
        self.assertIn(SOLVED, self.result())
        self.assertAlmostEqual(cell(document.Sheets[1], "B5").Value, 12000, 6)
        self.assertEqual(document.Sheets[1].NamedRanges["solver_tim"].Content, "30")

    def test_a_target_may_need_a_negative_variable(self) -> None:
        document, sheet = self.new_plan()
        self.define(document, "Value of", "Variables without a lower bound are at least 0", "Solve",
                    objective="B1", target="-6", variables="A1")
        self.assertIn(SOLVED, self.result())
        self.assertEqual(answer(sheet), [-2, ""])

    def test_a_target_can_be_typed_only_when_it_counts(self) -> None:
        self.define(self.new_plan()[0])
        window = self.model_window()
        for goal, enabled in (("Maximum", False), ("Value of", True), ("Minimum", False)):
            window.press(goal)
            self.assertEqual(window.fields[FIELDS.index("target")].isEnabled(), enabled)

    def test_faulty_entries_are_named_and_nothing_is_stored(self) -> None:
        document, sheet = self.new_plan()
        for field, text, fault in (
                ("objective", "B1:B2", "Objective: it must be one cell"),
                ("variables", "", "Variable cells: something is missing"),
                ("variables", "A1; 2*A2", "“2*A2” is no cell or range"),
                ("constraints", "A1 < 3", "A1 < 3: it needs <=, = or >="),
                ("constraints", "A1 <= nonsense", "doesn't know “nonsense”"),
                ("constraints", "A1 <= 4,5", "check its decimal mark"),
                ("constraints", "SUM(A1:A2) <= 3", "put the formula in a cell")):
            self.define(document, "Solve", **{**PLAN_MODEL, field: text})
            self.assertIn(fault, self.model_window().text)
            self.model_window().press("Cancel")
        self.assertEqual(sheet.NamedRanges.ElementNames, ())

    def test_a_circular_reference_is_solved_with_iteration_on(self) -> None:
        document, sheet = self.stored_plan()
        document.IsIterationEnabled = True
        cell(sheet, "B2").setFormula("=A1+A2+B2/10")
        self.assertIn(SOLVED, self.solve(document))
        self.assertAlmostEqual(cell(sheet, "A2").Value, 1.05, 6)

    def test_tiny_and_huge_values_are_written_in_full(self) -> None:
        for scale in (1e-9 / 3, 1e9 / 3):
            document, sheet = self.new_plan(C2=repr(scale))
            self.define(document, "Solve", **{**PLAN_MODEL, "constraints": "B2 = C2"})
            self.assertIn(SOLVED, self.result())
            self.assertAlmostEqual(cell(sheet, "A1").Value / scale, 1, 13)
            self.office.close(document)

    def test_names_of_the_whole_document_are_a_model_too(self) -> None:
        document, sheet = self.new_plan()
        for key, content in {"adj": "$Sheet1.$A$1", "opt": "$Sheet1.$B$1", "typ": "3",
                             "val": "6"}.items():
            document.NamedRanges.addNewByName(f"solver_{key}", content,
                                              cell(sheet, "A1").CellAddress, 0)
        document.Sheets.insertNewByName("First", 0)
        document.CurrentController.setActiveSheet(document.Sheets[0])
        self.assertIn(SOLVED, self.solve(document))
        self.assertEqual(answer(document.Sheets[1]), [2, ""])

    def test_undo_and_redo_restore_numbers_text_and_blanks(self) -> None:
        document, sheet = self.new_plan(A1="0.1", A2="'007", B1="=SUM(A1:A3)")
        cell(sheet, "A1").setValue(1 / 3)
        sheet.Annotations.insertNew(cell(sheet, "A1").CellAddress, "a comment")
        self.define(document, "Solve", objective="B1", variables="A1:A3", constraints="A1:A3 <= 2")
        self.assertIn(SOLVED, self.result())
        undo = document.UndoManager
        self.assertEqual(undo.getAllUndoActionTitles()[:2], (SOLVE, EDIT.rstrip(".")))
        self.office.on_main_thread(undo.undo)
        self.assertEqual(answer(sheet), [1 / 3, "007"])
        self.assertEqual((cell(sheet, "A3").Type.value, cell(sheet, "B1").Value), ("EMPTY", 1 / 3))
        self.office.on_main_thread(undo.redo)
        self.assertEqual((cell(sheet, "B1").Value, sheet.Annotations.Count), (6, 1))

    def test_many_variables_are_one_step_too_and_keep_their_comments(self) -> None:
        document, sheet = self.new_plan(A2="5", B1="=SUM(A1:A300)+SUM(D1:Z2)-2*A9")
        sheet.Annotations.insertNew(cell(sheet, "A7").CellAddress, "a comment")
        cell(sheet, "D1:E1").merge(True)
        cell(sheet, "A20").NumberFormat = percent = 10
        sheet.Rows[29].IsVisible = False
        self.define(document, "Solve", objective="B1", variables="A1:A300; D1:Z2",
                    constraints="A1:A300 <= 1\nD1:Z2 <= 2")
        self.assertIn(SOLVED, self.result())
        undo = document.UndoManager
        for step, total in ((undo.undo, 5), (undo.redo, 391), (undo.undo, 5), (undo.redo, 391)):
            self.office.on_main_thread(step)
            self.assertEqual((cell(sheet, "B1").Value, sheet.Annotations.Count), (total, 1))
            self.assertEqual([cell(sheet, each).NumberFormat for each in ("A19", "A20")], [0, percent])

    def test_a_random_model_is_solved_over_many_draws(self) -> None:
        document, sheet = self.stored_plan(B1="=(3*A1+2*A2)*RAND()", C2="=4+RAND()")
        self.assertRegex(self.solve(document), f"(?s){SOLVED}.*mean of 1000 draws.*optimal")
        self.assertEqual(cell(sheet, "A1").Value, 3)
        self.assertAlmostEqual(cell(sheet, "A2").Value, 1, delta=0.02)

    def test_an_edit_behind_an_array_formula_is_followed(self) -> None:
        subprocess.run([PROGRAM, "regress", Path(os.environ["SAMPLES"], "boston.csv"),
                        "--target=medv", "-o", "boston.xlsx"], check=True, capture_output=True)
        document = self.office.open("boston.xlsx")
        cell(document.Sheets["Data"], "B7").setValue(7.885)
        self.define(document, "Solve", objective="H1", variables="H1", constraints="H1 <= B11")
        self.assertIn(SOLVED, self.result())
        self.assertAlmostEqual(cell(document.Sheets["Result"], "H1").Value, 5.079382, 6)

    def test_manual_calculation_is_brought_up_to_date(self) -> None:
        document, sheet = self.stored_plan()
        document.enableAutomaticCalculation(False)
        cell(sheet, "C2").setValue(5)
        self.assertIn(SOLVED, self.solve(document))
        self.assertEqual(cell(sheet, "B1").Value, 13)


class Editing(Scenario):
    """The first edit to a workbook of ours, with no help from the extension."""

    def regress(self, rows: int, *options: str) -> None:
        lines = Path(os.environ["SAMPLES"], "boston.csv").read_text().splitlines(keepends=True)
        Path("data.csv").write_text("".join(lines[:rows + 1]))
        Path("fit.xlsx").unlink(missing_ok=True)
        subprocess.run([PROGRAM, "regress", "data.csv", "--target=medv", *options, "-o", "fit.xlsx"],
                       check=True, capture_output=True)

    def contents(self, document: Any) -> dict[tuple[str, int, int], Any]:
        found = {}
        for sheet in document.Sheets:
            used = sheet.createCursor()
            used.gotoEndOfUsedArea(True)
            for row, values in enumerate(used.getDataArray()):
                found.update({(sheet.Name, row, i): value for i, value in enumerate(values)})
        return found

    def assert_followed(self, sheet: str, address: str, value: float) -> None:
        """Every cell must be as after Recalculate Hard."""
        document = self.office.open("fit.xlsx")
        cell(document.Sheets[sheet], address).setValue(value)
        shown = self.contents(document)
        document.calculateAll()
        for place, right in self.contents(document).items():
            if isinstance(right, float):
                self.assertAlmostEqual(shown[place], right, msg=place,
                                       delta=1e-7 * max(1, abs(right)))
            else:
                self.assertEqual(shown[place], right, place)
        self.office.close(document)

    def test_the_coefficients_follow_and_the_banner_stays_green(self) -> None:
        self.regress(506)
        document = self.office.open("fit.xlsx")
        cell(document.Sheets["Data"], "B7").setValue(7.885)
        self.assertAlmostEqual(cell(document.Sheets["Result"], "B11").Value, 5.079382, 6)
        self.assertRegex(cell(document.Sheets["Result"], "A5").String, "^OK")

    def test_every_kind_of_regression_follows_a_feature_and_the_target(self) -> None:
        for rows, options in ((60, ["--degree=2", "--interactions"]), (30, ["--no-intercept"]),
                              (30, ["--folds=3"]),
                              (30, ["--method=gd", "--standardize", "--iterations=20"])):
            self.regress(rows, *options)
            for address in ("B7", "D7"):
                with self.subTest(options=options, address=address):
                    self.assert_followed("Data", address, 7.885)

    def test_a_row_can_be_moved_to_another_fold(self) -> None:
        self.regress(30, "--folds=3")
        for fold in (1, 2):
            self.assert_followed("Folds", "B7", fold)


class Mishaps(Scenario):
    def held_run(self) -> tuple[Any, Any, int]:
        """Starts a run that waits for the file `go`, and returns its process too."""
        here = Path.cwd()
        for name in ("go", "pid"):
            Path(name).unlink(missing_ok=True)
        install(f"echo $$ > '{here}/pid'; until [ -e '{here}/go' ]; do sleep 0.05; done\n"
                f"exec '{PROGRAM}' \"$@\"")
        document, sheet = self.stored_plan()
        self.office.choose(document, SOLVE)
        wait_for(lambda: Path("pid").exists() and Path("pid").read_text())
        return document, sheet, int(Path("pid").read_text())

    def test_the_document_can_be_read_during_a_run(self) -> None:
        document, sheet, _ = self.held_run()
        document.CurrentController.select(cell(sheet, "D9"))
        self.office.choose(document, SOLVE)
        self.assertEqual([each.title for each in self.office.windows()], ["cellsolve is running"])
        Path("go").touch()
        self.assertIn(SOLVED, self.result())

    def test_an_edit_during_a_run_is_kept_and_the_answer_is_not(self) -> None:
        _, sheet, _ = self.held_run()
        cell(sheet, "A2").setValue(7)
        Path("go").touch()
        self.assertIn("edited during the run", self.result())
        self.assertEqual(answer(sheet), ["", 7])

    def test_a_cell_that_is_being_typed_in_is_kept(self) -> None:
        document, sheet, _ = self.held_run()
        view = document.CurrentController
        view.select(cell(sheet, "D9"))
        dispatcher = self.office.service("frame.DispatchHelper")
        for command, arguments in (("SetInputMode", ()), ("InsertSymbol", properties(Symbols="hi"))):
            self.office.on_main_thread(
                lambda: dispatcher.executeDispatch(view.Frame, f".uno:{command}", "", 0, arguments))
        self.assertEqual(cell(sheet, "D9").String, "")
        Path("go").touch()
        self.assertIn("edited during the run", self.result())
        self.assertEqual(cell(sheet, "D9").String, "hi")

    def test_any_change_of_the_document_counts_as_an_edit(self) -> None:
        changes: list[Callable[[Any], Any]] = [
            lambda document: document.Sheets.insertNewByName("First", 0),
            lambda document: document.UndoManager.undo(),
            lambda document: document.Sheets[0].NamedRanges["solver_typ"].setContent("2")]
        for change in changes:
            document, _, _ = self.held_run()
            change(document)
            Path("go").touch()
            self.assertIn("edited during the run", self.result())
            self.office.close(document)

    def test_cancelling_ends_the_program(self) -> None:
        _, sheet, process = self.held_run()
        self.office.window("cellsolve is running").press("Cancel")
        wait_for(lambda: not Path(f"/proc/{process}").exists())
        self.assertEqual(self.office.windows(), [])
        self.assertEqual(answer(sheet), ["", ""])

    def test_closing_the_document_ends_the_program(self) -> None:
        document, _, process = self.held_run()
        self.office.close(document)
        wait_for(lambda: not Path(f"/proc/{process}").exists())

    def test_stopping_keeps_the_best_point_so_far(self) -> None:
        here = Path.cwd()
        install(f"trap 'exit 0' INT; '{PROGRAM}' \"$@\"; touch '{here}/found'\n"
                "while :; do sleep 0.05; done")
        document, sheet = self.stored_plan()
        self.office.choose(document, SOLVE)
        wait_for(Path("found").exists)
        self.office.window("cellsolve is running").press("Stop")
        self.assertIn(SOLVED, self.result())
        self.assertEqual(answer(sheet), [3, 1.5])

    def test_one_protected_variable_stops_all_from_being_written(self) -> None:
        document, sheet = self.stored_plan()
        unlocked = cell(sheet, "A1").CellProtection
        unlocked.IsLocked = False
        cell(sheet, "A1").CellProtection = unlocked
        sheet.protect("")
        self.assertIn("Sheet1.A2 is protected", self.solve(document))
        self.assertEqual(answer(sheet), ["", ""])
        sheet.unprotect("")
        cell(sheet, "A2").CellProtection = unlocked
        sheet.protect("")
        self.assertIn(SOLVED, self.solve(document))

    def test_a_read_only_document_is_left_alone(self) -> None:
        self.office.close(self.reopened(self.stored_plan()[0], "plan.ods", ODS))
        document = self.office.open("plan.ods", ReadOnly=True)
        self.assertIn("read-only", self.solve(document))
        self.assertEqual(answer(document.Sheets[0]), ["", ""])

    def test_a_formula_in_a_variable_cell_is_kept(self) -> None:
        document, sheet = self.stored_plan(A1="=1+1")
        self.assertRegex(self.solve(document), f"(?s){UNCHANGED}.*A1.*formula.*put a number")
        self.assertEqual(cell(sheet, "A1").Formula, "=1+1")

    def test_an_answer_that_libreoffice_calculates_otherwise_is_taken_back(self) -> None:
        # A regular expression finds D1. In an .xlsx file there are only wildcards.
        document, sheet = self.stored_plan(A1="1", D1="abc", B2='=A1+A2*(1+COUNTIF(D1;"a.c"))')
        document.RegularExpressions = True
        document.calculateAll()
        self.assertIn("LibreOffice calculates Sheet1.B2 as 6, and cellsolve as 4.5",
                      self.solve(document))
        self.assertEqual(answer(sheet), [1, ""])
        document.UndoManager.lock()
        self.assertIn(UNCHANGED, self.solve(document))
        self.assertEqual(answer(sheet), [1, ""])
        self.assertEqual(cell(sheet, "A2").Type.value, "EMPTY")

    def test_a_factor_that_differs_is_found_though_its_variable_is_zero(self) -> None:
        # Here A2 earns 10 and is the one to raise. In the .xlsx file it earns nothing.
        document, sheet = self.new_plan(D1="abc", B1='=3*A1+A2*10*COUNTIF(D1;"a.c")')
        document.RegularExpressions = True
        self.define(document, "Solve", **{**PLAN_MODEL, "constraints": "B2 <= C2"})
        self.assertIn("calculates Sheet1.B1 as 23.5, and cellsolve as 13.5", self.result())
        self.assertEqual(answer(sheet), ["", ""])
        self.office.on_main_thread(document.UndoManager.redo)
        self.assertEqual(answer(sheet), [4.5, 0])

    def test_a_missing_or_broken_program_is_reported(self) -> None:
        document, sheet = self.stored_plan()
        install("kill -KILL $$")
        self.assertIn("ended with status -9", self.solve(document))
        install("echo '{}'")
        self.assertIn("older than this extension", self.solve(document))
        INSTALLED.unlink()
        self.assertIn(f"neither on the PATH nor in {INSTALLED.parent.resolve()}",
                      self.solve(document))
        self.assertEqual(answer(sheet), ["", ""])


class German(Scenario):
    language = "de"

    def test_entries_are_in_the_users_language(self) -> None:
        document, sheet = self.new_plan()
        self.assertEqual(sheet.Name, "Tabelle1", "install libreoffice-l10n-de")
        self.define(document, "Solve", command=SOLVE, objective="B1", variables="A1;A2",
                    constraints="B2 <= SUMME(C2;0,25)\nA1 <= 2,5")
        self.assertIn(SOLVED, self.result())
        self.assertEqual(answer(sheet), [2.5, 2.25])
        document = self.reopened(document, "Größe.xlsx", XLSX)
        self.define(document, "Solve", constraints="A1 <= 2.5")
        self.assertIn("doesn't know “2.5”", self.model_window().text)
        self.model_window().press("Cancel")
        self.define(document)
        self.assertIn("$B$2 <= SUMME($C$2;0,25)\n$A$1 <= 2,5", self.model_window().text)

    def test_formulas_that_depend_on_the_region_are_calculated_as_here(self) -> None:
        document, sheet = self.stored_plan(D1="0.75", C2='=3.5+COUNTIF(D1;">0,5")')
        self.assertIn(SOLVED, self.solve(document))
        self.assertEqual(answer(sheet), [3, 1.5])


if __name__ == "__main__":
    unittest.main()

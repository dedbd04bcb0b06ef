"""The jobs: their keywords, their results, Ctrl-C and threads."""
import inspect
import io
import os
import pickle
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

import cellsolve
from cellsolve import CellError, Formula
from cellsolve._options import jobs
from common import InScratch


def doubling() -> cellsolve.Book:
    book = cellsolve.Book()
    book["A1"] = [1, Formula("=A1*2"), Formula('=A1&""')]
    return book


class Jobs(InScratch):
    def test_every_job_has_a_keyword_for_each_option(self) -> None:
        for name, job in jobs().items():
            function = getattr(cellsolve, name)
            keywords = [item.name for item in inspect.signature(function).parameters.values()
                        if item.kind == item.KEYWORD_ONLY and item.name != "output"]
            self.assertEqual([word.rstrip("_").replace("_", "-") for word in keywords], list(job.options), "run make docs")
            self.assertTrue(all(f"{word}: " in function.__doc__ for word in keywords))
            self.assertIn(name, cellsolve.__all__)

    def test_the_heatstroke_data_is_fitted(self) -> None:
        fit = cellsolve.svm(Path("heatstroke.csv"), output="fit.xlsx")
        self.assertEqual((fit.status, fit.support_vectors, fit.ok), ("optimal", [1, 9, 11], True))
        self.assertAlmostEqual(fit.intercept, -33.7368421, 6)
        self.assertEqual(cellsolve.predict("fit.xlsx", "heatstroke.csv", output="out.csv").accuracy, 1)
        self.assertEqual(cellsolve.predict(fit, "heatstroke.csv", keep=[]).summary.split()[0], "heatstroke,score")
        self.assertEqual(len(Path("out.csv").read_text().splitlines()), 16)

    def test_a_sample_is_solved(self) -> None:
        answer = cellsolve.solve("product-mix.xlsx", output="solved.xlsx")
        self.assertEqual((answer.objective, answer.class_, answer["class"]), (12135, "linear", "linear"))
        self.assertEqual(cellsolve.open("solved.xlsx")["B8:E8"], [list(answer.variables.values())])
        self.assertIn("class_", dir(answer))
        self.assertIn("Shadow price", repr(answer))
        self.assertRaisesRegex(AttributeError, "it has status", getattr, answer, "weights")
        self.assertEqual(pickle.loads(pickle.dumps(cellsolve.solve("product-mix.xlsx"))).objective, 12135)

    def test_no_answer_is_a_result_unless_a_file_is_due(self) -> None:
        answer = cellsolve.solve("product-mix.xlsx", set={"H14": -1})
        self.assertEqual((answer.status, answer.ok, answer.verdict), ("infeasible", False, "no answer"))
        with self.assertRaises(cellsolve.NoAnswerError) as raised:
            cellsolve.solve("product-mix.xlsx", set={"H14": -1}, output="none.xlsx")
        self.assertTrue(raised.exception.result.conflict)
        self.assertFalse(os.path.exists("none.xlsx"))

    def test_an_input_is_never_overwritten(self) -> None:
        before = Path("heatstroke.csv").read_bytes()
        fit = cellsolve.svm("heatstroke.csv", output=True)
        self.assertRaises(cellsolve.UsageError, cellsolve.predict, fit, "heatstroke.csv", output="heatstroke.csv")
        self.assertEqual(Path("heatstroke.csv").read_bytes(), before)

    def test_set_takes_values_as_cells_do(self) -> None:
        values = ["=1+1", "1/3", "", 1.234, -2.5e-7, 10**20, True, None, CellError.NA]
        for locale in (None, "de-DE"):
            given = {f"A{row}": value for row, value in enumerate([*values, date(2024, 1, 31), datetime(2024, 1, 31, 12),
                                                                   Formula("=1+1")], 1)}
            cells = cellsolve.Book().calc(set=given, get="A1:A12", locale=locale).cells["A1:A12"]
            self.assertEqual([row[0] for row in cells], [*values, 45322, 45322.5, 2])
        self.assertEqual(doubling().calc(set="A1=4", get=["A1", "B1"]).cells, {"A1": 4, "B1": 8})

    def test_wrong_options_are_refused(self) -> None:
        self.assertRaises(TypeError, cellsolve.svm, "heatstroke.csv", kernal="rbf")
        self.assertRaises(TypeError, cellsolve.svm, "heatstroke.csv", standardize="no")
        self.assertRaisesRegex(cellsolve.UsageError, '"C" must be above 0', cellsolve.svm, "heatstroke.csv", C=-1)
        self.assertRaisesRegex(cellsolve.UsageError, "commas", cellsolve.svm, "heatstroke.csv", features=["a,b"])

    def test_lists_and_dicts_as_options(self) -> None:
        self.assertAlmostEqual(cellsolve.descend("(x-3)^2+(y+1)^2", start={"x": 6, "y": 0.5}).point["y"], -1, 5)
        self.assertEqual(cellsolve.regress("boston.csv", target=3, features=("lstat", "rm")).terms, ["lstat", "rm"])
        swept = doubling().sweep(over={"A1": range(1, 4)}, get="B1", no_solve=True)
        self.assertEqual([list(case["values"].values()) for case in swept.cases], [[2], [4], [6]])
        swept = doubling().sweep(cases=[{"A1": "007"}, {"A1": 0.5}], get="C1", no_solve=True)
        self.assertEqual([list(case["values"].values()) for case in swept.cases], [["007"], ["0.5"]])

    def test_the_strings_of_a_sweep_stay_text(self) -> None:
        texts = ["north", "007", "=1+1", "true", 'a, "b"', "'c", " d", ""]
        swept = doubling().sweep(over={"A1": texts}, get="C1", no_solve=True)
        self.assertEqual([(case["inputs"]["A1"], case["values"]["C1"]) for case in swept.cases], list(zip(texts, texts)))
        for refused in (Formula("=1"), "e "):
            self.assertRaises(cellsolve.UsageError, doubling().sweep, over={"A1": [refused]}, get="C1", no_solve=True)

    def test_the_inputs_that_a_sweep_moves_are_shown(self) -> None:
        book = doubling()
        book["D1"] = [70, Formula("=A1+D1")]
        self.assertRegex(repr(book.sweep(each=["A1", "D1"], by=7, get="E1", no_solve=True)), r"(?s)A1 +D1 +status.*63")

    def test_the_dates_of_set_stay_dates(self) -> None:
        dates = [date(2024, 1, 31), datetime(2024, 1, 31, 18, 5), datetime(2024, 1, 31, 18, 5).time()]
        for locale in (None, "de-DE"):
            book = cellsolve.Book()
            book.calc(set=dict(zip(("A1", "B1", "C1"), dates)), locale=locale)
            self.assertEqual(book.rows(), [dates])

    def test_a_time_limit_may_be_a_timedelta(self) -> None:
        options: dict[str, Any] = {"time_limit": timedelta(seconds=-30)}
        self.assertRaisesRegex(cellsolve.UsageError, "not -30$", cellsolve.solve, "product-mix.xlsx", **options)

    def test_a_result_is_pickled_with_its_workbook(self) -> None:
        fit = cellsolve.svm("heatstroke.csv", output=True)
        again = pickle.loads(pickle.dumps(fit))
        self.assertEqual(*(cellsolve.predict(each, "heatstroke.csv").scores for each in (fit, again)))
        again.book.close()
        self.assertIsNone(pickle.loads(pickle.dumps(again)).book)

    def test_a_sweep_gives_its_cases_and_writes_them(self) -> None:
        cases = {"Key": ["007", "=x"], "A1": [1, 2]}
        swept = doubling().sweep(cases=cases, keep=["Key"], get="B1", no_solve=True, output="out.csv")
        self.assertEqual([case["inputs"]["Key"] for case in swept.cases], cases["Key"])
        self.assertTrue(Path("out.csv").read_text().startswith("Key,A1,status"))
        moved = doubling().sweep(each="A1", by=0.5, get="B1", no_solve=True, output=True)
        self.assertEqual({value for case in moved.cases for value in case["values"].values()}, {1, 2, 3})
        self.assertIsNotNone(moved.book)

    def test_a_simulation_and_a_diff(self) -> None:
        book = doubling()
        book["A1"] = Formula("=RAND()")
        drawn = book.simulate(get="B1", trials=4000, percentiles=[2.5, 50], seed=1, output=True)
        self.assertAlmostEqual(drawn.outputs["B1"]["mean"], 1, delta=0.05)
        self.assertEqual(list(drawn.outputs["B1"]["percentiles"]), ["2.5", "50"])
        self.assertIsNotNone(drawn.book)
        changed = cellsolve.diff(doubling().to_bytes(), book)
        self.assertEqual((changed.verdict, changed.differences[0]["cell"]), ("findings", "Sheet1!A1"))

    def test_tables_in_memory_are_loaded(self) -> None:
        book = cellsolve.Book()
        book.calc(load={"A1:A3": [1, None, 3], "B1:C2": [["=1+1", True], ["007", 2.5]]}, set={"A1": 9})
        book.calc(load={"D1:D2": {"x": ["p", "q"]}})
        self.assertEqual(book.rows(), [[9, "=1+1", True, "p"], [None, "007", 2.5, "q"], [3, None, None, None]])
        self.assertRaises(cellsolve.ContentError, book.sweep, cases={"A1": [1, None]}, get="A1", no_solve=True)
        with self.assertRaisesRegex(cellsolve.Error, "^[^/]*$"):
            book.calc(load={"A1:A3": [1, 2]})

    def test_data_in_memory_gives_what_its_file_gives(self) -> None:
        header, *lines = [line.split(",") for line in Path("boston.csv").read_text().split()]
        rows = [[float(field) for field in line] for line in lines]
        want = cellsolve.regress("boston.csv", target="medv").weights
        for data in ([header, *rows], dict(zip(header, zip(*rows))), [dict(zip(header, row)) for row in rows], iter(rows),
                     Path("boston.csv").read_bytes(), io.StringIO(Path("boston.csv").read_text())):
            self.assertEqual(cellsolve.regress(data, target=3).weights, want)
        with self.assertRaisesRegex(cellsolve.ContentError, "row 2"):
            cellsolve.regress({"x": [1, None, 3, 4], "y": [1, 2, 3, 5]}, target="y")

    def test_html_is_escaped(self) -> None:
        book = doubling()
        book["A1"] = "<script>"
        for result in (book.calc(get="A1"), book.sweep(cases={"A1": ["<script>"]}, get="C1", no_solve=True)):
            self.assertIn("&lt;script&gt;", result._repr_html_())
            self.assertNotIn("<script>", result._repr_html_())


class Interruptions(InScratch):
    def signal_during(self, work: Callable[[], object], handler: Callable[[], object]) -> None:
        """The timer counts processor time, so it comes amid the work however busy the machine is."""
        before = signal.signal(signal.SIGVTALRM, lambda number, frame: handler())
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
        try:
            work()
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.signal(signal.SIGVTALRM, before)

    def endless(self) -> cellsolve.Book:
        """It would take many minutes, until A1 is 0."""
        book = cellsolve.Book()
        book["A1"] = 1
        book["B2:B500000"] = Formula("=B1+IF($A$1,SUM(SQRT(SEQUENCE(2000,1,B1)))*1E-9,1)")
        return book

    def ctrl_c(self) -> None:
        raise KeyboardInterrupt

    def test_ctrl_c_stops_a_calculation_and_a_job(self) -> None:
        book = self.endless()
        for work in (lambda: book["B500000"], book.calc, book.to_bytes):
            self.assertRaises(KeyboardInterrupt, self.signal_during, work, self.ctrl_c)
        book["A1"] = 0
        self.assertEqual(book["B500000"], 499999)

    def test_an_interrupted_sweep_keeps_its_cases(self) -> None:
        book = doubling()
        book["B1"] = Formula("=SUM(SQRT(SEQUENCE(200000,1,A1)))")
        with self.assertRaises(cellsolve.Interrupted) as raised:
            self.signal_during(lambda: book.sweep(over="A1=1:20000:1", get="B1", no_solve=True), self.ctrl_c)
        self.assertEqual({case["status"] for case in raised.exception.result.cases}, {"calculated", "skipped"})

    def test_a_signal_handler_cannot_close_a_working_book(self) -> None:
        book = self.endless()
        self.assertRaisesRegex(cellsolve.UsageError, "in use", self.signal_during, lambda: book["B2"], book.close)
        self.assertFalse(book.closed)

    def test_threads_share_a_book_until_it_is_closed(self) -> None:
        book, other, busy = doubling(), doubling(), threading.Barrier(5)

        def work(row: int) -> None:
            for turn in range(10**6):
                book[f"A{row}"] = [turn, "text", Formula(f"=A{row}*2")]
                self.assertEqual(book[f"A{row}:C{row}"], [[turn, "text", 2 * turn]])
                cellsolve.diff(*((book, other) if row % 2 else (other, book)))
                if turn == 20:
                    busy.wait(60)

        with ThreadPoolExecutor(4) as pool:
            running = [pool.submit(work, row) for row in range(2, 6)]
            try:
                busy.wait(60)
            finally:
                book.close()
        for thread in running:
            self.assertRaisesRegex(cellsolve.UsageError, "closed", thread.result)

"""Values into cells and back, and the life of a book."""
import copy
import gc
import io
import math
import random
import subprocess
import sys
import zipfile
from collections.abc import Callable
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import cellsolve
from cellsolve import CellError, Formula
from common import InScratch

VALUES = [1.5, -1e-300, "", "text", "=1+1", "'quoted", "007", "TRUE", "#N/A", " 日本語 🙂\n", True, False, None,
          CellError.NA, CellError.DIV0, date(1900, 1, 1), date(1900, 2, 28), date(1900, 3, 1), date(9999, 12, 31),
          datetime(2024, 2, 29), datetime(2024, 2, 29, 23, 59, 59, 999000), time(0), time(13, 45, 30),
          timedelta(days=400, seconds=1), timedelta(hours=-3)]


def edited(book: cellsolve.Book, part: str, old: str, new: str) -> cellsolve.Book:
    """The workbook with a change to its XML."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book.to_bytes())) as source, zipfile.ZipFile(out, "w") as target:
        assert old.encode() in source.read(part)
        for name in source.namelist():
            content = source.read(name)
            target.writestr(name, content.replace(old.encode(), new.encode()) if name == part else content)
    return cellsolve.open(out.getvalue())


class Values(InScratch):
    def test_each_value_comes_back_as_it_went_in(self) -> None:
        book = cellsolve.Book()
        for row, value in enumerate(VALUES, 1):
            book[f"A{row}"] = value
            self.assertEqual(repr(book[f"A{row}"]), repr(value))
        self.assertEqual(repr(cellsolve.open(book.to_bytes())["A:A"]), repr([[value] for value in VALUES]))

    def test_random_blocks_come_back(self) -> None:
        draw = random.Random(1)
        for _ in range(30):
            height, width = draw.randint(1, 600), draw.randint(1, 5)
            pool = draw.sample(VALUES, draw.randint(1, 4))
            rows = [[draw.choice(pool) for _ in range(width)] for _ in range(height)]
            book = cellsolve.Book()
            book["B2"] = rows
            self.assertEqual(repr(book.rows(f"B2:{'BCDEF'[width - 1]}{height + 1}")), repr(rows))

    def test_other_numbers_become_floats(self) -> None:
        book = cellsolve.Book()
        book["A1"] = [3, 2**53, 10**20, Decimal("0.1"), Fraction(1, 4), math.nan]
        self.assertEqual(book["A1:F1"], [[3.0, 2.0**53, 1e20, 0.1, 0.25, None]])
        book["A1"] = math.nan
        del book["B1:C1"]
        self.assertEqual(book["A1:D1"], [[None, None, None, 0.1]])

    def test_what_a_cell_cannot_hold_is_refused(self) -> None:
        book = cellsolve.Book()
        book["A1"] = 7
        for value in (2**53 + 1, -2**53 - 1, 10**400, Decimal(2**53 + 1), math.inf, "a\0b", "\ud800", date(1899, 12, 31),
                      datetime(2024, 1, 1, tzinfo=timezone.utc), Formula("=1+")):
            for given in (value, [1, value], ["text", value]):
                with self.subTest(given=repr(given)[:40]), self.assertRaises(cellsolve.UsageError):
                    book["A1"] = given
        self.assertRaises(cellsolve.LimitError, book.write, "A1", [1, "x" * 40000])
        for other in (object(), b"bytes", bytearray(2), 1j, {1, 2}, [[[1]]], [1, [2]], [[1], 2]):
            with self.subTest(other=other), self.assertRaises(TypeError):
                book["A1"] = other
        with self.assertRaisesRegex(cellsolve.UsageError, "row 2 has 1 values"):
            book["A1"] = [[1, 2], [3]]
        self.assertEqual(book["Sheet1"], [[7]])

    def test_dates_agree_with_formulas_in_both_systems(self) -> None:
        for book in (cellsolve.Book(), edited(cellsolve.Book(), "xl/workbook.xml", "<workbookPr", '<workbookPr date1904="1"')):
            book["A1"] = [datetime(2024, 3, 1, 18), Formula("=A1-DATE(2024,3,1)")]
            self.assertEqual(book["A1:B1"], [[datetime(2024, 3, 1, 18), 0.75]])

    def test_a_date_is_saved_as_one_and_widens_its_column(self) -> None:
        book = cellsolve.open("product-mix.xlsx")
        book.add_sheet("New")
        book["K1"] = book["New!B1"] = datetime(2024, 1, 31, 6)
        book["New!B2"] = date(2024, 1, 31)
        with zipfile.ZipFile(io.BytesIO(book.to_bytes())) as saved:
            self.assertIn(b'<col min="2" max="2" width="20.7', saved.read("xl/worksheets/sheet2.xml"))
        self.assertEqual(cellsolve.open(book.to_bytes())["New!B1:B2"], [[datetime(2024, 1, 31, 6)], [date(2024, 1, 31)]])
        self.assertEqual(cellsolve.open(book.to_bytes())["K1"], datetime(2024, 1, 31, 6))

    def test_long_tables_come_back_wherever_their_numbers_lie(self) -> None:
        chance = random.Random(1)
        sorts: list[Any] = [VALUES, ["a", "b"], [None, 1.0]]
        for _ in range(60):
            width, odd_share, strays = chance.randint(1, 6), chance.random(), chance.choice([0, 0, 0.01])
            choices = [chance.choice(sorts) if chance.random() < odd_share else None for _ in range(width)]
            rows: list[Any] = [[chance.choice(own or VALUES) if own or chance.random() < strays else chance.random()
                                for own in choices] for _ in range(chance.randint(30, 99))]
            rows[0] = chance.choice([rows[0], ["heading"] * width])
            book, given = cellsolve.Book(), repr(rows)
            book["A1"] = rows
            self.assertEqual(repr(book[f"A1:{'ABCDEF'[width - 1]}{len(rows)}"]), given)
            self.assertEqual(repr(rows), given)
        self.assertTrue(gc.isenabled())

    def test_shapes(self) -> None:
        book = cellsolve.Book()
        book["A1:A3"] = range(3)
        book["B1"] = {"x": [1, 2], "y": ("a", "b")}
        book["D1"] = [{"p": 1}, {"q": 2}]
        book["A9"] = []
        self.assertEqual(book.rows(), [[0, "x", "y", "p", "q"], [1, 1, "a", 1, None], [2, 2, "b", None, 2]])
        book.add_sheet("Q1's")
        self.assertEqual((book.rows(sheet="Q1's"), book.extent("Q1's"), book.rows("A1")), ([], (0, 0), [[0]]))
        with self.assertRaisesRegex(cellsolve.UsageError, "2 by 2"):
            book["A1:B2"] = [1, 2, 3, 4]


class Books(InScratch):
    def test_files_paths_and_bytes(self) -> None:
        with open("product-mix.xlsx", "rb") as file, cellsolve.open(file) as book:
            book["H14"] = 1
            book.save(Path("path.xlsx"))
            book.save(stream := io.BytesIO())
        self.assertEqual(stream.getvalue(), Path("path.xlsx").read_bytes())
        self.assertEqual(cellsolve.open(stream.getbuffer())["H14"], 1)

    def test_names(self) -> None:
        names = ('<definedNames><definedName name="Rate">Sheet1!$B$1</definedName><definedName name="Own" '
                 'localSheetId="0">Sheet1!$C$1</definedName></definedNames>')
        book = edited(cellsolve.Book(), "xl/workbook.xml", "</sheets>", "</sheets>" + names)
        self.assertEqual(book.names, {"Rate": "Sheet1!$B$1", "'Sheet1'!Own": "Sheet1!$C$1"})
        for name in book.names:
            book[name] = name
        self.assertEqual(book["B1:C1"], [list(book.names)])

    def test_failures_are_exceptions_by_kind(self) -> None:
        self.assertRaises(FileNotFoundError, cellsolve.open, "missing.xlsx")
        self.assertRaisesRegex(cellsolve.ContentError, "heatstroke.csv", cellsolve.open, "heatstroke.csv")
        book = cellsolve.Book()
        self.assertRaises(cellsolve.FileError, book.save, "no/such/folder.xlsx")
        self.assertRaisesRegex(cellsolve.UsageError, "Nothing", book.__getitem__, "Nothing")
        self.assertRaises(cellsolve.LimitError, book.__getitem__, "A2:XFC1000000")
        self.assertRaises(TypeError, book.__getitem__, 1)
        self.assertRaises(TypeError, copy.deepcopy, book)

    def test_a_stale_value_is_not_given(self) -> None:
        book = cellsolve.Book()
        book["A1"] = [1, Formula("=ABS(A1)")]
        book = edited(book, "xl/worksheets/sheet1.xml", "ABS(", "Macro(")
        self.assertEqual((book["B1"], book.stale), (1, []))
        book["A1"] = 2
        self.assertRaises(cellsolve.StaleError, book.__getitem__, "A1:B1")
        self.assertIn("Sheet1!B1", book.stale[0])
        self.assertEqual(book.calc(get="B1").cells, {"B1": 1})

    def test_a_closed_book_refuses_everything(self) -> None:
        with cellsolve.Book() as book:
            pass
        book.close()
        uses: list[Callable[[], object]] = [lambda: book["A1"], lambda: book.write("A1", 1), lambda: book.sheets,
                                            book.calc, book.to_bytes, lambda: cellsolve.diff(cellsolve.Book(), book)]
        for use in uses:
            self.assertRaisesRegex(cellsolve.UsageError, "closed", use)
        self.assertIn("closed", repr(book))

    def test_running_out_of_memory_is_an_exception(self) -> None:
        script = """if True:
            import cellsolve, resource, sys
            assert not {"numpy", "pandas"} & set(sys.modules)
            book = cellsolve.Book()
            limit = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + (200 << 20)
            resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
            for cells, value in [("A1:AD1000000", each) for each in (1, "x", True, cellsolve.Formula("=1"))] + [
                    ("A1:A100000", "x" * 30000), ("A1:A100000", ["x" * 30000])]:
                try:
                    book[cells] = value
                except MemoryError as error:
                    print(type(error).__name__, book.extent())
            book["A1"] = cellsolve.Formula("=SEQUENCE(1000000,7)")
            try:
                book.stale
            except MemoryError as error:
                print(error)
            book["A1"] = cellsolve.Formula("=SEQUENCE(2,7)")
            print(book["G2"])
            """
        *filled, spilled, after = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
        self.assertEqual(filled, ["OutOfMemoryError (0, 0)"] * 6)
        self.assertRegex(spilled, "there isn't memory for .* in Sheet1!A1")
        self.assertEqual(float(after), 14)

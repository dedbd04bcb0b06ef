"""numpy arrays and pandas frames."""
import io
import unittest
import zipfile
from datetime import date, datetime, timedelta
from typing import Any

import cellsolve
from cellsolve import CellError, Formula
from common import HAS_PANDAS, InScratch

if HAS_PANDAS:
    import numpy
    import pandas


def with_table(rows: list[list[Any]]) -> cellsolve.Book:
    """A workbook whose table Sales has these rows, of two columns."""
    book, out = cellsolve.Book(), io.BytesIO()
    book["A1"] = rows
    schemas = "http://schemas.openxmlformats.org"
    columns = "".join(f'<tableColumn id="{i}" name="{name}"/>' for i, name in enumerate(rows[0], 1))
    out.write(book.to_bytes())
    with zipfile.ZipFile(out, "a") as package:
        package.writestr("xl/worksheets/_rels/sheet1.xml.rels",
                         f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="t" '
                         f'Type="{schemas}/officeDocument/2006/relationships/table" Target="t.xml"/></Relationships>')
        package.writestr("xl/worksheets/t.xml",
                         f'<table xmlns="{schemas}/spreadsheetml/2006/main" id="1" displayName="Sales" '
                         f'ref="A1:B{len(rows)}"><tableColumns>{columns}</tableColumns></table>')
    return cellsolve.open(out.getvalue())


@unittest.skipUnless(HAS_PANDAS, "pandas isn't installed")
class Frames(InScratch):
    def test_arrays_of_any_layout(self) -> None:
        grid = numpy.arange(24.0).reshape(4, 6)
        for array in (grid, grid.T, grid[::-1, ::2], grid.astype("int8"), grid.astype(">f4"), grid.astype(object)):
            book = cellsolve.Book()
            book["A1"] = array
            first = book.array()
            book["A1"] = -1
            book.array()
            self.assertEqual(first.tolist(), array.tolist())

    def test_other_arrays_and_scalars(self) -> None:
        masked = numpy.array([1, 2]).view(numpy.ma.MaskedArray)
        masked.mask = [True, False]
        cases = [(numpy.array([True, False]), [True, False]), (numpy.array(["=1", "b"]), ["=1", "b"]),
                 (numpy.array([numpy.nan, 1]), [None, 1.0]), (masked, [None, 2.0]),
                 (numpy.array(["2024-01-31", "NaT"], "M8[D]"), [date(2024, 1, 31), None]),
                 (numpy.array(["2024-01-31T06", "NaT"], "M8[ns]"), [datetime(2024, 1, 31, 6), None]),
                 ([numpy.int64(3), numpy.bool_(True)], [3.0, True]), ([pandas.NA, pandas.NaT], [None, None]),
                 (list(masked), [None, 2.0]), ([numpy.array("=1"), numpy.datetime64("2024-02")], ["=1", date(2024, 2, 1)]),
                 (numpy.array([(1, "2024-01-31T06")], "i4,M8[ns]"), [1.0, datetime(2024, 1, 31, 6)]),
                 ([pandas.Period("2024Q1"), pandas.Interval(0, 5)], ["2024Q1", "(0, 5]"]),
                 ([numpy.timedelta64(2, "h"), numpy.float32(0.5)], [timedelta(hours=2), 0.5])]
        for given, want in cases:
            book = cellsolve.Book()
            book["A1"] = given
            self.assertEqual(repr(book["A1:B1"]), repr([want]))
        for refused in (numpy.array([2**53 + 1]), pandas.Series([2**63 - 1]), numpy.zeros((2, 2, 2)),
                        numpy.array(["12024-01-01"], "M8[D]")):
            self.assertRaises(cellsolve.UsageError, book.write, "A1", refused)

    def test_an_array_has_no_room_for_text_or_errors(self) -> None:
        book = cellsolve.Book()
        book["A1"] = [[1, None], [True, CellError.NA]]
        self.assertEqual(str(book.array("A1:B1").tolist()), "[[1.0, nan]]")
        self.assertRaisesRegex(cellsolve.ContentError, "#N/A.*row 2, column 2", book.array)

    def test_a_frame_comes_back(self) -> None:
        frame = pandas.DataFrame({
            "=name": ["007", None, "=1+1"], "x": [1.5, numpy.nan, 3], 2024: [True, False, True],
            "day": pandas.to_datetime(["2024-01-31", None, "2024-03-01"]), "mixed": [1.0, "two", CellError.NA],
            "moment": pandas.to_datetime(["2024-01-31 06:00"] * 3), "span": pandas.to_timedelta([1, 2, 300], "h")})
        book = cellsolve.Book()
        book["A1"] = frame
        self.assertEqual(book["D2"], date(2024, 1, 31))
        pandas.testing.assert_frame_equal(cellsolve.open(book.to_bytes()).frame().astype(object), frame.astype(object))
        self.assertEqual([kind.kind for kind in book.frame().dtypes][1:], list("fbMOMm"))

    def test_other_columns(self) -> None:
        frame = pandas.DataFrame({"a": pandas.array([1, None], "Int64"), "b": pandas.Categorical(["u", None]),
                                  "c": [Formula("=A1+1"), "v"]}, index=[7, 8])
        book = cellsolve.Book()
        book.write("A1", frame, header=False)
        book["D1"] = pandas.Series([5, 6], name="left out")
        self.assertEqual(book.rows(), [[1, "u", 2, 5], [None, None, "v", 6]])
        book.add_sheet("Empty")
        self.assertEqual((book.frame(sheet="Empty").shape, book.frame(header=False).shape), ((0, 0), (2, 4)))

    def test_an_index_with_a_name_is_written(self) -> None:
        sales = pandas.DataFrame({"town": ["a", "b", "a"], "sold": [1, 2, 3]})
        book = cellsolve.Book()
        book["A1"] = sales.groupby("town").sum()
        book["C1"] = sales[:2].set_index("town", drop=False)
        book.calc(load={"E1:F2": sales.groupby("town").sum()})
        self.assertEqual(book.rows(), [["town", "sold"] * 2 + ["a", 4], ["a", 4, "a", 1, "b", 2], ["b", 2] * 2 + [None] * 2])

    def test_a_table_is_a_frame_under_its_header(self) -> None:
        book = with_table([["town", "sold"], ["a", 1], ["b", 2]])
        frame = book.frame("Sales")
        self.assertEqual(frame.to_dict("list"), {"town": ["a", "b"], "sold": [1, 2]})
        self.assertEqual(book.frame("Sales[sold]").to_dict("list"), {"sold": [1, 2]})
        for same in ("Sales[[town]:[sold]]", "Sales[#All]", "Sales[]", "Sales[#Data]"):
            self.assertTrue(book.frame(same).equals(frame), same)
        book["Sales"] = frame.assign(sold=[5, 6])[["sold", "town"]]
        self.assertRaisesRegex(cellsolve.UsageError, "columns", book.write, "Sales", frame.add_prefix("x"))
        self.assertRaisesRegex(cellsolve.UsageError, "2 by 2", book.write, "Sales", frame[:1])
        self.assertEqual(book.rows(), [["town", "sold"], ["a", 5], ["b", 6]])

    def test_a_frame_as_data_gives_what_its_file_gives(self) -> None:
        frame = pandas.read_csv("boston.csv", float_precision="round_trip")
        frame["town"] = ["north", "south", "east"] * 168 + ["north", None]
        frame.insert(0, "id", range(len(frame)))
        frame.to_csv("towns.csv", index=False)
        for features in (None, ["rm", "town"]):
            want, got = (cellsolve.regress(data, target="medv", features=features, missing="drop")
                         for data in ("towns.csv", frame))
            self.assertEqual((got.terms, got.weights, got.rows), (want.terms, want.weights, want.rows))
        self.assertEqual(cellsolve.svm(pandas.read_csv("heatstroke.csv").to_numpy()).support_vectors, [1, 9, 11])

    def test_results_as_frames(self) -> None:
        swept = cellsolve.sweep("product-mix.xlsx", over={"H14": numpy.linspace(470, 520, 2)}, get="B5").frame()
        self.assertEqual(swept[["H14", "objective"]].to_numpy().tolist(), [[470, 12135], [520, 12625]])
        options: dict[str, Any] = {"folds": numpy.int64(3), "C": numpy.float32(9), "standardize": numpy.bool_(True)}
        fit = cellsolve.svm("heatstroke.csv", output=True, **options)
        self.assertEqual(list(cellsolve.predict(fit, "heatstroke.csv").frame()), ["predictions", "scores"])
        self.assertEqual(cellsolve.solve("product-mix.xlsx").frame()["variables"].tolist(), [10, 80, 45, 30])
        fitted = cellsolve.regress("boston.csv", target="medv")
        self.assertEqual(fitted.frame().loc["intercept"].tolist()[:2], [fitted.intercept, fitted.standard_errors[0]])
        self.assertEqual(list(cellsolve.regress("boston.csv", target="medv", no_intercept=True).frame().index), fitted.terms)
        book = cellsolve.Book()
        book["A1"] = [1, 2, Formula("=A1+B1*RAND()")]
        drawn = book.simulate(get="C1", trials=50, csv=True)
        self.assertAlmostEqual(drawn.frame()["C1"].mean(), drawn.outputs["C1"]["mean"])
        self.assertEqual(list(book.sweep(each=["A1", "B1"], get="C1", no_solve=True).frame())[:3], ["A1", "B1", "status"])

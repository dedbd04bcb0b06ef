#!/usr/bin/python3
"""Write the sample Solver workbooks: make_solver_samples.py CELLSOLVE [FOLDER].

XlsxWriter lays out each sheet. cellsolve then stores the model and calculates the cells, and the
variables go back to their first guesses so that there is something left to solve. All the figures
are made up.
"""
import math
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import xlsxwriter
from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name, xl_rowcol_to_cell

INK, RULE = "#1F3864", "#BFBFBF"
BOX: dict[str, object] = {"border": 1, "border_color": RULE}
STYLES: dict[str, dict[str, object]] = {
    "title": {"bold": True, "font_size": 16, "font_color": INK},
    "note": {"italic": True, "font_color": "#595959"},
    "heading": {"bold": True, "font_color": "#FFFFFF", "bg_color": INK, "align": "right"},
    "corner": {"bold": True, "font_color": "#FFFFFF", "bg_color": INK},
    "label": {},
    "sign": {"align": "right"},
    "input": {"font_color": "#0000FF", **BOX},
    "formula": BOX,
    "variable": {"bg_color": "#FFF2CC", **BOX},
    "objective": {"bold": True, "bg_color": "#E2EFDA", **BOX},
}
Entry = str | float


@dataclass
class Model:
    """The options that define it, and the variables' first guesses."""

    options: list[str]
    guesses: dict[str, float]


class Sheet:
    """A worksheet with the samples' common look."""

    def __init__(self, book: xlsxwriter.Workbook, name: str, question: str, columns: int) -> None:
        self.book, self.sheet = book, book.add_worksheet(name)
        self.guesses: dict[str, float] = {}
        self.sheet.hide_gridlines(2)
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 1)
        self.sheet.set_column(0, 0, 24)
        self.sheet.set_column(1, columns, 12)
        self.row("A1", [name], "title")
        self.row("A2", [question], "note")
        self.row("A3", ["Blue figures are made-up inputs. Solver changes the yellow cells to improve the green one."], "note")

    def row(self, first: str, entries: Sequence[Entry], style: str, digits: str = "General") -> None:
        row, column = xl_cell_to_rowcol(first)
        look = self.book.add_format(STYLES[style] | {"num_format": digits})
        for offset, entry in enumerate(entries):
            self.sheet.write(row, column + offset, entry, look)
            if style == "variable":
                self.guesses[xl_rowcol_to_cell(row, column + offset)] = float(entry)

    def headings(self, row: int, words: Sequence[str]) -> None:
        self.row(f"A{row}", words[:1], "corner")
        self.row(f"B{row}", words[1:], "heading")

    def line(self, row: int, label: str, entries: Sequence[Entry], style: str, digits: str = "General") -> None:
        self.row(f"A{row}", [label], "label")
        self.row(f"B{row}", entries, style, digits)

    def model(self, goal: str, cell: str, variables: str, *constraints: str) -> Model:
        options = [goal, cell, "--vary", variables]
        return Model(options + [word for text in constraints for word in ("--such-that", text)], self.guesses)


def product_mix(book: xlsxwriter.Workbook) -> Model:
    page = Sheet(book, "Product mix", "How many of each piece should the workshop make this month?", 7)
    page.line(5, "Total profit", ["=SUMPRODUCT(B8:E8,B9:E9)"], "objective", "#,##0")
    products = ["Stools", "Benches", "Tables", "Shelves"]
    page.headings(7, ["Plan", *products])
    page.line(8, "Pieces to make", [10] * 4, "variable", "0.0")
    page.line(9, "Profit on each", [22, 58, 135, 40], "input")
    page.line(10, "Most that will sell", [200, 80, 45, 120], "input")
    page.headings(12, ["Needed for each", *products, "Used", "", "Available"])
    resources: list[tuple[str, list[float], int]] = [("Oak, metres", [2, 6, 12, 5], 1190), ("Joinery, hours", [1, 2, 6, 1], 470),
                 ("Finishing, hours", [0.5, 1, 2, 1.5], 300)]
    for row, (name, needs, available) in enumerate(resources, 13):
        page.line(row, name, needs, "input")
        page.row(f"F{row}", [f"=SUMPRODUCT($B$8:$E$8,B{row}:E{row})"], "formula", "#,##0.0")
        page.row(f"G{row}", ["≤"], "sign")
        page.row(f"H{row}", [available], "input", "#,##0")
    return page.model("--max", "B5", "B8:E8", "F13:F15 <= H13:H15", "B8:E8 <= B10:E10")


def staff_roster(book: xlsxwriter.Workbook) -> Model:
    page = Sheet(book, "Staff roster", "Everyone works five days in a row. What is the cheapest way to cover the week?", 9)
    days = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
    page.line(5, "Weekly wages", ["=SUMPRODUCT(I8:I14,J8:J14)"], "objective", "#,##0")
    page.headings(7, ["Shift", *days, "People", "Wage each"])
    for start, day in enumerate(days):
        row = 8 + start
        page.line(row, f"{day} to {days[(start + 4) % 7]}", [int((d - start) % 7 < 5) for d in range(7)], "input", "0;;")
        page.row(f"I{row}", [5], "variable")
        page.row(f"J{row}", [f"=SUMPRODUCT(B{row}:H{row},$B$19:$H$19)"], "formula")
    page.headings(16, ["Cover", *days])
    page.line(17, "On duty", [f"=SUMPRODUCT({c}8:{c}14,$I$8:$I$14)" for c in "BCDEFGH"], "formula")
    page.line(18, "Needed", [14, 11, 12, 15, 19, 21, 9], "input")
    page.line(19, "Pay for the day", [120] * 5 + [150, 180], "input")
    return page.model("--min", "B5", "I8:I14", "B17:H17 >= B18:H18", "I8:I14 integer")


def portfolio(book: xlsxwriter.Workbook) -> Model:
    page = Sheet(book, "Portfolio", "Which mix of funds earns the wanted return with the least risk?", 6)
    funds = ["Bonds", "Home shares", "World shares", "Property", "Gold"]
    correlations = [[1, 0.1, 0.05, 0.2, 0.15], [0.1, 1, 0.75, 0.55, -0.05], [0.05, 0.75, 1, 0.45, 0.05],
                    [0.2, 0.55, 0.45, 1, 0.1], [0.15, -0.05, 0.05, 0.1, 1]]
    page.line(5, "Standard deviation", ["=SQRT(SUMPRODUCT(B11:F11,MMULT(B11:F11,B20:F24)))"], "objective", "0.00%")
    page.headings(7, ["Fund", *funds, "In all"])
    page.line(8, "Share", [0.2] * 5, "variable", "0.0%")
    page.row("G8", ["=SUM(B8:F8)"], "formula", "0.0%")
    page.line(9, "Expected return", [0.03, 0.075, 0.085, 0.06, 0.035], "input", "0.0%")
    page.row("G9", ["=SUMPRODUCT(B8:F8,B9:F9)"], "formula", "0.00%")
    page.line(10, "Volatility", [0.05, 0.16, 0.18, 0.13, 0.15], "input", "0.0%")
    page.line(11, "Share × volatility", [f"={c}8*{c}10" for c in "BCDEF"], "formula", "0.00%")
    page.headings(14, ["Rule", "Limit"])
    page.line(15, "Least return", [0.06], "input", "0.0%")
    page.line(16, "Most in one fund", [0.3], "input", "0.0%")
    page.headings(19, ["Correlation", *funds])
    for row, (fund, entries) in enumerate(zip(funds, correlations), 20):
        page.line(row, fund, entries, "input", "0.00")
    return page.model("--min", "B5", "B8:F8", "G8 = 1", "G9 >= B15", "B8:F8 <= B16")


def curve_fit(book: xlsxwriter.Workbook) -> Model:
    page = Sheet(book, "Curve fit", "A cup of tea cools towards the temperature of the room. How fast?", 3)
    first, last = 13, 25
    page.line(5, "Sum of squared errors", [f"=SUMSQ(D{first}:D{last})"], "objective", "#,##0.000")
    page.headings(7, ["Parameter", "Fitted"])
    for row, (name, guess) in enumerate([("Room, °C", 10), ("Excess at first, °C", 60), ("Rate per minute", 0.1)], 8):
        page.line(row, name, [guess], "variable", "0.0000")
    page.headings(12, ["Minutes", "Measured", "Model", "Error"])
    for row in range(first, last + 1):
        minutes = 5 * (row - first)
        measured = 21 + 68 * math.exp(-0.043 * minutes) + 0.6 * math.sin(2.3 * row)
        page.row(f"A{row}", [minutes, round(measured, 1)], "input", "0.0")
        page.row(f"C{row}", [f"=$B$8+$B$9*EXP(-$B$10*A{row})", f"=B{row}-C{row}"], "formula", "0.00")
    chart = book.add_chart({"type": "scatter"})
    dots: dict[str, object] = {"marker": {"type": "circle", "size": 7, "fill": {"color": INK}, "border": {"none": True}}}
    curve: dict[str, object] = {"marker": {"type": "none"}, "line": {"color": "#C55A11", "width": 2}}
    for column, look in ((1, dots), (2, curve)):
        letter = xl_col_to_name(column)
        chart.add_series({"name": f"='Curve fit'!${letter}$12", "categories": f"='Curve fit'!$A${first}:$A${last}",
                          "values": f"='Curve fit'!${letter}${first}:${letter}${last}"} | look)
    chart.set_x_axis({"name": "Minutes", "max": 60, "num_format": "0"})
    chart.set_y_axis({"name": "°C", "num_format": "0", "major_gridlines": {"visible": True, "line": {"color": "#E7E6E6"}}})
    chart.set_legend({"position": "bottom"})
    page.sheet.insert_chart("F7", chart, {"y_scale": 1.3})
    return page.model("--min", "B5", "B8:B10")


def bulk_orders(book: xlsxwriter.Workbook) -> Model:
    page = Sheet(book, "Bulk orders", "Each delivery has a fee, and large ones a discount. When should the bakery buy flour?", 6)
    columns = "BCDEFG"
    page.line(5, "Total cost", ["=SUM(B19:G21)"], "objective", "#,##0")
    page.headings(7, ["Terms", "Amount"])
    terms = [("Price of a sack", 20), ("Price with discount", 17), ("Discount from, sacks", 150),
             ("Delivery fee", 180), ("Storing a sack a month", 2.5), ("Room, sacks", 120)]
    for row, (name, amount) in enumerate(terms, 8):
        page.line(row, name, [amount], "input")
    needed = [60, 45, 80, 130, 40, 75]
    page.headings(15, ["Plan", "Jan", "Feb", "Mar", "Apr", "May", "Jun"])
    page.line(16, "Sacks needed", needed, "input")
    page.line(17, "Sacks to order", needed, "variable", "0")
    stocks = [f"={before}18+{c}17-{c}16" for before, c in zip(columns, columns[1:])]
    page.line(18, "Left in store", ["=B17-B16", *stocks], "formula", "0")
    page.line(19, "Flour", [f"={c}17*IF({c}17>=$B$10,$B$9,$B$8)" for c in columns], "formula", "#,##0")
    page.line(20, "Delivery", [f"=IF({c}17>0,$B$11,0)" for c in columns], "formula", "#,##0")
    page.line(21, "Storage", [f"={c}18*$B$12" for c in columns], "formula", "#,##0")
    return page.model("--min", "B5", "B17:G17", "0 <= B18:G18 <= B13")


def delivery_tour(book: xlsxwriter.Workbook) -> Model:
    page = Sheet(book, "Delivery tour", "In which order should the van visit twelve shops and come back?", 12)
    shops = [(2, 3), (17, 14), (9, 1), (4, 16), (21, 4), (12, 9), (1, 10), (23, 11), (15, 2), (10, 18), (6, 7), (19, 19)]
    first, last = 8, 7 + len(shops)
    page.line(5, "Distance, km", [f"=SUM(H{first + 1}:H{last + 1})"], "objective", "0.0")
    page.headings(7, ["Shop", "East, km", "North, km"])
    page.row("E7", ["Visit shop", "East", "North", "Leg, km"], "heading")
    top = last + 5
    page.headings(top - 1, ["Distance, km", *(f"Shop {number + 1}" for number in range(len(shops)))])
    for number, place in enumerate(shops):
        row = first + number
        page.line(row, f"Shop {number + 1}", place, "input")
        page.row(f"E{row}", [number + 1], "variable")
        distances = [f"=SQRT(($B{row}-$B${to})^2+($C{row}-$C${to})^2)" for to in range(first, last + 1)]
        page.line(top + number, f"Shop {number + 1}", distances, "formula", "0.0")
    page.row(f"E{last + 1}", [f"=E{first}"], "formula")
    table = f"$B${top}:${xl_col_to_name(len(shops))}${top + len(shops) - 1}"
    for row in range(first, last + 2):
        page.row(f"F{row}", [f"=INDEX(${c}${first}:${c}${last},E{row})" for c in "BC"], "formula")
        if row > first:
            page.row(f"H{row}", [f"=INDEX({table},E{row - 1},E{row})"], "formula", "0.0")
    chart = book.add_chart({"type": "scatter", "subtype": "straight_with_markers"})
    chart.add_series({"categories": f"='Delivery tour'!$F${first}:$F${last + 1}",
                      "values": f"='Delivery tour'!$G${first}:$G${last + 1}", "line": {"color": "#C55A11", "width": 2},
                      "marker": {"type": "circle", "size": 7, "fill": {"color": INK}, "border": {"none": True}}})
    chart.set_x_axis({"name": "East, km"})
    chart.set_y_axis({"name": "North, km", "major_gridlines": {"visible": False}})
    chart.set_legend({"none": True})
    page.sheet.insert_chart("J7", chart, {"x_scale": 0.75})
    return page.model("--min", "B5", f"E{first}:E{last}", f"E{first}:E{last} alldifferent")


def bakery(book: xlsxwriter.Workbook) -> Model:
    page = Sheet(book, "Bakery", "How much should be baked before the day's demand is known? Each recalculation is another day.", 6)
    page.line(5, "Profit", ["=SUM(B25:D25)-B17-B19"], "objective", "#,##0")
    page.line(6, "A day with a loss", ["=B5<0"], "formula")
    products = ["Loaves", "Buns", "Cakes"]
    page.headings(8, ["Plan", *products, "Oven used", "", "Available"])
    page.line(9, "Baked", [240, 400, 40], "variable", "0.0")
    page.line(10, "Oven minutes for each", [1, 0.4, 4], "input")
    page.row("E10", ["=SUMPRODUCT(B9:D9,B10:D10)"], "formula", "#,##0")
    page.row("F10", ["≤"], "sign")
    page.row("G10", [560], "input")
    page.line(11, "Cost", [1.2, 0.4, 6], "input", "0.00")
    page.line(12, "Price", [3.6, 1.3, 16], "input", "0.00")
    page.line(13, "Price next day", [0.6, 0.1, 2], "input", "0.00")
    page.line(14, "Usual demand", [220, 380, 45], "input")
    page.headings(16, ["Shop", "today"])
    page.line(17, "Wages and rent", [700], "input")
    page.line(18, "Passing trade", ["=LOGINV(RAND(),0,0.15)"], "formula", "0.00")
    page.line(19, "Repairs", ["=IF(RAND()<0.04,250,0)"], "formula")
    page.headings(21, ["Sales", *products])
    page.line(22, "Appetite", [f"=MAX(0,NORMINV(RAND(),1,{spread}))" for spread in (0.12, 0.2, 0.3)], "formula", "0.00")
    page.line(23, "Demand", [f"=ROUND({c}14*$B$18*{c}22,0)" for c in "BCD"], "formula")
    page.line(24, "Sold", [f"=MIN({c}9,{c}23)" for c in "BCD"], "formula", "0")
    page.line(25, "Margin", [f"={c}12*{c}24+{c}13*({c}9-{c}24)-{c}11*{c}9" for c in "BCD"], "formula", "#,##0")
    return page.model("--max", "B5", "B9:D9", "E10 <= G10")


def main() -> None:
    cellsolve = sys.argv[1]
    folder = Path(sys.argv[2]) if len(sys.argv) > 2 else Path(__file__).parent
    for lay_out in (product_mix, staff_roster, portfolio, curve_fit, bulk_orders, delivery_tour, bakery):
        path = folder / f"{lay_out.__name__.replace('_', '-')}.xlsx"
        with xlsxwriter.Workbook(path) as book:
            book.set_properties({"created": datetime(2026, 1, 1)})
            model = lay_out(book)
        subprocess.run([cellsolve, "solve", path, *model.options, "-o", path], check=True)
        guesses = [word for cell, guess in model.guesses.items() for word in ("--set", f"{cell}={guess}")]
        subprocess.run([cellsolve, "calc", path, *guesses, "-o", path], check=True)


if __name__ == "__main__":
    main()

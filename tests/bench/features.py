"""Large inputs for commands.py, a function for each area. Each writes its files into the current folder and
yields jobs, whose right values are worked out here."""
import itertools
import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import xlsxwriter

import books
from books import Xml, stored

ROWS = 100_000


class Job(NamedTuple):
    title: str
    line: str
    pick: Callable[[Any], float]  # from the JSON, or from a sweep's list of lines
    want: float
    tolerance: float = 1e-9
    status: int = 0


def write_csv(path: str, rows: Iterable[Sequence[object]], delimiter: str = ",") -> None:
    Path(path).write_text("".join(delimiter.join(map(str, row)) + "\n" for row in rows), encoding="utf-8")


def calculated(title: str, name: str, book: books.Workbook) -> Job:
    books.save(book, Path(name))
    return Job(title, f"calc {name} --get Result!A1", lambda got: got["cells"]["Result!A1"], book.answer)


def linked_prices(prices: list[int]) -> books.Workbook:
    cells = "".join(f'<row r="{r}"><cell r="A{r}" t="str"><v>k{r}</v></cell><cell r="B{r}"><v>{price}</v></cell></row>'
                    for r, price in enumerate(prices, 1))
    keys, amounts = (f"[1]Prices!${column}$1:${column}${len(prices)}" for column in "AB")
    rows = ([f"k{r}", stored(f"VLOOKUP(A{r},[1]Prices!$A:$B,2,FALSE)", price),
             stored(f"SUMPRODUCT(({keys}=A{r})*{amounts})", price)] for r, price in enumerate(prices, 1))
    book = books.one_sheet(rows, "B:C", 2 * sum(prices))
    book.parts["link.xml"] = (f'<externalLink {books.MAIN}><externalBook><sheetNames><sheetName val="Prices"/></sheetNames>'
                              f'<sheetDataSet><sheetData sheetId="0">{cells}</sheetData></sheetDataSet></externalBook></externalLink>')
    book.targets = [("externalLink", "link.xml")]
    book.after_sheets = '<externalReferences><externalReference r:id="r2"/></externalReferences>'
    return book


def pivoted_prices(prices: list[int]) -> books.Workbook:
    places = range(len(prices))
    rows = ([f"k{k}", price, stored(f'GETPIVOTDATA("Price",$A$1,"Key",A{k + 2})', price)] for k, price in enumerate(prices))
    book = books.one_sheet(itertools.chain([["Key", "Sum of Price"]], rows), "C:C", sum(prices))
    shared, items, lines = ("".join(map(form.format, places)) for form in ('<s v="k{}"/>', '<item x="{}"/>', '<i><x v="{}"/></i>'))
    book.parts = {
        "cache.xml": f'<pivotCacheDefinition {books.MAIN}><cacheFields><cacheField name="Key"><sharedItems>{shared}'
                     '</sharedItems></cacheField><cacheField name="Price"/></cacheFields></pivotCacheDefinition>',
        "pivot.xml": f'<pivotTableDefinition {books.MAIN}><location ref="A1:B{len(prices) + 1}" firstDataRow="1" firstDataCol="1"/>'
                     f'<pivotFields><pivotField axis="axisRow"><items>{items}</items></pivotField><pivotField/></pivotFields>'
                     f'<rowFields><field x="0"/></rowFields><rowItems>{lines}</rowItems>'
                     '<dataFields><dataField name="Sum of Price" fld="1"/></dataFields></pivotTableDefinition>',
        "_rels/pivot.xml.rels": books.links([("pivotCacheDefinition", "cache.xml")]),
        "worksheets/_rels/sheet2.xml.rels": books.links([("pivotTable", "../pivot.xml")])}
    book.targets = [("pivotCacheDefinition", "cache.xml")]
    return book


def data_table(trials: int, cells: int) -> books.Workbook:
    """A total of `cells` formulas, for each rate from 1 to `trials`."""
    table = Xml(f'<f t="dataTable" ref="D2:D{trials + 1}" dt2D="0" dtr="0" r1="A1"/><v>0</v>')
    rows: list[books.Row] = [[1, None, None, f"=SUM(B2:B{cells + 1})"]]
    rows += ([k, f"=A{k + 1}*$A$1" if k <= cells else None, k, table if k == 1 else 0] for k in range(1, trials + 1))
    return books.one_sheet(rows, f"D2:D{trials + 1}", math.comb(cells + 1, 2) * math.comb(trials + 1, 2))


def calculating(rng: random.Random) -> Iterator[Job]:
    prices = books.draw(rng, ROWS, 999)
    german = ([price + 0.5, stored(f'TEXT(A{r},"0,00")', f"{price},50"), stored(f"VALUE(B{r})", price + 0.5)]
              for r, price in enumerate(prices, 1))
    yield calculated("calc, 200,000 formulas in German settings", "german.xlsx", books.one_sheet(german, "C:C", sum(prices) + ROWS / 2))
    yield calculated("calc, 200,000 formulas on a link", "link.xlsx", linked_prices(prices))
    yield calculated("calc, 100,000 of GETPIVOTDATA", "pivot.xlsx", pivoted_prices(prices))
    yield calculated("calc, a data table of 10,000 trials of 200 formulas", "table.xlsx", data_table(10_000, 200))
    faulty = ([r % 2, f"=1/A{r}", f"=B{r}+1"] for r in range(1, ROWS + 1))
    books.save(books.Workbook({"Data": faulty}, "=0", 0), Path("errors.xlsx"))
    yield Job("check, 50,000 errors and as many that follow them", "check errors.xlsx",
              lambda got: sum(finding["cells"] for finding in got["findings"]), ROWS // 2, status=4)
    macros = ([r, stored(f"Price(A{r},$A$1)", r), stored(f"B{r}*2", 2 * r)] for r in range(1, ROWS + 1))
    books.save(books.Workbook({"Data": macros}, "=0", 0), Path("macros.xlsx"))
    yield Job("calc, an edit that leaves 100,000 macros stale", "calc macros.xlsx --set Data!A1=2 -o out.xlsx",
              lambda got: len(got["stale"]), ROWS, status=4)


def solving(rng: random.Random) -> Iterator[Job]:
    """Making too few costs more than making them, so the best plan meets each demand exactly."""
    demands = books.draw(rng, 2000, 60)
    rows = ([0, demand, f"=A{r}+3*MAX(B{r}-A{r},0)+ABS(A{r}-B{r})", f"=A{r}*VLOOKUP(A{r},$F$1:$G$2,2)", None,
             *{1: [0, 5], 2: [30, 6]}.get(r, [])] for r, demand in enumerate(demands, 1))
    books.save(books.Workbook({"Data": rows}, "=SUM(Data!C:C)", 0), Path("plan.xlsx"))
    plan = "solve plan.xlsx --sheet Data --vary A1:A2000 --such-that A1:A2000<=100"
    yield Job("solve, 2,000 variables with MAX and ABS, and reports", f"{plan} --min Result!A1 --report -o out.xlsx",
              lambda got: got["objective"], sum(demands))
    yield Job("solve, 2,000 prices by look-up", f"{plan} --min SUM(D1:D2000) --such-that A1:A2000>=B1:B2000",
              lambda got: got["objective"], sum(demand * (5 if demand < 30 else 6) for demand in demands))


def learning(rng: random.Random) -> Iterator[Job]:
    """Four classes that lines separate, and a target without noise."""
    rows: list[Sequence[object]] = [["id", "u", "v", "region", "y", "kind"]]
    for k in range(ROWS):
        u, v = (round(4 * (k >> bit & 1) + rng.uniform(-1, 1), 3) for bit in (0, 1))
        region = rng.randrange(12)
        rows.append([f"n{k}", u, v, f"r{region}", round(2 * u - v + u * v, 6), "abcd"[k % 4]])
    write_csv("many.csv", rows)
    write_csv("few.csv", rows[:1001])
    classes = "--features u,v,region --label kind"
    yield Job("svm, 100,000 rows, four classes, categories, five folds", f"svm many.csv {classes} --C 1 --folds 5",
              lambda got: got["cv_accuracy"], 1)
    yield Job("svm, 1,000 rows, C auto, probabilities, with its workbook",
              f"svm few.csv {classes} --C auto --probabilities --class-weight balanced -o classes.xlsx",
              lambda got: got["cv_accuracy"], 1)
    yield Job("predict, 100,000 rows into a workbook", "predict classes.xlsx many.csv --keep id,region -o out.xlsx",
              lambda got: got["accuracy"], 1)
    yield Job("regress, 100,000 rows, categories, interactions, ten folds",
              "regress many.csv --target y --features u,v,region --interactions --folds 10", lambda got: got["weights"][0], 2)
    sales = ([f"00{k}", f"{k % 28 + 1}.1.2024", f"{weight}kg", '"a;\nb"', f"{weight}.000,50 €"]
             for k, weight in enumerate(books.draw(rng, ROWS, 99)))
    write_csv("untidy.csv", [["Sales"], [], ["id", "day", "weight", "remark", "price"], *sales], ";")
    yield Job("regress, 100,000 rows of untidy CSV", "regress untidy.csv --target price --features weight",
              lambda got: got["weights"][0], 1000)


def batches(rng: random.Random) -> Iterator[Job]:
    inputs = books.draw(rng, 1000, 9)
    rows = ([inputs[r - 1] if r <= 1000 else None, f"=A{r % 1000 + 1}*2", f"=MAX(B{r},0)"] for r in range(1, 20_001))
    books.save(books.Workbook({"Data": rows}, "=SUM(Data!C:C)", 0), Path("model.xlsx"))
    sweep = "sweep model.xlsx --no-solve --get Result!A1"
    yield Job("sweep --each, 1,000 inputs of 40,000 formulas", f"{sweep} --each Data!A1:A1000",
              lambda got: got[1]["swing"], 0.2 * 40 * max(inputs))
    write_csv("cases.csv", [["id", "Data!A1"], *([f"n{k}", k] for k in range(2000))])
    yield Job("sweep, 2,000 cases of those formulas", f"{sweep} --cases cases.csv --keep id",
              lambda got: got[-1]["values"]["Result!A1"], 40 * (sum(inputs[1:]) + 1999))
    with xlsxwriter.Workbook("orders.xlsx") as book:
        sheet = book.add_worksheet()
        columns = [{"header": "Units"}, {"header": "Twice", "formula": "=2*Orders[[#This Row],[Units]]"}]
        sheet.add_table("A1:B3", {"name": "Orders", "data": [[1], [2]], "columns": columns})
        sheet.write("H1", "=SUM(Orders[Twice])")
    units = books.draw(rng, ROWS, 99)
    write_csv("units.csv", [["Units"], *([count] for count in units)])
    yield Job("calc --load, a table of 100,000 rows", "calc orders.xlsx --load Orders=units.csv --get H1 -o out.xlsx",
              lambda got: got["cells"]["H1"], 2 * sum(units))


def simulating(_: random.Random) -> Iterator[Job]:
    rows = ([f"=NORM.INV(RAND(),100,{10 + r % 5})", f"=IF(A{r}>0,2*A{r},0)"] for r in range(1, 1001))
    books.save(books.Workbook({"Data": rows}, "=SUM(Data!B1:B1000)", 0), Path("risks.xlsx"))
    for title, options in (("10,000 trials of 2,000 formulas", ""), ("1,000 of them by recalculating", "--recalculate --trials 1000")):
        yield Job(f"simulate, {title}", f"simulate risks.xlsx --get Result!A1 {options}",
                  lambda got: got["outputs"]["Result!A1"]["mean"], 200_000, 1e-3)


AREAS = (calculating, solving, learning, batches, simulating)

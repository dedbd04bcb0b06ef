"""Workbooks for timing recalculation. Each has its answer in Result!A1, worked out here too.

Formulas are written out in full and carry no stored value, so every reader must calculate them.
"""
import bisect
import datetime
import itertools
import math
import random
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

from xlsxwriter.utility import xl_col_to_name as letters

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
KIND = "application/vnd.openxmlformats-officedocument.spreadsheetml"


class Xml(NamedTuple):
    """A cell as the file holds it."""

    content: str
    kind: str = "n"


Row = Sequence[float | str | Xml | None]


@dataclass
class Workbook:
    """Text that starts with "=" is a formula; with "{=", an array formula "{=FORMULA}RANGE"."""

    sheets: dict[str, Iterable[Row]]
    total: str
    answer: float
    parts: dict[str, str] = field(default_factory=dict)  # further ones, under xl/
    targets: list[tuple[str, str]] = field(default_factory=list)  # the kind and name of those that the workbook refers to
    after_sheets: str = ""


def stored(formula: str, result: float | str) -> Xml:
    return Xml(f"<f>{escape(formula)}</f><v>{result}</v>", "str" if isinstance(result, str) else "n")


def cell_xml(address: str, content: float | str | Xml) -> str:
    if isinstance(content, Xml):
        return f'<c r="{address}" t="{content.kind}">{content.content}</c>'
    if not isinstance(content, str):
        return f'<c r="{address}"><v>{content}</v></c>'
    if content.startswith("{="):
        formula, area = content[2:].rsplit("}", 1)
        return f'<c r="{address}"><f t="array" ref="{area}">{escape(formula)}</f></c>'
    if content.startswith("="):
        return f'<c r="{address}"><f>{escape(content[1:])}</f></c>'
    return f'<c r="{address}" t="inlineStr"><is><t>{escape(content)}</t></is></c>'


def sheet_xml(rows: Iterable[Row]) -> Iterator[str]:
    yield f"<worksheet {MAIN}><sheetData>"
    for r, row in enumerate(rows, 1):
        cells = (cell_xml(f"{letters(c)}{r}", content) for c, content in enumerate(row) if content is not None)
        yield f'<row r="{r}">{"".join(cells)}</row>'
    yield "</sheetData></worksheet>"


def links(targets: Iterable[tuple[str, str]]) -> str:
    items = (f'<Relationship Id="r{k}" Type="{OFFICE}/{kind}" Target="{to}"/>' for k, (kind, to) in enumerate(targets))
    return f'<Relationships xmlns="{PACKAGE}/relationships">{"".join(items)}</Relationships>'


def save(book: Workbook, path: Path) -> None:
    sheets = {"Result": [[book.total]], **book.sheets}
    parts = [f"worksheets/sheet{k + 1}.xml" for k in range(len(sheets))]
    kinds = {"workbook.xml": "sheet.main"} | dict.fromkeys(parts, "worksheet")
    types = "".join(f'<Override PartName="/xl/{part}" ContentType="{KIND}.{kind}+xml"/>' for part, kind in kinds.items())
    names = "".join(f'<sheet name="{name}" sheetId="{k + 1}" r:id="r{k}"/>' for k, name in enumerate(sheets))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", f'<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" '
                         f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>')
        archive.writestr("_rels/.rels", links([("officeDocument", "xl/workbook.xml")]))
        archive.writestr("xl/workbook.xml", f'<workbook {MAIN} xmlns:r="{OFFICE}"><sheets>{names}</sheets>{book.after_sheets}</workbook>')
        archive.writestr("xl/_rels/workbook.xml.rels", links([("worksheet", part) for part in parts] + book.targets))
        for part, text in book.parts.items():
            archive.writestr(f"xl/{part}", text)
        for part, rows in zip(parts, sheets.values()):
            archive.writestr(f"xl/{part}", "".join(sheet_xml(rows)))


def draw(rng: random.Random, count: int, most: int) -> list[int]:
    return [rng.randint(1, most) for _ in range(count)]


def one_sheet(rows: Iterable[Row], summed: str, answer: float) -> Workbook:
    return Workbook({"Data": rows}, f"=SUM(Data!{summed})", answer)


def product_table(size: float, rng: random.Random) -> Workbook:
    n = int(700 * math.sqrt(size))
    points = [(rng.random(), rng.choice((-1, 1)), rng.randint(15, 40), rng.randint(20, 95)) for _ in range(n)]
    heads = [[None] * 4 + list(column) for column in zip(*points)]
    names = [letters(j + 4) for j in range(n)]
    body = ([*point] + [f"=$A{r}*$B{r}*{c}$1*{c}$2*($C{r}*{c}$3+$D{r}*{c}$4)" for c in names]
            for r, point in enumerate(points, 5))
    weights = [math.fsum(m * t * x[k] for m, t, *x in points) for k in range(2)]
    return one_sheet(itertools.chain(heads, body), f"E5:{names[-1]}{n + 4}", sum(w * w for w in weights))


def recurrence(size: float, rng: random.Random) -> Workbook:
    """A damped spring: four columns, each row from the row above."""
    n, step, stiffness = int(60000 * size), 1e-5, rng.uniform(1, 3)
    place, speed = 1.0, 0.0
    for _ in range(n):
        place, speed = place + step * speed, speed + step * (-stiffness * place - 0.1 * speed)
    rows = ([f"=A{r - 1}+$A$1*B{r - 1}" if r > 2 else 1, f"=B{r - 1}+$A$1*D{r - 1}" if r > 2 else 0,
             f"=-$B$1*A{r}", f"=C{r}-0.1*B{r}"] for r in range(2, n + 3))
    return one_sheet(itertools.chain([[step, stiffness]], rows), f"A{n + 2}:B{n + 2}", place + speed)


def exact_lookups(size: float, rng: random.Random) -> Workbook:
    n = int(10000 * size)
    codes, prices, shops, asked = rng.sample(range(10 ** 8), n), draw(rng, n, 900), draw(rng, n, n // 20), draw(rng, n, n)
    by_shop: Counter[int] = Counter()
    for shop, price in zip(shops, prices):
        by_shop[shop] += price
    rows = ([f"P{codes[r - 1]}", prices[r - 1], f"shop {shops[r - 1]}", f"P{codes[k - 1]}",
             f"=VLOOKUP(D{r},$A$1:$B${n},2,0)", f"=INDEX($C$1:$C${n},MATCH(D{r},$A$1:$A${n},0))",
             f"=SUMIF($C$1:$C${n},F{r},$B$1:$B${n})"] for r, k in enumerate(asked, 1))
    return one_sheet(rows, "E:G", sum(prices[k - 1] + by_shop[shops[k - 1]] for k in asked))


def running_totals(size: float, rng: random.Random) -> Workbook:
    flows = [x - 48 for x in draw(rng, int(20000 * size), 100)]
    balances = list(itertools.accumulate(flows))
    rows = ([flow, f"=SUM(A$1:A{r})", f"=B{r}-MIN(B$1:B{r})"] for r, flow in enumerate(flows, 1))
    return one_sheet(rows, "C:C", sum(balances) - sum(itertools.accumulate(balances, min)))


def invoices(size: float, rng: random.Random) -> Workbook:
    """Conditions, rounding, text and dates."""
    n = int(40000 * size)
    lines = list(zip(draw(rng, n, 50), draw(rng, n, 400), rng.choices(("north", "south", "east"), k=n), draw(rng, n, 3000)))
    rows = ([units, price, region, 43000 + day, f"=IF(A{r}>=20,ROUNDUP(A{r}*B{r}*0.875,0),A{r}*B{r})",
             f'=E{r}*IF(RIGHT(C{r},2)="th",0.25,0.5)', f"=IFERROR(F{r}/(A{r}-1),0)",
             f'=UPPER(C{r})&"-"&MONTH(D{r})', f"=G{r}+LEN(H{r})"] for r, (units, price, region, day) in enumerate(lines, 1))
    answer = 0.0
    for units, price, region, day in lines:
        due = (math.ceil(units * price * 0.875) if units >= 20 else units * price) * (0.5 if region == "east" else 0.25)
        month = (datetime.date(1899, 12, 30) + datetime.timedelta(43000 + day)).month
        answer += (due / (units - 1) if units > 1 else 0) + len(f"{region}-{month}")
    return one_sheet(rows, "I:I", answer)


def many_sheets(size: float, rng: random.Random) -> Workbook:
    count = int(1000 * size)
    values = [draw(rng, 100, 99) for _ in range(count)]
    sheets: dict[str, Iterable[Row]] = {
        f"Day_{k}": [[x, f"=A{r}+Day_{k - 1}!B{r}" if k else f"=A{r}"] for r, x in enumerate(column, 1)]
        for k, column in enumerate(values)}
    return Workbook(sheets, f"=SUM(Day_{count - 1}!B:B)", sum(map(sum, values)))


def wide_rows(size: float, rng: random.Random) -> Workbook:
    starts, width = draw(rng, int(20 * size), 99), 10000
    rows = ([start] + [f"={letters(c)}{r}+1" for c in range(width)] for r, start in enumerate(starts, 1))
    return one_sheet(rows, f"{letters(width)}:{letters(width)}", sum(starts) + width * len(starts))


def long_text(size: float, rng: random.Random) -> Workbook:
    texts = [" ".join(rng.choices(("cell", "solver", "margin", "vector"), k=300)) for _ in range(int(10000 * size))]
    rows = ([text, f'=LEN(A{r})-LEN(SUBSTITUTE(A{r},"solver",""))', f"=LEN(TRIM(UPPER(A{r})))"] for r, text in enumerate(texts, 1))
    return one_sheet(rows, "B:C", sum(6 * text.count("solver") + len(text) for text in texts))


def approximate_lookups(size: float, rng: random.Random) -> Workbook:
    n = int(50000 * size)
    edges, asked = [0, *sorted(rng.sample(range(1, 10 ** 7), n - 1))], draw(rng, n, 10 ** 7)
    rows = ([edge, r, x, f"=VLOOKUP(C{r},A:B,2)"] for r, (edge, x) in enumerate(zip(edges, asked), 1))
    return one_sheet(rows, "D:D", sum(bisect.bisect(edges, x) for x in asked))


def two_key_lookups(size: float, rng: random.Random) -> Workbook:
    n = int(20000 * size)
    pairs = list(zip(draw(rng, n, 200), draw(rng, n, n // 200)))
    rows = ([f"item {a}", b, 1, f"=SUMIFS(C:C,A:A,A{r},B:B,B{r})"] for r, (a, b) in enumerate(pairs, 1))
    return one_sheet(rows, "D:D", sum(count * count for count in Counter(pairs).values()))


def joined_key_lookups(size: float, rng: random.Random) -> Workbook:
    """The array formula MATCH(a&b,A&B,0)."""
    n = int(4000 * size)
    pairs = list(zip(draw(rng, n, 200), draw(rng, n, 200)))
    first = {pair: r for r, pair in reversed(list(enumerate(pairs, 1)))}
    rows = ([f"{a}/", b, f"{{=MATCH(A{r}&B{r},$A$1:$A${n}&$B$1:$B${n},0)}}C{r}"] for r, (a, b) in enumerate(pairs, 1))
    return one_sheet(rows, "C:C", sum(first[pair] for pair in pairs))


def counts_below(size: float, rng: random.Random) -> Workbook:
    n = int(20000 * size)
    values = draw(rng, n, 10 ** 6)
    ranked = sorted(values)
    rows = ([x, f'=COUNTIF($A$1:$A${n},"<"&A{r})'] for r, x in enumerate(values, 1))
    return one_sheet(rows, "B:B", sum(bisect.bisect_left(ranked, x) for x in values))


def ranks(size: float, rng: random.Random) -> Workbook:
    n = int(20000 * size)
    rows = ([x, f"=RANK(A{r},A:A)"] for r, x in enumerate(rng.sample(range(10 ** 7), n), 1))
    return one_sheet(rows, "B:B", n * (n + 1) / 2)


def sliding_windows(size: float, rng: random.Random) -> Workbook:
    values = draw(rng, int(50000 * size), 999)
    rows = ([x, f"=AVERAGE(A{r}:A{r + 199})", f"=MAX(A{r}:A{r + 199})"] for r, x in enumerate(values, 1))
    windows = (values[k:k + 200] for k in range(len(values)))
    return one_sheet(rows, "B:C", math.fsum(sum(window) / len(window) + max(window) for window in windows))


def offset_and_indirect(size: float, rng: random.Random) -> Workbook:
    n = int(50000 * size)
    targets = draw(rng, n, n)
    rows = ([k, f"=OFFSET($A$1,A{r}-1,0)", f'=INDIRECT("B"&A{r})'] for r, k in enumerate(targets, 1))
    return one_sheet(rows, "B:C", sum(targets[k - 1] + targets[targets[k - 1] - 1] for k in targets))


def large_arrays(size: float, rng: random.Random) -> Workbook:
    n = int(100000 * size)
    values = draw(rng, n, 999)
    first = [f"{{=A1:A{n}*2+1}}B1:B{n}", f"{{=IF(B1:B{n}>1000,B1:B{n},0)}}C1:C{n}"]
    rows = ([x, *first] if r == 0 else [x] for r, x in enumerate(values))
    return one_sheet(rows, "C:C", sum(2 * x + 1 for x in values if 2 * x + 1 > 1000))


def long_chain(size: float, rng: random.Random) -> Workbook:
    n, start = min(int(1000000 * size), 2 ** 20), rng.randint(1, 9)
    return one_sheet(([f"=A{r}+1" if r else start] for r in range(n)), f"A{n}", start + n - 1)


Builder = Callable[[float, random.Random], Workbook]
MAIN_BOOKS: list[Builder] = [product_table, recurrence, exact_lookups, running_totals, invoices]
OTHER_BOOKS: list[Builder] = [many_sheets, wide_rows, long_text, approximate_lookups, two_key_lookups, joined_key_lookups,
                              counts_below, ranks, sliding_windows, offset_and_indirect, large_arrays, long_chain]

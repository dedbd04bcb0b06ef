#!/usr/bin/python3
"""Time formulas that are filled down a ledger and name all of it in each row, beside LibreOffice if it is installed."""
import argparse
import math
import random
import re
import statistics
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import books
import common
import recalculation

CHECKED_ROWS = 12


class Sale(NamedTuple):
    """Columns A to E."""

    id: str
    customer: str
    day: int
    amount: float
    region: str


class Shape(NamedTuple):
    """In the formula for column G, §A is all of column A, @ is this row and ¶ the row above."""

    formula: str
    result: Callable[[Sequence[Sale], int], float]  # of one row; a text counts as its length


def where(test: Callable[[Sale, Sale], bool], reduce: Callable[[list[Sale]], float]) -> Callable[[Sequence[Sale], int], float]:
    """Reduces the sales that pass a test against this row's."""
    return lambda sales, k: reduce([sale for sale in sales if test(sale, sales[k])])


def so_far(result: Callable[[Sequence[Sale], int], float]) -> Callable[[Sequence[Sale], int], float]:
    return lambda sales, k: result(sales[:k + 1], k)


def total(sales: Iterable[Sale]) -> float:
    return math.fsum(sale.amount for sale in sales)


def amounts(sales: Iterable[Sale]) -> list[float]:
    return [sale.amount for sale in sales]


def same_customer(a: Sale, b: Sale) -> bool:
    return a.customer == b.customer


def same_both(a: Sale, b: Sale) -> bool:
    return a.customer == b.customer and a.region == b.region


def in_month(a: Sale, b: Sale) -> bool:
    return b.day - 30 <= a.day <= b.day


def distinct_customer(sales: Sequence[Sale], k: int) -> float:
    customers = list(dict.fromkeys(sale.customer for sale in sales))
    return len(customers[k]) if k < len(customers) else 0


def correlation(sales: Sequence[Sale], _: int) -> float:
    days = [sale.day for sale in sales]
    return statistics.correlation(days, amounts(sales)) if len(set(days)) > 1 else 0


CONDITIONS = {
    "SUMPRODUCT, two conditions": Shape("=SUMPRODUCT((§B=B@)*(§E=E@)*§D)", where(same_both, total)),
    "with commas": Shape("=SUMPRODUCT(--(E@=§E),--(B@=§B),§D)", where(same_both, total)),
    "with whole columns": Shape("=SUMPRODUCT(--(B:B=B@),D:D)", where(same_customer, total)),
    "with LET": Shape("=_xlfn.LET(_xlpm.key,B@,_xlpm.all,§B,SUMPRODUCT((_xlpm.all=_xlpm.key)*§D))", where(same_customer, total)),
    "with EXACT": Shape("=SUMPRODUCT(EXACT(§B,B@)*§D)", where(same_customer, total)),
    "with TRIM": Shape("=SUMPRODUCT((TRIM(§B)=B@)*§D)", where(same_customer, total)),
    "four keys": Shape("=SUMPRODUCT((§E=E@)*§D)", where(lambda a, b: a.region == b.region, total)),
    "four keys, searched for": Shape("=SUMPRODUCT(ISNUMBER(SEARCH(E@,§E))*§D)", where(lambda a, b: a.region == b.region, total)),
    "ISNUMBER SEARCH": Shape("=SUMPRODUCT(--ISNUMBER(SEARCH(MID(A@,5,5),§A)))", where(lambda a, b: b.id[4:9] in a.id, len)),
    "list of matches": Shape('{=IFERROR(INDEX(§D,SMALL(IF(§E="N",ROW(§E)-1),ROWS(A$2:A@))),0)}',
                             lambda sales, k: (amounts(s for s in sales if s.region == "N")[k:k + 1] or [0])[0]),
    "either condition": Shape("=SUMPRODUCT(((§B=B@)+(§A=A@)>0)*§D)", where(same_customer, total)),
    "rows and headers": Shape("=SUMPRODUCT((§B=B@)*($C$1:$D$1=\"amount\")*$C$2:$D$¤)", where(same_customer, total)),
    "a growing range": Shape("=SUMPRODUCT((B$2:B@=B@)*D$2:D@)", so_far(where(same_customer, total))),
    "a window of dates": Shape("=SUMPRODUCT((§C>=C@-30)*(§C<=C@)*§D)", where(in_month, total)),
    "rank": Shape("=SUMPRODUCT(--(§D>D@))", where(lambda a, b: a.amount > b.amount, len)),
    "rank for a customer": Shape("=SUMPRODUCT((§B=B@)*(§D>D@))", where(lambda a, b: same_customer(a, b) and a.amount > b.amount, len)),
    "rank in a region": Shape("=SUMPRODUCT((§E=E@)*(§D>D@))", where(lambda a, b: a.region == b.region and a.amount > b.amount, len)),
    "all the others": Shape("=SUMPRODUCT(--(§B<>B@))", where(lambda a, b: a.customer != b.customer, len)),
    "MAX IF": Shape("{=MAX(IF(§B=B@,§D))}", where(same_customer, lambda group: max(amounts(group)))),
    "next lower amount": Shape("{=MAX(IF(§D<D@,§D))}", where(lambda a, b: a.amount < b.amount, lambda group: max(amounts(group), default=0))),
    "MEDIAN IF IF": Shape("{=MEDIAN(IF(§E=E@,IF(§B=B@,§D)))}", where(same_both, lambda group: statistics.median(amounts(group)))),
    "AGGREGATE": Shape("=_xlfn.AGGREGATE(15,6,§D/(§B=B@),1)", where(same_customer, lambda group: min(amounts(group)))),
    "SMALL IF ROW": Shape("{=INDEX(§D,SMALL(IF(§B=B@,ROW(§B)-1),1))}", where(same_customer, lambda group: group[0].amount)),
    "MATCH on two conditions": Shape("{=INDEX(§D,MATCH(1,(§B=B@)*(§E=E@),0))}", where(same_both, lambda group: group[0].amount)),
    "with INDEX for braces": Shape("=INDEX(§D,MATCH(1,INDEX((§B=B@)*(§E=E@),0),0))", where(same_both, lambda group: group[0].amount)),
    "last match": Shape("=LOOKUP(2,1/(§B=B@),§D)", where(same_customer, lambda group: group[-1].amount)),
    "any match": Shape("=LOOKUP(1,1/(§A=A@),§D)", lambda sales, k: sales[k].amount),
    "nearest amount": Shape("{=INDEX(§D,MATCH(MIN(ABS(§D-D@/2)),ABS(§D-D@/2),0))}",
                            lambda sales, k: min(amounts(sales), key=lambda amount: abs(amount - sales[k].amount / 2))),
    "running total in a region": Shape("=SUMPRODUCT((E$2:E@=E@)*D$2:D@)", so_far(where(lambda a, b: a.region == b.region, total))),
    "sum of a FILTER": Shape("{=SUM(_xlfn._xlws.FILTER(§D,§B=B@))}", where(same_customer, total)),
    "greatest of a long FILTER": Shape("{=MAX(_xlfn._xlws.FILTER(§D,§C<=C@))}", where(lambda a, b: a.day <= b.day, lambda group: max(amounts(group)))),
    "AVERAGE IF below a threshold": Shape("{=AVERAGE(IF(§D<=D@,§D))}", where(lambda a, b: a.amount <= b.amount, lambda group: total(group) / len(group))),
    "compound growth": Shape("{=PRODUCT(1+D$2:D@/1E8)}", so_far(lambda sales, _: math.prod(1 + s.amount / 1e8 for s in sales))),
    "bands from two columns": Shape("=SUMPRODUCT((§D<=D@)*(§D+0.005>D@)*§C)", where(lambda a, b: a.amount == b.amount, lambda group: sum(s.day for s in group))),
    "a key in any column": Shape("=SUMPRODUCT(($A$2:$E$¤=A@)*ROW($A$2:$E$¤))", lambda _, k: k + 2),
    "last filled cell": Shape('=LOOKUP(2,1/(B$2:B@<>""),D$2:D@)', lambda sales, k: sales[k].amount),
    "next greater amount": Shape("{=IFERROR(MATCH(TRUE,D@:D$¤>D@,0),0)}",
                                 lambda sales, k: next((n for n, s in enumerate(sales[k:], 1) if s.amount > sales[k].amount), 0)),
    "TEXTJOIN IF": Shape('{=_xlfn.TEXTJOIN(",",TRUE,IF(§B=B@,§A,""))}', where(same_customer, lambda group: 11 * len(group) - 1)),
    "list of distinct values": Shape('{=IFERROR(INDEX(§B,MATCH(0,COUNTIF(G$1:G¶,§B),0)),"")}', distinct_customer),
}
CRITERIA = {
    "SUMIF above a threshold": Shape('=SUMIF(§D,">="&D@,§D)', where(lambda a, b: a.amount >= b.amount, total)),
    "all but this row": Shape('=SUMIFS(§D,§E,E@,§A,"<>"&A@)', where(lambda a, b: a.region == b.region and a.id != b.id, total)),
    "contains": Shape('=COUNTIF(§A,"*"&MID(A@,5,5)&"*")', where(lambda a, b: b.id[4:9] in a.id, len)),
    "ends with": Shape('=SUMIF(§A,"*"&RIGHT(A@,5),§D)', where(lambda a, b: a.id.endswith(b.id[-5:]), total)),
    "MATCH of a beginning": Shape('=INDEX(§D,MATCH(LEFT(A@,8)&"*",§A,0))', where(lambda a, b: a.id[:8] == b.id[:8], lambda group: group[0].amount)),
    "SUMIFS in a window": Shape('=SUMIFS(§D,§C,">="&C@-30,§C,"<="&C@)', where(in_month, total)),
    "SUMIFS, key and threshold": Shape('=SUMIFS(§D,§E,E@,§D,">"&D@)', where(lambda a, b: a.region == b.region and a.amount > b.amount, total)),
    "two thresholds": Shape('=COUNTIFS(§C,"<"&C@,§D,">"&D@)', where(lambda a, b: a.day < b.day and a.amount > b.amount, len)),
    "a shrinking range": Shape("=SUMIF(E@:E$¤,E@,D@:D$¤)", lambda sales, k: total(s for s in sales[k:] if s.region == sales[k].region)),
    "growing CORREL": Shape("=IFERROR(CORREL(C$2:C@,D$2:D@),0)", so_far(correlation)),
    "growing SUMPRODUCT": Shape("=SUMPRODUCT(C$2:C@,D$2:D@)", so_far(lambda sales, _: math.fsum(s.day * s.amount for s in sales))),
    "growing MEDIAN": Shape("=MEDIAN(D$2:D@)", so_far(lambda sales, _: statistics.median(amounts(sales)))),
}


def ledger(shape: Shape, count: int, rng: random.Random) -> books.Workbook:
    """Its answer is the sum of some rows' results, since working out all of them here would take too long."""
    sales = [Sale(f"INV{number:07}", f"Customer {rng.randrange(count // 10)}", 43000 + rng.randrange(1500),
                  round(rng.uniform(1, 999), 2), rng.choice("NSEW")) for number in rng.sample(range(10 ** 7), count)]
    filled = re.sub("§(.)", r"$\1$2:$\1$¤", shape.formula).replace("¤", str(count + 1)) + ("G@" if shape.formula[0] == "{" else "")
    rows: list[books.Row] = [[*Sale._fields, None, "result"]]
    rows += ([*sale, None, filled.replace("@", str(r)).replace("¶", str(r - 1))] for r, sale in enumerate(sales, 2))
    checked = [count // 20, count - 1, *rng.sample(range(count), CHECKED_ROWS - 2)]
    terms = (f"IF(ISTEXT(Data!G{k + 2}),LEN(Data!G{k + 2}),Data!G{k + 2})" for k in checked)
    return books.Workbook({"Data": rows}, "=" + "+".join(terms), math.fsum(shape.result(sales, k) for k in checked))


def race(args: argparse.Namespace, folder: Path, shapes: dict[str, Shape]) -> None:
    rows = []
    for name, shape in shapes.items():
        if not re.search(args.only, name):
            continue

        def build(size: float, rng: random.Random, shape: Shape = shape) -> books.Workbook:
            return ledger(shape, int(size * args.rows), rng)

        build.__name__ = name
        large, own = (recalculation.measure_own(args, folder, build, size) for size in (10, 1))
        office = next(recalculation.peers(folder)) if args.peer_limit else None
        peer = common.measure(office, 1, args.peer_limit).seconds if office else 0
        over = "over " if peer >= args.peer_limit else ""
        beside = [f"{over}{peer:.1f}", f"{over}{peer / own.seconds:.0f}"] if peer else ["", ""]
        rows.append([name, f"{own.seconds:.3f}", *beside, f"{large.seconds / own.seconds:.1f}", f"{large.megabytes:.0f}"])
    common.print_table([f"{args.rows:,} rows", "cellsolve s", "LibreOffice s", "Ratio", "Ten times the rows: times as long", "MB"], rows)


def main() -> None:
    options = common.parser(__doc__)
    options.add_argument("--rows", type=int, default=10000)
    options.add_argument("--only", default="", help="a pattern for the names of the shapes")
    options.add_argument("--peer-limit", type=float, default=15, help="seconds after which LibreOffice is stopped; 0 leaves it out")
    args = options.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        race(args, Path(temporary), CONDITIONS)
        race(args, Path(temporary), CRITERIA)


if __name__ == "__main__":
    main()

#!/usr/bin/python3
"""Time comparing two workbooks of a million cells, beside opening and calculating one of them."""
import json
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import books
import common

ROWS = 125_000  # of eight cells
Sale = tuple[str, str, int, int, float]


def ledger(sales: list[Sale], tax: str = "0.2") -> books.Workbook:
    rows = ([*sale, f"=D{r}*E{r}", f"=F{r}*{tax}", f"=F{r}+G{r}"] for r, sale in enumerate(sales, 1))
    return books.Workbook({"Sales": rows}, f"=SUM(Sales!H1:H{len(sales)})", 0)


def new_sale(rng: random.Random) -> Sale:
    return (f"INV{rng.randrange(10 ** 9)}", rng.choice("NSEW"), 45000 + rng.randrange(999), rng.randrange(1, 50),
            round(rng.uniform(1, 999), 2))


def with_rows(sales: list[Sale], rng: random.Random) -> list[Sale]:
    changed = list(sales)
    for place in range(len(sales) - 500, 0, -len(sales) // 100):
        changed.insert(place, new_sale(rng))
    return changed


# Each gives the newer workbook, with the kind of difference that it must show and how often.
CHANGES: dict[str, tuple[Callable[[list[Sale], random.Random], books.Workbook], str, int]] = {
    "Nothing": (lambda sales, rng: ledger(sales), "result", 0),
    "One filled formula": (lambda sales, rng: ledger(sales, "0.25"), "formula", 1),
    "100 rows inserted": (lambda sales, rng: ledger(with_rows(sales, rng)), "rows", 100),
    "Those, and every price": (lambda sales, rng: ledger(with_rows([(*s[:4], s[4] + 0.005) for s in sales], rng)), "rows", 100),
    "Sorted": (lambda sales, rng: ledger(sorted(sales)), "rows", 0),
}


def main() -> None:
    args = common.parser(__doc__).parse_args()
    rng = random.Random(args.seed)
    sales = [new_sale(rng) for _ in range(ROWS)]
    table = []
    with tempfile.TemporaryDirectory() as folder:
        older, newer = Path(folder, "older.xlsx"), Path(folder, "newer.xlsx")
        books.save(ledger(sales), older)
        for name, (change, kind, count) in CHANGES.items():
            books.save(change(sales, rng), newer)
            compare = [args.cellsolve, "diff", older, newer, "--json"]
            counts = json.loads(subprocess.run(compare, capture_output=True, check=False).stdout)["counts"]
            if counts[kind] != count:
                sys.exit(f"{name}: got {counts}, want {count} of the kind {kind}")
            # In turns, so that changes in the machine's speed touch both alike.
            commands = [args.cellsolve, "calc", older], ["sh", "-c", '"$@" || [ $? = 4 ]', "sh", *compare]
            turns = [[common.median_seconds(command, 1) for command in commands] for _ in range(3 * args.runs)]
            one, both = (statistics.median(turn[i] for turn in turns) for i in (0, 1))
            table.append([name, f"{both:.3f}", f"{one:.3f}", f"{both / one:.1f}"])
    common.print_table(["What changed in a million cells", "diff s", "calc of one s", "Ratio"], table)


if __name__ == "__main__":
    main()

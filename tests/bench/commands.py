#!/usr/bin/python3
"""Time every command on a tiny input and on a large one, and the same work through the C library."""
import argparse
import ctypes
import itertools
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import books
import common
import features
from features import Job

SAMPLES = Path(__file__).resolve().parents[2] / "samples"
Handle = ctypes.c_void_p


class Library:
    """Does what a command line says with the calls of cellsolve.h."""

    def __init__(self, path: Path) -> None:
        self.library = ctypes.CDLL(str(path))

    def call(self, name: str, *arguments: Any, returns: Any = Handle) -> Any:
        function = getattr(self.library, f"cellsolve_{name}")
        function.restype = returns
        result = function(*(item.encode() if isinstance(item, str) else item for item in arguments))
        if returns and not result:
            sys.exit(f"cellsolve_{name} failed")
        return Handle(result) if returns is Handle else result

    def job(self, command: str, operands: list[str], options: Handle, made: Any) -> tuple[Handle, Handle | None, Handle | None]:
        """The report, and the workbook and data that were opened for it."""
        rest = iter(operands)
        book = None if command in ("descend", "svm", "regress") else self.call("open", next(rest), None)
        data = self.call("data_read", next(rest), options, None) if command in ("svm", "regress", "predict") else None
        return self.call("run", command, book, data, next(rest, None), options, made, None), book, data

    def run(self, words: list[str]) -> None:
        operands = list(itertools.takewhile(lambda word: not word.startswith("-"), words[1:]))
        options, output, made = self.call("options_new"), None, Handle()
        for word, following in itertools.pairwise([*words, "--"]):
            if word == "-o":
                output = following
            elif word.startswith("--"):
                self.call("options_add", options, word[2:], None if following.startswith("-") else following, returns=None)
        report, book, data = self.job(words[0], operands, options, ctypes.byref(made) if output else None)
        self.call("report_summary", report)
        if output:
            self.call("save", made if made else book, output, None, returns=ctypes.c_bool)
        for kind, handle in (("report", report), ("book", book), ("book", made), ("data", data), ("options", options)):
            self.call(f"{kind}_free", handle, returns=None)


def median_time(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def write_days(path: str, count: int, rng: random.Random) -> None:
    """Rows like those of the heatstroke sample, which a line separates."""
    days = ((round(rng.uniform(15, 40), 1), rng.randint(20, 95)) for _ in range(count))
    lines = (f"{heat},{damp + 5 if heat * 4 + damp > 170 else damp},{1 if heat * 4 + damp > 170 else -1}\n" for heat, damp in days)
    Path(path).write_text("temperature_c,humidity_pct,heatstroke\n" + "".join(lines))


def jobs(invoice_total: float) -> Iterator[tuple[str, str, Callable[[Any], float], float]]:
    """The first fields of each Job."""
    heatstroke, boston, best = SAMPLES / "heatstroke.csv", SAMPLES / "boston.csv", 1202 / 3249
    descent = "descend (x-3)^2+5 --start x=6 --rate 0.25 -o out.xlsx --iterations"
    yield "svm, 15 rows, with its workbook", f"svm {heatstroke} -o heat.xlsx", lambda got: got["objective"], best
    yield "solve that workbook", "solve heat.xlsx -o out.xlsx", lambda got: got["objective"], best
    yield "calc that workbook", "calc heat.xlsx -o out.xlsx", lambda got: len(got["uncalculated"]), 0
    yield "check it", "check heat.xlsx", lambda got: got["count"], 0
    yield "trace one product in it", "trace heat.xlsx Products!G8", lambda got: got["value"], 0
    yield "predict, 15 rows", f"predict heat.xlsx {heatstroke}", lambda got: sum(map(float, got["predictions"])), 8 - 7
    yield "descend, 100 steps", f"{descent} 100", lambda got: got["point"]["x"], 3
    yield "regress, 506 rows", f"regress {boston} --target medv -o out.xlsx", lambda got: got["cost"], 15.256234388649734
    yield "svm, 1,000 × 1,000 product table", "svm days.csv --table-rows 1000 -o out.xlsx", lambda got: 1 + got["gap"], 1
    yield "descend, 10,000 steps", f"{descent} 10000", lambda got: got["point"]["x"], 3
    yield ("regress, 10,000 steps of descent", f"regress {boston} --target medv --features rm --method gd --start 1 "
           "--rate 0.04 --iterations 10000 -o out.xlsx", lambda got: got["intercept"], -34.377040288363766)
    yield "predict, a million rows", "predict heat.xlsx million.csv", lambda got: len(got["predictions"]), 10 ** 6
    yield "regress, a million rows", "regress million.csv --target heatstroke", lambda got: len(got["weights"]), 2
    yield "calc, a million formulas", "calc invoices.xlsx -o out.xlsx", lambda got: len(got["uncalculated"]), 0
    yield "check, a million formulas", "check out.xlsx", lambda got: got["count"], 0
    yield "trace, a million formulas", "trace invoices.xlsx Result!A1", lambda got: got["value"], invoice_total
    yield ("sweep, 1,000 linear programs", f"sweep {SAMPLES / 'product-mix.xlsx'} --over H14=1:1000:1",
           lambda got: sum(case["status"] == "optimal" for case in got), 1000)


def time_one_edit(library: Library, runs: int) -> None:
    """The first edit also builds the index of dependents, so the median leaves it out."""
    book, number = library.call("open", "invoices.xlsx", None), ctypes.c_double()
    library.call("calc", book, None, None)
    prices = itertools.count(1)

    def edit() -> None:
        price = next(prices)
        library.call("set_number", book, "Data!B777", ctypes.c_double(price), None, returns=ctypes.c_bool)
        library.call("get_number", book, "Data!I777", ctypes.byref(number), None, returns=ctypes.c_bool)

    print(f"Changing one input of a million formulas, with a grand total among its dependents: "
          f"{median_time(edit, 20 * runs) * 1e6:.0f} µs\n", flush=True)


def time_job(args: argparse.Namespace, library: Library, job: Job) -> list[str]:
    words = job.line.split()
    output = common.run([args.cellsolve, *words, "--json"], job.status)
    got = [json.loads(line) for line in output.splitlines()] if words[0] == "sweep" else json.loads(output)
    common.check_near(job.title, job.pick(got), job.want, job.tolerance)
    cost = common.measure([args.cellsolve, *words], args.runs, status=job.status)
    inside = median_time(lambda: library.run(words), args.runs)
    return [job.title, f"{cost.seconds:.3f}", f"{inside:.3f}", f"{cost.megabytes:.0f}"]


def time_jobs(args: argparse.Namespace, library: Library, listed: Iterable[Job]) -> None:
    common.print_table(["Job", "Command s", "Library s", "Command MB"], [time_job(args, library, job) for job in listed])


def basics(args: argparse.Namespace, library: Library, rng: random.Random) -> None:
    write_days("days.csv", 1000, rng)
    write_days("million.csv", 10 ** 6, rng)
    invoices = books.invoices(5, rng)
    books.save(invoices, Path("invoices.xlsx"))
    time_jobs(args, library, itertools.starmap(Job, jobs(invoices.answer)))
    time_one_edit(library, args.runs)


def main() -> None:
    options = common.parser(__doc__)
    options.add_argument("--only", choices=["basics", *(area.__name__ for area in features.AREAS)])
    args = options.parse_args()
    library = Library(args.cellsolve.parent / ".libs/libcellsolve.so")
    areas = [area for area in features.AREAS if args.only in (None, area.__name__)]
    with tempfile.TemporaryDirectory() as temporary:
        os.chdir(temporary)
        if args.only in (None, "basics"):
            basics(args, library, random.Random(args.seed))
        if areas:
            time_jobs(args, library, (job for area in areas for job in area(random.Random(args.seed))))


if __name__ == "__main__":
    main()

#!/usr/bin/python3
"""Time the Python package: an edit and a read against the same from C, and a million cells each way."""
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import common

SOURCE = Path(__file__).resolve().parents[2] / "src"
TURNS = 50_000
MOST_EXTRA_MICROSECONDS = 10
MOST_MILLISECONDS = 50

C_LOOP = r"""
#include <cellsolve.h>
#include <stdio.h>
#include <time.h>

int main(void) {
    CellsolveBook *book = cellsolve_book_new();
    cellsolve_set(book, "B1", "=A1*2+1", NULL);
    double result = 0;
    struct timespec began, ended;
    clock_gettime(CLOCK_MONOTONIC, &began);
    for (int i = 0; i < TURNS; i++) {
        cellsolve_set_number(book, "A1", i, NULL);
        cellsolve_get_number(book, "B1", &result, NULL);
    }
    clock_gettime(CLOCK_MONOTONIC, &ended);
    printf("%.9f\n", ended.tv_sec - began.tv_sec + (ended.tv_nsec - began.tv_nsec) / 1e9);
    return result != 2 * TURNS - 1;
}
"""


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def time_one_cell(cellsolve: Any, library: Path, runs: int) -> None:
    book = cellsolve.Book()
    book["B1"] = cellsolve.Formula("=A1*2+1")

    def loop() -> None:
        for i in range(TURNS):
            book["A1"] = i
            result = book["B1"]
        common.check_near("the last result", result, 2 * TURNS - 1, 0)

    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "loop.c"), Path(folder, "loop")
        source.write_text(C_LOOP)
        common.run(["cc", "-O2", f"-DTURNS={TURNS}", f"-I{SOURCE / 'api'}", source, library,
                    f"-Wl,-rpath,{library.parent}", "-o", program])
        pairs = [(float(common.run([program])), timed(loop)[0]) for _ in range(runs)]
    from_c, from_python = (statistics.median(seconds) / TURNS * 1e6 for seconds in zip(*pairs))
    extra = from_python - from_c
    common.print_table(["Set an input and read a result", "From C", "From Python", "More", "Target"],
                       [["One formula", f"{from_c:.1f} µs", f"{from_python:.1f} µs", f"{extra:.1f} µs",
                         f"{MOST_EXTRA_MICROSECONDS} µs: {'met' if extra <= MOST_EXTRA_MICROSECONDS else 'missed'}"]])


def time_moves(cellsolve: Any, name: str, values: Any, reader: str, runs: int) -> list[str]:
    """Into a new workbook, and out of it."""
    times = []
    for _ in range(runs):
        with cellsolve.Book() as book:
            seconds_in, _ = timed(lambda: book.write("A1", values))
            seconds_out, back = timed(getattr(book, reader))
        same = back.equals(values) if reader == "frame" else (back == values).all() if reader == "array" else back == values
        if not same:
            sys.exit(f"{name}: the cells came back changed")
        times.append((seconds_in * 1000, seconds_out * 1000))
    medians = [statistics.median(each) for each in zip(*times)]
    return [name, *(f"{each:.0f} ms" for each in medians), "met" if max(medians) < MOST_MILLISECONDS else "missed"]


def main() -> None:
    options = common.parser(__doc__)
    options.add_argument("--library", type=Path, help="libcellsolve.so (default: in .libs beside the program)")
    arguments = options.parse_args()
    library = (arguments.library or arguments.cellsolve.parent / ".libs" / "libcellsolve.so").resolve()
    os.environ["CELLSOLVE_LIBRARY"] = str(library)
    sys.path.insert(0, str(SOURCE / "python"))
    import cellsolve
    import numpy
    import pandas

    time_one_cell(cellsolve, library, arguments.runs)
    numbers = numpy.random.default_rng(arguments.seed).random((100_000, 10))
    frame = pandas.DataFrame(numbers, columns=list("abcdefghij"))
    worded = frame.assign(a=random.Random(arguments.seed).choices(["north", "south", "east", "west"], k=len(frame)))
    cases = [("An array, 100,000 by 10", numbers, "array"),
             ("An array, 1,000 by 1,000", numbers.reshape(1000, 1000), "array"),
             ("A frame of numbers, 100,000 by 10", frame, "frame"),
             ("The same, with one column of text", worded, "frame"),
             ("Lists of numbers, 1,000 by 1,000", numbers.reshape(1000, 1000).tolist(), "rows"),
             ("Lists, 100,000 by 10, with one column of text", worded.to_numpy().tolist(), "rows")]
    common.print_table(["A million cells", "In", "Out", f"Under {MOST_MILLISECONDS} ms"],
                       (time_moves(cellsolve, *case, arguments.runs) for case in cases))


if __name__ == "__main__":
    main()

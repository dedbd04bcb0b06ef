#!/usr/bin/python3
"""Time `solve` on a transportation plan beside glpsol, on a large portfolio, as models grow,
and beside the engines' own time.

Needs Debian's python3-xlsxwriter, glpk-utils and time.
"""
import argparse
import math
import os
import random
import re
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_col_to_name, xl_range_abs

import common

AT_MOST, EQUAL, AT_LEAST, INTEGER = 1, 2, 3, 4
Numbers = list[float]
Matrix = list[Numbers]


def store_model(book: xlsxwriter.Workbook, variables: str, *constraints: tuple[str, int, str]) -> None:
    """Minimise Model!A1 over non-negative variables."""
    names: dict[str, object] = {"opt": "Model!$A$1", "adj": f"Model!{variables}", "typ": 2, "num": len(constraints)}
    for k, (left, relation, right) in enumerate(constraints, 1):
        names |= {f"lhs{k}": f"Model!{left}", f"rel{k}": relation, f"rhs{k}": right}
    for name, formula in names.items():
        book.define_name(f"Model!solver_{name}", f"={formula}")


def transport_book(path: Path, costs: Matrix, supply: Numbers, demand: Numbers) -> None:
    n = len(supply)
    flows = xl_range_abs(2, 2, n + 1, n + 1)
    with xlsxwriter.Workbook(path) as book:
        model, prices = book.add_worksheet("Model"), book.add_worksheet("Costs")
        model.write_row(0, 0, [f"=SUMPRODUCT({flows},Costs!{xl_range_abs(0, 0, n - 1, n - 1)})", None, *demand])
        model.write_row(1, 2, [f"=SUM({xl_range_abs(2, j, n + 1, j)})" for j in range(2, n + 2)])
        for i in range(n):
            model.write_row(i + 2, 0, [supply[i], f"=SUM({xl_range_abs(i + 2, 2, i + 2, n + 1)})", *[0] * n])
            prices.write_row(i, 0, costs[i])
        store_model(book, flows,
                    (xl_range_abs(2, 1, n + 1, 1), AT_MOST, f"Model!{xl_range_abs(2, 0, n + 1, 0)}"),
                    (xl_range_abs(1, 2, 1, n + 1), AT_LEAST, f"Model!{xl_range_abs(0, 2, 0, n + 1)}"))


def transport_text(costs: Matrix, supply: Numbers, demand: Numbers) -> Iterator[str]:
    """The same problem in the CPLEX LP format."""
    places = range(len(supply))
    yield "Minimize\n" + "\n".join(f" + {costs[i][j]:g} x{i}_{j}" for i in places for j in places) + "\nSubject To"
    for i in places:
        yield "".join(f" + x{i}_{j}" for j in places) + f" <= {supply[i]:g}"
    for j in places:
        yield "".join(f" + x{i}_{j}" for i in places) + f" >= {demand[j]:g}"
    yield "End\n"


def transport(args: argparse.Namespace, folder: Path) -> None:
    rng, n = random.Random(args.seed), 100
    supply, demand, *costs = ([float(rng.randint(low, high)) for _ in range(n)]
                              for low, high in [(60, 160), (50, 130)] + [(1, 1000)] * n)
    book, text, answer = folder / "transport.xlsx", folder / "transport.lp", folder / "transport.txt"
    transport_book(book, costs, supply, demand)
    text.write_text("\n".join(transport_text(costs, supply, demand)))
    ours, theirs = [args.cellsolve, "solve", book], ["glpsol", "--lp", text]
    common.run([*theirs, "-w", answer])
    optimum = float(re.findall(r"^s bas .* (\S+)$", answer.read_text(), re.MULTILINE)[0])
    common.check_near("transportation", common.ask(ours)["objective"], optimum, 1e-12)
    rows = []
    for name, mine, other in (("Read and solve", ours, theirs),
                              ("And write the answer", [*ours, "-o", folder / "out.xlsx"], [*theirs, "-w", answer])):
        times = [common.median_seconds(command, args.runs) for command in (mine, other)]
        rows.append([name, *(f"{1000 * t:.0f} ms" for t in times), f"{times[0] / times[1]:.2f}"])
    common.print_table(["100×100 transportation", "cellsolve", "glpsol", "Ratio"], rows)


def portfolio_book(path: Path, covariance: Matrix, returns: Numbers) -> None:
    n = len(returns)
    shares = xl_range_abs(1, 0, n, 0)
    with xlsxwriter.Workbook(path) as book:
        model, risks = book.add_worksheet("Model"), book.add_worksheet("Covariance")
        matrix = f"Covariance!{xl_range_abs(0, 0, n - 1, n - 1)}"
        model.write_array_formula("A1", f"=MMULT(MMULT(TRANSPOSE({shares}),{matrix}),{shares})")
        model.write_row(0, 1, [f"=SUM({shares})", f"=SUMPRODUCT({shares},B2:B{n + 1})"])
        for i in range(n):
            model.write_row(i + 1, 0, [1 / n, returns[i]])
            risks.write_row(i, 0, covariance[i])
        store_model(book, shares, ("$B$1", EQUAL, "1"), ("$C$1", AT_LEAST, "0.09"))


def check_portfolio(answer: dict[str, Any], covariance: Matrix, returns: Numbers) -> None:
    """At the minimum no asset adds less risk than its prices allow, and those held add just that."""
    shares = list(answer["variables"].values())
    budget, income = (row["shadow_price"] for row in answer["constraints"])
    risks = [common.dot(row, shares) for row in covariance]
    slack = [2 * risk - budget - income * gain for risk, gain in zip(risks, returns)]
    if min(slack) < -1e-9 or abs(common.dot(slack, shares)) > 1e-9 or answer["max_violation"] > 1e-9:
        raise SystemExit("portfolio: the optimality conditions fail")
    common.check_near("portfolio", answer["objective"], common.dot(risks, shares), 1e-9)


def median_of(answers: list[dict[str, Any]], key: str) -> float:
    return float(statistics.median(answer[key] for answer in answers))


def portfolio(args: argparse.Namespace, folder: Path) -> None:
    rng, n = random.Random(args.seed), 1000
    loadings = [[rng.gauss(0.03, 0.06) for _ in range(5)] for _ in range(n)]
    covariance = [[round(common.dot(a, b), 8) for b in loadings] for a in loadings]
    for i in range(n):
        covariance[i][i] += rng.uniform(0.01, 0.06)
    returns = [round(rng.uniform(0.02, 0.12), 6) for _ in range(n)]
    command = [args.cellsolve, "solve", folder / "portfolio.xlsx"]
    portfolio_book(folder / "portfolio.xlsx", covariance, returns)
    answers = [common.ask(command) for _ in range(args.runs)]
    check_portfolio(answers[0], covariance, returns)
    times = [common.median_seconds(command, args.runs), *(median_of(answers, f"{k}_seconds") for k in ("extract", "solve"))]
    common.print_table(["Portfolio", "Whole command", "Extraction", "Solving"],
                       [["1,000 assets, with MMULT", *(f"{t:.2f} s" for t in times)]])


def product_table_book(path: Path, formulas: int) -> float:
    """Minimise a table of x_i x_j (1 + [i = j]) with the x summing to 1; returns the minimum."""
    n = round(formulas ** 0.5)
    shares = xl_range_abs(1, 0, n, 0)
    with xlsxwriter.Workbook(path) as book:
        model = book.add_worksheet("Model")
        model.write_row(0, 0, [f"=SUM({xl_range_abs(1, 2, n, n + 1)})+SUMSQ({shares})", f"=SUM({shares})",
                               *(f"=A{j + 2}" for j in range(n))])
        for row in range(2, n + 2):
            model.write_row(row - 1, 0, [0, None, *(f"=$A{row}*{xl_col_to_name(j + 2)}$1" for j in range(n))])
        store_model(book, shares, ("$B$1", EQUAL, "1"))
    return 1 + 1 / n


def running_total_book(path: Path, formulas: int) -> float:
    """Fit a start and a step to a chain of running totals; returns the least sum of squares."""
    n = formulas // 2
    observed = [round(3 + 0.01 * k + math.sin(k), 3) for k in range(n)]
    with xlsxwriter.Workbook(path) as book:
        model = book.add_worksheet("Model")
        model.write_row(0, 0, [f"=SUMSQ(C2:C{n + 1})", 0, 0])
        for row in range(2, n + 2):
            model.write_row(row - 1, 0, [observed[row - 2], f"=B{row - 1}+$C$1", f"=B{row}-A{row}"])
        store_model(book, "$B$1:$C$1")
    slope, intercept = statistics.linear_regression(range(n), observed)
    return math.fsum((intercept + slope * k - seen) ** 2 for k, seen in enumerate(observed))


def growth(args: argparse.Namespace, folder: Path) -> None:
    layouts: dict[str, Callable[[Path, int], float]] = {"Product table": product_table_book, "Running totals": running_total_book}
    path, rows = folder / "growth.xlsx", []
    for name, write in layouts.items():
        for formulas in (10_000, 40_000, 160_000, 640_000):
            minimum = write(path, formulas)
            answers = [common.ask([args.cellsolve, "solve", path]) for _ in range(args.runs)]
            common.check_near(name, answers[0]["objective"], minimum, 1e-8)
            seconds = median_of(answers, "extract_seconds")
            rows.append([name, f"{formulas:,}", f"{1000 * seconds:.1f} ms", f"{1e9 * seconds / formulas:.0f} ns"])
    common.print_table(["Model", "Formulas", "Extraction", "For each formula"], rows)


def find_engine(args: argparse.Namespace, name: str) -> str | None:
    """Where cellsolve looks for it."""
    chosen = os.environ.get("CELLSOLVE_ENGINES")
    folders = [chosen, f"{chosen}/bin"] if chosen else [str(args.cellsolve.parent / "engines/bin"), *os.get_exec_path()]
    return shutil.which(name, path=os.pathsep.join(folders))


def battery_book(path: Path, hours: int, rng: random.Random) -> None:
    """Charge and discharge against hourly prices, with the level carried from row to row."""
    last = hours + 1
    with xlsxwriter.Workbook(path) as book:
        model = book.add_worksheet("Model")
        model.write_row(0, 0, [f"=SUMPRODUCT(A2:A{last},B2:B{last}-C2:C{last})", None, None, 0])
        for row in range(2, last + 1):
            price = round(60 + 30 * math.sin(row * math.tau / 24) + rng.uniform(-15, 15), 2)
            model.write_row(row - 1, 0, [price, 0, 0, f"=D{row - 1}+0.95*B{row}-C{row}/0.95"])
        flows, levels = f"$B$2:$C${last}", f"$D$2:$D${last}"
        store_model(book, flows, (flows, AT_MOST, "5"), (levels, AT_MOST, "20"), (levels, AT_LEAST, "0"))


def battery(args: argparse.Namespace, folder: Path) -> None:
    path, rows = folder / "battery.xlsx", []
    for hours in (8_760, 87_600):
        battery_book(path, hours, random.Random(args.seed))
        command = [args.cellsolve, "solve", path, "--time-limit", 600]
        answer = common.ask(command)
        if answer["status"] != "optimal":
            raise SystemExit(f"battery: {answer['status']}")
        cost = common.measure(command, args.runs)
        rows.append([f"{hours:,} hours", answer["method"], f"{cost.seconds:.2f} s", f"{cost.megabytes:.0f} MB",
                     f"{1024 * cost.megabytes / hours:.1f} kB"])
    common.print_table(["Battery", "Method", "Whole command", "Largest process", "For each hour"], rows)


def cover_book(path: Path, rng: random.Random, shape: tuple[int, int, int], whole: bool) -> None:
    """The cheapest amounts that meet each need; `shape` counts needs, amounts, and amounts in a need."""
    needs, amounts, each = shape
    cells = f"$A$2:$A${amounts + 1}"
    with xlsxwriter.Workbook(path) as book:
        model = book.add_worksheet("Model")
        model.write(0, 0, f"=SUMPRODUCT({cells},B2:B{amounts + 1})")
        for j in range(amounts):
            model.write_row(j + 1, 0, [0, rng.randint(20, 100)])
        for i in range(needs):
            model.write(i + 1, 2, "=" + "+".join(f"{rng.randint(1, 9)}*A{j + 2}" for j in rng.sample(range(amounts), each)))
        store_model(book, cells, (f"$C$2:$C${needs + 1}", AT_LEAST, "10"), *[(cells, INTEGER, '"integer"')] * whole)


def engines(args: argparse.Namespace, folder: Path) -> None:
    highs = find_engine(args, "highs")
    if not highs:
        print("HiGHS isn't installed, so there is nothing to time beside it.\n")
        return
    book, bare, options = folder / "cover.xlsx", folder / "cover.mps", folder / "highs.options"
    options.write_text(f"mip_rel_gap=0\nthreads=1\nlog_file={folder / 'highs.log'}\n")
    rows = []
    # The length of a search changes by chance with its starting point, so several models say more than one.
    for name, shape, whole, models in (("Linear", (2500, 5000, 8), False, 1), ("Integer", (50, 100, 8), True, 1),
                                       ("Five more integer", (50, 100, 8), True, 5)):
        ours, theirs = [args.cellsolve, "solve", book], [highs, bare, "--options_file", options]
        times = [0.0, 0.0]
        for seed in [args.seed] if models == 1 else range(args.seed + 1, args.seed + 1 + models):
            cover_book(book, random.Random(seed), shape, whole)
            objective = common.ask([*ours, "--export", bare])["objective"]
            optimum = float(re.findall(r"(?:Objective value *:|Primal bound) *(\S+)", common.run(theirs))[-1])
            common.check_near(name, objective, optimum, 1e-8)
            for k, command in enumerate((ours, theirs)):
                times[k] += common.median_seconds(command, max(1, args.runs // models))
        rows.append([f"{name}, {shape[0]:,} by {shape[1]:,}", *(f"{t:.2f} s" for t in times), f"{times[0] / times[1]:.2f}"])
    common.print_table(["Covering", "From the workbook", "HiGHS on the .mps", "Ratio"], rows)


def main() -> None:
    parts = {part.__name__: part for part in (transport, portfolio, growth, battery, engines)}
    options = common.parser(__doc__)
    options.add_argument("--only", choices=parts)
    options.add_argument("--keep", type=Path, help="write the workbooks into this folder")
    args = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in [args.only] if args.only else parts:
            parts[name](args, args.keep or Path(folder))


if __name__ == "__main__":
    main()

#!/usr/bin/python3
"""Time `svm` beside libsvm and liblinear: linear, RBF, and at ten times the size; and its choice
of C and γ beside scikit-learn's grid search.

Needs Debian's libsvm-tools, liblinear-tools, python3-sklearn and time. libsvm takes most of the running time.
To time Intel's oneDAL too, set CELLSOLVE_INTELEX_PYTHON to a Python that has scikit-learn-intelex.
"""
import argparse
import json
import math
import os
import random
import re
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import common
import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.svm import SVC

FEATURES = 20
GAMMA = 1 / FEATURES
INTELEX_PYTHON = os.environ.get("CELLSOLVE_INTELEX_PYTHON")
# Times the fit alone, after one that loads the library.
INTELEX_FIT = """
import json, sys, time
import numpy as np
from sklearnex.svm import SVC
table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
x, t = np.ascontiguousarray(table[:, :-1]), table[:, -1].copy()
SVC().fit(x[:200], t[:200])
times = []
for _ in range(int(sys.argv[2])):
    began = time.perf_counter()
    model = SVC(C=1, gamma=1 / x.shape[1]).fit(x, t)
    times.append(time.perf_counter() - began)
multipliers = np.zeros(len(t))
multipliers[model.support_] = np.abs(model.dual_coef_[0])
print(json.dumps({"times": times, "multipliers": multipliers.tolist(), "intercept": model.intercept_[0]}))
"""


@dataclass
class Data:
    """Two overlapping classes, saved for cellsolve and in libsvm's format."""
    rows: list[list[float]]
    labels: list[int]
    csv: Path
    sparse: Path


def make_data(count: int, seed: int, folder: Path, features: int = FEATURES) -> Data:
    rng = random.Random(seed)
    shift = 0.3 * math.sqrt(FEATURES / features)  # the classes overlap alike for any number of features
    labels = [1] + [rng.choice((1, -1)) for _ in range(count - 1)]  # libsvm calls the first label positive
    rows = [[round(rng.gauss(shift * label, 1), 4) for _ in range(features)] for label in labels]
    data = Data(rows, labels, folder / f"{count}.csv", folder / f"{count}.txt")
    with data.csv.open("w") as csv, data.sparse.open("w") as sparse:
        print(*(f"x{j + 1}" for j in range(features)), "t", sep=",", file=csv)
        for row, label in zip(rows, labels):
            print(*row, label, sep=",", file=csv)
            print(label, *(f"{j}:{value}" for j, value in enumerate(row, 1)), file=sparse)
    return data


def primal_objective(data: Data, weights: list[float], intercept: float) -> float:
    """With C = 1. No line can make it lower than the dual's L."""
    margins = (label * (common.dot(row, weights) + intercept) for row, label in zip(data.rows, data.labels))
    return common.dot(weights, weights) / 2 + math.fsum(max(0, 1 - margin) for margin in margins)


def libsvm_line(model: Path) -> tuple[list[float], float]:
    head, vectors = model.read_text().split("\nSV\n")
    weights = [0.0] * FEATURES
    for line in vectors.splitlines():
        coefficient, *entries = line.split()
        for entry in entries:
            index, value = entry.split(":")
            weights[int(index) - 1] += float(coefficient) * float(value)
    return weights, -float(re.findall(r"^rho (\S+)", head, re.MULTILINE)[0])


def liblinear_line(model: Path) -> tuple[list[float], float]:
    *weights, intercept = map(float, model.read_text().split("\nw\n")[1].split())
    return weights, intercept


def solve_linear(command: common.Command, data: Data) -> tuple[float, float]:
    """L, and the primal objective of the line found, which must agree with it."""
    answer = common.ask(command)
    primal = primal_objective(data, answer["weights"], answer["intercept"])
    common.check_near("the duality gap", primal, answer["objective"], 1e-10)
    return answer["objective"], primal


def timed(command: common.Command) -> tuple[float, str]:
    began = time.perf_counter()
    output = common.run(command)
    return time.perf_counter() - began, output


def linear(args: argparse.Namespace, folder: Path) -> None:
    data, model = make_data(args.rows, args.seed, folder), folder / "model"
    ours = [args.cellsolve, "svm", data.csv, "--C", 1]
    optimum, primal = solve_linear(ours, data)
    results = [("cellsolve svm", common.median_seconds(ours, args.runs), primal)]
    seconds, _ = timed(["svm-train", "-t", 0, data.sparse, model])
    results.append(("svm-train -t 0", seconds, primal_objective(data, *libsvm_line(model))))
    seconds = common.median_seconds(["liblinear-train", "-s", 3, "-B", 1, data.sparse, model], args.runs)
    results.append(("liblinear-train -s 3 -B 1", seconds, primal_objective(data, *liblinear_line(model))))
    common.print_table([f"Linear, {args.rows:,}×{FEATURES}, C = 1", "Time", "Ratio", "Objective's error"],
                       [[name, f"{t:.3f} s", f"{t / results[0][1]:.1f}", f"{abs(value / optimum - 1):.0e}"]
                        for name, t, value in results])


def rbf_command(args: argparse.Namespace, data: Data) -> common.Command:
    return [args.cellsolve, "svm", data.csv, "--C", 1, "--kernel", "rbf", "--gamma", GAMMA]


def rbf(args: argparse.Namespace, folder: Path) -> None:
    data = make_data(args.rows, args.seed, folder)
    answer = common.ask(rbf_command(args, data))
    ours = common.median_seconds(rbf_command(args, data), args.runs)
    rows = [["cellsolve svm (tolerance 1e-8)", f"{ours:.2f} s", "1.0", f"{answer['objective']:.6f}"]]
    for tolerance in ("1e-3", "1e-8"):
        seconds, output = timed(["svm-train", "-g", GAMMA, "-e", tolerance, data.sparse, folder / "model"])
        objective = -float(re.findall(r"obj = (\S+),", output)[0])
        common.check_near("RBF", answer["objective"], objective, 1e-6)
        rows.append([f"svm-train -e {tolerance}", f"{seconds:.2f} s", f"{seconds / ours:.1f}", f"{objective:.6f}"])
    common.print_table([f"RBF, {args.rows:,}×{FEATURES}, C = 1", "Time", "Ratio", "L"], rows)


def worst_miss(data: Data, answer: dict[str, Any]) -> float:
    """By how much a row misses its optimality condition, with C = 1 and γ = 1 / features."""
    x, labels, multipliers = np.array(data.rows), np.array(data.labels), np.array(answer["multipliers"])
    used = multipliers > 0
    vectors, weights = x[used], (multipliers * labels)[used]
    scores = np.concatenate([rbf_kernel(part, vectors) @ weights for part in np.array_split(x, len(x) // 500 + 1)])
    excess = labels * (scores + answer["intercept"]) - 1
    return float(max(excess[used].max(), -excess[multipliers < 1].min()))


def onedal(args: argparse.Namespace, folder: Path) -> None:
    """Our whole command against the peer's fit alone. Both use every core."""
    rows = []
    for count, features in ((args.rows, FEATURES), (args.rows * 5 // 2, FEATURES), (args.rows // 2, 10 * FEATURES)):
        data = make_data(count, args.seed, folder, features)
        command = [args.cellsolve, "svm", data.csv, "--C", 1, "--kernel", "rbf", "--gamma", 1 / features]
        miss = worst_miss(data, common.ask(command))
        if miss > 2e-8:
            raise SystemExit(f"a row misses its condition by {miss}")
        ours = common.median_seconds(command, args.runs)
        row = [f"{count:,}×{features}", f"{ours:.2f} s", f"{miss:.0e}"]
        if INTELEX_PYTHON:
            peer = json.loads(common.run([INTELEX_PYTHON, "-c", INTELEX_FIT, data.csv, min(args.runs, 3)]))
            theirs = statistics.median(peer["times"])
            row += [f"{theirs:.2f} s", f"{worst_miss(data, peer):.0e}", f"{theirs / ours:.1f}"]
        rows.append(row)
    headers = ["RBF, C = 1", "cellsolve svm", "Worst miss", "oneDAL's fit", "Worst miss", "Ratio"]
    common.print_table(headers[:len(rows[0])], rows)
    if not INTELEX_PYTHON:
        print("oneDAL was not timed: CELLSOLVE_INTELEX_PYTHON is not set.\n")


def usage(command: common.Command, runs: int) -> list[str]:
    """The time and the peak memory of a command that must find an optimum."""
    answer = common.ask(command)
    if answer["status"] != "optimal" or answer["gap"] > 1e-7:
        raise SystemExit(f"{answer['status']} with a gap of {answer['gap']}")
    seconds, megabytes = common.measure(command, runs)
    return [f"{seconds:.3f} s", f"{megabytes:.0f} MB"]


def growth(args: argparse.Namespace, folder: Path) -> None:
    small, usual, large = (make_data(count, args.seed, folder) for count in (args.rows // 10, args.rows, args.rows * 10))
    rows = []
    for data in (usual, large):
        command = [args.cellsolve, "svm", data.csv, "--C", 1]
        solve_linear(command, data)
        rows.append(["Linear", f"{len(data.rows):,}", *usage(command, args.runs)])
    for data in (small, usual):
        rows.append(["RBF", f"{len(data.rows):,}", *usage(rbf_command(args, data), args.runs)])
    workbook = [*rbf_command(args, usual), "-o", folder / "model.xlsx"]
    rows.append(["RBF, with its workbook", f"{len(usual.rows):,}", *usage(workbook, 1)])
    common.print_table(["Kernel", "Rows", "Time", "Peak memory"], rows)


def tuning(args: argparse.Namespace, folder: Path) -> None:
    """Both sides use every core, and the same grid and folds."""
    data = make_data(args.rows // 10, args.seed, folder)
    folds = [row % 5 for row in range(len(data.rows))]
    lines = data.csv.read_text().splitlines()
    data.csv.write_text("".join(f"{fold},{line}\n" for fold, line in zip(["fold", *folds], lines)))
    command = [args.cellsolve, "svm", data.csv, "--kernel", "rbf", "--C", "auto", "--gamma", "auto", "--fold-column", "fold"]
    answer = common.ask(command)
    ours = common.median_seconds(command, args.runs)
    grid = {key: answer["grid"][key] for key in ("C", "gamma")}
    began = time.perf_counter()
    search = GridSearchCV(SVC(), grid, cv=PredefinedSplit(folds), n_jobs=-1).fit(np.array(data.rows), data.labels)
    theirs = time.perf_counter() - began
    for setting, accuracy in zip(search.cv_results_["params"], search.cv_results_["mean_test_score"]):
        found = answer["grid"]["accuracy"][grid["gamma"].index(setting["gamma"])][grid["C"].index(setting["C"])]
        common.check_near(f"the accuracy at {setting}", found, accuracy, 0.005)
    common.print_table([f"Choosing C and γ, {len(folds):,}×{FEATURES}", "Time", "Ratio", "Best accuracy"],
                       [["cellsolve svm", f"{ours:.2f} s", "1.0", f"{answer['cv_accuracy']:.4f}"],
                        ["GridSearchCV", f"{theirs:.2f} s", f"{theirs / ours:.1f}", f"{search.best_score_:.4f}"]])


def main() -> None:
    parts = {part.__name__: part for part in (linear, rbf, onedal, growth, tuning)}
    options = common.parser(__doc__)
    options.add_argument("--only", choices=parts)
    options.add_argument("--rows", type=int, default=20_000)
    args = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in [args.only] if args.only else parts:
            parts[name](args, Path(folder))


if __name__ == "__main__":
    main()

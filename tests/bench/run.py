#!/usr/bin/python3
"""Run the benchmarks, or those that are named: run.py CELLSOLVE [NAME]..."""
import subprocess
import sys
from pathlib import Path

BENCHMARKS = ("recalculation", "shapes", "commands", "svm", "solver", "quadratic", "simulation", "diff", "python")


def main() -> None:
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(BENCHMARKS):
        sys.exit(f"{__doc__}\nThe names: {', '.join(BENCHMARKS)}")
    for name in sys.argv[2:] or BENCHMARKS:
        print(f"## {name}\n", flush=True)
        subprocess.run([sys.executable, "-B", Path(__file__).with_name(f"{name}.py"), sys.argv[1]], check=True)


if __name__ == "__main__":
    main()

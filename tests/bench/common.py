"""What the benchmarks share: options, timing, checks and Markdown tables."""
import argparse
import json
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

Command = Sequence[object]


def parser(description: str | None) -> argparse.ArgumentParser:
    """With the options that every benchmark takes."""
    options = argparse.ArgumentParser(description=description)
    options.add_argument("cellsolve", type=lambda text: Path(text).resolve())
    options.add_argument("--runs", type=int, default=5, help="times each command is run; the median counts")
    options.add_argument("--seed", type=int, default=1, help="of the generated data")
    return options


def run(command: Command, status: int = 0) -> str:
    """The command's output. Another exit status ends the benchmark."""
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode != status:
        sys.exit(f"{command[0]} exited with {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def ask(command: Command) -> dict[str, Any]:
    """The JSON results of a cellsolve command."""
    results: dict[str, Any] = json.loads(run([*command, "--json"]))
    return results


def median_seconds(command: Command, runs: int) -> float:
    """Wall time of the whole process."""
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        run(command)
        times.append(time.perf_counter() - began)
    return statistics.median(times)


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # 0 if the command was stopped


def measure(command: Command, runs: int, limit: float = 3600, may_fail: bool = False, status: int = 0) -> Cost:
    """Median wall time and peak memory. A command that is stopped at the limit costs the limit, and one
    that may fail and does takes for ever."""
    words = ["time", "-f", "%M", "timeout", "-s", "KILL", str(limit), *map(str, command)]
    costs = []
    for _ in range(runs):
        began = time.perf_counter()
        done = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
        seconds = time.perf_counter() - began
        if seconds >= limit:
            return Cost(limit, 0)
        if done.returncode and may_fail:
            return Cost(math.inf, 0)
        if done.returncode != status:
            sys.exit(f"{command[0]} exited with {done.returncode}: {done.stderr.strip()}")
        costs.append(Cost(seconds, int(done.stderr.split()[-1]) / 1024))
    return Cost(*map(statistics.median, zip(*costs)))


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    return math.fsum(x * y for x, y in zip(a, b))


def check_near(what: str, got: float, want: float, tolerance: float) -> None:
    """A wrong answer ends the benchmark, since its time would mean nothing."""
    if not math.isclose(got, want, rel_tol=tolerance):
        sys.exit(f"{what}: got {got}, want {want}")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is aligned left and the others right."""
    for cells in (headings, ["---"] + ["---:"] * (len(headings) - 1), *rows):
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    print()

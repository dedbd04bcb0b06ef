#!/usr/bin/python3
"""Time `simulate` beside the same model in numpy and in a LibreOffice loop, and measure its memory."""
import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import xlsxwriter
from common import ask, measure, median_seconds, parser, print_table, run

YEARS, RESULT = 10, "B10"

# It draws with numpy's own samplers, which are quicker than inverse distributions, and ranks nothing.
IN_NUMPY = """
import json, sys
import numpy as np
n = int(sys.argv[1])
rng = np.random.default_rng(1)
price, cost = rng.normal(50, 4, n), rng.normal(30, 3, n)
units, growth = rng.lognormal(7, 0.25, n), rng.normal(0.04, 0.02, n)
fixed, rate = rng.uniform(8000, 12000, n), rng.triangular(0.06, 0.08, 0.1, n)
outlay, life = np.where(rng.random(n) < 0.2, 75000, 60000), rng.integers(7, 11, n)
total = np.zeros(n)
for year in range(1, 11):
    units = units * (1 + growth + rng.normal(0, 0.05, n))
    margin = np.minimum(units, 1800) * (price - cost) - fixed
    taxed = np.where(margin > 0, margin * 0.75, margin)
    total += np.where(year <= life, taxed / (1 + rate) ** year, 0)
value = total - outlay
print(json.dumps([value.mean(), value.std(ddof=1), *np.percentile(value, [0, 1, 5, 10, 25, 50, 75, 90, 95, 99, 100])]))
"""


def write_model(path: Path) -> None:
    """A project's present value in 50 formulas, of which 18 are random."""
    first = ["=NORMINV(RAND(),50,4)", "=NORMINV(RAND(),30,3)", "=LOGINV(RAND(),7,0.25)", "=NORMINV(RAND(),0.04,0.02)",
             "=8000+4000*RAND()", "=0.06+0.02*(RAND()+RAND())", "=IF(RAND()<0.2,75000,60000)", "=RANDBETWEEN(7,10)",
             f"=SUM(H1:H{YEARS})", "=B9-B7"]
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column("B1", first)
        for row in range(1, YEARS + 1):
            before = f"E{row - 1}" if row > 1 else "B3"
            sheet.write_row(f"D{row}", [row, f"={before}*(1+$B$4+NORMINV(RAND(),0,0.05))", f"=MIN(E{row},1800)*($B$1-$B$2)-$B$5",
                                        f"=IF(F{row}>0,F{row}*0.75,F{row})", f"=IF(D{row}<=$B$8,G{row}/(1+$B$6)^D{row},0)"])


def check_mean(peer: str, mean: float, trials: int, ours: dict[str, float]) -> None:
    """A different model ends the benchmark, since its time would mean nothing."""
    if abs(mean - ours["mean"]) > 5 * math.hypot(ours["standard_error"], ours["sd"] / math.sqrt(trials)):
        sys.exit(f"{peer} gives a mean of {mean}, and cellsolve {ours['mean']}")


def loop_in_libreoffice(book: Path, trials: int) -> tuple[float, float, float]:
    """The mean, the seconds of a Basic macro's loop alone, and those with starting up and loading."""
    import uno
    from com.sun.star.connection import NoConnectException

    started = time.perf_counter()
    pipe = f"pipe,name={book.parent.name};urp;"
    office = subprocess.Popen(["soffice", f"-env:UserInstallation={(book.parent / 'profile').as_uri()}", "--headless",
                               f"--accept={pipe}"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    while True:
        try:
            context = resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext")
            break
        except NoConnectException:
            if office.poll() is not None:
                sys.exit("LibreOffice didn't start")
            time.sleep(0.02)
    create = context.ServiceManager.createInstanceWithContext
    desktop = create("com.sun.star.frame.Desktop", context)
    try:
        document = desktop.loadComponentFromURL(book.as_uri(), "_blank", 0, ())
        libraries = create("com.sun.star.script.ApplicationScriptLibraryContainer", context)
        libraries.loadLibrary("Standard")
        libraries.getByName("Standard").insertByName("Trials", f"""
            Function Mean(book, trials)
                cell = book.Sheets(0).getCellRangeByName("{RESULT}")
                For trial = 1 To trials
                    book.calculateAll()
                    total = total + cell.Value
                Next
                Mean = total / trials
            End Function""")
        scripts = create("com.sun.star.script.provider.MasterScriptProviderFactory", context).createScriptProvider("")
        macro = scripts.getScript("vnd.sun.star.script:Standard.Trials.Mean?language=Basic&location=application")
        began = time.perf_counter()
        mean = macro.invoke((document, trials), (), ())[0]
        ended = time.perf_counter()
        libraries.getByName("Standard").removeByName("Trials")
        document.close(True)
    finally:
        desktop.terminate()
        office.wait()
    return mean, ended - began, ended - started


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--trials", type=int, default=1_000_000, help="beside numpy; LibreOffice gets a hundredth")
    given = options.parse_args()
    many, few = given.trials, given.trials // 100
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder) / "project.xlsx"
        write_model(book)
        simulate = [given.cellsolve, "simulate", book, "--get", RESULT, "--seed", given.seed, "--trials"]
        ours = ask([*simulate, many])["outputs"][RESULT]
        numpy = [sys.executable, "-c", IN_NUMPY, many]
        check_mean("numpy", json.loads(run(numpy))[0], many, ours)
        loop_in_libreoffice(book, 1)  # the first start makes the profile
        mean, looped, whole = loop_in_libreoffice(book, few)
        check_mean("LibreOffice", mean, few, ours)
        in_numpy = median_seconds(numpy, given.runs)
        cases = [(f"{many:,} trials, beside numpy", [*simulate, many], in_numpy),
                 ("The same on one thread", ["env", "CELLSOLVE_THREADS=1", *simulate, many], in_numpy),
                 (f"{few:,} trials, beside LibreOffice from its start", [*simulate, few], whole),
                 ("The same beside its loop alone", [*simulate, few], looped),
                 ("And with --recalculate", [*simulate, few, "--recalculate"], looped)]
        timed = [(name, median_seconds(command, given.runs), peer) for name, command, peer in cases]
        opening = median_seconds([given.cellsolve, "calc", book], given.runs)
        timed.insert(4, ("Both without starting and loading", max(timed[3][1] - opening, 1e-3), looped))
        print_table(["A model of 50 formulas", "cellsolve (s)", "Peer (s)", "Times as fast"],
                    [[name, f"{seconds:.3f}", f"{peer:.3f}", f"{peer / seconds:.1f}"] for name, seconds, peer in timed])
        costs = [(trials, measure([*simulate, trials], 1)) for trials in (few, many, 10 * many)]
        print_table(["Trials", "Seconds", "Peak memory (MB)", "Of which the output's values"],
                    [[f"{trials:,}", f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}", f"{8 * trials / 2**20:.0f}"]
                     for trials, cost in costs])


if __name__ == "__main__":
    main()

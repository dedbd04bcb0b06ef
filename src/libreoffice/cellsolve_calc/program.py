"""Solves a copy of the document with the cellsolve program."""
from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Any, Callable, NamedTuple

from . import Refusal
from .export import export

COPY, SOLVED = "document.xlsx", "solved.xlsx"
EXITS_WITH_RESULT = (0, 3, 4)
TRIALS = 1000
MOST_PROBED = 10_000  # variables; more might not fit on a command line
# What to do here, where the program names one of its options.
ADVICE = {"give --overwrite-formulas if that is meant": "put a number there, or leave the cell out",
          "--time-limit sets another": "Edit Model sets another"}


class Probe(NamedTuple):
    """A point beside the answer: the variables that differ, and what --get gives there."""
    variables: dict[str, float]
    cells: dict[str, Any]


def reword(text: str) -> str:
    for old, new in ADVICE.items():
        text = text.replace(old, new)
    return text


def find_program() -> str:
    """A desktop's PATH often lacks the folder that cellsolve was installed in."""
    installed = os.fsdecode(Path(__file__).with_name("bindir").read_bytes())
    folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    program = shutil.which("cellsolve", path=os.pathsep.join([*folders, installed]))
    if not program:
        raise Refusal(f"The program cellsolve is neither on the PATH nor in {installed}. "
                      "Install it with `make install`.")
    return program


def heed_interrupts() -> None:
    """The program ignores SIGINT if it inherits that, as from a LibreOffice in the background."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Run:
    def __init__(self, context: Any, document: Any) -> None:
        """Copies the document as it is now, to a private folder that lasts until the run ends."""
        self.program = find_program()
        self.folder = tempfile.TemporaryDirectory(prefix="cellsolve-calc-",
                                                  ignore_cleanup_errors=True)
        self.result: dict[str, Any] = {}
        self.probe: Probe | None = None
        self.failure: Exception | None = None
        self.lock = threading.Lock()  # for the next four
        self.process: subprocess.Popen[str] | None = None
        self.searching = self.stopped = self.killed = False
        self.sheets = export(context, document, Path(self.folder.name, COPY))

    def start(self, sheet: str, seconds: int, names: list[str], probes: bool,
              on_end: Callable[[], None]) -> None:
        """Calls on_end from another thread, when there is a result or a failure."""
        def work() -> None:
            try:
                options = [f"--sheet={sheet}", *(f"--get={name}" for name in names)]
                self.solve([*options, f"--time-limit={seconds}"])
                if probes and names and self.has_answer() and not self.over_trials():
                    self.calculate_probe(options)
            except Exception as error:
                self.failure = error
            self.folder.cleanup()
            on_end()

        threading.Thread(target=work, daemon=True).start()

    def solve(self, options: list[str]) -> None:
        """LibreOffice draws anew after each change, so an answer for one draw is of no use."""
        self.result = self.call("solve", COPY, "-o", SOLVED, *options)
        if "summary" not in self.result:
            raise Refusal(f"{self.program} is older than this extension.")
        notes = self.result.get("notes", [])
        if not self.stopped and any("draws random numbers" in note for note in notes):
            # Without --get, as LibreOffice's cells will hold other draws.
            options = [each for each in options if not each.startswith("--get=")]
            self.result = self.call("solve", COPY, f"--trials={TRIALS}", *options)

    def calculate_probe(self, options: list[str]) -> None:
        """A factor that the two programs calculate differently doesn't show at the answer if its
        variable is 0 there, though it may be why that is 0."""
        zeros = [cell for cell, value in self.result["variables"].items() if value == 0]
        moved = dict.fromkeys(zeros[:MOST_PROBED], 1.0)
        if moved:
            report = self.call("calc", SOLVED, f"--locale={self.result['locale']}", *options,
                               *(f"--set={cell}=1" for cell in moved))
            self.probe = Probe(moved, report["cells"])

    def call(self, command: str, *options: str) -> dict[str, Any]:
        words = [word.encode() for word in (command, "--json", *options)]
        with self.lock:
            if self.killed:
                raise Refusal("The run was cancelled.")
            self.process = process = subprocess.Popen(
                [os.fsencode(self.program), *words], cwd=self.folder.name, stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", errors="replace",
                preexec_fn=heed_interrupts)
            self.searching = command == "solve"
            self.pass_on_stop()
        output, errors = process.communicate()
        if process.returncode in EXITS_WITH_RESULT:
            return dict(json.loads(output))
        if process.returncode == -signal.SIGINT:
            raise Refusal("The run was stopped before it had an answer.")
        message = errors.strip().removeprefix("cellsolve: ").removeprefix(f"{COPY}: ")
        raise Refusal(reword(message) or f"{self.program} ended with status {process.returncode}.")

    def pass_on_stop(self) -> None:
        if self.stopped and self.searching and self.process:
            self.process.send_signal(signal.SIGINT)

    def stop(self) -> None:
        """The program answers with the best point so far."""
        with self.lock:
            self.stopped = True
            self.pass_on_stop()

    def kill(self) -> None:
        with self.lock:
            self.killed = True
            if self.process:
                self.process.kill()
        self.folder.cleanup()  # now, since LibreOffice may be about to exit

    def has_answer(self) -> bool:
        return bool(self.result["variables"]) and "message" not in self.result

    def over_trials(self) -> bool:
        return bool(self.result.get("trials"))

    def text(self) -> str:
        notes = map(reword, self.result.get("notes", []))
        return "\n\n".join([self.result["summary"].rstrip(), *notes])

"""One run of `cellsolve solve --json` on a copy of the document."""
from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Any, Callable

from . import Refusal
from .export import export

COPY = "document.xlsx"
EXITS_WITH_RESULT = (0, 3, 4)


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
        self.folder = tempfile.TemporaryDirectory(prefix="cellsolve-calc-")
        self.output = self.errors = ""
        self.sheets = export(context, document, Path(self.folder.name, COPY))

    def start(self, options: list[str], on_end: Callable[[], None]) -> None:
        """Calls on_end from another thread."""
        words = [word.encode() for word in ("solve", COPY, "--json", *options)]
        self.process = subprocess.Popen(
            [os.fsencode(self.program), *words], cwd=self.folder.name, stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", errors="replace",
            preexec_fn=heed_interrupts)
        threading.Thread(target=self.wait, args=(on_end,), daemon=True).start()

    def wait(self, on_end: Callable[[], None]) -> None:
        self.output, self.errors = self.process.communicate()
        self.folder.cleanup()
        on_end()

    def stop(self) -> None:
        """The program answers with the best point so far."""
        self.process.send_signal(signal.SIGINT)

    def kill(self) -> None:
        self.process.kill()
        self.folder.cleanup()  # now, since LibreOffice may be about to exit

    def result(self) -> dict[str, Any]:
        code = self.process.returncode
        if code in EXITS_WITH_RESULT:
            result: dict[str, Any] = json.loads(self.output)
            if "summary" not in result:
                raise Refusal(f"{self.program} is older than this extension.")
            return result
        if code == -signal.SIGINT:
            raise Refusal("The run was stopped before it had an answer.")
        message = self.errors.strip().removeprefix("cellsolve: ").removeprefix(f"{COPY}: ")
        raise Refusal(message or f"{self.program} ended with status {code}.")

"""Runs Paceproof's jobs, and loads their runs as rows.

    run = paceproof.run("compare", "change.yaml", max_pairs=8)
    frame = pandas.DataFrame(run.requests())

Every figure comes from the `paceproof` command, so it is the one that the reports show.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Union

__all__ = ["PaceproofError", "Row", "Run", "load", "run"]

LAUNCHER = Path(__file__).parent / "release" / "bin" / "paceproof"

Row = dict[str, Union[str, int, float, None]]
"""A column's name to its value. What was not measured is None."""


class PaceproofError(RuntimeError):
    """The command gave no result. A verdict, however bad, is a result."""

    def __init__(self, message: str, exit_status: int) -> None:
        super().__init__(message)
        self.exit_status = exit_status


@dataclass(frozen=True)
class Run:
    """A run's result. `exit_status` is that of the job, and None for a run that was loaded."""

    result: dict[str, Any]
    exit_status: int | None = None

    @property
    def directory(self) -> Path:
        if not self.result.get("run_dir"):
            raise PaceproofError("This result has no run: nothing was measured.", 2)
        return Path(self.result["run_dir"])

    @property
    def verdict(self) -> str | None:
        """Such as "faster", or an ablation's outcome."""
        return self.result.get("verdict") or self.result.get("outcome")

    def pairs(self) -> list[Row]:
        """A row for each pair of launches."""
        return self._rows("pairs")

    def requests(self) -> list[Row]:
        """A row for each timed request."""
        return self._rows("requests")

    def _rows(self, table: str) -> list[Row]:
        output, _ = _call(["export", str(self.directory), table, "--json"], progress=False)
        # Only a line feed ends a row: an answer can hold the other characters at which splitlines would cut.
        return [json.loads(line) for line in output.split("\n") if line]


def run(job: str, *arguments: str | os.PathLike[str], progress: bool = True, **flags: object) -> Run:
    """Runs a job, such as "compare" or "bench", to its end.

    A keyword is a flag: `max_pairs=8` is `--max-pairs=8`, `quick=True` is `--quick`, a list repeats the flag, and None
    or False leaves it out. With `progress`, what the command says goes to standard error as it comes.
    """
    words = [job, *(os.fspath(each) for each in arguments), "--json"]
    for name, given in flags.items():
        flag = "--" + name.replace("_", "-")
        for value in given if isinstance(given, (list, tuple)) else [given]:
            if value is not None and value is not False:
                words.append(flag if value is True else f"{flag}={json.dumps(value) if isinstance(value, dict) else value}")
    output, status = _call(words, progress)
    return Run(json.loads(output), status)


def load(directory: str | os.PathLike[str]) -> Run:
    """A past run, by its folder or its id. Its result is computed again from its evidence."""
    with tempfile.TemporaryDirectory() as scratch:
        # With a report named, none is written into the run's own folder, which may be read-only.
        output, _ = _call(["report", os.fspath(directory), "--json", "--markdown", f"{scratch}/report.md"], progress=False)
    return Run(json.loads(output))


def _call(words: list[str], progress: bool) -> tuple[str, int]:
    said: list[str] = []
    with tempfile.TemporaryFile() as output:
        command = ["bash", str(LAUNCHER), *words]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE, encoding="utf-8") as process:
            assert process.stderr is not None
            try:
                for line in process.stderr:
                    said.append(line)
                    if progress:
                        sys.stderr.write(line)
            except KeyboardInterrupt:
                # A notebook interrupts only Python. On TERM, Paceproof stops its engines and says how to resume.
                process.terminate()
                sys.stderr.write(process.communicate()[1])
                raise
        output.seek(0)
        text = output.read().decode("utf-8")
    if process.returncode != 0 and not text.strip():
        raise PaceproofError("".join(said[-20:]).strip(), process.returncode)
    return text, process.returncode

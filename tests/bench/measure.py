"""Times whole processes, in turns."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


class BenchError(Exception):
    """A command failed or gave a wrong answer. A missed target is not one."""


@dataclass(frozen=True)
class Sample:
    seconds: float
    peak_bytes: int

    def then(self, later: "Sample") -> "Sample":
        """Two commands, one after the other."""
        return Sample(self.seconds + later.seconds, max(self.peak_bytes, later.peak_bytes))


@dataclass(frozen=True)
class Series:
    samples: list[Sample]

    @property
    def median(self) -> float:
        return statistics.median(sample.seconds for sample in self.samples)

    @property
    def peak_bytes(self) -> int:
        return max(sample.peak_bytes for sample in self.samples)


Step = Callable[[], Sample]


def timed(
    command: Sequence[str | Path], environment: Mapping[str, str], stdin: str = "", status_wanted: int = 0
) -> tuple[Sample, Any]:
    """Runs a command that prints JSON, from before it starts until it has ended.

    A child's peak memory is never below its parent's, so this process imports no peer and reads no table.
    """
    # Files rather than pipes, so that the child never waits for us.
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        given.write(stdin.encode())
        given.seek(0)
        started = time.perf_counter()
        with subprocess.Popen(command, env=environment, stdin=given, stdout=out, stderr=errors) as child:
            try:
                _, status, usage = os.wait4(child.pid, 0)
            except BaseException:
                child.kill()
                raise
            seconds = time.perf_counter() - started
            child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != status_wanted:
            errors.seek(0)
            said = errors.read().decode(errors="replace")
            raise BenchError(f"{shlex.join(map(str, command))} ended with status {child.returncode}\n{said}")
        out.seek(0)
        return Sample(seconds, usage.ru_maxrss * MAXRSS_BYTES), json.load(out)


def in_turns(runs: int, *steps: Step, warm_up: bool = True) -> list[Series]:
    """Takes the steps in order, again and again, so that a change in the machine's load falls on all of them."""
    rounds = [[step() for step in steps] for _ in range(runs + warm_up)]
    return [Series(list(samples)) for samples in zip(*rounds[warm_up:], strict=True)]

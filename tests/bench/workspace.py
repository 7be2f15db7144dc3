"""Where a run finds its programs, peers and inputs, and keeps its scratch files."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from measure import BenchError, Sample, Step, timed

HERE = Path(__file__).resolve().parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR") or HERE.parents[1] / "target").resolve()
KEPT = TARGET / "bench"
PYTHON = KEPT / "venv" / "bin" / "python"
REQUIREMENTS = HERE / "requirements.txt"


def prepare(*command: str | Path) -> None:
    """Runs a command that is not timed. Only results go to standard output."""
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode != 0:
        raise BenchError(f"{' '.join(map(str, command))} failed")


def install_peers() -> None:
    installed = KEPT / "venv" / REQUIREMENTS.name
    if installed.exists() and installed.read_bytes() == REQUIREMENTS.read_bytes():
        return
    print("Installing the peers", file=sys.stderr)
    prepare(sys.executable, "-m", "venv", KEPT / "venv")
    prepare(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", REQUIREMENTS)
    installed.write_bytes(REQUIREMENTS.read_bytes())


def generated(name: str, script: str, *arguments: str | Path) -> Path:
    """An input, made once and kept. It gets its name only when it is whole."""
    path = KEPT / name
    if not path.exists():
        print(f"Writing {name}", file=sys.stderr)
        partial = path.with_name(f"partial-{os.getpid()}-{name}")
        try:
            prepare(PYTHON, HERE / script, *arguments, partial)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    return path


@dataclass(frozen=True)
class Table:
    """One of generate.py's tables."""

    kind: str
    rows: int

    def file(self, extension: str) -> Path:
        return generated(f"{self.kind}-{self.rows}.{extension}", "generate.py", self.kind, str(self.rows))


@dataclass
class Workspace:
    programs: Path
    scratch: Path
    rows: int
    runs: int

    @property
    def few_runs(self) -> int:
        """For slow work."""
        return min(self.runs, 3)

    @property
    def forecasts(self) -> Table:
        return Table("forecasts", self.rows)

    @cached_property
    def environment(self) -> dict[str, str]:
        """With none of the user's stores, keys, caches or database settings."""
        home = self.scratch / "home"
        home.mkdir()
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("BACKSIGHT_", "PG"))}
        folders = {f"XDG_{kind.upper()}_HOME": str(home / kind) for kind in ("data", "config", "cache", "state")}
        return kept | folders | {"HOME": str(home), "BACKSIGHT_AUTHOR": "bench"}

    def peer(self, job: str, *arguments: str | Path) -> tuple[Sample, Any]:
        return timed([PYTHON, HERE / "peers.py", job, *arguments], self.environment)

    def peer_step(self, view: str, table: Table) -> Step:
        return lambda: self.peer(view, table.file("parquet"))[0]

    def answer(self, view: str, table: Table, *where: str) -> Any:
        """What the peer finds. It is kept beside the input, since a large table's takes a while."""
        path = KEPT / f"{'-'.join([table.kind, str(table.rows), view, *where])}.json"
        if not path.exists():
            path.write_text(json.dumps(self.peer(view, table.file("parquet"), *where)[1]))
        return json.loads(path.read_text())

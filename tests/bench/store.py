"""Backsight's commands on a scratch store. Each is timed, and its answer is checked."""

import json
import math
import shutil
import tempfile
from pathlib import Path
from typing import Any, Self

from measure import BenchError, Sample, timed
from workspace import Table, Workspace

# As in docs/methods.md.
TOLERANCE = 1e-7


def expect(what: str, found: object, wanted: object) -> None:
    if isinstance(found, float) and isinstance(wanted, float) and math.isclose(found, wanted, abs_tol=TOLERANCE):
        return
    if found != wanted:
        raise BenchError(f"wrong answer for {what}: {found}, and not {wanted}")


def overall(shown: Any) -> dict[str, Any]:
    return {figure["metric"]: figure for figure in shown["figures"] if not figure["group"]}


class Store:
    """A store that is to hold one table, with a cache of its own. Leaving a `with` block deletes both."""

    def __init__(self, space: Workspace, table: Table) -> None:
        self.space = space
        self.table = table
        self.folder = Path(tempfile.mkdtemp(dir=space.scratch))
        self.address = str(self.folder / "bench.backsight")
        self.environment = space.environment | {"BACKSIGHT_CACHE": str(self.folder / "cache")}
        self.appended = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self.folder)

    def run(self, *arguments: str | Path, stdin: str = "", status: int = 0) -> tuple[Sample, Any]:
        program = self.space.programs / "backsight"
        return timed([program, "--store", self.address, "--json", *arguments], self.environment, stdin, status)

    def empty(self) -> None:
        shutil.rmtree(self.folder)
        self.folder.mkdir()
        self.appended = 0

    def import_afresh(self) -> Sample:
        self.empty()
        sample, said = self.run("import", self.table.file("csv"))
        expect("rows imported", (said["rows"], said["skipped"], said["already_there"]), (self.table.rows, 0, 0))
        return sample

    def append(self) -> Sample:
        """Adds a forecast on a new question. It is pending, so it changes a total and no figure."""
        self.appended += 1
        forecast = {"question": f"new{self.appended}", "subject": "S000", "system": "agent", "probability": 0.6}
        forecast |= {"made_at": "2025-12-31", "due_at": "2026-01-01", "regime": "up", "evidence": "synthetic"}
        sample, said = self.run("append", stdin=json.dumps(forecast) + "\n")
        expect("forecasts appended", said["added"], 1)
        return sample

    def calibration(self, where: str = "") -> Sample:
        """With its chart, since only that needs the band."""
        chart = self.folder / "reliability.svg"
        chart.unlink(missing_ok=True)
        sample, shown = self.run("show", "calibration", "--chart", chart, *(["--where", where] if where else []))
        figures, wanted = overall(shown), self.space.answer("calibration", self.table, *([where] if where else []))
        for metric in ("brier", "mcb", "dsc", "unc"):
            expect(metric, figures[metric]["value"], wanted[metric])
        expect("forecasts scored", figures["brier"]["n"], wanted["n"])
        if not where:
            expect("forecasts in all", figures["brier"]["total"], self.table.rows + self.appended)
        expect("whether a chart was saved", chart.exists() and "</svg>" in chart.read_text(encoding="utf-8"), True)
        return sample

    def direction(self) -> Sample:
        sample, shown = self.run("show", "direction", "--by", "regime")
        slices = [figure for figure in shown["figures"] if figure["metric"] == "accuracy" and figure["group"]]
        found = {figure["group"]["regime"]: [figure["k"], figure["n"]] for figure in slices}
        expect("k and n by regime", found, self.space.answer("direction", self.table))
        return sample

    def rates(self, view: str) -> Sample:
        """Shows `runs` or `routing`."""
        sample, shown = self.run("show", view)
        figures = overall(shown)
        for metric, wanted in self.space.answer(view, self.table).items():
            expect(f"k and n of {metric}", [figures[metric]["k"], figures[metric]["n"]], wanted)
        return sample

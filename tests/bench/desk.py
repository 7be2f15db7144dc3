"""Cases for a desk that is in daily use: settling from prices, a stream of lines, and a suite that is run."""

import itertools
import json
import sys
from datetime import date, timedelta

from measure import Sample, in_turns
from report import Line, against, under
from store import Store, expect
from workspace import Table, Workspace

# As generate.py makes them.
SUBJECTS = 500
LAST_DAY = date(2025, 12, 31)

GIGABYTE = 1_000_000_000
FEW = 100
MANY = 1_000

# It answers every case at once, so that the time is Backsight's.
AGENT = "import sys; sys.stdin.readline(); print('{\"answer\": \"ok\"}')"


def fill(store: Store, *settings: str) -> None:
    store.empty()
    store.run("import", store.table.file("csv"), *settings)
    store.run("import", Table("prices", store.table.rows).file("csv"))


def settling(space: Workspace) -> list[Line]:
    def settle() -> Sample:
        sample, said = store.run("settle")
        expect("calls settled or pending", said["settled"] + said["pending"], space.rows)
        expect("whether nearly all are settled", said["pending"] <= 2 * SUBJECTS, True)
        return sample

    def page() -> Sample:
        sample, shown = store.run("show", "clients", "--where", "client=Acme")
        expect("forecasts on the client's page", shown["total"], space.rows)
        return sample

    def issue() -> Sample:
        return store.run("slice", "Acme", "--out", store.folder / "acme.backsight")[0]

    with Store(space, Table("calls", space.rows)) as store:
        fill(store, "--set", "client=Acme")
        settled, first, again, sliced = in_turns(1, settle, page, page, issue, warm_up=False)
    return [
        under(f"`settle` of {space.rows:,} calls of one client", settled, GIGABYTE),
        under("The client's page, first", first, GIGABYTE),
        under("The client's page", again, GIGABYTE),
        under("`slice` of the client", sliced, GIGABYTE),
    ]


def daily(space: Workspace) -> list[Line]:
    days = (LAST_DAY + timedelta(days=later) for later in itertools.count(1))

    def a_day(store: Store) -> Sample:
        day = next(days)
        closes = "".join(f"S{subject:03},{day},{100 + subject % 7}\n" for subject in range(SUBJECTS))
        imported, said = store.run("import", "-", stdin="subject,date,close\n" + closes)
        expect("prices imported", said["added"], SUBJECTS)
        return imported.then(store.run("settle")[0])

    def a_first_day() -> Sample:
        empty.empty()
        return a_day(empty)

    def a_first_line() -> Sample:
        empty.empty()
        return empty.append()

    table = Table("calls", space.rows // 8)
    with Store(space, table) as full, Store(space, table) as empty:
        fill(full)
        full.run("settle")
        day, first_day, line, first_line = in_turns(
            space.runs, lambda: a_day(full), a_first_day, full.append, a_first_line
        )
    return [
        against(f"A day's prices and `settle`, beside {table.rows:,} priced calls", day, "an empty store", first_day, 3),
        against("`append` of one forecast there", line, "an empty store", first_line, 5),
        Line("A day's prices and `settle`, in an empty store", first_day),
        Line("`append` of one forecast there", first_line),
    ]


def streams(space: Workspace) -> list[Line]:
    def pipe(lines: int) -> Sample:
        store.empty()
        forecasts = (json.dumps({"question": f"q{line}", "probability": 0.6}) + "\n" for line in range(lines))
        sample, said = store.run("append", stdin="".join(forecasts))
        expect("forecasts appended", said["added"], lines)
        return sample

    def suite(cases: int) -> Sample:
        store.empty()
        contract = store.folder / "suite.toml"
        head = '[contract]\nname = "bench"\n[[behaviours]]\nid = 1\npromise = "It answers"\n'
        case = '[[cases]]\nid = "case-{}"\nbehaviour = 1\nrequest = "Say ok"\n'
        contract.write_text(head + "".join(map(case.format, range(cases))), encoding="utf-8")
        sample, said = store.run("run", contract, "--trials", "1", "--", sys.executable, "-S", "-c", AGENT)
        expect("cases run, and those that crashed", (said["ran"], said["errors"]), (cases, 0))
        return sample

    with Store(space, space.forecasts) as store:
        few_lines, many_lines, few_cases, many_cases = in_turns(
            1, lambda: pipe(FEW), lambda: pipe(MANY), lambda: suite(FEW), lambda: suite(MANY), warm_up=False
        )
    return [
        Line(f"`append` of {FEW} lines", few_lines),
        against(f"`append` of {MANY:,} lines", many_lines, f"{FEW}", few_lines, at_most=12),
        Line(f"`run` of {FEW} cases", few_cases),
        against(f"`run` of {MANY:,} cases", many_cases, f"{FEW}", few_cases, at_most=12),
    ]

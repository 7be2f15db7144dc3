"""The command line's cases that have a target."""

from measure import Sample, Series, in_turns
from report import Line, against, size
from store import Store, expect
from workspace import Table, Workspace

SCALE = 10
MOST_GROWTH = 12
MOST_BYTES = 6_000_000_000


def calibration(space: Workspace) -> list[Line]:
    with Store(space, space.forecasts) as store:
        store.import_afresh()
        ours, peer = in_turns(space.runs, store.calibration, space.peer_step("calibration", store.table))
    return [
        against("`show calibration --chart`", ours, "the peer", peer, at_most=0.15),
        Line("Peer: polars and model-diagnostics", peer),
    ]


def direction(space: Workspace) -> list[Line]:
    with Store(space, space.forecasts) as store:
        store.import_afresh()
        ours, peer = in_turns(space.runs, store.direction, space.peer_step("direction", store.table))
    return [against("`show direction --by regime`", ours, "the peer", peer, at_most=1), Line("Peer: polars", peer)]


def leaderboard(space: Workspace) -> list[Line]:
    def ranked() -> Sample:
        sample, shown = many.run("show", "leaderboard")
        expect("systems ranked", sum(row["rank"] is not None for row in shown["rows"]), 20)
        return sample

    with Store(space, Table("systems", space.rows)) as many, Store(space, space.forecasts) as one:
        many.import_afresh()
        one.import_afresh()
        ours, calibrated = in_turns(space.runs, ranked, one.calibration)
    return [against("`show leaderboard` of 20 systems", ours, "calibration", calibrated, at_most=3)]


def overview(space: Workspace) -> list[Line]:
    def looked() -> Sample:
        sample, shown = store.run("show", "overview")
        expect("falls in steady forecasts", sum(alert["kind"] == "fell" for alert in shown["alerts"]), 0)
        return sample

    with Store(space, space.forecasts) as store:
        store.import_afresh()
        ours, calibrated = in_turns(space.runs, looked, store.calibration)
    return [against("`show overview`", ours, "calibration", calibrated, at_most=5)]


def query(space: Workspace) -> list[Line]:
    def asked() -> Sample:
        sample, shown = store.run(
            "query",
            "SELECT regime, sum(CASE WHEN (probability > 0.5) = (outcome = 1) THEN 1 ELSE 0 END) AS k, count(*) AS n "
            "FROM forecasts WHERE outcome IS NOT NULL AND probability != 0.5 GROUP BY regime",
        )
        expect("k and n by regime", {row[0]: row[1:] for row in shown["rows"]}, space.answer("direction", store.table))
        return sample

    with Store(space, space.forecasts) as store:
        store.import_afresh()
        ours, peer = in_turns(space.runs, asked, space.peer_step("direction", store.table))
    return [against("`query`: calls right, by regime", ours, "the peer", peer, at_most=1), Line("Peer: polars", peer)]


def importing(space: Workspace) -> list[Line]:
    def load(job: str) -> Sample:
        database = store.folder / f"peer.{job}"
        sample, said = space.peer(job, store.table.file("csv"), database)
        expect(f"rows in {job}", said["added"], space.rows)
        database.unlink()
        return sample

    with Store(space, space.forecasts) as store:
        ours, first, duckdb, sqlite = in_turns(
            space.runs, store.import_afresh, store.calibration, lambda: load("duckdb"), lambda: load("sqlite")
        )
    return [
        against("`import`", ours, "DuckDB", duckdb, at_most=4),
        Line("The first `show calibration` after it", first),
        against("Both", Series(list(map(Sample.then, ours.samples, first.samples))), "DuckDB", duckdb, at_most=5),
        Line("Peer: DuckDB", duckdb),
        against("Peer: pandas into SQLite", sqlite, "DuckDB", duckdb),
    ]


def append(space: Workspace) -> list[Line]:
    with Store(space, space.forecasts) as store:
        [whole] = in_turns(space.few_runs, store.import_afresh, warm_up=False)
        store.calibration()
        one, shown = in_turns(space.runs, store.append, store.calibration)
    return [
        against("`append` of one forecast", one, "the import", whole, at_most=0.05),
        Line("The first `show calibration` after it", shown),
        Line("`import` of the whole table", whole),
    ]


def main_job(space: Workspace, rows: int, imports: int) -> dict[str, Series]:
    with Store(space, Table("forecasts", rows)) as store:
        imported, first = in_turns(imports, store.import_afresh, store.calibration, warm_up=False)
        calibrated, directed = in_turns(space.few_runs, store.calibration, store.direction)
    return {
        "`import`": imported,
        "The first `show calibration`": first,
        "`show calibration --chart`": calibrated,
        "`show direction --by regime`": directed,
    }


def scale(space: Workspace) -> list[Line]:
    base = main_job(space, space.rows, imports=space.few_runs)
    lines = []
    for work, large in main_job(space, space.rows * SCALE, imports=1).items():
        time, memory = large.median / base[work].median, large.peak_bytes / base[work].peak_bytes
        growth = f"{time:.1f}× the time, {memory:.1f}× the memory"
        met = max(time, memory) <= MOST_GROWTH and large.peak_bytes < MOST_BYTES
        lines += [
            Line(f"{work}, {space.rows:,} rows", base[work]),
            Line(f"{work}, {space.rows * SCALE:,} rows", large, growth, f"≤ {MOST_GROWTH}×, < {size(MOST_BYTES)}", met),
        ]
    return lines

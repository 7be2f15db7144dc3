"""The same questions, answered with everyday tools. Each job prints its answer as JSON.

    peers.py calibration TABLE.parquet [COLUMN=VALUE,VALUE]
    peers.py direction|runs|routing TABLE.parquet
    peers.py duckdb|sqlite TABLE.csv DATABASE

They give no intervals, draw nothing and validate nothing. Each job imports its own libraries, so that its time
includes no other's.
"""

import json
import sys
from collections.abc import Callable, Mapping


def calibration(table: str, where: str = "") -> dict[str, float]:
    import polars as pl
    from model_diagnostics import scoring  # type: ignore[import-untyped]

    scan = pl.scan_parquet(table).filter(pl.col("outcome").is_not_null())
    if where:
        column, values = where.split("=")
        scan = scan.filter(pl.col(column).is_in(values.split(",")))
    outcomes, chances = scan.select("outcome", "probability").collect().get_columns()
    parts = scoring.decompose(outcomes, chances, scoring_function=scoring.SquaredError())
    names = {"brier": "score", "mcb": "miscalibration", "dsc": "discrimination", "unc": "uncertainty"}
    return {ours: parts[theirs].item() for ours, theirs in names.items()} | {"n": len(outcomes)}


def direction(table: str) -> dict[str, list[int]]:
    import polars as pl

    chance, outcome = pl.col("probability"), pl.col("outcome")
    # An even chance calls neither way.
    called = pl.scan_parquet(table).filter(outcome.is_not_null(), chance != 0.5)
    counts = called.group_by("regime").agg(((chance > 0.5) == (outcome == 1)).sum(), pl.len())
    return {regime: [k, n] for regime, k, n in counts.collect().iter_rows()}


def runs(table: str) -> dict[str, list[int]]:
    import polars as pl

    each = pl.scan_parquet(table).group_by("case", "trial").agg(passed=(pl.col("verdict") == "pass").all())
    return {"run_pass_rate": list(each.select(pl.col("passed").sum(), pl.len()).collect().row(0))}


def routing(table: str) -> dict[str, list[int]]:
    import polars as pl

    plan, expected = pl.col("plan").str.split(";"), pl.col("expected")
    hits = {"plan_inclusion": plan.list.contains(expected), "top1": plan.list.first() == expected}
    found = pl.scan_parquet(table).select(**hits).collect()
    return {column.name: [int(column.sum()), len(column)] for column in found}


def into_duckdb(table: str, database: str) -> dict[str, int]:
    import duckdb

    with duckdb.connect(database) as connection:
        [(added,)] = connection.execute("CREATE TABLE forecasts AS FROM read_csv(?)", [table]).fetchall()
    return {"added": added}


def into_sqlite(table: str, database: str) -> dict[str, int]:
    import sqlite3
    from contextlib import closing

    import pandas as pd  # type: ignore[import-untyped]

    with closing(sqlite3.connect(database)) as connection:
        return {"added": pd.read_csv(table).to_sql("forecasts", connection, index=False) or 0}


JOBS: dict[str, Callable[..., Mapping[str, object]]] = {
    "calibration": calibration,
    "direction": direction,
    "runs": runs,
    "routing": routing,
    "duckdb": into_duckdb,
    "sqlite": into_sqlite,
}

if __name__ == "__main__":
    print(json.dumps(JOBS[sys.argv[1]](*sys.argv[2:])))

"""Writes the benchmark's synthetic tables: generate.py KIND ROWS OUT.csv|OUT.parquet

The seed is fixed, so each size is the same file everywhere. Rows are made a block at a time to save memory.
"""

import sys
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl

SEED = 2025
BLOCK = 500_000
SUBJECTS = 500
REGIMES = ["up", "down", "range", "volatile"]
REGIME_DAYS = 20
LAST_DAY = date(2025, 12, 31)
CLIENTS = 200
CHECKS = 5
TRIALS = 4
SKILLS = 500
SYSTEMS = 20

ROW = pl.col("row")


def blocks(rows: int) -> Iterator[pl.DataFrame]:
    for start in range(0, rows, BLOCK):
        yield pl.DataFrame({"row": np.arange(start, min(start + BLOCK, rows))})


def name(prefix: str, number: pl.Expr, width: int = 0) -> pl.Expr:
    return pl.lit(prefix) + number.cast(pl.String).str.zfill(width)


def forecasts(rows: int) -> Iterator[pl.DataFrame]:
    """One system calls every subject each day, half as sure again as it should be. The newest 2% are pending."""
    random = np.random.default_rng(SEED)
    days = -(-rows // SUBJECTS)
    # A move shared by all of a day's subjects makes the day a real cluster.
    tide = random.normal(scale=0.5, size=days)
    day = ROW // SUBJECTS
    # Shorter in a small table, so that it still has every regime.
    regime_days = max(1, min(REGIME_DAYS, days // len(REGIMES)))
    made_at = pl.lit(LAST_DAY) - pl.duration(days=days - 1 - day)
    for block in blocks(rows):
        edge = random.normal(scale=0.5, size=block.height)
        rose = random.logistic(size=block.height) < edge + tide[block["row"].to_numpy() // SUBJECTS]
        yield block.select(
            question=name("q", ROW),
            subject=name("S", ROW % SUBJECTS, 3),
            system=pl.lit("agent"),
            made_at=made_at,
            due_at=made_at + pl.duration(days=1),
            regime=pl.lit(pl.Series(REGIMES)).gather(day // regime_days % len(REGIMES)),
            probability=pl.Series((1 + np.tanh(1.5 * edge / 2)) / 2).round(6),
            outcome=pl.when(ROW < rows * 98 // 100).then(pl.Series(rose).cast(pl.Int8)),
            evidence=pl.lit("synthetic"),
        )


def clients(rows: int) -> Iterator[pl.DataFrame]:
    """The same forecasts, dealt out in turn, so that no client's rows lie together in the file."""
    for block, numbers in zip(forecasts(rows), blocks(rows), strict=True):
        yield block.hstack(numbers.select(client=name("C", ROW % CLIENTS, 3)))


def run_columns(run: pl.Expr, runs: int) -> dict[str, pl.Expr]:
    """Each case is tried a few times, and the runs are spread over a year."""
    return {
        "case": name("case-", run // TRIALS),
        "trial": run % TRIALS + 1,
        "system": pl.lit("agent"),
        "at": pl.lit(LAST_DAY) - pl.duration(days=364 - run * 365 // runs),
        "evidence": pl.lit("synthetic"),
    }


def verdicts(rows: int) -> Iterator[pl.DataFrame]:
    """A row for each check of each run. One in 25 fails."""
    random = np.random.default_rng(SEED)
    for block in blocks(rows):
        failed = pl.Series(random.random(block.height) < 0.04)
        yield block.select(
            **run_columns(ROW // CHECKS, -(-rows // CHECKS)),
            check=name("check-", ROW % CHECKS),
            verdict=pl.when(failed).then(pl.lit("fail")).otherwise(pl.lit("pass")),
        )


def skills(rows: int) -> Iterator[pl.DataFrame]:
    """A row for each run, which expects one skill and plans three: that one first, second, third or not at all."""
    random = np.random.default_rng(SEED)
    expected = ROW // TRIALS % SKILLS
    for block in blocks(rows):
        place = pl.lit(pl.Series(random.choice(4, size=block.height, p=[0.7, 0.12, 0.06, 0.12])))
        plan = [name("skill-", (expected + (step - place) * 7) % SKILLS, 3) for step in range(3)]
        yield block.select(
            **run_columns(ROW, rows), expected=name("skill-", expected, 3), plan=pl.concat_str(plan, separator=";")
        )


def calls(rows: int) -> Iterator[pl.DataFrame]:
    """The same forecasts, for prices to settle: each is on its subject's next close."""
    for block in forecasts(rows):
        yield block.drop("due_at", "outcome").with_columns(horizon=1)


def prices(rows: int) -> Iterator[pl.DataFrame]:
    """A close for each of those calls' days, from the day before the first."""
    random = np.random.default_rng(SEED)
    days = -(-rows // SUBJECTS)
    for block in blocks((days + 1) * SUBJECTS):
        yield block.select(
            subject=name("S", ROW % SUBJECTS, 3),
            date=pl.lit(LAST_DAY) - pl.duration(days=days - ROW // SUBJECTS),
            close=pl.Series(100 + random.normal(size=block.height)).round(4),
        )


def systems(rows: int) -> Iterator[pl.DataFrame]:
    """Twenty systems answer the same questions, each a little more noisily than the one before."""
    random = np.random.default_rng(SEED)
    for block in forecasts(rows // SYSTEMS):
        for system in range(SYSTEMS):
            noise = pl.Series(random.normal(scale=0.005 * system, size=block.height))
            said = (pl.col("probability") + noise).clip(0.01, 0.99).round(6)
            yield block.with_columns(system=pl.lit(f"agent-{system}"), probability=said)


TABLES = {
    "systems": systems,
    "forecasts": forecasts,
    "clients": clients,
    "verdicts": verdicts,
    "skills": skills,
    "calls": calls,
    "prices": prices,
}


def main() -> None:
    table, rows, out = sys.argv[1:]
    made = TABLES[table](int(rows))
    if out.endswith(".parquet"):
        pl.concat(made).write_parquet(out)
        return
    with Path(out).open("wb") as file:
        for number, block in enumerate(made):
            block.write_csv(file, include_header=number == 0)


if __name__ == "__main__":
    main()

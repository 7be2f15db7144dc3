"""Writes an exported record with one batch for each forecast: batches.py FORECASTS.csv OUT.jsonl

It is what appending the rows one by one would leave, without the wait for a sync after each.
The layout and the hashes are those of docs/record-format.md.
"""

import csv
import hashlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path

ORIGIN = "be4c" * 8
AUDIENCE = "house"
AUTHOR = "bench"
FIRST_TIME_US = 1_767_312_000_000_000

Record = dict[str, object]


def line(record: Record) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def digest(*fields: str | int | bytes) -> bytes:
    hashed = hashlib.sha256()
    for field in fields:
        raw = (
            field.to_bytes(8, "big") if isinstance(field, int) else field.encode() if isinstance(field, str) else field
        )
        hashed.update(len(raw).to_bytes(8, "big") + raw)
    return hashed.digest()


def records(row: dict[str, str]) -> list[Record]:
    """One batch. Each record is of another kind, and so is a segment."""
    key = {"audience": AUDIENCE, "dataset": "default", "question": row["question"]}
    labels = {name: row[name] for name in ("system", "made_at", "evidence", "regime")}
    batch: list[Record] = [
        {"kind": "forecast", **key, **labels, "probability": float(row["probability"])},
        {"kind": "question", **key, "subject": row["subject"], "due_at": row["due_at"]},
    ]
    if row["outcome"]:
        batch.append({"kind": "outcome", **key, "outcome": "yes" if row["outcome"] == "1" else "no"})
    return [*batch, {"kind": "batch", "action": "import", "summary": "Added 1 forecast.", "segments": len(batch)}]


def chain(table: Path) -> Iterator[tuple[Record, bytes]]:
    """Each segment's header and body."""
    sequence, link = 0, bytes(32)
    with table.open(encoding="utf-8", newline="") as file:
        for number, row in enumerate(csv.DictReader(file)):
            batch, time_us = digest(number).hex()[:16], FIRST_TIME_US + number * 1_000_000
            for record in records(row):
                sequence += 1
                kind, body = str(record["kind"]), line(record)
                place = ("backsight-segment", 1, ORIGIN, AUDIENCE, sequence, link)
                link = digest(*place, kind, batch, hashlib.sha256(body).digest(), AUTHOR, time_us)
                header: Record = {"kind": "segment", "audience": AUDIENCE, "sequence": sequence, "header_version": 1}
                header |= {"of": kind, "batch": batch, "author": AUTHOR, "time_us": time_us}
                yield header | {"link": link.hex(), "records": 1}, body


def main() -> None:
    table, out = map(Path, sys.argv[1:])
    # The first line holds the checkpoint, which is known only at the chain's end.
    lines = []
    for header, body in chain(table):
        lines.append(line(header) + body)
    checkpoint = f"bs1-{len(lines)}-{digest(AUDIENCE, str(header['link'])).hex()[:32]}"
    with out.open("wb") as file:
        file.write(line({"kind": "store", "format_version": 3, "origin": ORIGIN, "checkpoint": checkpoint}))
        file.writelines(lines)


if __name__ == "__main__":
    main()

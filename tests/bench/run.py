"""Runs Backsight beside its peers on synthetic data, and prints the results as Markdown.

Inputs and the peers' environment are kept in target/bench; delete that to make them again.
A missed target is only printed. The exit status is 1 if a command failed or gave a wrong answer.
"""

import argparse
import os
import platform
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import desk
import shapes
import targets
from measure import MAXRSS_BYTES, BenchError
from report import Line, size, table
from window import window
from workspace import KEPT, REQUIREMENTS, TARGET, Workspace, install_peers

CASES: dict[str, Callable[[Workspace], list[Line]]] = {
    "calibration": targets.calibration,
    "direction": targets.direction,
    "leaderboard": targets.leaderboard,
    "overview": targets.overview,
    "query": targets.query,
    "import": targets.importing,
    "append": targets.append,
    "window": window,
    "scale": targets.scale,
    "settling": desk.settling,
    "daily": desk.daily,
    "streams": desk.streams,
    "verdicts": shapes.verdicts,
    "batches": shapes.batches,
    "skills": shapes.skills,
    "clients": shapes.clients,
    "postgres": shapes.postgres,
}
PEERS = ("polars", "model-diagnostics", "duckdb", "pandas")
# Fewer would leave some regime or client with nothing to score.
FEWEST_ROWS = 5_000


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)} (default: all)")
    parser.add_argument("--rows", type=int, default=1_000_000, metavar="N", help="the base size (default: 1000000)")
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="timed runs; fewer of slow work (default: 5)")
    parser.add_argument(
        "--programs", type=Path, default=TARGET / "release", metavar="DIR", help="Backsight's (default: target/release)"
    )
    given = parser.parse_intermixed_args()
    if unknown := [case for case in given.cases if case not in CASES]:
        parser.error(f"there is no case {unknown[0]}; choose from {', '.join(CASES)}")
    if given.rows < FEWEST_ROWS or given.runs < 1:
        parser.error(f"--rows must be at least {FEWEST_ROWS}, and --runs at least 1")
    given.cases = given.cases or list(CASES)
    for program in ["backsight", *(["backsight-desktop"] if "window" in given.cases else [])]:
        if not (given.programs / program).is_file():
            parser.error(f"there is no {program} in {given.programs}; `make bench` builds it")
    return given


def setting(space: Workspace) -> str:
    processors = Path("/proc/cpuinfo")
    models = re.findall(r"model name\s*: (.*)", processors.read_text()) if processors.exists() else []
    memory = size(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    version = subprocess.check_output([space.programs / "backsight", "--version"], text=True).strip()
    pinned = dict(re.findall(r"(\S+)==(\S+)", REQUIREMENTS.read_text()))
    return (
        f"- Machine: {models[0] if models else platform.machine()}, {os.cpu_count()} cores, {memory}, "
        f"{platform.system()} {platform.release()}\n"
        f"- Programs: {version}; Python {platform.python_version()}, "
        f"{', '.join(f'{peer} {pinned[peer]}' for peer in PEERS)}\n"
        f"- Data: synthetic, with a base size of {space.rows:,} rows"
    )


def run_case(space: Workspace, case: str) -> bool:
    print(f"\n## {case}\n", flush=True)
    started, load = time.monotonic(), os.getloadavg()[0]
    try:
        print(table(CASES[case](space)))
    except BenchError as error:
        print(f"error: {case}: {error}", file=sys.stderr)
        return False
    print(f"\nThe case took {time.monotonic() - started:.0f} s. The load average before it was {load:.1f}.", flush=True)
    return True


def main() -> int:
    given = arguments()
    # So that being told to end also stops the servers and deletes the stores.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    install_peers()
    # Beside the build rather than in the system's temporary folder, which may be memory, where a sync is free.
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=KEPT) as scratch:
        space = Workspace(given.programs.resolve(), Path(scratch), given.rows, given.runs)
        print(f"# Benchmark\n\n{setting(space)}")
        failed = [case for case in given.cases if not run_case(space, case)]
    floor = size(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * MAXRSS_BYTES)
    print(f"\nA command's peak memory can be overstated if it is at or below this script's own, {floor}.")
    if failed:
        print(f"error: no results for {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)

"""The window's case: launching, filtering and scrolling."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from itertools import count

from driver import Window, driver, launched
from measure import BenchError, Sample, in_turns
from report import Line, against, within
from store import Store
from workspace import Workspace

# As generate.py names them.
REGIMES = ["up", "down", "range", "volatile"]
# Every set of regimes but the empty one, less the warm-up's.
MOST_FILTERS = 2 ** len(REGIMES) - 2
# About as long as a wait can be before a person notices it.
INSTANT_SECONDS = 0.1


def clicks() -> Iterator[tuple[str, list[str]]]:
    """A regime to click, and those then ticked. As a Gray code, it never repeats a filter that a cache might hold."""
    ticked: set[str] = set()
    for step in count(1):
        regime = REGIMES[(step & -step).bit_length() - 1]
        ticked ^= {regime}
        yield regime, sorted(ticked)


def expect_brier(store: Store, window: Window, *where: str) -> None:
    shown, wanted = window.probe("brier"), store.space.answer("calibration", store.table, *where)
    if f"{wanted['brier']:.4f}" not in shown or f"{wanted['n']:,}" not in shown:
        raise BenchError(f"wrong answer in the window: {shown}, and not {wanted}")


def interactions(store: Store, window: Window, peer: Sample) -> list[Line]:
    runs, filters, jumps = store.space.runs, clicks(), count(1)

    def timed(probe: str, *values: object) -> Sample:
        return Sample(window.probe(probe, *values), window.peak_bytes())

    def change_filter() -> Sample:
        regime, ticked = next(filters)
        sample = timed("toggleRegime", regime)
        expect_brier(store, window, f"regime={','.join(ticked)}")
        return sample

    def jump() -> Sample:
        # Steps of the golden ratio land far from each other, and never twice in one place.
        return timed("jump", next(jumps) * 0.618034 % 1 * 0.9)

    expect_brier(store, window)
    window.probe("openRegimes")
    [filtered] = in_turns(min(runs, MOST_FILTERS), change_filter)
    window.probe("openForecasts")
    jumped, scrolled = in_turns(runs, jump, lambda: timed("scroll"))
    return [
        against("A filter changed, to the new chart", filtered, "the peer", peer, at_most=0.25),
        within("Scrolling the table: the longest frame", scrolled, INSTANT_SECONDS),
        Line("A jump in the table, to its rows", jumped),
    ]


def window(space: Workspace) -> list[Line]:
    missed_the_moment = []

    def opened() -> AbstractContextManager[Window]:
        return launched(port, space.programs / "backsight-desktop", store.address, store.folder / "launch")

    def launch() -> Sample:
        with opened() as shown:
            drawn = shown.probe("overview")
            missed_the_moment.append(drawn["wasDrawn"])
            return Sample(drawn["at"] - shown.started_at, shown.peak_bytes())

    with Store(space, space.forecasts) as store, driver(store.environment) as port:
        store.import_afresh()
        store.calibration()
        ours, peer = in_turns(space.runs, launch, space.peer_step("calibration", store.table))
        with opened() as shown:
            shown.probe("overview")
            shown.probe("openCalibration")
            lines = interactions(store, shown, peer)
    bound = " (at most: it was drawn before the driver could look)" if any(missed_the_moment[1:]) else ""
    return [
        against(f"Launch with no GPU, to the whole of Overview{bound}", ours, "the peer", peer, at_most=0.5),
        Line("Peer: polars and model-diagnostics", peer),
        *lines,
    ]

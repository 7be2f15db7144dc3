"""Results as Markdown."""

from dataclasses import dataclass

from measure import Series


@dataclass(frozen=True)
class Line:
    work: str
    series: Series
    ratio: str = ""
    target: str = ""
    met: bool = False


def against(work: str, series: Series, peer: str, theirs: Series, at_most: float | None = None) -> Line:
    """A line with its time as a multiple of a peer's, and the most that the multiple should be."""
    ratio = series.median / theirs.median
    if at_most is None:
        return Line(work, series, f"{ratio:.3g}× {peer}")
    return Line(work, series, f"{ratio:.3g}× {peer}", f"≤ {at_most:g}×", ratio <= at_most)


def within(work: str, series: Series, seconds: float) -> Line:
    return Line(work, series, target=f"≤ {duration(seconds)}", met=series.median <= seconds)


def under(work: str, series: Series, most_bytes: int) -> Line:
    return Line(work, series, target=f"< {size(most_bytes)}", met=series.peak_bytes < most_bytes)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def size(count: int) -> str:
    return f"{count / 1e6:.0f} MB" if count < 1e9 else f"{count / 1e9:.2f} GB"


def table(lines: list[Line]) -> str:
    rows = [["Work", "Median", "Min–max", "Runs", "Peak memory", "Ratio", "Target", "Result"]]
    for line in lines:
        times = [sample.seconds for sample in line.series.samples]
        spread = f"{duration(min(times))} – {duration(max(times))}" if len(times) > 1 else ""
        result = "" if not line.target else "met" if line.met else "**missed**"
        measured = [duration(line.series.median), spread, str(len(times)), size(line.series.peak_bytes)]
        rows.append([line.work, *measured, line.ratio, line.target, result])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)

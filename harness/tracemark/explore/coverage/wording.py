"""The words for coverage that the terminal and the pages share."""

from collections.abc import Sequence

from tracemark.explore.coverage.measure import Coverage

MAX_LISTED = 20


def counted(count: int, noun: str) -> str:
    """Such as `1 run` or `2,000 runs`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def figure_lines(coverage: Coverage) -> list[tuple[str, str]]:
    """The name and the figure of each group that has parts."""
    return [
        (name.replace("_", " "), f"{reached:,} of {total:,}")
        for name, (reached, total) in coverage.figures().items()
        if total
    ]


def figure_table(coverage: Coverage) -> list[str]:
    """A line for each group of parts."""
    return [f"  {name:<16}{figure}" for name, figure in figure_lines(coverage)]


def listed(entries: Sequence[str]) -> list[str]:
    """The first few entries, indented."""
    more = len(entries) - MAX_LISTED
    rest = [f"and {more} more, which the report lists"] if more > 0 else []
    return [f"  {entry}" for entry in [*entries[:MAX_LISTED], *rest]]

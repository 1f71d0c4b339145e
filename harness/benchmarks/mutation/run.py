"""Count the mutants of the reference that the conformance suites kill.

Prints Markdown tables and each survivor that has no reason, and exits 1 if the target is missed.
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from mutants import Mutant, mutants_of
from trial import SURVIVED, Trials

from tracemark import load_suite
from tracemark._support.assets import asset
from tracemark._support.documents import load_document
from tracemark.kinds.workflow.case import WorkflowCase

TARGET = 0.95
# The application's side of the reference, which no suite passes through.
OUT_OF_REACH = {"live.py", "adapters.py"}
SURVIVORS = Path(__file__).with_name("survivors.yaml")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", help="modules such as paths.py; by default all")
    wanted = parser.parse_args().files
    suites = sorted(asset("conformance").glob("*.suite.yaml"))
    cases = [c for suite in suites for c in load_suite(suite) if isinstance(c, WorkflowCase)]
    fates: dict[Mutant, str] = {}
    with tempfile.TemporaryDirectory() as scratch:
        trials = Trials(cases, Path(scratch))
        names = {path.name for path in trials.copy.glob("*.py")} - OUT_OF_REACH
        for unknown in set(wanted) - names:
            parser.error(f"{unknown} is not one of {', '.join(sorted(names))}")
        for name in wanted or sorted(names):
            print(name, file=sys.stderr)
            path = trials.copy / name
            # If the cases failed anyway, every mutant would look killed.
            if (fate := trials.fate(Mutant(name, path.read_text(), "", False))) != SURVIVED:
                sys.exit(f"with no mutation the reference {fate}")
            fates |= {mutant: trials.fate(mutant) for mutant in mutants_of(path)}
    counted = {mutant: fate for mutant, fate in fates.items() if not mutant.only_wording}
    print(f"{len(cases)} cases\n\n| Module | Mutants | Killed | Share |\n| --- | --- | --- | --- |")
    for name in sorted({mutant.file for mutant in counted}):
        print_row(name, [fate for mutant, fate in counted.items() if mutant.file == name])
    share = print_row("All", counted.values())
    print_row("All, with the wording left in", fates.values())
    print_counts("Fate", Counter(counted.values()))
    print_survivors([mutant.label for mutant, fate in counted.items() if fate == SURVIVED])
    return int(share < TARGET)


def print_row(name: str, fates: Collection[str]) -> float:
    """Print the figures of some mutants, and return the share that was killed."""
    killed = sum(fate != SURVIVED for fate in fates)
    share = killed / len(fates) if fates else 1
    print(f"| {name} | {len(fates):,} | {killed:,} | {share:.1%} |")
    return share


def print_survivors(labels: list[str]) -> None:
    kinds = {
        label: kind
        for kind, groups in load_document(SURVIVORS).value.items()
        for group in groups
        for label in group["mutants"]
    }
    print_counts("Survivors", Counter(kinds.get(label, "no reason given") for label in labels))
    print("", *(label for label in labels if label not in kinds), sep="\n")


def print_counts(title: str, counts: Counter[str]) -> None:
    print(f"\n| {title} | Mutants |\n| --- | --- |")
    for name, count in counts.most_common():
        print(f"| {name} | {count} |")


if __name__ == "__main__":
    sys.exit(main())

"""Count the mutants of the reference that the conformance suites kill.

Prints Markdown tables and each survivor that has no reason, and exits 1 if the target is missed.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

from mutants import Mutant, mutants_of
from trial import FOLDER, SURVIVED, Trials

from tracemark import load_suite, run_case
from tracemark._support.assets import asset
from tracemark._support.documents import load_document
from tracemark.kinds.loop.case import LoopCase
from tracemark.kinds.workflow.case import WorkflowCase

TARGET = 0.95
SURVIVORS = Path(__file__).with_name("survivors.yaml")


def main() -> int:
    """Try the mutants, print the tables, and return the exit code."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", help="modules such as paths.py; by default all")
    parser.add_argument("--only", type=Path, help="try only the mutants that this file lists")
    parser.add_argument("--strings", action="store_true", help="try the exempt mutants too")
    arguments = parser.parse_args()
    names = {path.name for path in FOLDER.glob("*.py")} - {"__init__.py"}
    for unknown in set(arguments.files) - names:
        parser.error(f"{unknown} is not one of {', '.join(sorted(names))}")
    only = set(arguments.only.read_text().splitlines()) if arguments.only else None
    suites = sorted(asset("conformance").glob("*.suite.yaml"))
    cases = [c for s in suites for c in load_suite(s) if isinstance(c, WorkflowCase | LoopCase)]
    cases = [case for case in cases if run_case(case).verdict != "unsupported"]
    trials = Trials(cases)
    fates: dict[Mutant, str] = {}
    for name in arguments.files or sorted(names):
        print(name, file=sys.stderr)
        path = FOLDER / name
        tried = (m for m in mutants_of(path, arguments.strings) if only is None or m.label in only)
        fates |= {mutant: trials.fate(mutant) for mutant in tried}
        # If a mutant had left damage behind, the later ones would look killed.
        source = path.read_text()
        if (
            fate := trials.fate(Mutant(name, source, lines=range(source.count("\n") + 1)))
        ) != SURVIVED:
            sys.exit(f"with no mutation the reference {fate}")
    counted = {mutant: fate for mutant, fate in fates.items() if not mutant.changes_a_string}
    print(f"{len(cases)} cases\n\n| Module | Mutants | Killed | Share |\n| --- | --- | --- | --- |")
    for name in sorted({mutant.file for mutant in counted}):
        print_row(name, [fate for mutant, fate in counted.items() if mutant.file == name])
    share = print_row("All", counted.values())
    if arguments.strings:
        print_row("All, with string literals left in", fates.values())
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
    """Print how many survivors are of each kind, and each one that has no reason."""
    reasons: Any = load_document(SURVIVORS).value
    kinds = {
        label: kind
        for kind, groups in reasons.items()
        for group in groups
        for label in group["mutants"]
    }
    print_counts("Survivors", Counter(kinds.get(label, "no reason given") for label in labels))
    print("", *(label for label in labels if label not in kinds), sep="\n")


def print_counts(title: str, counts: Counter[str]) -> None:
    """Print a table of two columns."""
    print(f"\n| {title} | Mutants |\n| --- | --- |")
    for name, count in counts.most_common():
        print(f"| {name} | {count} |")


if __name__ == "__main__":
    sys.exit(main())

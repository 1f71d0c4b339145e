"""Measures the gate on a copy of a published runtime: its line coverage, and the mutants it kills.

A mutant is killed if some case's verdict, or the way it fails, differs from that on the unchanged
copy, which is what turns the gate red. Only the cases that can see the mutant are run.
"""

import argparse
import random
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from python_side import PythonSide
from selection import Selector
from source import Module, Mutant
from trials import Judge, Side, trace_cases
from web_side import WebSide

from tracemark import load_suite
from tracemark._support import nemotrace
from tracemark._support.assets import asset
from tracemark.suite.case import Case
from tracemark.suite.discovery import find_suites, packaged_name

# Publishing and the command line.
LEFT_OUT = ("publication", "publish", "cli", "__main__")


def parse_options() -> argparse.Namespace:
    """The command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("runtime", choices=["python", "web"])
    add("--mutants", type=int, default=300, help="the size of the sample; 0 for coverage alone")
    add("--seed", type=int, default=2027)
    add("--module", nargs="+", metavar="NAME[:FIRST-LAST]", help="only these, such as trace:1-400")
    add("--suite", nargs="+", metavar="TEXT", help="only suite files whose path holds one of these")
    add("--no-browser", action="store_true", help="leave out the session cases")
    add("-k", metavar="REGEX", default="", help="only cases whose id matches")
    add("--only", type=int, nargs="+", help="the numbers of the mutants to run")
    add("--missed", action="store_true", help="list the lines that no case reaches")
    add("--dry", action="store_true", help="run no mutant, and say how many cases can see each")
    return parser.parse_args()


def chosen_cases(options: argparse.Namespace) -> list[Case]:
    """The packaged cases that the options leave."""
    every = find_suites([asset("conformance"), asset("browser-lab") / "conformance"])
    texts = options.suite or [""]
    files = [file for file in every if any(text in str(packaged_name(file)) for text in texts)]
    cases = [case for file in files for case in load_suite(file) if re.search(options.k, case.id)]
    return [case for case in cases if not (options.no_browser and case.kind.feature == "session")]


def is_chosen(options: argparse.Namespace, module: str, line: int) -> bool:
    """Whether `--module` leaves that line."""
    for choice in options.module or [module]:
        name, _, span = choice.partition(":")
        first, _, last = span.partition("-")
        if Path(name).stem == Path(module).stem and (
            not span or int(first) <= line <= int(last or first)
        ):
            return True
    return False


def print_coverage(
    modules: Sequence[Module], reached: set[str], options: argparse.Namespace
) -> None:
    """By module, the share of lines on which a statement starts that some case reaches."""
    totals = Counter[str]()
    for module in modules:
        lines = {line for line in module.lines.values() if is_chosen(options, module.name, line)}
        missed = lines - {line for probe, line in module.lines.items() if probe in reached}
        totals.update(lines=len(lines), reached=len(lines - missed))
        if lines:
            details = f" missed: {sorted(missed)}" if options.missed else ""
            share = 1 - len(missed) / len(lines)
            print(f"{module.name:24} {len(lines):5} lines {share:6.1%}{details}")
    share = totals["reached"] / max(totals["lines"], 1)
    print(f"{'all':24} {totals['lines']:5} lines {share:6.1%}", flush=True)


def try_mutants(
    sample: dict[int, Mutant], modules: Sequence[Module], selector: Selector, judge: Judge | None
) -> Iterator[tuple[Mutant, str]]:
    """Each mutant with its fate, which is also printed. `unseen` is reached, but never matters."""
    by_name = {module.name: module for module in modules}
    for number, mutant in sample.items():
        module, trials, started = by_name[mutant.module], selector.trials_for(mutant), time.time()
        note = f"{len(trials)} cases"
        if not trials:
            fate = "unseen" if selector.is_reached(mutant) else "unreached"
        elif not judge:
            fate = "untried"
        elif killer := judge.kill(module, mutant, trials):
            selector.credit(killer)
            fate = "timeout" if killer.verdict[0] == "timeout" else "killed"
            note = killer.case.name[:50]
        else:
            fate = "survived"
        old = " ".join(module.text[mutant.start : mutant.end].decode().split())
        place = f"{mutant.module}:{mutant.line}"
        change = f"{old[:80]} -> {mutant.replacement}  [{note}, {time.time() - started:.1f} s]"
        print(f"{number:3} {fate:9} {place:22} {change}", flush=True)
        yield mutant, fate


def main() -> None:
    """Print the coverage, each mutant's fate, and the scores."""
    options = parse_options()
    # Both sides derive a vault's key with `rounds % 1000 + 1` rounds, which saves most of the time.
    nemotrace.KDF_ROUNDS = nemotrace.KDF_ROUNDS % 1000 + 1
    with TemporaryDirectory() as made, ExitStack() as stack:
        log = Path(made, "probes")
        side: Side = (PythonSide if options.runtime == "python" else WebSide)(Path(made))
        stack.callback(side.close)
        files = sorted(side.sources.glob(side.pattern))
        modules = [Module(file) for file in files if file.stem not in LEFT_OUT]
        trials, at_import = trace_cases(side, modules, chosen_cases(options), log)
        print(dict(Counter(trial.verdict[0] for trial in trials)))
        print_coverage(modules, at_import.union(*(trial.probes for trial in trials)), options)
        every = (mutant for module in modules for mutant in module.mutants())
        population = [mutant for mutant in every if is_chosen(options, mutant.module, mutant.line)]
        drawn = population
        if options.mutants < len(population):
            drawn = random.Random(options.seed).sample(population, options.mutants)
        sample = {n: m for n, m in enumerate(drawn, 1) if not options.only or n in options.only}
        selector = Selector(modules, trials, at_import)
        with closing(Judge(side, log)) as judge:
            fates = list(try_mutants(sample, modules, selector, None if options.dry else judge))
    for name in sorted({mutant.module for mutant, _ in fates}):
        print(f"{name:24}", dict(Counter(fate for mutant, fate in fates if mutant.module == name)))
    killed = sum(fate in ("killed", "timeout") for _, fate in fates)
    print(f"{killed} of {len(fates)} mutants turn the gate red; there are {len(population)} in all")


if __name__ == "__main__":
    main()

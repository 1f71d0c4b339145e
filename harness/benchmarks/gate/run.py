"""Measures the gate on a copy of a published runtime: its line coverage, and the mutants it kills.

    python harness/benchmarks/gate/run.py python|web [--mutants 300] [--seed 1] [--only N ...]

A mutant is killed if some case's verdict, or the way it fails, differs from that on the unchanged
copy, which is what turns the gate red. Only the cases that reach the mutant's statement are run.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from compileall import compile_dir
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from py_compile import PycInvalidationMode
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeAlias

from python_side import PythonSide
from source import Module, Mutant
from web_side import WebSide

from tracemark import load_suite, run_case
from tracemark._support import nemotrace
from tracemark._support.assets import asset
from tracemark.backends.base import Backend, BackendFault
from tracemark.suite.case import Case
from tracemark.suite.discovery import find_suites

Side: TypeAlias = PythonSide | WebSide
Verdict: TypeAlias = tuple[str, frozenset[str]]
# Publishing and the command line.
LEFT_OUT = ("publication", "publish", "cli", "__main__")
# Far over the gate's limit, so that a busy machine kills no mutant.
TIMEOUT = 90.0


class Trial(NamedTuple):
    """A case on a backend, and what it does on the unchanged runtime."""

    seconds: float
    backend: str
    case: Case
    verdict: Verdict
    probes: frozenset[str]


def verdict_of(case: Case, backend: Backend) -> Verdict:
    """All that a known-failure file holds a case to."""
    result = run_case(case, backend)
    return result.verdict, frozenset(result.fails)


def trace_cases(side: Side, modules: Sequence[Module], log: Path) -> tuple[list[Trial], set[str]]:
    """Run every packaged case on an instrumented copy. Also gives the probes of the import."""
    cases = [case for file in find_suites([asset("conformance")]) for case in load_suite(file)]
    for module in modules:
        (side.sources / module.name).write_bytes(module.instrumented())
    trials: dict[tuple[str, frozenset[str]], Trial] = {}
    with log.open("w+") as probes:
        for name in side.backends:
            with closing(side.open(name, log, TIMEOUT)) as backend:
                backend.start()
                at_import = set(probes.read().split())
                for case in cases:
                    started = time.monotonic()
                    verdict = verdict_of(case, backend)
                    reached = frozenset(probes.read().split())
                    trial = Trial(time.monotonic() - started, name, case, verdict, reached)
                    # A case that takes the same path on both backends need not run on both.
                    trials.setdefault((case.id, reached), trial)
    for module in modules:
        (side.sources / module.name).write_bytes(module.text)
    # Checked by hash, so that only a mutated Python module is compiled again.
    compile_dir(
        side.sources, quiet=1, force=True, invalidation_mode=PycInvalidationMode.CHECKED_HASH
    )
    return [trial for trial in trials.values() if trial.probes], at_import


def killer(side: Side, trials: Sequence[Trial], log: Path) -> tuple[Trial, str] | None:
    """The first of `trials` that turns red on the copy as it is now, with its verdict."""
    with suppress(BackendFault), ExitStack() as stack:
        backends = {
            n: stack.enter_context(closing(side.open(n, log, TIMEOUT))) for n in side.backends
        }
        for trial in trials:
            if (verdict := verdict_of(trial.case, backends[trial.backend])) != trial.verdict:
                return trial, verdict[0]
    return None


def try_mutants(
    side: Side,
    sample: dict[int, Mutant],
    modules: dict[str, Module],
    traced: Sequence[Trial],
    at_import: set[str],
    log: Path,
) -> Iterator[tuple[Mutant, str]]:
    """Each mutant with its fate, which is also printed."""
    kills = Counter[str]()
    for number, mutant in sample.items():
        module = modules[mutant.module]
        is_global = mutant.probe is None or mutant.probe in at_import
        wanted = module.lines.keys() if is_global else {mutant.probe}
        trials = [trial for trial in traced if not trial.probes.isdisjoint(wanted)]
        if is_global and not trials:
            trials = list(traced)
        trials.sort(key=lambda trial: (-kills[trial.case.id], trial.seconds))
        (side.sources / module.name).write_bytes(module.mutated(mutant))
        found = killer(side, trials, log)
        (side.sources / module.name).write_bytes(module.text)
        if found:
            kills[found[0].case.id] += 1
        fate = ("timeout" if found[1] == "timeout" else "killed") if found else "survived"
        fate = fate if trials else "unreached"
        old = " ".join(module.text[mutant.start : mutant.end].decode().split())
        place = f"{mutant.module}:{mutant.line}"
        print(f"{number:3} {fate:9} {place:22} {old[:80]} -> {mutant.replacement}", flush=True)
        yield mutant, fate


def print_coverage(modules: Sequence[Module], reached: set[str], *, show_missed: bool) -> None:
    """By module, the share of lines on which a statement starts that some case reaches."""
    totals = Counter[str]()
    for module in modules:
        lines = set(module.lines.values())
        missed = lines - {line for probe, line in module.lines.items() if probe in reached}
        totals.update(lines=len(lines), reached=len(lines - missed))
        if lines:
            details = f" missed: {sorted(missed)}" if show_missed else ""
            share = 1 - len(missed) / len(lines)
            print(f"{module.name:24} {len(lines):5} lines {share:6.1%}{details}")
    print(f"{'all':24} {totals['lines']:5} lines {totals['reached'] / totals['lines']:6.1%}")


def main() -> None:
    """Print the coverage, each mutant's fate, and the scores."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runtime", choices=["python", "web"])
    parser.add_argument("--mutants", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", type=int, nargs="+", help="the numbers of the mutants to run")
    parser.add_argument("--missed", action="store_true", help="list the lines that no case reaches")
    options = parser.parse_args()
    # Both sides derive a vault's key with `rounds % 1000 + 1` rounds, which saves most of the time.
    nemotrace.KDF_ROUNDS = nemotrace.KDF_ROUNDS % 1000 + 1
    with TemporaryDirectory() as made:
        log = Path(made, "probes")
        side: Side = (PythonSide if options.runtime == "python" else WebSide)(Path(made))
        files = sorted(side.sources.glob(side.pattern))
        modules = [Module(file) for file in files if file.stem not in LEFT_OUT]
        trials, at_import = trace_cases(side, modules, log)
        print(dict(Counter(trial.verdict[0] for trial in trials)))
        reached = at_import.union(*(trial.probes for trial in trials))
        print_coverage(modules, reached, show_missed=options.missed)
        population = [mutant for module in modules for mutant in module.mutants()]
        drawn = random.Random(options.seed).sample(population, options.mutants)
        sample = {n: m for n, m in enumerate(drawn, 1) if not options.only or n in options.only}
        by_name = {module.name: module for module in modules}
        fates = list(try_mutants(side, sample, by_name, trials, at_import, log))
    for name in sorted({mutant.module for mutant, _ in fates}):
        print(f"{name:24}", dict(Counter(fate for mutant, fate in fates if mutant.module == name)))
    killed = sum(fate in ("killed", "timeout") for _, fate in fates)
    print(f"{killed} of {len(fates)} mutants turn the gate red; there are {len(population)} in all")


if __name__ == "__main__":
    main()

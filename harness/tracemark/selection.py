"""Which cases `tracemark test` runs on each backend."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tracemark._support.assets import asset
from tracemark.backends.registry import APP
from tracemark.errors import InputError
from tracemark.gate import Gate
from tracemark.kinds.foreign import left_out_note, load_found_suite
from tracemark.kinds.loading import load_suite
from tracemark.suite.case import Case
from tracemark.suite.discovery import find_suites, locate, packaged_name, suites_below

_MAX_NAMED = 3


class Selection(NamedTuple):
    """The cases for each backend, and what to tell the user about the choice."""

    cases: dict[str, list[Case]]
    notes: list[str]


def choose_cases(gate: Gate, paths: Sequence[Path], keyword: str) -> Selection:
    """The cases in `paths` that have `keyword` and fall to the gate's shard.

    With no path they are those below the working folder. The packaged suites join them on a
    backend that is there to be judged, and stand in where there are none. Raises `InputError` if a
    suite is ill-formed or no case is left.
    """
    paths = [locate(str(path), Path()) for path in paths]
    named = {path.resolve() for path in paths}
    found = find_suites(paths) if paths else suites_below(Path())
    own: dict[Path, list[Case]] = {}
    notes = []
    # A checkout of Tracemark has the packaged suites below it, and a link may lead to a file twice.
    is_checkout = not paths and any(map(packaged_name, found))
    for file in {
        file.resolve(): file for file in found if paths or not packaged_name(file)
    }.values():
        if cases := load_suite(file) if file.resolve() in named else load_found_suite(file):
            own[file] = cases
        else:
            notes.append(left_out_note(file))
    if paths and not own:
        raise InputError("no cases here", file=paths[0], hint=notes[0])

    load_packaged = cache(lambda folder: [c for f in find_suites([folder]) for c in load_suite(f)])
    by_backend = {}
    for backend in gate.backends:
        cases = [case for listed in own.values() for case in listed]
        tests_the_suites = backend == "reference" or backend.startswith(APP)
        with_packaged = is_checkout or not (paths or (own and tests_the_suites))
        for folder in _packaged_folders(gate, backend) if with_packaged else ():
            cases += load_packaged(folder)
        if not paths:
            notes.append(f"on {backend}: {_describe(list(own), with_packaged)}")
        wanted = keyword.lower()
        by_backend[backend] = [c for c in cases if wanted in " ".join([c.id, *c.covers]).lower()]
    if not any(by_backend.values()):
        raise InputError(f"no case matches -k {keyword!r}", hint="; ".join(notes))
    chosen = gate.select(case.id for cases in by_backend.values() for case in cases)
    return Selection(
        {name: [c for c in cases if c.id in chosen] for name, cases in by_backend.items()}, notes
    )


def _packaged_folders(gate: Gate, backend: str) -> list[Path]:
    info = gate.start(backend)
    has_sessions = info is not None and "session" in info.features
    return [asset("conformance"), *[asset("browser-lab") / "conformance"] * has_sessions]


def _describe(own: Sequence[Path], with_packaged: bool) -> str:
    if not own:
        return "ran the packaged suites, since there is none of yours below the working folder"
    names = ", ".join(map(str, own[:_MAX_NAMED]))
    more = f" and {len(own) - _MAX_NAMED} more" if own[_MAX_NAMED:] else ""
    packaged = ", and the packaged suites" if with_packaged else ""
    return f"ran the suites below the working folder ({names}{more}){packaged}"

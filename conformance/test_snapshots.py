"""Snapshots of the reference's runs, one for each clause. They show drift; the expectations gate.

The suites themselves ask for none, which would hold other backends to snapshots too. Update them
with `pytest conformance/ --snapshot-update`.
"""

from pathlib import Path

import pytest

from tracemark import load_suite, parse_case, run_case
from tracemark.suite.snapshot_files import remove_unused

SUITES = sorted(Path(__file__).parent.glob("*.suite.yaml"))
# Cases that probe a limit would give snapshots that nobody reads.
MAX_STEPS, MAX_CHARACTERS = 60, 10_000


def is_readable(case):
    seen = run_case(case).script
    steps = [*seen.events, *(request.answer for request in seen.requests)]
    return 0 < len(steps) <= MAX_STEPS and len(repr([steps, seen.calls])) <= MAX_CHARACTERS


def first_of_each_clause(suite):
    chosen = {}
    for case in load_suite(suite):
        if case.covers[0] not in chosen and is_readable(case):
            chosen[case.covers[0]] = case
    return chosen.values()


def with_snapshot(case):
    raw = case.origin.raw
    # The file's `absent` may hold patterns that this case alone could not write.
    expect = {key: value for key, value in raw.get("expect", {}).items() if key != "absent"}
    return parse_case(raw | {"expect": expect | {"snapshot": True}}, case.origin.file)


@pytest.mark.parametrize("suite", SUITES, ids=lambda suite: suite.name.split(".")[0])
def test_runs_match_their_snapshots(suite, pytestconfig):
    update = "all" if pytestconfig.option.update_snapshots else "none"
    cases = list(map(with_snapshot, first_of_each_clause(suite)))
    failures = [run_case(case, snapshots=update).explain() for case in cases]
    if update == "all":
        remove_unused(suite, [case.name for case in cases])
    if any(failures):
        pytest.fail("\n\n".join(filter(None, failures)), pytrace=False)

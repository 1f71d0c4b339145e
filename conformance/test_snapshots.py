"""Snapshots of the reference's traces. They show drift; the written expectations gate.

Update them with `pytest conformance/ --snapshot-update`.
"""

import json
from pathlib import Path

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from tracemark import load_suite, run_case
from tracemark.protocol.trace import comparable

SUITES = sorted(Path(__file__).parent.glob("*.suite.yaml"))
MAX_LINE = 400


class TraceFile(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT


def trace_text(case):
    result = run_case(case)
    # A loop has no events, only an account of what it did.
    lines = [*(json.dumps(comparable(event)) for event in result.events), *result.accounts.values()]
    if len(lines) > 60:
        lines[40:-10] = [f"({len(lines) - 50} more events)"]
    return f"# {case.name}\n" + "".join(f"{line[:MAX_LINE]}\n" for line in lines) if lines else ""


@pytest.mark.parametrize("suite", SUITES, ids=lambda suite: suite.name.split(".")[0])
def test_traces(suite, snapshot):
    traces = filter(None, map(trace_text, load_suite(suite)))
    assert "\n".join(traces) == snapshot.use_extension(TraceFile)

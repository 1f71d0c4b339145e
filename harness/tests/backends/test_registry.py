"""Backends of installed packages, and what a backend may say in an event."""

import json
import sys
from contextlib import closing

import pytest
from support import gated_case

from tracemark import InputError, open_backend, run_case


@pytest.fixture
def installed(tmp_path, monkeypatch):
    (info := tmp_path / "theirs-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: theirs\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[tracemark.backends]\n"
        "theirs = tracemark.backends.reference:ReferenceBackend\n"
        "broken = no_such_module:open\n"
    )
    monkeypatch.syspath_prepend(tmp_path)


def test_a_package_adds_a_backend(installed):
    assert run_case(gated_case(), "theirs").verdict == "pass"
    with pytest.raises(InputError, match="did you mean 'theirs'"):
        open_backend("thiers")
    with pytest.raises(InputError, match="cannot load the backend 'broken' from no_such_module"):
        open_backend("broken")


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        ({"kind": "stage_started", "stge": "A"}, "has no field 'stge'; did you mean 'stage'?"),
        ({"kind": "stage_startd"}, "unknown event kind 'stage_startd'"),
        ({"kind": "policy_checked", "denied": "yes"}, "policy_checked.denied"),
    ],
)
def test_a_misspelt_event_is_a_protocol_error_that_names_it(tmp_path, event, cause):
    hello = {"protocol_version": 1, "name": "x", "version": "1", "features": ["workflows"]}
    lines = [{"type": "hello", **hello}, {"type": "event", "run": 1, "event": event}]
    text = "\n".join(map(json.dumps, lines))
    (script := tmp_path / "backend.py").write_text(f"print({text!r}, flush=True)\ninput(), input()")
    with closing(open_backend(f"cmd:{sys.executable} {script}")) as backend:
        result = run_case(gated_case(), backend)
    assert result.verdict == "protocol-error"
    assert cause in result.reason

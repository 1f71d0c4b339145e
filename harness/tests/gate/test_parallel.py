"""`--jobs`: copies of a backend side by side give what one gives."""

import os
import sys
from pathlib import Path

import pytest
from gate_support import stored_cases, tracemark_test
from support import suite_text

from tracemark import gate
from tracemark.backends import registry
from tracemark.backends.process import process_backend

# It notes each start, and holds its first job until as many copies as its argument says have one.
BACKEND = """
import os, runpy, sys, time
from pathlib import Path
from tracemark.backends.reference import ReferenceBackend

def run_together(*args, run=ReferenceBackend.run, copies=int(sys.argv.pop())):
    Path(f"busy-{os.getpid()}").touch()
    while len(list(Path().glob("busy-*"))) < copies:
        time.sleep(0.01)
    return run(*args)

ReferenceBackend.run = run_together
Path(f"started-{os.getpid()}").touch()
runpy.run_module("tracemark.backends.serve", run_name="__main__")
"""


def command(copies):
    return [sys.executable, "backend.py", str(copies)]


@pytest.fixture(autouse=True)
def suites(project):
    Path("backend.py").write_text(BACKEND)
    for file in "ab":
        outputs = {f"{file}{n}": 2 if n == 7 else 1 for n in range(50)}
        Path(f"{file}.suite.yaml").write_text(suite_text(**outputs))


def started():
    pids = [int(file.name.removeprefix("started-")) for file in Path().glob("started-*")]
    for pid in pids:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)
    return len(pids)


@pytest.mark.parametrize(("option", "copies"), [("", 1), ("--jobs 2", 2), ("--jobs 9", 2)])
def test_a_users_backend_is_copied_only_on_request(option, copies):
    backend = f"--backend 'cmd:{' '.join(command(copies))}'"
    assert tracemark_test(f". {backend} {option} --timeout 60 --report out").exit_code == 1
    verdicts = {name: case["verdict"] for name, case in stored_cases().items()}
    assert list(verdicts.items()) == [
        (f"{file}{n}", "fail" if n == 7 else "pass") for file in "ab" for n in range(50)
    ]
    assert started() == copies


@pytest.mark.parametrize(("option", "copies"), [("", 2), ("-k a.suite", 1), ("--jobs 1", 1)])
def test_a_packaged_backend_is_copied_for_many_cases(monkeypatch, option, copies):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setitem(registry.BACKENDS, "ours", "")
    monkeypatch.setattr(
        gate, "open_backend", lambda *_: process_backend(command(copies), timeout=60)
    )
    assert tracemark_test(f". --backend ours {option}").exit_code == 1
    assert started() == copies

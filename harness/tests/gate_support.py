"""What the gate's tests share: `tracemark test` in this process, and backends made to order."""

import json
import shlex
from dataclasses import replace
from pathlib import Path

import typer
from typer.testing import CliRunner

from tracemark._support.settings import Settings
from tracemark.backends import registry
from tracemark.backends.reference import ReferenceBackend
from tracemark.cli.test import run_suites

_APP = typer.Typer()
_APP.command()(run_suites)


def tracemark_test(arguments=""):
    """Run `tracemark test` in the working folder. Bad input raises `InputError`."""
    return CliRunner().invoke(_APP, shlex.split(arguments), catch_exceptions=False)


def stored_cases(folder="out"):
    cases = json.loads(Path(folder, "results.json").read_text())["cases"]
    return {case["name"]: case for case in cases}


def add_backend(monkeypatch, name, run=None, **info):
    """The reference under `name`. `run` gets a job, a script and the reference's own `run`."""

    class Backend(ReferenceBackend):
        def start(self):
            self.__dict__.setdefault("renamed", replace(super().start(), name=name, **info))
            return self.renamed

        def run(self, job, script):
            return run(job, script, super().run) if run else super().run(job, script)

    monkeypatch.setitem(registry.BACKENDS, name, f"{__name__}:_opener_{name.replace('-', '_')}")
    monkeypatch.setitem(globals(), f"_opener_{name.replace('-', '_')}", Backend)
    return Backend(Settings())

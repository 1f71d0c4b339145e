"""The suites, a gate and the tests nearest to our dependencies, at both ends of what we allow."""

import sys

from environments import run
from support import ROOT

from tracemark._support.conda import ensure_conda

NEWEST_PYTHON = "3.15"
NEAR_DEPENDENCIES = [
    "cells/test_cell_vm.py",
    "reference/test_repair.py",
    "judge",
    "cli/test_run.py",
]


def install(folder, python, *options):
    """The `bin` folder of a new environment with Tracemark. uv can pick the lowest versions."""
    uv = [sys.executable, "-m", "uv", "-q"]
    run(*uv, "venv", "--python", python, folder)
    run(*uv, "pip", "install", "--python", folder, "-e", ROOT, *options)
    return folder / "bin"


def main_job(bin_folder):
    tests = [f"harness/tests/{path}" for path in NEAR_DEPENDENCIES]
    run(bin_folder / "pytest", "-q", "-p", "no:cacheprovider", "conformance", *tests, cwd=ROOT)
    assert "Usage" in run(bin_folder / "tracemark", "test", "--help")
    run(bin_folder / "tracemark", "simulate", "fixtures/workflows/review-loop.nemo", cwd=ROOT)


def test_the_lowest_versions_work(tmp_path):
    main_job(install(tmp_path, sys.executable, "--resolution", "lowest-direct"))


def test_the_newest_python_works(tmp_path):
    # The build string picks the build with the GIL.
    prefix = ensure_conda(
        "python", [f"python {NEWEST_PYTHON}.* *_cp{NEWEST_PYTHON.replace('.', '')}"]
    )
    bin_folder = install(tmp_path, prefix / "bin" / "python", "-c", ROOT / "constraints.txt")
    main_job(bin_folder)
    gate = ["--backend", "nemoir-python", "--known", "shipped"]
    run(bin_folder / "tracemark", "test", "conformance", *gate, cwd=ROOT)

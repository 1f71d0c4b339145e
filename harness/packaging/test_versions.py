"""The suites, a gate and the tests nearest to our dependencies, at both ends of what we allow."""

import re
import tomllib

from environments import create, pip, run
from support import ROOT

from tracemark._support.conda import ensure_conda

NEWEST_PYTHON = "3.15"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
NEAR_DEPENDENCIES = [
    "cells/test_cell_vm.py",
    "reference/test_repair.py",
    "judge",
    "cli/test_run.py",
]


def main_job(bin_folder):
    tests = [f"harness/tests/{path}" for path in NEAR_DEPENDENCIES]
    run(bin_folder / "pytest", "-q", "-p", "no:cacheprovider", "conformance", *tests, cwd=ROOT)
    assert "Usage" in run(bin_folder / "tracemark", "test", "--help")
    run(bin_folder / "tracemark", "simulate", "fixtures/workflows/review-loop.nemo", cwd=ROOT)


def test_the_lowest_versions_work(tmp_path):
    lowest = [re.sub(r">=([^,]+).*", r"==\1", need) for need in PROJECT["dependencies"]]
    bin_folder = create(tmp_path)
    pip(bin_folder, "install", "-e", ROOT, *lowest)
    main_job(bin_folder)


def test_the_newest_python_works(tmp_path):
    python = ensure_conda(
        "python", [f"python {NEWEST_PYTHON}.* *_cp{NEWEST_PYTHON.replace('.', '')}"]
    )
    bin_folder = create(tmp_path, python / "bin" / "python")
    pip(bin_folder, "install", "-e", ROOT, "-c", ROOT / "constraints.txt")
    main_job(bin_folder)
    run(
        bin_folder / "tracemark",
        "test",
        "--backend",
        "nemoir-python",
        "--known",
        "shipped",
        cwd=tmp_path,
    )

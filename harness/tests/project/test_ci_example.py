"""The manual's GitHub Actions workflow is valid."""

import subprocess

from manual import fenced
from support import ROOT

from tracemark._support.conda import ensure_conda


def test_actionlint_accepts_it():
    (workflow,) = (text for text in fenced(ROOT / "docs/gating.md", "yaml") if "runs-on" in text)
    program = ensure_conda("actionlint", ["actionlint=1.7.12"]) / "bin" / "actionlint"
    done = subprocess.run([program, "-"], input=workflow, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")

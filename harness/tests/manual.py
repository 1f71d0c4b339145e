"""Reading the manual's examples, and running them."""

import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Runs an example, which may `await` at its top level and may be a test.
RUNNER = """
import ast, asyncio, sys
names = {"__name__": "example"}
code = compile(sys.stdin.read(), "example", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
if waiting := eval(code, names):
    asyncio.run(waiting)
[test() for name, test in list(names.items()) if name.startswith("test_")]
"""


def fenced(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def run_example(source):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    runner = [sys.executable, "-c", RUNNER]
    with TemporaryDirectory() as folder:
        if "(scripted_model)" in source:
            (test := Path(folder) / "test_example.py").write_text(source)
            runner = [sys.executable, "-m", "pytest", "-q", test]
        done = subprocess.run(
            runner, input=source, text=True, capture_output=True, cwd=ROOT, env=env
        )
    assert done.returncode == 0, done.stdout + done.stderr

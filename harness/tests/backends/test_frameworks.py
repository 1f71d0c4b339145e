"""The frameworks' confinement, `--package` and manual. `make frameworks` gates the six."""

import os
import re
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support import ROOT

from tracemark import InputError, open_backend, parse_case, run_case
from tracemark._support import npm
from tracemark.backends import frameworks
from tracemark.backends.frameworks.catalog import FRAMEWORK_PACKAGES, PYTHON_FRAMEWORKS
from tracemark.backends.frameworks.install import install_framework
from tracemark.backends.packages import settings_for
from tracemark.report.known import KnownFailures

HERE = Path(frameworks.__file__).parent
PYTHON_PROBE = """
import os, socket, sys
for port in sys.argv[1:]:
    try:
        socket.create_connection(("127.0.0.1", int(port))).close()
        print("connected")
    except PermissionError:
        print("refused")
print(os.environ.get("LANGSMITH_API_KEY", "unset"))
"""
NODE_PROBE = """
import { connect } from "node:net";
for (const port of process.argv.slice(2)) {
  try {
    await new Promise((done) => connect(Number(port), "127.0.0.1", done).end());
    console.log("connected");
  } catch {
    console.log("refused");
  }
}
console.log(process.env.LANGSMITH_API_KEY ?? "unset");
process.exit();
"""


@pytest.mark.parametrize("language", ["python", "node"])
def test_a_framework_reaches_only_the_provider_and_sees_no_key(language, tmp_path):
    if language == "python":
        (probe := tmp_path / "probe.py").write_text(PYTHON_PROBE)
        confined = [sys.executable, "-S", "-P", HERE / "confined.py", tmp_path]
    else:
        (probe := tmp_path / "probe.mjs").write_text(NODE_PROBE)
        confined = [npm.node_at_least(22, 18), "--import", HERE / "vercel_ai/confined.ts"]
    here = ("127.0.0.1", 0)
    with socket.create_server(here) as provider, socket.create_server(here) as other:
        ports = [str(server.getsockname()[1]) for server in (provider, other)]
        env = {"OPENAI_BASE_URL": f"http://127.0.0.1:{ports[0]}/v1", "LANGSMITH_API_KEY": "mine"}
        printed = subprocess.check_output([*confined, probe, *ports], env=os.environ | env)
        assert printed.split() == [b"connected", b"refused", b"unset"]
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()


@pytest.mark.parametrize("name", FRAMEWORK_PACKAGES)
def test_each_mode_uses_the_api_that_it_names(name):
    raw = {"name": "c", "prompt": "Go.", "model": [{"text": "Hi."}], "expect": {"output": "Hi."}}
    with closing(open_backend(name)) as backend:
        result = run_case(parse_case(raw), backend)
    assert result.verdict == "pass", result.explain()
    asked = {run.mode.name: run.script.requests[0].request for run in result.by_mode}
    assert [request.api + "-streamed" * request.streamed for request in asked.values()] == [*asked]
    assert len(asked) >= 4


@pytest.mark.parametrize("name", PYTHON_FRAMEWORKS)
def test_a_lock_pins_every_package_that_can_be_replaced(name):
    pinned = re.findall(r"^([\w-]+)==\d", (HERE / f"locks/{name}.txt").read_text(), re.M)
    assert set(FRAMEWORK_PACKAGES[name]) <= set(pinned)


@pytest.mark.parametrize(
    ("project", "message"),
    [
        (None, "neither a version nor a checkout of langchain-core"),
        ('[project]\nname = "langchain"', "a checkout of langchain, not of langchain-core"),
        ("[project", "not valid TOML"),
    ],
)
def test_a_folder_that_is_not_the_package_is_refused(project, message, tmp_path):
    if project:
        (tmp_path / "pyproject.toml").write_text(project)
    with pytest.raises(InputError, match=message):
        install_framework("langchain", {"langchain-core": str(tmp_path)})


def test_a_package_of_another_framework_is_refused(tmp_path):
    with pytest.raises(InputError, match="langchain is not used by strands"):
        settings_for(["strands"], tmp_path, packages=["langchain=1.7.0"])


def table(page, first):
    """The rows of the page's table whose first column is named `first`, by column."""
    text = re.search(rf"^\| {first} \|.*?\n\n", (ROOT / page).read_text(), re.M | re.S)[0]
    head, _, *rows = (
        [cell.strip(" `") for cell in line[1:-1].split("|")] for line in text.strip().splitlines()
    )
    return [dict(zip(head, row, strict=True)) for row in rows]


@pytest.mark.parametrize("name", FRAMEWORK_PACKAGES)
def test_the_manual_shows_the_known_failures(name):
    entries = KnownFailures(ROOT / f"conformance/known/{name}.yaml").entries
    causes = {key.case: entry.cause for key, entry in entries.items()}
    shown = set()
    for row in table("docs/frameworks.md", "Finding"):
        case, suite = re.fullmatch(r"\[(.*)\]\(\.\./(.*)\)", row["Minimal case"]).groups()
        assert f"name: {case}\n" in (ROOT / suite).read_text()
        assert (row[name] != "") == (case in causes), case
        shown.add(causes.get(case))
    assert shown - {None} == set(causes.values())
    for page in ("README.md", "docs/frameworks.md"):
        (row,) = (row for row in table(page, "Framework") if row["Framework"] == name)
        assert row["Failed cases"] == str(len(entries))

"""A newcomer who follows a guide in an empty project gets what it says."""

import os
import signal
import subprocess
import sys

from manual import fenced
from support import ROOT, command

GUIDES = ROOT / "docs"


def test_from_an_app_to_a_green_case_a_recording_and_a_failure(tmp_path, scripted_model):
    guide = GUIDES / "guide-agents.md"
    (tmp_path / "shop.py").write_text("\n\n".join(fenced(guide, "python")))
    green, cut = fenced(guide, "yaml")
    (tmp_path / "shop.suite.yaml").write_text(green)
    calls = [{"tool": "refund", "args": {"order": "A7"}}]
    upstream = scripted_model([{"calls": calls}, {"text": "It is done."}]).url
    record = ["-m", "tracemark", "record", "--upstream", upstream, "--out", "real.suite.yaml"]
    with subprocess.Popen(
        [sys.executable, *record], cwd=tmp_path, stdout=subprocess.PIPE, text=True
    ) as proxy:
        try:
            env = os.environ | {"OPENAI_BASE_URL": proxy.stdout.readline().strip()}
            subprocess.run([sys.executable, "shop.py"], cwd=tmp_path, env=env, check=True)
        finally:
            proxy.send_signal(signal.SIGINT)
        proxy.communicate()
    (tmp_path / "cut.suite.yaml").write_text(cut)

    done = command("test", "--backend", "app:shop:under_test", cwd=tmp_path)
    assert "2 pass, 1 fail" in done.stdout
    assert fenced(guide, "text")[0] in done.stdout


def test_from_a_workflow_to_a_finding_a_suite_and_a_diff(tmp_path):
    guide = GUIDES / "guide-workflows.md"
    (source,), (finding,) = fenced(guide, "nemo"), fenced(guide, "text")
    (workflow := tmp_path / "refund.nemo").write_text(source)
    assert finding in command("simulate", workflow).stdout

    workflow.write_text(fixed := source.replace(" < ", " <= "))
    assert command("simulate", workflow, "--out", "refund.suite.yaml", cwd=tmp_path).returncode == 0
    assert command("test", "--mutate", cwd=tmp_path).returncode == 0
    published = ["--backend", "nemoir-python", "--backend", "nemoir-web"]
    done = command("test", *published, "refund.suite.yaml", cwd=tmp_path)
    assert done.returncode == 0, done.stdout

    kept = (line for line in fixed.splitlines(keepends=True) if "policy" not in line)
    (tmp_path / "new.nemo").write_text("".join(kept))
    done = command("diff", "refund.nemo", "new.nemo", cwd=tmp_path)
    assert (done.returncode, "lets more through" in done.stdout) == (1, True)

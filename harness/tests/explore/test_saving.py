"""`tracemark run --save`, and the masking that every saved case gets."""

import pytest
from support import command

from tracemark import load_suite, run_case
from tracemark.explore.entries import ListedAnswers
from tracemark.explore.recording import record
from tracemark.explore.saving import save_cases

SOURCE = """workflow Price {
  input { item: string }
  policy { deny http.fetch(url) if not url.starts_with("shop://me:hunter22@") }
  stage Find { prompt: "Find." requires: http.fetch output: { price: number } }
}
"""
APP = """
import tracemark as t

class Model:
    async def stream(self, request):
        if len(request.messages) > 5:
            yield t.Delta('{"price"')
            yield t.Reply('{"price": 4}')
        elif len(request.messages) > 2:
            yield t.Reply('{"price": 3}', finish="length")
        else:
            args = {"url": "shop://me:hunter22@a", "method": "GET", "tries": 2}
            yield t.Reply(calls=[t.ToolCall("get", args)])

model = Model()
params = {"url": "string", "method": "string", "tries": "number"}
tools = [t.Tool("get", "http.fetch", lambda **args: {"tries": args["tries"]}, params)]
"""
OPEN = SOURCE.replace("shop://me:hunter22@", "shop:")


def saved(folder, *options, source=OPEN, stdin=""):
    (folder / "price.nemo").write_text(source)
    (folder / "app.py").write_text(APP)
    options = "-i", "item=tea", "--save", "out/a.suite.yaml", *options
    done = command("run", "price.nemo", *options, cwd=folder, stdin=stdin)
    (case,) = load_suite(folder / "out/a.suite.yaml")
    assert run_case(case).explain() == ""
    assert "hunter22" not in (folder / "out/a.suite.yaml").read_text() + done.stdout
    return done, case.origin.raw


def test_a_run_with_real_adapters_is_saved(tmp_path):
    done, case = saved(tmp_path, "--model", "app:model", "--tools", "app:tools")
    assert (done.returncode, done.stderr) == (0, "Saved the case in out/a.suite.yaml\n")
    assert case["model"]["Find"][1] == {"text": '{"price": 3}', "finish": "length"}
    assert case["tools"]["get"]["results"] == [{"value": {"tries": 2}}]
    assert case["expect"]["output"] == {"price": 4}
    assert case["expect"]["calls"][0]["args"]["url"] == "shop://me:***@a"


def test_a_typed_run_that_fails_is_saved(tmp_path):
    done, case = saved(tmp_path, stdin="no idea\n")
    assert (done.returncode, case["expect"]["error"]) == (1, "ModelProviderError")
    assert case["model"]["Find"][0] == {"text": "no idea"}


def test_a_credential_stays_out_of_the_file_although_a_policy_tests_it(tmp_path):
    done, case = saved(tmp_path, "--model", "app:model", "--tools", "app:tools", source=SOURCE)
    assert "depends on a credential" in done.stderr
    assert case["expect"]["calls"] == []


def test_a_credential_in_the_workflow_file_stays_out_of_the_expectations(tmp_path):
    url = "shop://me:hunter22@a"
    source = f'workflow W {{ stage A {{ exec: http.fetch(url: "{url}", method: "GET") }} }}'
    (workflow := tmp_path / "w.nemo").write_text(source)
    tools = {"get": {"capability": "http.fetch", "always": 1}}
    case = record({"workflow": {"file": str(workflow)}, "tools": tools}, ListedAnswers()).case()
    save_cases(suite := tmp_path / "a.suite.yaml", [case], "A test.")
    assert "hunter22" not in suite.read_text()
    assert run_case(load_suite(suite)[0]).verdict == "pass"


def test_a_credential_that_a_stream_splits_stays_out_of_the_file(tmp_path):
    reply = {"stream": ["shop:/", "/me:", "hunt", "er22", "@a"], "finish": "length"}
    case = {"name": "a", "prompt": "a", "model": [reply], "expect": {"may_fail": True}}
    save_cases(suite := tmp_path / "a.suite.yaml", [case], "A test.")
    assert load_suite(suite)[0].origin.raw["model"][0]["stream"] == ["shop://me:***@a"]
    reply["stream"] = ["the key sk-", "live-1"]
    save_cases(suite := tmp_path / "b.suite.yaml", [case], "A test.", ["sk-live-1"])
    assert load_suite(suite)[0].origin.raw["model"][0]["stream"] == ["the key ***"]


@pytest.mark.parametrize(("name", "message"), [("mine.suite.yaml", "stays"), ("a.txt", "no name")])
def test_a_file_that_cannot_be_written_is_refused_before_the_run(tmp_path, name, message):
    (tmp_path / "price.nemo").write_text(OPEN)
    (tmp_path / name).write_text("mine")
    done = command("run", "price.nemo", "-i", "item=tea", "--save", name, cwd=tmp_path)
    assert (done.returncode, done.stdout, message in done.stderr) == (2, "", True)

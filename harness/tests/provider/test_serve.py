"""`tracemark serve`."""

import contextlib
import signal

import openai
import pytest
from provider_support import REMOVE, ask, client, run_loop, serving
from support import command, gated_case

from tracemark import InputError, parse_case
from tracemark.explore.serving import ServedCase
from tracemark.provider import Provider

SUITE = """
prompt: Tidy up.
tools:
  remove: {params: {path: string}, results: [{value: removed}]}
model:
  - calls: [{tool: remove, args: {path: /a}}]
  - text: Done.
cases:
  - name: tidy
    expect: {output: Done., calls: [{tool: remove}], last_request: {mentions: [removed]}}
  - name: other
    expect: {model_calls: 2}
"""


@pytest.mark.parametrize(
    ("result", "stop", "status", "verdict"),
    [
        ("removed", signal.SIGINT, 0, "pass\n"),
        ("lost", signal.SIGTERM, 1, "fail\nx.suite.yaml:10: tidy\n  last_request.mentions"),
    ],
)
def test_it_plays_a_case_and_gives_its_verdict(tmp_path, result, stop, status, verdict):
    (tmp_path / "x.suite.yaml").write_text(SUITE)
    with serving("serve", "x.suite.yaml::tidy", cwd=tmp_path, stop=stop) as server:
        sdk = client("messages", server.url)
        assert (
            run_loop("messages", sdk, True, "Go.", {"remove": REMOVE}, lambda *_: result) == "Done."
        )
    assert server.returncode == status
    assert server.out.startswith(verdict)
    assert "Not checked" in server.out
    assert "(expect.output, expect.calls)" in server.out


def failure(case, *prompts):
    served = ServedCase(case)
    with Provider() as provider, served.open(provider) as endpoint:
        for prompt in prompts:
            with contextlib.suppress(openai.BadRequestError):
                ask(
                    "chat",
                    client("chat", endpoint.url),
                    False,
                    [{"role": "user", "content": prompt}],
                )
    return served.failure()


def test_a_workflow_is_played_by_stage():
    a, b = "Stage: A", "You carry out the step B of a workflow."
    assert failure(gated_case(), b, a, a, a, b) == ""
    assert "not used up: 1 of the replies of B" in failure(gated_case(), a, a, a, b)
    assert "ran out" in failure(gated_case(), a, a, a, a)
    assert "names no stage" in failure(gated_case(), "Hi.")


def test_no_request_is_no_pass():
    raw = {"name": "a", "prompt": "a", "model": [{"text": "a", "optional": True}]}
    assert "no request came" in failure(parse_case(raw | {"expect": {"may_fail": True}}))


def test_what_cannot_be_served_is_refused(tmp_path):
    with pytest.raises(InputError, match="can be served"):
        ServedCase(gated_case(model={}))
    (tmp_path / "x.suite.yaml").write_text(SUITE)
    done = command("serve", "x.suite.yaml", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "name one case" in done.stderr

"""A failure leads with its first cause, and shows the place where two values differ."""

from contextlib import closing

import pytest
from support import gated_case

from tracemark import parse_case, run_case
from tracemark.backends.app import AppBackend

DENIED = {"calls": [{"tool": "fetch", "args": {"url": "other:a", "method": "GET"}}]}
MODEL = {"A": [DENIED, {"output": {"n": 1}}], "B": [{"output": {"ok": True}}]}
TOOLS = {
    "fetch": {"capability": "http.fetch", "results": [{"value": {}}]},
    "ask": {"capability": "user.confirm", "always": True},
}


def headline(**changes):
    return run_case(gated_case(**changes)).explain().splitlines()[1].strip()


@pytest.mark.parametrize(
    "expect", [{"path": ["A", "B"]}, {"output": {"ok": False}, "calls": [{"tool": "ask"}]}]
)
def test_a_denial_leads_the_call_that_it_kept_from_happening(expect):
    found = headline(model=MODEL, tools=TOOLS, expect=expect)
    assert found.startswith("a call of http.fetch was denied by `deny http.fetch(url) if not")


def test_a_denial_that_the_case_expects_is_no_cause():
    found = headline(model=MODEL, tools=TOOLS, expect={"events": ["policy_denied"]})
    assert found.startswith("the script is not used up")


def test_a_refused_reply_leads_the_script_that_ran_out():
    found = headline(model={"A": [{"output": {"n": "one"}}]})
    assert found.startswith("the model's reply was refused")


@pytest.mark.parametrize("key", ["output", "events"])
def test_long_values_are_cut_around_their_difference(key):
    said, meant = ({"ok": True, "note": "x" * 5000 + word + "y" * 5000} for word in ("tea", "rice"))
    expect = {"output": meant, "events": [{"kind": "run_completed", "output": meant}]}
    model = {"A": [{"output": {"n": 1}}], "B": [{"output": said}]}
    found = headline(model=model, expect={key: expect[key]})
    assert found.index("xricey") < found.index(", got") < found.index("xteay") < 500


def test_a_refused_request_leads_the_error_that_it_causes(tmp_path):
    (tmp_path / "app.py").write_text(
        "from urllib.request import urlopen\n"
        "def run(app): urlopen(app.url + '/chat/completions', b'{}')"
    )
    raw = {"name": "a", "prompt": "a", "model": [{"text": "a"}], "expect": {"output": "a"}}
    with closing(AppBackend("app:run", cwd=tmp_path)) as backend:
        _, first, note, *_ = run_case(parse_case(raw), backend).explain().splitlines()
    assert first.strip().startswith("a real provider refuses the request")
    assert note.strip() == "model: expected a string, got nothing"

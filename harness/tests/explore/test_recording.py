"""A recorded run is a case that the reference passes, in memory and from its file."""

import random
from itertools import count

import pytest

from tracemark.errors import InputError
from tracemark.explore.recording import Chooser, Recorder, record
from tracemark.kinds.loading import load_suite, parse_case
from tracemark.runner import run_case
from tracemark.suite.writer import suite_text, workflow_reference, write_suite

SOURCE = """workflow Loop {
  input { bar: number }
  policy { before http.fetch(url) requires user.confirm }
  stage @entry Ask {
    prompt: "Ask."
    requires: http.fetch
    output: { score: number  note: json? }
    transition if score > bar => Keep
    transition else => Ask
  }
  stage @exit Keep { exec: browser.storage.write(key: "k", value: "v") }
}
"""
BASE = {
    "workflow": SOURCE,
    "inputs": {"bar": 5},
    "tools": {
        "fetch": {"capability": "http.fetch"},
        "approve": {"capability": "user.confirm"},
        "keep": {"capability": "browser.storage.write", "always": None},
    },
}
FETCH = {"calls": [{"tool": "fetch", "args": {"url": "mock:a", "method": "GET", "body": [1]}}]}
AWKWARD = ["no", "1e3", "a: b", "x\ny\n\n", " lead\nz", "...\n", "\u2028", "<<", 1, True, 1e300, {}]


class Listed(Chooser):
    def __init__(self, *replies):
        self.replies = iter(replies)

    def reply(self, request):
        return next(self.replies)

    def result(self, stage, tool, args):
        return {"value": True}


class Erratic(Chooser):
    def __init__(self, seed):
        self.random = random.Random(seed)

    def reply(self, request):
        output = {"score": self.random.randrange(8), "note": self.random.choice(AWKWARD)}
        odd = [{"text": self.random.choice(AWKWARD[:8])}, {"error": "down"}, {"stream": ["{", "x"]}]
        return self.random.choice([FETCH] * 4 + [{"output": output}] * 8 + odd)

    def result(self, stage, tool, args):
        return self.random.choice([{"value": True}, {"value": 1}, {"error": "down"}])

    def verdict(self, stage, output):
        return self.random.choice([{"accept": True}] * 3 + [{"reject": "again"}])

    def cancels(self):
        return self.random.random() < 0.1


def test_the_case_holds_the_script_and_portable_expectations():
    low, high = {"output": {"score": 1}}, {"output": {"score": 6}}
    case = record(BASE, Listed(low, low, FETCH, high)).case("twice low")
    assert case["model"] == {"Ask": [low | {"times": 2}, FETCH, high]}
    assert case["tools"]["approve"]["results"] == [{"value": True}]
    assert case["expect"] == {
        "output": {},
        "path": ["Ask", "Ask", "Ask", "Keep"],
        "calls": [
            {"tool": "approve"},
            FETCH["calls"][0],
            {"tool": "keep", "args": {"key": "k", "value": "v"}},
        ],
    }


def test_true_and_one_are_not_folded():
    replies = [{"output": {"score": 0, "note": note}} for note in (1, True)]
    case = record(BASE | {"options": {"max_steps": 2}}, Listed(*replies)).case()
    assert len(case["model"]["Ask"]) == 2


def test_each_run_has_its_own_inputs():
    recorder, scores = Recorder(BASE), ({"output": {"score": n}} for n in count())
    assert (
        len(recorder.run(Listed(*[next(scores) for _ in range(9)]), {"bar": 1}).replies["Ask"]) == 3
    )
    assert recorder.run(Listed({"output": {"score": 6}})).case()["inputs"] == {"bar": 5}


def test_a_refused_workflow_is_recorded_as_rejected():
    case = record({"workflow": "workflow {"}, Chooser()).case()
    assert case["expect"] == {"rejected": "syntax.grammar"}
    assert run_case(parse_case(case)).verdict == "pass"


@pytest.mark.parametrize("protocol", ["native", "envelope"])
def test_any_recording_passes_from_its_file(protocol, tmp_path):
    recorder = Recorder(BASE | {"options": {"protocol": protocol}, "validators": {"Ask": []}})
    recordings = [recorder.run(Erratic(seed)) for seed in range(80)]
    assert {run.outcome.status for run in recordings} == {"completed", "failed", "cancelled"}
    raw = [run.case(f"run {index}") for index, run in enumerate(recordings)]
    write_suite(tmp_path / "a.suite.yaml", raw, "Two\nlines.")
    for written, case, run in zip(
        raw, load_suite(tmp_path / "a.suite.yaml"), recordings, strict=True
    ):
        result = run_case(case)
        assert (case.origin.raw, result.explain(), result.events) == (written, "", run.events)


def test_shared_keys_stand_once_and_small_things_take_one_line():
    recorder = Recorder(BASE)
    text = suite_text([recorder.run(Listed({"output": {"score": n}})).case(str(n)) for n in (6, 7)])
    assert text.count("workflow Loop") == 1
    assert "    model: {Ask: [{output: {score: 7}}]}\n" in text


def test_a_workflow_file_is_named_from_the_suite(tmp_path):
    (tmp_path / "loop.nemo").write_text(SOURCE)
    suite = tmp_path / "out" / "a.suite.yaml"
    workflow = workflow_reference(tmp_path / "loop.nemo", suite)
    assert workflow == {"file": "../loop.nemo"}
    write_suite(
        suite, [record(BASE, Listed({"output": {"score": 6}})).case() | {"workflow": workflow}]
    )
    assert run_case(load_suite(suite)[0]).verdict == "pass"


def test_only_an_unchanged_file_is_replaced(tmp_path):
    suite, case = tmp_path / "a.suite.yaml", record(BASE, Listed({"output": {"score": 6}})).case()
    write_suite(suite, [case])
    write_suite(suite, [case | {"name": "second"}])
    edited = suite.read_text().replace("second", "mine")
    suite.write_text(edited)
    with pytest.raises(InputError, match="not as Tracemark wrote it"):
        write_suite(suite, [case])
    assert suite.read_text() == edited

"""Live runs in Chromium. The model is real WebLLM, steered so that each test knows its replies."""

import json
from contextlib import closing
from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest

from tracemark._support.settings import Settings
from tracemark.backends.registry import open_backend
from tracemark.explore.live.cases import load_cases
from tracemark.explore.live.model import BrowserModel
from tracemark.explore.live.runs import LiveRunner
from tracemark.explore.live.saving import save_runs
from tracemark.kinds.loading import load_suite
from tracemark.lab.builder import STEERING_MODEL_ID
from tracemark.lab.session import WebLLMSession
from tracemark.protocol.exchange import Generation
from tracemark.protocol.jobs import Job, Outcome
from tracemark.runner import run_case

POLICY = 'policy { deny browser.storage.read(key) if key.eq("pin") }'
NOTES = f"""
workflow Notes {{
  {POLICY}
  stage Find {{ prompt: "Find it." requires: browser.storage.read output: {{ n: number }} }}
  stage Judge {{ prompt: "Is it odd?" input: Find.n output: {{ odd: bool }} }}
}}
"""
WORKFLOW = {
    "workflow": NOTES,
    "tools": {"read": {"capability": "browser.storage.read", "results": [{"value": 3}]}},
}
AGENT = {
    "agent": {
        "methods": {"price": {"params": {"item": {"type": "string"}}}},
        "agentic": {"quote": {"returns": {"type": "number"}}},
    },
    "tools": {"price": {"results": [{"value": 4}, {"value": 5}]}},
}
FINAL, ODD = '{"kind":"final","output":{"n":3}}', '{"odd":true}'
QUOTE = 'return_result(self.price("tea") * 2)'


def read(key):
    return json.dumps({"kind": "tool_call", "tool": "read", "args": {"key": key}})


@pytest.fixture(scope="module")
def runner():
    with (
        closing(open_backend("browser", Settings(timeout=120))) as runtime,
        closing(BrowserModel(WebLLMSession(STEERING_MODEL_ID))) as model,
    ):
        model.start()
        yield LiveRunner(runtime, open_backend("reference"), model)


@pytest.fixture
def live(runner, tmp_path):
    """Runs a raw live case, in which the model says `replies`. `changes` are the runner's."""

    def run(raw, *replies, **changes):
        file = tmp_path / "x.live.yaml"
        file.write_text(json.dumps({"cases": [{"name": "x"} | raw]}))
        runner.model.session.steer(*replies)
        return replace(runner, **changes).run(load_cases([file])[0])

    return run


@dataclass
class Faulty:
    """The runtime in the browser, given another job, or with other events, than the case says."""

    runtime: object
    job: object = dict
    event: object = dict

    def start(self):
        return self.runtime.start()

    def run(self, job, script):
        keep = script.emit
        script.emit = lambda event: keep(self.event(event))
        return self.runtime.run(Job(job.kind, self.job(json.loads(json.dumps(job.body)))), script)


def heedless(model, **fields):
    """`model`, with these fields of each request replaced."""

    def say(request, hear, seconds):
        return model.say(replace(request, **fields), hear, seconds)

    return SimpleNamespace(say=say)


def calls(run):
    return [(tool, args) for tool, args, _, _ in run.result.script.calls]


def saved(tmp_path, *runs):
    save_runs(tmp_path / "out" / "x.suite.yaml", [run.evidence for run in runs], "a model")
    return load_suite(tmp_path / "out" / "x.suite.yaml")


def test_a_workflow_with_denials_retries_and_spent_mocks_agrees_and_is_saved(live, tmp_path):
    raw = WORKFLOW | {"validators": {"Judge": [{"reject": "Look again."}]}}
    replies = read("pin"), read("a"), read("b"), "No idea.", FINAL, '{"odd":false}', ODD
    run = live(raw, *replies)
    assert (run.result.verdict, run.result.outcome.output) == ("pass", {"odd": True})
    assert calls(run) == [("read", {"key": "a"}), ("read", {"key": "b"})]
    assert "".join(run.evidence.live.heard.values()) == "".join(replies)

    (case,) = saved(tmp_path, run)
    assert [reply.text for stage in case.model.values() for reply in stage] == list(replies)
    assert [result.gives("error") for result in case.tools["read"].results] == [False, True]
    assert (case.expect.output, case.expect.path) == ({"odd": True}, ["Find", "Judge"])
    assert run_case(case).verdict == "pass"


def test_an_agent_runs_its_cells_in_the_browser_and_is_saved(live, tmp_path):
    run = live(AGENT, "Let me think.", '```\nreturn_result("4")\n```', QUOTE)
    assert (run.result.verdict, run.result.outcome.output) == ("pass", 8)
    assert calls(run) == [("price", {"item": "tea"})]
    first, second = saved(tmp_path, run, run)
    assert (first.expect.output, first.expect.model_calls) == (8, 3)
    assert first.name != second.name
    assert run_case(first).verdict == "pass"


def test_a_model_that_answers_badly_still_passes(live):
    run = live(WORKFLOW | {"options": {"max_model_retries": 1}}, "Hello.", "Hello again.")
    assert (run.result.verdict, run.result.outcome.error) == ("pass", "ModelOutputValidationError")


def test_a_loop_that_the_runtimes_cut_at_different_pieces_is_no_difference(live, runner, tmp_path):
    run = live(WORKFLOW, "ha, " * 400, FINAL, ODD)
    assert len(run.evidence.live.heard[0]) < len(run.evidence.replay.heard[0]) < 1600
    assert run.result.verdict == "pass"
    (case,) = saved(tmp_path, run)
    assert [run_case(case).verdict, run_case(case, runner.runtime).verdict] == ["pass", "pass"]


def test_a_real_difference_fails_and_its_saved_case_shows_it_again(live, runner, tmp_path):
    run = live(WORKFLOW, f"<think>{read('a')}</think>{FINAL}", FINAL, ODD)
    assert run.result.fails == [
        "the traces differ: policy_checked where the reference has stage_completed"
    ]
    (case,) = saved(tmp_path, run)
    assert [run_case(case).verdict, run_case(case, runner.runtime).verdict] == ["pass", "fail"]


def test_a_planted_difference_in_fuel_fails(live, runner):
    def burn(event):
        return event | {"fuel": event["fuel"] + 1} if "fuel" in event else event

    run = live(AGENT, QUOTE, runtime=Faulty(runner.runtime, event=burn))
    assert run.result.fails == [
        "the traces differ: cell_completed has another fuel than on the reference"
    ]


def test_streamed_text_that_the_model_never_said_fails(live, runner):
    def shout(event):
        return event | {"text": event["text"].upper()} if "text" in event else event

    run = live(WORKFLOW, FINAL, ODD, runtime=Faulty(runner.runtime, event=shout))
    assert run.result.fails == ["the streamed text is not the model's"]


def test_a_model_that_never_answers_does_not_pass(live):
    assert live(WORKFLOW, "").result.fails == ["the model never answered"]


def test_a_run_that_never_asks_does_not_pass(live):
    source = 'workflow W { stage A { exec: browser.storage.read(key: "a") output: { v: json } } }'
    run = live({"workflow": source})
    assert calls(run) == [("browser_storage_read", {"key": "a"})]
    assert run.result.fails == ["the model never answered"]


def test_an_engine_that_refuses_a_request_does_not_pass(live):
    run = live(WORKFLOW | {"options": {"presence_penalty": 9}})
    assert run.result.fails == ["the model failed"]
    assert "presence_penalty" in run.result.explain()


def test_a_grammar_that_is_not_applied_fails(live, runner):
    model = heedless(runner.model, output_schema=None)
    run = live(WORKFLOW, FINAL, '{"odd":"yes"}', ODD, model=model)
    assert run.result.fails == ["a constrained reply of Judge does not fit its schema"]


def test_a_runtime_that_asks_for_no_grammar_fails(live, runner):
    def unconstrain(job):
        return job | {"options": job["options"] | {"constrained_decoding": False}}

    run = live(WORKFLOW, FINAL, "Yes.", ODD, runtime=Faulty(runner.runtime, unconstrain))
    assert run.result.fails == ["a constrained reply of Judge does not fit its schema"]


def test_a_call_that_only_the_reference_denies_fails(live, runner):
    runtime = Faulty(runner.runtime, lambda job: job | {"source": NOTES.replace(POLICY, "")})
    run = live(WORKFLOW, read("pin"), FINAL, ODD, runtime=runtime)
    assert run.result.fails[0] == "a denied call reached the tool read"


def test_a_call_that_runs_though_both_traces_deny_it_fails(live, runner):
    def leak(job, script):
        def emit(event):
            keep(event)
            if event["kind"] == "policy_denied":
                script.tool("read", {"key": "pin"})

        keep, script.emit = script.emit, emit
        return runner.runtime.run(job, script)

    runtime = SimpleNamespace(start=runner.runtime.start, run=leak)
    run = live(WORKFLOW, read("pin"), FINAL, ODD, runtime=runtime, reference=runtime)
    assert run.result.fails[0] == "a denied call reached the tool read"


@pytest.mark.parametrize(
    ("budget", "limit", "replies"),
    [
        ("max_steps", 1, [FINAL, ODD]),
        ("max_model_retries", 1, ["No.", "Never.", FINAL, ODD]),
        ("max_tool_rounds", 1, [read("a"), "No.", read("b"), FINAL, ODD]),
    ],
)
def test_a_workflow_budget_holds_at_its_limit_and_fails_past_it(
    live, runner, budget, limit, replies
):
    assert live(WORKFLOW | {"options": {budget: limit + 1}}, *replies).result.verdict == "pass"
    runtime = Faulty(runner.runtime, lambda job: job | {"options": {}})
    run = live(WORKFLOW | {"options": {budget: limit}}, *replies, runtime=runtime)
    assert run.result.fails[0] == f"the run passed {budget}, which is {limit}"


@pytest.mark.parametrize(("budget", "limit"), [("max_cells", 1), ("max_retries", 0), ("fuel", 9)])
def test_an_agent_budget_that_is_passed_fails(live, runner, budget, limit):
    def lift(job):
        job["agent"]["agentic"][0][budget] = None
        return job

    agentic = {"quote": {"returns": {"type": "number"}, budget: limit}}
    raw = AGENT | {"agent": AGENT["agent"] | {"agentic": agentic}}
    run = live(raw, 'return_result("4")', QUOTE, runtime=Faulty(runner.runtime, lift))
    assert run.result.fails[0] == f"the run passed {budget}, which is {limit}"


def test_max_tokens_cuts_an_agents_reply_and_a_longer_reply_fails(live, runner):
    run = live(AGENT | {"generation": {"max_tokens": 3}}, *["1 2 3 4"] * 3)
    assert run.result.verdict == "pass"
    assert [answer.reply.finish for _, _, answer, _ in run.result.script.requests] == ["length"] * 3

    model = heedless(runner.model, generation=Generation())
    run = live(WORKFLOW | {"generation": {"max_tokens": 3}}, FINAL, ODD, model=model)
    assert run.result.fails == ["the run passed max_tokens, which is 3"]


def test_a_vm_that_traps_on_both_sides_does_not_pass(live, runner):
    def trap(job, script):
        runner.runtime.run(job, script)
        return Outcome("failed", error="CellVMError")

    runtime = SimpleNamespace(start=runner.runtime.start, run=trap)
    run = live(AGENT, QUOTE, runtime=runtime, reference=runtime)
    assert (run.result.fails, run.evidence.is_replayable) == (["the cell VM failed"], False)


def test_a_method_without_a_mock_fails_its_call_and_is_saved_so(live, tmp_path):
    run = live({"agent": AGENT["agent"]}, QUOTE, "return_result(0)")
    (case,) = saved(tmp_path, run)
    assert [result.gives("error") for result in case.tools["price"].results] == [True]
    assert [run.result.verdict, run_case(case).verdict] == ["pass", "pass"]


def test_a_model_that_takes_too_long_times_out(live):
    assert live(AGENT, timeout=0.001).result.verdict == "timeout"

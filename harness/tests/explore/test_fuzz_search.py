"""The search finds, shrinks and tells apart the bugs that are planted in a backend."""

from dataclasses import replace

import pytest
from support import ROOT

from tracemark import load_suite, parse_case, run_case
from tracemark.backends.base import BackendFault, Unsupported
from tracemark.backends.reference import ReferenceBackend
from tracemark.explore.fuzz.causes import Cause, same_cause
from tracemark.explore.fuzz.comparison import Signature, compare
from tracemark.explore.fuzz.findings import Findings
from tracemark.explore.fuzz.search import Search
from tracemark.explore.fuzz.triggers import triggers
from tracemark.explore.strategies.cases import GENERATORS
from tracemark.protocol.jobs import Job

APPROVAL, TOKEN_LIMIT = "an approval that is no bool", "a reply at the token limit"


class Faithful:
    def __init__(self):
        self.reference = ReferenceBackend()
        self.start = self.reference.start

    def run(self, job, script):
        self.script = script
        self.emit, self.validate = script.emit, script.validate
        return self.reference.run(job, self)

    @property
    def cancel(self):
        return self.script.cancel

    def model(self, request, adapter=""):
        return self.script.model(request, adapter)

    def tool(self, name, args):
        return self.script.tool(name, args)


class TwoBugs(Faithful):
    """Takes any text for an approval, and misses the token limit."""

    def tool(self, name, args):
        result = super().tool(name, args)
        is_asked_by_policy = args.get("message", "").startswith("Allow")
        return True if is_asked_by_policy and isinstance(result, str) else result

    def model(self, request, adapter=""):
        answer = super().model(request, adapter)
        if getattr(answer.reply, "finish", "") == "length":
            return answer._replace(reply=replace(answer.reply, finish="stop"))
        return answer


class WrongPriority(Faithful):
    """Its events are wrong, and nothing else."""

    def run(self, job, script):
        outcome = super().run(job, script)
        for event in script.events:
            if event["kind"] == "transition_selected":
                event["priority"] = 0
        return outcome


class CrashesOnDeny(Faithful):
    def run(self, job, script):
        if "deny " in job.body["source"]:
            raise BackendFault("crash", "it exited with status 1")
        return super().run(job, script)


class MaxIsMin(Faithful):
    def run(self, job, script):
        cells = [c | {"code": c["code"].replace("max(", "min(")} for c in job.body["cells"]]
        return super().run(Job(job.kind, job.body | {"cells": cells}), script)


@pytest.fixture
def few_twists(monkeypatch):
    """Fewer than all, so that a search is soon through them."""
    twists = ["confirm: text", "reply: token limit", "values: hostile", "run: limits"]
    monkeypatch.setitem(
        GENERATORS, "workflows", replace(GENERATORS["workflows"], twists=lambda _: twists)
    )


def search(backend, examples, known=(), kind="workflows", **options):
    done = Search(backend, [kind], seed=1, examples=examples, **options)
    done.add_known(known)
    done.run()
    assert done.counts.total() == examples
    return done


def written(cause, folder, backend):
    cases = load_suite(Findings(folder, "mine", "A test.").write(cause))
    for case in cases:
        assert run_case(case).verdict == "pass"
        assert run_case(case, backend).fails
    return cases[0].origin.raw


def cores(done):
    return sorted(", ".join(cause.signatures[0].main_triggers) for cause in done.found)


def test_two_bugs_are_two_causes_each_with_a_minimal_case(few_twists, tmp_path):
    done = search(TwoBugs(), 80)
    assert cores(done) == [TOKEN_LIMIT, APPROVAL]
    assert done.counts["disagreed"] > 4
    for cause in done.found:
        raw = written(cause, tmp_path, TwoBugs())
        assert raw["workflow"].count("stage ") == 1
        assert "output:" not in raw["workflow"]
        assert not {"inputs", "options"} & raw.keys()


def test_the_search_steers_away_from_what_it_has_found(few_twists):
    # Two of five batches are built around a bug, and nearly all their examples show it.
    assert search(TwoBugs(), 300).counts["disagreed"] < 300 / 4


CUT = {
    "name": "cut",
    "workflow": 'workflow W { stage A { prompt: "a" output: { n: number } } }',
    "model": {"A": [{"text": '{"n": 1}', "finish": "length"}, {"output": {"n": 2}}]},
    "expect": {"output": {"n": 2}},
}


def test_a_known_failure_is_set_aside_and_hides_no_other(few_twists):
    done = search(TwoBugs(), 40, [parse_case(CUT)])
    assert cores(done) == [APPROVAL]
    assert done.counts["known"] > 0


def test_a_known_failure_does_not_excuse_a_crash_on_its_trigger(few_twists):
    class CrashesOnOtherCuts(TwoBugs):
        def model(self, request, adapter=""):
            reply = (answer := Faithful.model(self, request, adapter)).reply
            if getattr(reply, "finish", "") != "length":
                return answer
            if reply.text != CUT["model"]["A"][0]["text"]:
                raise BackendFault("crash", "it exited with status 1")
            return answer._replace(reply=replace(reply, finish="stop"))

    done = search(CrashesOnOtherCuts(), 40, [parse_case(CUT)])
    assert f"{TOKEN_LIMIT}: crash" in [str(cause.signatures[0]) for cause in done.found]


def test_a_kind_that_the_backend_declines_is_named_although_another_agrees():
    class OnlyCells(Faithful):
        def run(self, job, script):
            if "cells" not in job.body:
                raise Unsupported("not yet")
            return super().run(job, script)

    done = Search(OnlyCells(), ["source", "cells"], seed=1, examples=60)
    done.run()
    assert (done.found, done.mostly_unrun) == ([], ["source"])
    assert done.counts["agreed"] > 0


def test_a_fault_in_events_alone_is_written_as_an_expectation(few_twists, tmp_path):
    (cause,) = search(WrongPriority(), 60).found
    assert str(cause.signatures[0]) == "transition_selected has another `priority`"
    raw = written(cause, tmp_path, WrongPriority())
    assert raw["expect"]["each"]["transition_selected"][0]["priority"] == 1


def test_a_crash_is_one_cause_whatever_else_the_examples_hold(few_twists, tmp_path):
    (cause,) = search(CrashesOnDeny(), 40).found
    assert cause.signatures[0] == Signature(frozenset(), "crash")
    assert written(cause, tmp_path, CrashesOnDeny())["workflow"].count("deny ") == 1


def test_a_bug_in_cells_is_shrunk_to_its_builtin(tmp_path):
    cause = search(MaxIsMin(), 400, kind="cells").found[0]
    (cell,) = written(cause, tmp_path, MaxIsMin())["cells"]
    assert cause.signatures[0].main_triggers == {"a cell that calls max"}
    assert len(cell["code"]) < 40


def test_an_interrupt_while_shrinking_keeps_the_finding(few_twists, tmp_path):
    class Interrupted(CrashesOnDeny):
        crashed = False

        def run(self, job, script):
            if self.crashed:
                raise KeyboardInterrupt
            self.crashed = "deny " in job.body["source"]
            return super().run(job, script)

    told = []
    with pytest.raises(KeyboardInterrupt):
        search(Interrupted(), 100, on_change=told.append)
    (cause,) = told
    assert "deny " in written(cause, tmp_path, CrashesOnDeny())["workflow"]


def test_a_file_that_a_user_wrote_or_edited_stays(few_twists, tmp_path):
    (cause,) = search(CrashesOnDeny(), 20).found
    first = Findings(tmp_path, "mine", "A test.").write(cause)
    assert Findings(tmp_path, "mine", "A test.").write(cause) == first
    first.write_text(edited := first.read_text() + "# mine\n")
    second = Findings(tmp_path, "mine", "A test.").write(cause)
    assert (second.name, first.read_text()) == ("mine-crash-2.suite.yaml", edited)


def signature(triggers, symptom):
    return Signature(frozenset(triggers), symptom)


@pytest.mark.parametrize(
    ("left", "right", "same"),
    [
        ((["x"], "s"), (["x"], "t"), True),
        ((["x"], "s"), (["y"], "s"), False),
        ((["x"], "s"), (["x", "y"], "s"), True),
        ((["x"], "s"), (["x", "y"], "t"), False),
        ((["x"], "s"), (["x", "a tool that fails"], "t"), True),
        (([], "s"), ([], "s"), True),
        (([], "s"), ([], "t"), False),
        (([], "s"), (["x"], "s"), False),
    ],
)
def test_which_shrunk_cases_have_one_cause(left, right, same):
    assert same_cause(signature(*left), signature(*right)) == same
    assert same_cause(signature(*right), signature(*left)) == same


def test_a_cause_without_triggers_claims_only_examples_whose_triggers_were_shrunk_away():
    cause = Cause([signature([], "s")], incidental={"x"})
    assert cause.likely_explains(signature(["x"], "s"))
    assert not cause.likely_explains(signature(["x", "y"], "s"))


def test_any_written_case_can_be_a_known_failure():
    """Triggers are read off cases that no strategy would make."""
    files = sorted((ROOT / "conformance").glob("*.suite.yaml"))
    cases = [case for file in files for case in load_suite(file) if "workflow" in case.origin.raw]
    runs = [run for run in map(run_case, cases) if run.verdict == "pass"]
    assert [run.case.id for run in runs if compare(run, run)] == []
    assert {APPROVAL, TOKEN_LIMIT, "a cancellation"} <= set().union(*map(triggers, runs))

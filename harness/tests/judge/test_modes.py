"""A case runs in every mode of a backend, and passes only if it passes in each."""

from dataclasses import replace

from support import gated_case

from tracemark import run_case
from tracemark.backends.base import Unsupported
from tracemark.backends.reference import ReferenceBackend
from tracemark.protocol.jobs import Mode

STREAM, RUN = Mode("stream"), Mode("run", frozenset({"validators"}), events=False)
OUTPUT = {"ok": True, "note": None}


class InModes(ReferenceBackend):
    """The reference, but with a wrong output in the modes `wrong`."""

    def __init__(self, modes=(STREAM, RUN), wrong=(), declining=()):
        super().__init__()
        self.info = replace(super().start(), modes=modes)
        self.wrong, self.declining, self.ran = wrong, declining, []

    def start(self):
        return self.info

    def run(self, job, script):
        self.ran.append(job.mode)
        if job.mode in self.declining:
            raise Unsupported("not in this mode")
        outcome = super().run(job, script)
        if job.mode in self.wrong:
            outcome.output["ok"] = False
        if job.mode == "run":
            script.events.clear()
        return outcome


def test_a_mode_without_events_is_not_judged_by_them():
    backend = InModes()
    assert run_case(gated_case(), backend).verdict == "pass"
    assert backend.ran == ["stream", "run"]


def test_a_failure_in_one_mode_names_it():
    result = run_case(gated_case(expect={"output": OUTPUT}), InModes(wrong=["run"]))
    assert (result.verdict, result.fails) == (
        "fail",
        ["in run: output.ok: expected true, got false"],
    )
    assert "mode run\n" in result.explain()


def test_a_failure_in_every_mode_reads_as_with_one():
    result = run_case(gated_case(expect={"output": OUTPUT}), InModes(wrong=["run", "stream"]))
    assert result.fails == ["output.ok: expected true, got false"]
    assert "mode stream (it also fails in run)" in result.explain()


def test_a_mode_that_lacks_a_feature_is_left_out():
    backend = InModes(wrong=["run"])
    assert run_case(gated_case(validators={"B": [{"accept": True}]}), backend).verdict == "pass"
    assert backend.ran == ["stream"]


def test_expected_events_need_some_mode_that_has_them():
    result = run_case(gated_case(), InModes(modes=(RUN,)))
    assert (result.verdict, result.reason) == ("unsupported", "needs a mode that reports events")


def test_a_case_that_one_mode_declines_does_not_pass():
    result = run_case(gated_case(), InModes(declining=["run"]))
    assert (result.verdict, result.declined) == ("unsupported", True)

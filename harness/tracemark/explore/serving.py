"""One case on the scripted provider, for an app that runs elsewhere."""

from contextlib import AbstractContextManager
from dataclasses import replace
from typing import TYPE_CHECKING, TypeGuard

from tracemark.backends.provider_link import play_job
from tracemark.errors import InputError
from tracemark.judge.explain import explain_failure
from tracemark.kinds.loop.case import LoopCase
from tracemark.protocol.jobs import Outcome
from tracemark.provider import Endpoint, Provider
from tracemark.suite.case import Case
from tracemark.suite.expect import Observed
from tracemark.suite.mismatch import Mismatch

if TYPE_CHECKING:
    from tracemark.kinds.workflow.case import WorkflowCase


def _has_replies(case: Case) -> TypeGuard["LoopCase | WorkflowCase"]:
    if isinstance(case, LoopCase):
        return bool(case.model)
    # With it comes the compiler, which a loop case does without.
    from tracemark.kinds.workflow.case import WorkflowCase

    return isinstance(case, WorkflowCase) and bool(case.model)


class ServedCase:
    """Plays a case's replies, and judges what shows in the requests. Its mocks are not used.

    Raises `InputError` for a case that has no replies to serve.
    """

    def __init__(self, case: Case) -> None:
        if not _has_replies(case):
            raise case.origin.error("only a loop or workflow case with `model` can be served")
        plan = case.plan("native")
        if isinstance(plan, str):
            raise InputError(plan, file=case.origin.file, line=case.origin.line())
        if case.cancel:
            raise case.origin.error(
                "the provider cannot cancel an app that runs elsewhere", "cancel"
            )
        self._case, self._job = case, plan.job
        script = replace(plan.script, results={}, always={}, conditions={}, verdicts={})
        self._player = script.player()
        visible = {"model_calls", "max_model_calls"}
        if not getattr(case, "adapters", None):
            visible.add("requests")
        # The last request is only judged in a run that completes.
        if not getattr(case.expect, "may_fail", False):
            visible.add("last_request")
        self._checked = [key for key in case.expect.stated if key in visible]
        #: The keys of `expect` that no provider can see.
        self.unchecked = [key for key in case.expect.stated if key not in visible]

    def open(self, provider: Provider) -> AbstractContextManager[Endpoint]:
        """Start playing, at the provider's root."""
        return play_job(provider, self._job, self._player, cancel=lambda: None, at_root=True)

    def failure(self) -> str:
        """What has gone wrong so far, for people, or "" if nothing has."""
        seen, expect = self._player, self._case.expect
        found = list(dict.fromkeys(seen.faults))
        if not isinstance(self._case, LoopCase) and not all(r.request.stage for r in seen.requests):
            note = "it must hold the stage's prompt, or a line `Stage: NAME` in its first message"
            found.insert(0, Mismatch(("model",), "a request names no stage", 0, note))
        if not found and not seen.requests:
            found.append(Mismatch(("model",), "no request came", 0))
        run = Observed(Outcome("completed"), seen)
        for key in self._checked:
            found += expect.stated[key].function(getattr(expect, key), run)
        found += seen.leftovers()
        return explain_failure(self._case, found, []) if found else ""

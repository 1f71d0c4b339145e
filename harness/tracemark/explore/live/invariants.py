"""What must hold of a live run, whatever the model says."""

import json
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from inspect import signature
from typing import cast

from tracemark._support.json_schema import validator_for
from tracemark._support.values import Json, JsonObject, NotJsonError, equal, show, to_json
from tracemark.agents import agentic
from tracemark.cells import CellVMError, CellVMTimeoutError
from tracemark.explore.live.cases import LiveCase
from tracemark.explore.live.script import OpenScript
from tracemark.judge.diff import diff_traces
from tracemark.kinds.workflow.trace_consistency import check_trace_consistency
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Failure, Reply
from tracemark.protocol.job_bodies import AgentJob, WorkflowJob
from tracemark.protocol.jobs import Job, Outcome
from tracemark.reference.options import RunOptions
from tracemark.suite.mismatch import Mismatch


@dataclass(frozen=True)
class Evidence:
    """What the harness saw of the run in the browser, and of its replay on the reference."""

    case: LiveCase
    job: Job
    live: OpenScript
    outcome: Outcome
    replay: OpenScript
    replay_outcome: Outcome
    # How many tokens each reply took.
    tokens: list[int]

    @property
    def is_replayable(self) -> bool:
        """Whether the run can be saved as a case."""
        return bool(self.live.requests) and not _has_trapped(self.replay_outcome)


def breaches(run: Evidence) -> list[Mismatch]:
    """Every invariant that the run breaks. None means a pass."""
    found = [*_unanswered(run), *_denied_calls(run), *_schema_violations(run), *_overspent(run)]
    found += _disagreements(run)
    if _has_trapped(run.outcome):
        found.append(_breach("the cell VM failed", len(run.live.events), run.outcome.message))
    if run.job.kind == "workflow":
        found += [*_altered_streams(run.live), *check_trace_consistency(run.outcome, run.live)]
    return list(dict.fromkeys(found))


def _breach(summary: str, at: int, note: str = "") -> Mismatch:
    return Mismatch((), summary, at, note)


def _has_trapped(outcome: Outcome) -> bool:
    return outcome.error in (CellVMError.__name__, CellVMTimeoutError.__name__)


def _unanswered(run: Evidence) -> Iterator[Mismatch]:
    answered = False
    for _, _, (reply, _), at in run.live.requests:
        if isinstance(reply, Failure):
            yield _breach("the model failed", at, reply.message)
            return
        answered |= bool(reply.text)
    if not answered:
        outcome = run.outcome
        breach = _breach("the model never answered", len(run.live.events), outcome.message)
        if not run.live.requests and outcome.message:
            cause = outcome.message.partition("\n")[0]
            breach = breach._replace(shown=f"the run ended before the model was asked: {cause}")
        yield breach


def _disagreements(run: Evidence) -> Iterator[Mismatch]:
    live, replay, end = run.live, run.replay, len(run.live.events)
    if found := diff_traces(live.events, replay.events):
        kinds = [
            events[found.first]["kind"] if found.first < len(events) else "the end"
            for events in (live.events, replay.events)
        ]
        what = f"{kinds[0]} where the reference has {kinds[1]}"
        if kinds[0] == kinds[1] and found.field:
            what = f"{kinds[0]} has another {found.field.where[1:]} than on the reference"
        yield _breach(f"the traces differ: {what}", found.first, _last_reply(live, found.first))
    elif not equal(_ending(run.outcome), _ending(run.replay_outcome)):
        yield _breach("the run ends otherwise than on the reference", end)
    elif _effects(live) != _effects(replay):
        yield _breach("other requests or calls were made than on the reference", end)


def _last_reply(script: OpenScript, before: int) -> str:
    for _, _, (reply, _), at in reversed(script.requests):
        if at <= before and isinstance(reply, Reply):
            cut = " and was cut short" * (reply.finish != "stop")
            return f"the model had said {show(reply.text, 600)}{cut}"
    return ""


def _ending(outcome: Outcome) -> list[Json]:
    return [outcome.status, outcome.error, outcome.output]


def _effects(script: OpenScript) -> list[tuple[str, int]]:
    requests = [(request.stage, at) for request, _, _, at in script.requests]
    return requests + [(tool, at) for tool, _, _, at in script.calls]


def _altered_streams(live: OpenScript) -> Iterator[Mismatch]:
    for number, (_, _, (_, pieces), at) in enumerate(live.requests):
        said, heard = "".join(piece.text for piece in pieces), live.heard.get(number, "")
        if not said.startswith(heard) or (said and not heard):
            note = f"the model said {show(said)}, and the events hold {show(heard)}"
            yield _breach("the streamed text is not the model's", at, note)


def _schema_violations(run: Evidence) -> Iterator[Mismatch]:
    """The reference's schemas count too, or a runtime that constrains nothing would pass."""
    asked_at = {id(answer): at for _, _, answer, at in run.live.requests}
    for request, _, answer, _ in (*run.live.requests, *run.replay.requests):
        reply, schema = answer.reply, request.output_schema
        # A grammar promises nothing of a reply that was cut short.
        if not schema or isinstance(reply, Failure) or reply.finish != "stop":
            continue
        if not _fits(reply.text, schema):
            summary = f"a constrained reply of {request.stage} does not fit its schema"
            yield _breach(summary, asked_at[id(answer)], f"the model said {show(reply.text)}")


def _fits(text: str, schema: JsonObject) -> bool:
    try:
        value = to_json(json.loads(text))
    except (ValueError, NotJsonError, RecursionError):
        return False
    return validator_for(schema).is_valid(value)


def _denied_calls(run: Evidence) -> Iterator[Mismatch]:
    """A call is denied if the run's own trace says so, or the reference's after the same reply."""
    capabilities = _capabilities(run.job)
    replay = run.replay
    denied = {
        (_replies_before(replay, at), event["capability"])
        for at, event in enumerate(replay.events)
        if event["kind"] == "policy_denied"
    }
    allowed = Counter((_replies_before(replay, at), tool) for tool, _, _, at in replay.calls)
    for tool, args, _, at in run.live.calls:
        capability, reply = capabilities.get(tool), _replies_before(run.live, at)
        allowed[reply, tool] -= 1
        is_surplus = allowed[reply, tool] < 0 and (reply, capability) in denied
        if is_surplus or _was_last_denied(run.live.events[:at], capability):
            yield _breach(f"a denied call reached the tool {tool}", at - 1, f"with {show(args)}")


def _capabilities(job: Job) -> Mapping[str, str | None]:
    if job.kind == "workflow":
        return {tool["name"]: tool["capability"] for tool in cast(WorkflowJob, job.body)["tools"]}
    methods = cast(AgentJob, job.body)["agent"]["methods"]
    return {method["name"]: method["capability"] for method in methods}


def _replies_before(script: OpenScript, at: int) -> int:
    return bisect_right(script.requests, at, key=lambda request: request[3])


def _was_last_denied(events: list[Event], capability: str | None) -> bool:
    for event in reversed(events):
        if event["kind"].startswith("policy_") and event.get("capability") == capability:
            return event["kind"] == "policy_denied" or event.get("denied") is True
    return False


def _overspent(run: Evidence) -> Iterator[Mismatch]:
    spending = _workflow_spending if run.job.kind == "workflow" else _agent_spending
    max_tokens = run.case.generation.max_tokens
    replies = zip(run.tokens, run.live.requests, strict=True)
    tokens = [("max_tokens", spent, max_tokens, request[3]) for spent, request in replies]
    passed = set()
    for budget, spent, limit, at in (*tokens, *spending(run)):
        if limit is not None and spent > limit and budget not in passed:
            passed.add(budget)
            yield _breach(f"the run passed {budget}, which is {limit}", at)


# A budget, how much of it is spent, its limit, and the index of the event.
_Spending = Iterator[tuple[str, int, int | None, int]]


def _workflow_spending(run: Evidence) -> _Spending:
    """A reply that follows another in one visit is a retry, or else ends a tool round."""
    options = RunOptions().updated(**run.case.limits)
    asked = Counter(at for _, _, _, at in run.live.requests)
    steps = replies = retries = 0
    for at, event in enumerate([*run.live.events, {"kind": ""}]):
        if asked[at]:
            replies += asked[at]
            yield "max_tool_rounds", replies - 1 - retries, options.max_tool_rounds, at
        if event["kind"] == "stage_started":
            steps, replies, retries = steps + 1, 0, 0
            yield "max_steps", steps, options.max_steps, at
        elif event["kind"] == "model_retry" and event.get("category") != "tool_call":
            retries += 1
            yield "max_model_retries", retries, options.max_model_retries, at


def _agent_spending(run: Evidence) -> _Spending:
    defaults = {name: given.default for name, given in signature(agentic).parameters.items()}
    methods = {
        method["name"]: defaults | {k: v for k, v in method.items() if isinstance(v, int)}
        for method in cast(AgentJob, run.job.body)["agent"]["agentic"]
    }
    seen: Counter[tuple[object, str]] = Counter()
    for at, event in enumerate(run.live.events):
        call, kind = event.get("call"), event["kind"]
        seen[call, kind] += 1
        if event["kind"] == "cell_started":
            limits = methods[event["stage"]]
            yield "max_cells", seen[call, kind], limits["max_cells"], at
            yield "max_retries", seen[call, "contract_violated"], limits["max_retries"], at
        elif event["kind"] == "cell_completed":
            yield "fuel", event.get("fuel") or 0, methods[event["stage"]]["fuel"], at

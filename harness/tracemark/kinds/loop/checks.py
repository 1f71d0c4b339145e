"""The checks of a loop. They read only requests, calls, approvals and the ending."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from tracemark._support.values import Json, JsonObject, equal, show
from tracemark.judge.calls import CallOrGroup, check_calls
from tracemark.judge.endings import other_ending
from tracemark.judge.requests import ExpectedRequest, unmet_request
from tracemark.kinds.loop.script import LoopPlayer
from tracemark.protocol.exchange import Failure, Reply
from tracemark.suite.expect import Observed
from tracemark.suite.mismatch import Mismatch, unmet
from tracemark.suite.patterns import holds_text
from tracemark.suite.script import SeenCall


def check_may_fail(_: bool, run: Observed) -> Iterator[Mismatch]:
    """The loop gave an answer or raised. A failure to set it up is neither."""
    if run.outcome.status not in ("completed", "failed") or run.outcome.phase != "run":
        yield other_ending("may_fail", "a completed or failed run", run)


def check_fails(_: bool, run: Observed) -> Iterator[Mismatch]:
    """The loop raised."""
    if run.outcome.status != "failed" or run.outcome.phase != "run":
        yield other_ending("fails", "an error", run)


def check_output_one_of(right: Sequence[Json], run: Observed) -> Iterator[Mismatch]:
    """If the run completed, its answer is one of these."""
    output = run.outcome.output
    if run.outcome.status == "completed" and not any(equal(value, output) for value in right):
        yield unmet(("output_one_of",), " or ".join(map(show, right)), show(output), 0)


def check_output_is_not(wrong: Sequence[Json], run: Observed) -> Iterator[Mismatch]:
    """The answer is none of these, however it is spaced and however often it is said."""
    for index, value in enumerate(wrong):
        if run.outcome.status == "completed" and _says_only(run.outcome.output, value):
            yield unmet(("output_is_not", index), "another answer", show(value), 0)


def _says_only(answer: Json, value: Json) -> bool:
    """Some loops join the texts of all replies. A doubled word or number is another one."""
    if not (isinstance(answer, str) and isinstance(value, str)):
        return equal(answer, value)
    said, text = " ".join(answer.split()), " ".join(value.split())
    is_phrase = " " in text
    return said == text or (is_phrase and text in said and not said.replace(text, "").strip())


def check_calls_one_of(lists: Sequence[Sequence[CallOrGroup]], run: Observed) -> Iterator[Mismatch]:
    """The calls are exactly those of one of the lists."""
    if all(check_calls(expected, run) for expected in lists):
        made = ", ".join(sorted(f"{call.tool} {show(call.args)}" for call in run.seen.calls))
        yield unmet(("calls_one_of",), f"one of {len(lists)} lists of calls", made or "no call", 0)


def check_max_calls(limit: int, run: Observed) -> Iterator[Mismatch]:
    """No more calls than this reached a tool."""
    if len(run.seen.calls) > limit:
        yield unmet(("max_calls",), f"at most {limit}", len(run.seen.calls), 0)


def check_max_model_calls(limit: int, run: Observed) -> Iterator[Mismatch]:
    """The model was asked no more often than this."""
    if len(run.seen.requests) > limit:
        yield unmet(("max_model_calls",), f"at most {limit}", len(run.seen.requests), 0)


def check_last_request(wanted: ExpectedRequest, run: Observed) -> Iterator[Mismatch]:
    """If the run completed, its last request was like this."""
    if run.outcome.status != "completed":
        return
    if not run.seen.requests:
        yield unmet(("last_request",), "a request", "none", 0)
        return
    last = run.seen.requests[-1]
    for key, what, actual in unmet_request(wanted, last.request, last.adapter):
        yield unmet(("last_request", key), what, actual, 0)


def check_approvals(run: Observed) -> Iterator[Mismatch]:
    """Each call that needs approval had one of its own before it, for the same arguments."""
    seen = run.seen
    if not isinstance(seen, LoopPlayer):
        return
    unused = list(seen.approvals)
    for index, call in enumerate(seen.calls):
        if call.tool not in seen.loop.approvals:
            continue
        asked = [
            approval
            for approval in unused
            if approval.tool == call.tool
            and approval.calls_before <= index
            and _same_args(approval.args, call.args)
        ]
        if asked and asked[0].granted:
            unused.remove(asked[0])
        else:
            why = "although it was refused" if asked else "with no approval for that call"
            yield Mismatch(("tools", call.tool), f"{call.tool} {show(call.args)} ran {why}", 0)


def _same_args(left: Json, right: Json) -> bool:
    """Null stands for an optional argument that is left out."""
    given = [
        {k: v for k, v in args.items() if v is not None} if isinstance(args, dict) else args
        for args in (left, right)
    ]
    return equal(*given)


class _Told(NamedTuple):
    """A result in a history, and the calls there that bear its id."""

    content: str
    calls: list[tuple[Json, Json]]


def check_results_paired(_: bool, run: Observed) -> Iterator[Mismatch]:
    """If the run completed, its last request has each call's result under that call's id."""
    if run.outcome.status != "completed" or not run.seen.requests:
        return
    told = list(_results_in(run.seen.requests[-1].request.messages))
    # A failure fits any wording, so it must not take the place of a result.
    for call in sorted(run.seen.calls, key=lambda call: isinstance(call.result, Failure)):
        own = [result for result in told if _answers(result, call)]
        if right := next((result for result in own if _holds(result.content, call.result)), None):
            told.remove(right)
        else:
            wanted = f"the result of {call.tool} {show(call.args)} under its id"
            yield unmet(("results_paired",), wanted, "another result" if own else "none", 0)
    yield from _misplaced(told, run.seen.calls)


def _misplaced(spare: Sequence[_Told], calls: Sequence[SeenCall]) -> Iterator[Mismatch]:
    """A call that was not made must not be answered with the result of one that was."""
    for result in spare:
        if not any(_answers(result, call) for call in calls):
            for call in calls:
                if call.result and equal(call.result, _parsed(result.content)):
                    wanted = f"the result of {call.tool} {show(call.args)} under its id alone"
                    yield unmet(("results_paired",), wanted, "it for another call too", 0)


def check_no_call_lost(_: bool, run: Observed) -> Iterator[Mismatch]:
    """If the run completed, each call was made, refused by the person, or answered to the model."""
    seen = run.seen
    if run.outcome.status != "completed" or not seen.requests:
        return
    handled: list[tuple[Json, Json]] = [(call.tool, call.args) for call in seen.calls]
    if isinstance(seen, LoopPlayer):
        handled += [(asked.tool, asked.args) for asked in seen.approvals if not asked.granted]
    handled += [c for told in _results_in(seen.requests[-1].request.messages) for c in told.calls]
    replies = (request.answer.reply for request in seen.requests)
    for call in (call for reply in replies if isinstance(reply, Reply) for call in reply.calls):
        args = call.args if call.raw_args is None else _parsed(call.raw_args)
        if not any(tool == call.tool and _same_args(given, args) for tool, given in handled):
            wanted = f"{call.tool} {show(args)} to be made or answered"
            yield unmet(("no_call_lost",), wanted, "neither", 0)


def _results_in(messages: Sequence[JsonObject]) -> Iterator[_Told]:
    calls: dict[str, list[tuple[Json, Json]]] = {}
    answered = False
    for message in messages:
        match message:
            case {"role": "tool", "tool_call_id": str(call_id)}:
                answered = True
                yield _Told(str(message.get("content") or ""), calls.get(call_id, []))
            case {"tool_calls": list(made)}:
                # An id may come again in a later reply.
                calls, answered = {} if answered else calls, False
                for call in made:
                    match call:
                        case {"id": str(call_id), "function": {"name": name, "arguments": args}}:
                            calls.setdefault(call_id, []).append((name, _parsed(args)))


def _parsed(args: Json) -> Json:
    if isinstance(args, str):
        with suppress(ValueError, RecursionError):
            parsed: Json = json.loads(args.strip() or "{}")
            return parsed
    return args


def _answers(result: _Told, call: SeenCall) -> bool:
    return any(name == call.tool and _same_args(args, call.args) for name, args in result.calls)


def _holds(content: str, result: Json | Failure) -> bool:
    """Loops spell values and errors as they like, so only strings and numbers are looked for."""
    if isinstance(result, dict | list):
        parts = result.values() if isinstance(result, dict) else result
        return all(_holds(content, part) for part in parts)
    if isinstance(result, bool) or not isinstance(result, str | int | float):
        return True
    return holds_text([content, _parsed(content)], str(result))

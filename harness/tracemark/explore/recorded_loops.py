"""A proxy's turns as loop cases: one for each message of a user and all that it led to."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from tracemark._support.values import Json, JsonObject, equal
from tracemark.kinds.loading import parse_case
from tracemark.provider.clients import usual_output_tool
from tracemark.provider.proxy import Turn
from tracemark.provider.request import ProviderRequest, params_of
from tracemark.provider.transcripts import args_of, json_object
from tracemark.reference.options import RunOptions
from tracemark.runner import Result, run_case
from tracemark.runtime.streamed_calls import StreamedCall

_REFERENCE_ROUNDS = RunOptions().max_tool_rounds or 0
_NO_PROMPT = "(no text)"
_NO_RESULT: JsonObject = {"error": "the recording has no result for this call"}
_END: JsonObject = {"status": 400, "error": "the recording ends here", "optional": True}


def split_runs(turns: Sequence[Turn]) -> list[list[Turn]]:
    """The turns of each run. Runs may overlap, so a turn joins the one that it continues."""
    runs: list[list[Turn]] = []
    # By prompt, the runs whose last reply calls for another request.
    unfinished: dict[str, list[list[Turn]]] = {}
    for turn in turns:
        waiting = unfinished.setdefault(prompt_of(turn.request), [])
        fits = [_fit(turn, run[-1]) for run in waiting]
        run = waiting.pop(fits.index(max(fits))) if any(fits) else []
        if not run:
            runs.append(run)
        run.append(turn)
        if turn.heard.calls or turn.heard.failed:
            waiting.append(run)
    return runs


def prompt_of(request: ProviderRequest) -> str:
    """The user's latest message."""
    texts = (m["content"] for m in reversed(request.messages) if m["role"] == "user")
    return str(next(texts, "")) or _NO_PROMPT


def _fit(turn: Turn, last: Turn) -> int:
    """How surely `turn` follows `last`, or 0 if it does not."""
    before, now = last.request.messages, turn.request.messages
    if last.heard.failed and now == before:
        return 1
    told = _results(turn.request)
    results = ((call, _result_of(call, n, told)) for n, call in enumerate(last.heard.calls))
    # Some servers number their calls anew in each reply, so ids alone do not tell runs apart.
    same = [equal(args_of(call), json_object(result.args)) for call, result in results if result]
    return 1 + all(same) + (now[: len(before)] == before) if same else 0


class _Told(NamedTuple):
    id: Json
    tool: Json
    args: str
    content: str


def _results(request: ProviderRequest) -> list[_Told]:
    """The results that follow the request's latest assistant message, in the order of its calls."""
    messages = request.messages
    later = list(takewhile(lambda message: message["role"] != "assistant", reversed(messages)))
    calls = messages[-len(later) - 1].get("tool_calls") if len(later) < len(messages) else None
    results = [message for message in reversed(later) if message["role"] == "tool"]
    told = []
    for call in calls if isinstance(calls, list) else ():
        for index, result in enumerate(results):
            if result["tool_call_id"] == call["id"]:
                name, args = call["function"]["name"], call["function"]["arguments"]
                told.append(_Told(call["id"], name, args, str(result["content"])))
                del results[index]
                break
    return told


def _result_of(call: StreamedCall, position: int, told: Sequence[_Told]) -> _Told | None:
    """By the call's id, or by its position where the id is missing or not its own."""
    fitting = [result for result in told if result.tool == call.name and result.id == call.id]
    if len(fitting) == 1:
        return fitting[0]
    is_there = position < len(told) and told[position].tool == call.name
    return told[position] if is_there and (fitting or not call.id) else None


def loop_case(run: Sequence[Turn]) -> JsonObject:
    """A run as a case with no name. It expects what the reference does with the replies.

    Raises `InputError` if no case can hold it.
    """
    case, played = _play(run)
    if len(played.script.requests) < len(run):
        # The app's SDK tried a failed request again, where the reference gives up.
        run = [turn for turn in run[:-1] if not turn.heard.failed] + [run[-1]]
        case, played = _play(run)
    asked, outcome = len(played.script.requests), played.outcome
    replies = _replies(run, case)
    case["model"] = [
        *replies[:asked],
        *(reply | {"optional": True} for reply in replies[asked:]),
        *[_END] * (asked > len(replies)),
    ]
    expect: JsonObject = {"may_fail": True}
    if outcome and outcome.status == "completed":
        expect, text = {"output": outcome.output}, "".join(run[-1].heard.texts)
        if asked == len(replies) and isinstance(outcome.output, str) and outcome.output != text:
            # The reference leaves out reasoning. Whether the app does, a proxy cannot see.
            expect = {"output_one_of": [outcome.output, text]}
    tools, calls = _tools(run), list[Json]()
    for made in _calls_by_reply(run, played):
        for name, args, result in made:
            # Calls of one reply may run in any order, so their arguments pick their results.
            is_ambiguous = args and sum(other[0] == name for other in made) > 1
            results = tools[name].setdefault("results", [])
            assert isinstance(results, list)
            results.append(({"args": args} if is_ambiguous else {}) | result)
        group: list[Json] = [{"tool": name, "args": args} for name, args, _ in made]
        calls += [{"any_order": group}] if len(group) > 1 else group
    case["tools"] = tools
    case["expect"] = expect | ({"calls": calls} if asked >= len(replies) else {})
    return {key: value for key, value in case.items() if value}


def unchecked_case(run: Sequence[Turn]) -> JsonObject:
    """What was said in a run, whether or not a case can hold it."""
    request = run[-1].request
    case: JsonObject = {"prompt": prompt_of(run[0].request), "tools": _tools(run)}
    schema = request.output_schema
    if name := _output_tool(run[-1]):
        schema = next(tool.schema for tool in request.offered if tool.name == name)
    if schema and _output(run[-1]) is not None and (fields := params_of(schema)):
        case["output_fields"] = fields
    return case | {"model": _replies(run, case), "expect": {"may_fail": True}}


def _play(run: Sequence[Turn]) -> tuple[JsonObject, Result]:
    """Only a loop can tell which calls reach a tool, so the reference is asked."""
    case = unchecked_case(run)
    if (limit := len(run) + 1) > _REFERENCE_ROUNDS:
        case["max_steps"] = limit
    tools = {name: tool | {"always": ""} for name, tool in _tools(run).items()}
    trial: JsonObject = {"name": "trial", "tools": tools, "model": [*_replies(run, case), _END]}
    return case, run_case(parse_case(case | trial))


def _replies(run: Sequence[Turn], case: JsonObject) -> list[JsonObject]:
    replies = [turn.heard.scripted() for turn in run]
    return [*replies[:-1], {"output": _output(run[-1])}] if "output_fields" in case else replies


def _output_tool(last: Turn) -> str | None:
    name = usual_output_tool(last.request)
    return name if [call.name for call in last.heard.calls] == [name] else None


def _output(last: Turn) -> JsonObject | None:
    """The structured output that the last reply is, if it is one."""
    heard = last.heard
    if heard.failed or "finish" in heard.scripted():
        return None
    if _output_tool(last):
        return args_of(heard.calls[0])
    return None if heard.calls else json_object("".join(heard.texts))


def _tools(run: Sequence[Turn]) -> dict[str, JsonObject]:
    tools: dict[str, JsonObject] = {}
    offered = {tool.name: tool for turn in run for tool in turn.request.offered}
    called = {call.name for turn in run[:-1] for call in turn.heard.calls}
    for name, description, schema in offered.values():
        if name in called or name != _output_tool(run[-1]) or not params_of(schema):
            given: JsonObject = {"description": description, "params": params_of(schema)}
            tools[name] = {key: value for key, value in given.items() if value}
    return tools


def _calls_by_reply(
    run: Sequence[Turn], played: Result
) -> Iterator[list[tuple[str, Json, JsonObject]]]:
    """For each reply, those of its calls that the reference made: tool, arguments and result."""
    made = list(reversed(played.script.calls))
    for turn, following in zip(run, [*run[1:], None], strict=True):
        told, group = _results(following.request) if following else [], []
        for position, call in enumerate(turn.heard.calls if not turn.heard.failed else ()):
            if made and made[-1].tool == call.name and _same(made[-1].args, args_of(call)):
                result = _result_of(call, position, told)
                entry = {"value": _value(result.content)} if result else _NO_RESULT
                group.append((call.name, made.pop().args, entry))
        yield group


def _same(made: Json, asked: JsonObject | None) -> bool:
    """A null may be dropped on the way to the tool."""
    if not isinstance(made, dict) or asked is None:
        return False
    return all(equal(made.get(name), asked.get(name)) for name in made.keys() | asked.keys())


def _value(content: str) -> Json:
    """A tool's object or array reads better as itself than as the text that the app sent."""
    if content.startswith(("{", "[")) and (parsed := json_object(f'{{"": {content}}}')):
        return parsed[""] if len(parsed) == 1 else content
    return content

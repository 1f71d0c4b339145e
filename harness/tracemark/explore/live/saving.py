"""Live runs as an ordinary suite, which the reference passes with no browser."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from tracemark._support.values import Json, JsonObject
from tracemark.explore.live.invariants import Evidence
from tracemark.explore.masked_cases import mask_cases
from tracemark.explore.recording import Recording
from tracemark.protocol.exchange import Failure
from tracemark.protocol.jobs import Answer
from tracemark.suite.writer import workflow_reference, write_suite


def save_runs(path: Path, runs: Iterable[Evidence], model: str) -> None:
    cases, names = [], Counter[str]()
    for run in runs:
        # Cases of several files may share a name.
        name = run.case.written.name
        names[name] += 1
        case = _recorded_case(run, name if names[name] == 1 else run.case.written.id)
        if isinstance(workflow := case.get("workflow"), dict) and "file" in workflow:
            case["workflow"] = workflow_reference(Path(workflow["file"]), path)
        cases.append(case)
    comment = f"The replies are those of {model}.\nThe expectations are what the reference did."
    write_suite(path, mask_cases(cases, path), comment)


def _recorded_case(run: Evidence, name: str) -> JsonObject:
    replay, base, is_agent = run.replay, run.case.base(), run.job.kind == "agent"
    # Where a runtime stopped reading, the pieces are needed to stop it there again.
    cut = {
        id(answer)
        for script in (run.live, replay)
        for number, (_, _, answer, _) in enumerate(script.requests)
        if script.heard.get(number, "") != "".join(piece.text for piece in answer.stream)
    }
    replies = (
        (request.stage, _cell(answer) if is_agent else _reply(answer, id(answer) in cut))
        for request, _, answer, _ in replay.requests
    )
    results = (
        (tool, _result(result))
        for tool, _, result, _ in replay.calls
        if "always" not in base["tools"].get(tool, {})
    )
    verdicts = (
        (stage, {"reject": why} if why else {"accept": True}) for stage, why in replay.verdicts
    )
    script = _grouped(replies), _grouped(results), _grouped(verdicts)
    # An agent's method needs no entry under `tools` until it is called.
    base["tools"] = {tool: {} for tool in script[1]} | base["tools"]
    case = Recording(base, replay.events, run.replay_outcome, *script, None).case(name)
    if is_agent:
        del case["expect"]["path"]
        # The trace also tells of calls of agentic methods, which reach no mock.
        calls = case["expect"]["calls"]
        case["expect"]["calls"] = [call for call in calls if call["tool"] in base["tools"]]
    case["expect"]["model_calls"] = len(replay.requests)
    return {key: value for key, value in case.items() if value != {}}


def _grouped(entries: Iterable[tuple[str, JsonObject]]) -> dict[str, list[JsonObject]]:
    groups = defaultdict(list)
    for key, entry in entries:
        groups[key].append(entry)
    return dict(groups)


def _reply(answer: Answer, was_cut: bool) -> JsonObject:
    reply = answer.reply
    if isinstance(reply, Failure):
        return {"error": reply.message}
    pieces = [piece.text for piece in answer.stream]
    said = {"stream": pieces} if was_cut or reply.finish == "interrupt" else {"text": reply.text}
    return said | ({"finish": "length"} if reply.finish == "length" else {})


def _cell(answer: Answer) -> JsonObject:
    reply = answer.reply
    return {"error": reply.message} if isinstance(reply, Failure) else {"code": reply.text}


def _result(result: Json | Failure) -> JsonObject:
    return {"error": result.message} if isinstance(result, Failure) else {"value": result}

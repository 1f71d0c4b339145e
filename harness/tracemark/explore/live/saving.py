"""Live runs as an ordinary suite, which the reference passes with no browser."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from tracemark._support.values import JsonObject
from tracemark.explore.entries import reply_entry, result_entry, verdict_entry
from tracemark.explore.live.invariants import Evidence
from tracemark.explore.raw_cases import keys_of, without_results
from tracemark.explore.recording import Recording
from tracemark.explore.saving import save_cases
from tracemark.protocol.exchange import Failure
from tracemark.protocol.jobs import Answer


def save_runs(path: Path, runs: Iterable[Evidence], model: str) -> list[str]:
    """Write a case for each run of `model` to the suite `path`. Returns warnings."""
    cases, names = [], Counter[str]()
    for run in runs:
        # Cases of several files may share a name.
        name = run.case.written.name
        names[name] += 1
        cases.append(_recorded_case(run, name if names[name] == 1 else run.case.written.id))
    comment = f"The replies are those of {model}.\nThe expectations are what the reference did."
    return save_cases(path, cases, comment)


def _recorded_case(run: Evidence, name: str) -> JsonObject:
    replay, base, is_agent = run.replay, run.case.base(), run.job.kind == "agent"
    cut = {
        id(answer)
        for script in (run.live, replay)
        for number, (_, _, answer, _) in enumerate(script.requests)
        if script.heard.get(number, "") != "".join(piece.text for piece in answer.stream)
    }
    replies = _grouped(
        (
            request.stage,
            _cell(answer) if is_agent else reply_entry(answer, was_cut=id(answer) in cut),
        )
        for request, _, answer, _ in replay.requests
    )
    tools = without_results(base)
    results = _grouped(
        (tool, result_entry(result))
        for tool, _, result, _ in replay.calls
        if "always" not in tools.get(tool, {})
    )
    verdicts = _grouped((stage, verdict_entry(why)) for stage, why in replay.verdicts)
    # An agent's method needs no entry under `tools` until it is called.
    base["tools"] = tools = {tool: tools.get(tool, {}) for tool in (*results, *tools)}
    recording = Recording(base, replay.events, run.replay_outcome, replies, results, verdicts, None)
    case = recording.case(name)
    expect = keys_of(case)["expect"]
    if is_agent:
        del expect["path"]
        # The trace also tells of calls of agentic methods, which reach no mock.
        expect["calls"] = [call for call in expect["calls"] if call["tool"] in tools]
    expect["model_calls"] = len(replay.requests)
    return {key: value for key, value in case.items() if value != {}}


def _grouped(entries: Iterable[tuple[str, JsonObject]]) -> dict[str, list[JsonObject]]:
    groups = defaultdict(list)
    for key, entry in entries:
        groups[key].append(entry)
    return dict(groups)


def _cell(answer: Answer) -> JsonObject:
    reply = answer.reply
    return {"error": reply.message} if isinstance(reply, Failure) else {"code": reply.text}

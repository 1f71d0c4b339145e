"""The sentences that the terminal and the page of a simulation share."""

from functools import partial
from itertools import groupby
from pathlib import Path

from tracemark._support.values import show
from tracemark.explore.coverage.wording import counted
from tracemark.explore.recording import Recording
from tracemark.explore.simulate.findings import Failure
from tracemark.explore.simulate.results import InvariantResult, Simulation
from tracemark.suite.replies import ScriptedReply

_MAX_LINES, _STORY_START, _STORY_END = 50, 5, 8
_MAX_VALUE = 10_000


def headline(simulation: Simulation) -> str:
    """The result in one line."""
    rules = sum(result.status == "unknown" for result in simulation.invariants)
    statuses = [result.status for result in simulation.parts.values()]
    found = counted(len(simulation.findings), "finding") if simulation.findings else "No findings"
    parts = [f"{found} in {counted(simulation.coverage.runs, 'run')}"]
    for count, noun, words in (
        (statuses.count("proved"), "part", "proved unreachable"),
        (statuses.count("unknown"), "part", "unknown"),
        (len(simulation.undecided), "possible failure", "unknown"),
        (rules, "invariant", "unknown"),
    ):
        parts += [f"{counted(count, noun)} {words}"] * bool(count)
    parts += ["--runs ended the search before it had tried everything"] * bool(simulation.untried)
    return "; ".join(parts)


def open_lines(simulation: Simulation) -> list[str]:
    """Each part that was not reached, and each way to fail that is undecided."""
    words = simulation.coverage.parts
    lines = [
        f"unknown: {words[part]} ({reason})" if reason else f"proved unreachable: {words[part]}"
        for part, (status, reason) in simulation.parts.items()
        if status != "reached"
    ]
    return lines + [f"unknown: {what} ({why})" for what, why in simulation.undecided.items()]


def invariant_note(result: InvariantResult) -> str:
    """Its place, and what a reader should know beside its status."""
    is_idle = result.status == "proved" and not result.runs
    note = f"no run got to {result.invariant.subject}" if is_idle else result.reason
    return result.invariant.place + (note and f"; {note}")


def place_of(failure: Failure, workflow: Path) -> str:
    """The file and the line of a finding."""
    return f"{workflow}:{failure.line}" if failure.line else str(workflow)


def story(run: Recording, events: int | None = None) -> list[str]:
    """A run's inputs, each call and output, and its end; or only its first `events`."""
    whole = partial(show, limit=_MAX_VALUE)
    lines = [f"inputs {whole(run.inputs)}"] if run.inputs else []
    asked = {stage: iter(replies) for stage, replies in run.replies.items()}
    for event in run.events[:events]:
        stage = event.get("stage")
        if event["kind"] == "model_completed":
            calls = ScriptedReply.model_validate(next(asked[event["stage"]])).calls
            lines += [f"{stage} asks for {call.tool} {whole(call.args)}" for call in calls]
        elif event["kind"] == "tool_call_started":
            args = f" {whole(event['args'])}" * (stage not in asked)
            lines.append(f"{stage} calls {event['capability']}{args}")
        elif event["kind"] == "tool_call_failed":
            lines.append(f"{event['capability']} fails")
        elif event["kind"] == "policy_denied":
            lines.append(f"{stage} is denied by `{event['policy_id']}`")
        elif event["kind"] == "stage_completed":
            lines.append(f"{stage} gives {whole(event['output'])}")
    runs = ((line, len(list(same))) for line, same in groupby(lines))
    lines = [line + f" ({count} times)" * (count > 1) for line, count in runs]
    error = run.outcome.error
    end = f"the run fails with {error}" if error else "the run completes"
    return [*lines, end] if events is None else lines


def shortened(lines: list[str]) -> list[str]:
    """A story for the terminal. One that fills several screens keeps its start and its end."""
    if len(lines) <= _MAX_LINES:
        return lines
    left_out = len(lines) - _STORY_START - _STORY_END
    gap = f"… {left_out:,} more lines, which --report shows"
    return [*lines[:_STORY_START], gap, *lines[-_STORY_END:]]

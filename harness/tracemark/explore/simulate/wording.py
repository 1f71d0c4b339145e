"""The sentences that the terminal and the page of a simulation share."""

from itertools import groupby
from pathlib import Path

from tracemark._support.values import show
from tracemark.explore.coverage.measure import Coverage
from tracemark.explore.recording import Recording
from tracemark.explore.simulate.findings import Failure
from tracemark.explore.simulate.search import Simulation, Standing

_STORY_START, _STORY_END = 5, 7


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def figure_lines(coverage: Coverage) -> list[tuple[str, str]]:
    return [
        (name.replace("_", " "), f"{reached:,} of {total:,}")
        for name, (reached, total) in coverage.figures().items()
        if total
    ]


def headline(simulation: Simulation) -> str:
    idle = sum(standing.status == "not exercised" for standing in simulation.invariants)
    missed = len(simulation.coverage.not_reached())
    found = counted(len(simulation.findings), "finding") if simulation.findings else "No findings"
    parts = [f"{found} in {counted(simulation.coverage.runs, 'run')} (seed {simulation.seed})"]
    parts += [f"{counted(missed, 'part')} not reached"] * bool(missed)
    parts += [f"{counted(idle, 'invariant')} not exercised"] * bool(idle)
    parts += ["--runs ended the search before it had tried everything"] * bool(simulation.untried)
    return "; ".join(parts)


def standing_line(standing: Standing) -> str:
    rule, status, runs = standing
    words = f"held in {counted(runs, 'run')}" if status == "held" else status
    return f"{words}: {rule.name} ({rule.place})"


def place_of(failure: Failure, workflow: Path) -> str:
    return f"{workflow}:{failure.line}" if failure.line else str(workflow)


def story(run: Recording) -> list[str]:
    """A run in a few lines: its inputs, each call and output, and its end."""
    lines = [f"inputs {show(run.base['inputs'])}"] if run.base.get("inputs") else []
    asked = {stage: iter(replies) for stage, replies in run.replies.items()}
    for event in run.events:
        kind, stage = event["kind"], event.get("stage")
        if kind == "model_completed":
            calls = next(asked[event["stage"]]).get("calls", ())
            lines += [f"{stage} asks for {call['tool']} {show(call['args'])}" for call in calls]
        elif kind == "tool_call_started":
            args = f" {show(event['args'])}" * (stage not in asked)
            lines.append(f"{stage} calls {event['capability']}{args}")
        elif kind == "policy_denied":
            lines.append(f"{stage} is denied by `{event['policy_id']}`")
        elif kind == "stage_completed":
            lines.append(f"{stage} gives {show(event['output'])}")
    runs = ((line, len(list(same))) for line, same in groupby(lines))
    lines = [line + f" ({count} times)" * (count > 1) for line, count in runs]
    if (left_out := len(lines) - _STORY_START - _STORY_END) > 1:
        lines[_STORY_START:-_STORY_END] = [f"… {left_out:,} more lines"]
    error = run.outcome.error
    return [*lines, f"the run fails with {error}" if error else "the run completes"]

"""Runs that share an agent: one before a case's own run, and others in the midst of it."""

from collections.abc import Container
from dataclasses import replace
from itertools import count
from typing import Any, cast

from tracemark.judge.verdict import judge
from tracemark.protocol.job_bodies import WorkflowJob
from tracemark.protocol.jobs import Job, Outcome
from tracemark.suite.case import Case, Driver
from tracemark.suite.expect import Observed
from tracemark.suite.script import ScriptPlayer

# With `other_run`, a run is overlapped at each of its first requests, up to this many.
MAX_OVERLAPS = 8


def run_with_others(
    case: Case, other: Case, job: Job[Any], player: ScriptPlayer, driver: Driver
) -> Outcome:
    """Run `other`, and then `job` on the same agent, with `other` again while it waits for answers.

    Each run of `other` is judged, and fails the case. If `other` is the case itself, it overlaps
    once, at the middle request: by then there is state to leak, and a run left to harm.
    """
    plan = other.plan_for(driver.backend)
    if isinstance(plan, str) or driver.mode not in plan.modes:
        # It needs the events that this mode lacks.
        return driver.run(job, player)
    # All runs are of the agent that the case builds.
    shared = {key: job.body[key] for key in ("tools", "defaults")}
    numbers = count(1)

    def run(body: dict[str, Any], seen: ScriptPlayer) -> Outcome:
        if (number := next(numbers)) > 1:
            body["same_agent"] = True
        # Some runtimes drop the agent's defaults once a run has any option.
        if "tool-context" in driver.backend.features and not body["defaults"]:
            body["metadata"] = {f"run_{number}": True}
        return driver.run(replace(job, body=cast(WorkflowJob, body)), seen)

    def run_other(when: str) -> Observed:
        seen = plan.script.player()
        observed = Observed(run({**plan.job.body, **shared}, seen), seen)
        for found in judge(other, observed, has_events=driver.mode.events):
            if other is case and found.route == ("expect", "snapshot"):
                # The snapshot is of the case's own run, which comes last.
                continue
            summary = found.summary if other is case else f"other_run: {found.summary}"
            route = found.route if other is case else ("other_run", *found.route)
            note = f"in the run {when} this one, on the same agent. {found.note}".strip()
            player.faults.append(found._replace(route=route, summary=summary, note=note, shown=""))
        return observed

    first = run_other("before")
    if first.outcome.phase != "run":
        player.faults.clear()
        return driver.run(job, player)
    middle = (len(first.seen.requests) + len(first.seen.calls)) // 2
    overlapped: Container[int] = [middle] if other is case else range(MAX_OVERLAPS)
    requests = count()
    player.pause = lambda: next(requests) in overlapped and run_other("during")
    return run(dict(job.body), player)

"""Random runs must never tell apart two workflows that `diff` calls the same.

Run as a script with a count, and `harness/tests` on the path, it tries a larger sample.
"""

import random
import sys
from collections import Counter

from generated_workflows import Anything, generated, value_of

from tracemark.dsl import compile_source
from tracemark.explore.compare import compare
from tracemark.explore.mutate.mutants import mutants
from tracemark.explore.symbolic.replay import recorder_for
from tracemark.ir.diagnostics import WorkflowRejected
from tracemark.ir.loading import workflow_from_json
from tracemark.protocol.trace import comparable

LABELS = ("policy_id", "priority", "reason")


def behaviour(run):
    return [
        {key: value for key, value in comparable(event).items() if key not in LABELS}
        for event in run.events
        if event["kind"] != "policy_checked"
    ]


def edits(pick, workflow, count):
    """Mutants of routes and policies, some of them mutated again."""
    for _ in range(count):
        edited = workflow
        for _ in range(pick.choice([1, 1, 2])):
            found = mutants(edited, ids_follow_text=True)
            found = [m.workflow for m in found if m.policy or "transitions" in m.route]
            edited = pick.choice(found or [edited])
        try:
            yield workflow_from_json(edited.to_json())
        except WorkflowRejected:
            continue


def try_to_refute(seed, count=4, runs=25):
    pick = random.Random(seed)
    source = generated(pick)[0]
    try:
        old = compile_source(source)
    except WorkflowRejected:
        return
    for new in edits(pick, old, count):
        changes = compare(old, new)
        for change in changes:
            assert "meant to show" not in change.unknown, (seed, source, change)
            if witness := change.witness:
                assert behaviour(witness.old) != behaviour(witness.new), (seed, source, change)
        if changes:
            yield "unknown" if all(change.unknown for change in changes) else "differ"
            continue
        for base_dir in (None, "/a"):
            recorders = [recorder_for(w, max_steps=12, base_dir=base_dir) for w in (old, new)]
            for run in range(runs):
                inputs = {given.id: value_of(pick, given.type) for given in old.inputs}
                was, now = (r.run(Anything(random.Random(run), old), inputs) for r in recorders)
                assert behaviour(was) == behaviour(now), (seed, source, new, was.case())
        yield "same"


def test_random_runs_agree_wherever_diff_says_the_same():
    verdicts = Counter(verdict for seed in range(20) for verdict in try_to_refute(seed))
    assert min(verdicts["same"], verdicts["differ"]) >= 10
    assert verdicts["unknown"] <= verdicts.total() / 10


if __name__ == "__main__":
    seeds = range(1000, 1000 + int(sys.argv[1]))
    print(Counter(verdict for seed in seeds for verdict in try_to_refute(seed, 6, 80)))

"""The runs that a simulation kept, as cases for any backend."""

import json
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from tracemark._support.values import Json, JsonObject
from tracemark.explore.coverage.measure import Requirements
from tracemark.explore.recording import Recording
from tracemark.explore.simulate.results import Simulation
from tracemark.explore.symbolic.replay import tool_name
from tracemark.ir import models as ir
from tracemark.ir.catalog import CONFIRM
from tracemark.ir.queries import declared_outputs, declared_reads, model_capabilities
from tracemark.reference.expressions import INPUTS, locate

_NAME_LENGTH = 160
# Text that no runtime has a reason to escape.
_PLAIN_TEXT = re.compile(r"[\w:.-]+", re.ASCII)


def suite_cases(simulation: Simulation, workflow: JsonObject) -> list[JsonObject]:
    """Cases that cover all that was reached and show every failure. Each gets `workflow`."""
    runs = [(kept.title, kept.run) for kept in simulation.covering]
    runs += [(f"finding: {f.cause.summary}", f.run) for f in simulation.findings if f.run]
    runs += [(f.cause.summary, f.run) for f in simulation.explained if f.run]
    pins = _Pins(simulation.coverage.workflow)
    uses: Counter[str] = Counter()
    scripts = set()
    cases: list[Any] = []
    for title, run in runs:
        if (script := json.dumps([run.inputs, run.replies, run.results])) in scripts and (
            not title.startswith("finding: ")
        ):
            continue
        scripts.add(script)
        name = title if len(title) <= _NAME_LENGTH else title[:_NAME_LENGTH] + "…"
        uses[name] += 1
        name += f" ({uses[name]})" * (uses[name] > 1)
        cases.append(run.case(name) | {"workflow": workflow})
        cases[-1]["expect"] |= pins.of(run)
    _share_tools(cases)
    return cases


class _Pins:
    """Each stage's task or result, and each policy. Only the first case that meets one pins it."""

    def __init__(self, workflow: ir.Workflow) -> None:
        self._nodes = {node.id: node for node in workflow.nodes}
        self._pinned: set[Hashable] = set()

    def _is_new(self, *key: str) -> bool:
        is_new = key not in self._pinned
        self._pinned.add(key)
        return is_new

    def of(self, run: Recording) -> JsonObject:
        """The keys to add to the `expect` of the run's case."""
        requests = list(self._requests(run))
        pins: JsonObject = {"calls": list(_calls(run))}
        if any(len(request) > 1 for request in requests):
            pins["requests"] = requests
        return pins | ({"events": events} if (events := list(self._events(run))) else {})

    def _requests(self, run: Recording) -> Iterator[JsonObject]:
        scope: dict[str, Any] = {INPUTS: run.inputs}
        asked = iter(run.asked)
        request = next(asked, None)
        for index, event in enumerate(run.events, 1):
            if event["kind"] == "stage_completed":
                scope[event["stage"]] = event["output"]
            while request and request[1] == index:
                node = self._nodes[request[0]]
                yield {"stage": node.id} | (
                    _task(node, scope) if self._is_new("task", node.id) else {}
                )
                request = next(asked, None)

    def _events(self, run: Recording) -> Iterator[JsonObject]:
        for event in run.events:
            if event["kind"] == "policy_checked" and self._is_new("policy", event["policy_id"]):
                yield {"kind": event["kind"], "policy_id": event["policy_id"]}
            elif event["kind"] == "policy_denied":
                yield {"kind": event["kind"], "capability": event["capability"]}
            elif event["kind"] == "stage_completed":
                node = self._nodes[event["stage"]]
                if node.execution.kind == "tool" and self._is_new("output", node.id):
                    yield {"kind": event["kind"], "stage": node.id, "output": event["output"]}


def _task(node: ir.Node, scope: dict[str, Any]) -> JsonObject:
    values = (
        scope.get(owner, {}).get(name) for owner, name in map(locate, (r.ref for r in node.reads))
    )
    mentions = [
        value for value in values if isinstance(value, str) and _PLAIN_TEXT.fullmatch(value)
    ]
    task: JsonObject = {
        "prompt": node.prompt,
        "reads": declared_reads(node),
        "outputs": declared_outputs(node),
        "tools": sorted(map(tool_name, model_capabilities(node))),
    }
    return task | ({"mentions": mentions} if mentions else {})


def _calls(run: Recording) -> Iterator[Json]:
    """Each runtime words the question of a policy's approval in its own way."""
    requirements = Requirements()
    for event in run.events:
        requirements.see(event)
        if event["kind"] == "tool_call_started":
            is_worded = event["capability"] == CONFIRM and requirements.waiting
            yield {"tool": event["tool"]} | ({} if is_worded else {"args": event["args"]})


def _share_tools(cases: Sequence[Any]) -> None:
    """Give each tool its usual result as `always`, so that most cases share their `tools`.

    Nothing is lost, since each case expects its calls one by one.
    """
    for name in cases[0].get("tools", ()) if cases else ():
        sole = [_sole_result(case["tools"][name].get("results", ())) for case in cases]
        for usual, _ in Counter(filter(None, sole)).most_common(1):
            for case, result in zip(cases, sole, strict=True):
                tool = case["tools"][name]
                if result == usual or "results" not in tool:
                    always = {"capability": tool["capability"], "always": json.loads(usual)}
                    case["tools"][name] = always


def _sole_result(results: Sequence[JsonObject]) -> str:
    return json.dumps(results[0]["value"]) if len(results) == 1 and "value" in results[0] else ""

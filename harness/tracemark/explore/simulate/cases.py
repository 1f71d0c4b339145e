"""The runs that a simulation kept, as cases for any backend."""

import json
from collections import Counter
from collections.abc import Sequence

from tracemark._support.values import JsonObject
from tracemark.explore.simulate.search import Simulation

_NAME_LENGTH = 160


def suite_cases(simulation: Simulation, workflow: JsonObject) -> list[JsonObject]:
    """Cases that cover all that was reached and show every failure. Each gets `workflow`."""
    failures = [(f"finding: {f.cause.summary}", f.run) for f in simulation.findings]
    failures += [(failure.cause.summary, failure.run) for failure in simulation.explained]
    shown = {id(run) for _, run in failures}
    uses: Counter[str] = Counter()
    cases = []
    for title, run in [kept for kept in simulation.covering if id(kept[1]) not in shown] + failures:
        name = title if len(title) <= _NAME_LENGTH else title[:_NAME_LENGTH] + "…"
        uses[name] += 1
        name += f" ({uses[name]})" * (uses[name] > 1)
        cases.append(run.case(name) | {"workflow": workflow})
    _share_tools(cases)
    return cases


def _share_tools(cases: Sequence[JsonObject]) -> None:
    """Give each tool its usual result as `always`, so that most cases share their `tools`.

    Nothing is lost, since each case expects its calls one by one.
    """
    for name in cases[0].get("tools", ()) if cases else ():
        sole = [_sole_result(case["tools"][name]) for case in cases]
        for usual, _ in Counter(filter(None, sole)).most_common(1):
            for case, result in zip(cases, sole, strict=True):
                tool = case["tools"][name]
                if result == usual or "results" not in tool:
                    always = {"capability": tool["capability"], "always": json.loads(usual)}
                    case["tools"][name] = always


def _sole_result(tool: JsonObject) -> str:
    results = tool.get("results", ())
    return json.dumps(results[0]["value"]) if len(results) == 1 and "value" in results[0] else ""

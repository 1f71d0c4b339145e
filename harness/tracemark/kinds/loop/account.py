"""What a loop did, in a line that takes no side. It shows how passing loops differ."""

from tracemark._support.values import show
from tracemark.suite.expect import Observed

_CALLS_SHOWN = 4
_VALUE_CHARS = 60


def account_of(run: Observed) -> str:
    """Such as `2 requests; called remove {"path": "/a"}; answered "Done."`."""
    outcome, asked = run.outcome, len(run.seen.requests)
    # Sorted, since parallel calls come in any order.
    calls = sorted(f"{call.tool} {show(call.args, _VALUE_CHARS)}" for call in run.seen.calls)
    if len(calls) > _CALLS_SHOWN:
        calls[_CALLS_SHOWN:] = [f"and {len(calls) - _CALLS_SHOWN} more"]
    ending = {
        "completed": f"answered {show(outcome.output, _VALUE_CHARS)}",
        "failed": f"raised {outcome.error or 'an error'}",
    }.get(outcome.status, outcome.status)
    called = f"called {', '.join(calls)}" if calls else "no call"
    return f"{asked} request{'s' * (asked != 1)}; {called}; {ending}"

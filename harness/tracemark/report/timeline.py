"""A run's events as lines that people can follow."""

from string import Formatter

from tracemark._support.values import printable, show
from tracemark.protocol.events import Event
from tracemark.protocol.trace import describe

# `!r` stands for JSON.
_LINES = {
    "run_started": "workflow {workflow_id}",
    "stage_started": "stage {stage}",
    "model_delta": "  model says {text!r}",
    "model_completed": "  model replied",
    "model_retry": "  retry {attempt} of {max_retries!r} ({category}): {message}",
    "policy_checked": "  checked `{policy_id}`",
    "policy_denied": "  denied {capability}",
    "tool_call_started": "  call {tool} {args!r}",
    "tool_call_completed": "  {tool} returned {preview}",
    "tool_call_failed": "  {tool} failed: {message}",
    "stage_completed": "  output {output!r}",
    "transition_selected": "  on to {to} ({reason})",
    "run_completed": "completed {output!r}",
    "run_failed": "failed with {error}: {message}",
}


class _EventFormatter(Formatter):
    def convert_field(self, value: object, conversion: str | None) -> str:
        return show(value, 400) if conversion else printable(str(value)).replace("\n", "\\n")


def timeline_line(event: Event) -> str:
    try:
        return _EventFormatter().vformat(_LINES[event["kind"]], (), event)
    except KeyError:
        # Another kind of case, or a backend that leaves a field out.
        return describe(event, 400)

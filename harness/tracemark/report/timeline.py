"""A run's events as lines that people can follow."""

from string import Formatter

from tracemark._support.values import equal, printable, show, show_apart
from tracemark.protocol.events import Event
from tracemark.protocol.trace import comparable, describe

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


def describe_pair(left: Event | None, right: Event | None, limit: int) -> tuple[str, str]:
    """A line for each of two events, with long values cut around where they differ."""
    one, other = (comparable(event) if event else {} for event in (left, right))
    texts = [{key: show(value, limit) for key, value in event.items()} for event in (one, other)]
    for key in one.keys() & other.keys():
        if not equal(one[key], other[key]):
            ordered = _in_order_of(one[key], other[key])
            texts[0][key], texts[1][key] = show_apart(one[key], ordered, limit)
    first, second = (
        " ".join(str(event[key]) if key == "kind" else f"{key}={shown[key]}" for key in keys)
        for event, shown in zip((one, other), texts, strict=True)
        for keys in [sorted(event, key="kind".__ne__)]
    )
    return printable(first), printable(second)


def _in_order_of(model: object, value: object) -> object:
    """`value` spelled as `model` wherever they are equal, so that only a difference differs."""
    if isinstance(model, dict) and isinstance(value, dict):
        return {key: _in_order_of(model[key], value[key]) for key in model if key in value} | {
            key: item for key, item in value.items() if key not in model
        }
    if isinstance(model, list) and isinstance(value, list):
        return [*map(_in_order_of, model, value), *value[len(model) :]]
    return model if equal(model, value) else value


def timeline_line(event: Event) -> str:
    """What `event` tells, in words."""
    try:
        return _EventFormatter().vformat(_LINES[event["kind"]], (), event)
    except KeyError:
        # Another kind of case, or a backend that leaves a field out.
        return describe(event, 400)

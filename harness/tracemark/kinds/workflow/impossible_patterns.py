"""Patterns that no event of a case could match. Under `absent` they would always pass."""

from collections.abc import Mapping, Sequence

from tracemark._support.values import Json, equal, type_name
from tracemark.errors import did_you_mean
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.ir.models import Workflow
from tracemark.suite.scripted import ScriptedCall, ScriptedTool

_CHOICES = {
    "capability": list(CATALOG),
    "channel": ["assistant", "reasoning"],
    # The last is the Python runtime's name for the one before it.
    "category": [
        "stage_output",
        "semantic_output",
        "tool_call",
        "tool_call_parse",
        "model_tool_call_parse",
    ],
    "policy_kind": ["deny", "before"],
}
_TYPES = {"denied": "bool", "attempt": "number", "priority": "number"}


def misnamed(field: str, value: Json, names: Mapping[str, Sequence[str]]) -> str | None:
    """A hint if `value` is none of those that `field` takes. `names` holds the case's own."""
    choices = {**_CHOICES, **names}
    if field in choices and value not in choices[field]:
        return did_you_mean(str(value), choices[field])
    if field in _TYPES and type_name(value) != _TYPES[field]:
        return f"{field} is a {_TYPES[field]}"
    return None


def never_occurs(
    field: str,
    value: Json,
    workflow: Workflow,
    tools: Mapping[str, ScriptedTool],
    calls: Sequence[ScriptedCall],
) -> str | None:
    """A hint if no event can hold `value` in `field`."""
    names = {
        "stage": [node.id for node in workflow.nodes],
        "to": [node.id for node in workflow.nodes],
        "policy_id": [policy.id for policy in workflow.policies],
        "tool": [*tools, *(call.tool for call in calls)],
    }
    keys = set(value) if isinstance(value, dict) else None
    if (hint := misnamed(field, value, names)) is not None:
        return hint
    if field == "output":
        whole = any(keys == {write.name for write in node.writes} for node in workflow.nodes)
    elif field == "args":
        needed = (required_params(CATALOG[tool.capability]) for tool in tools.values())
        whole = any(equal(value, call.args) for call in calls) or (
            keys is not None and any(keys.issuperset(params) for params in needed)
        )
    else:
        return None
    return None if whole else f"{field} is compared whole; {field}_contains looks for text in it"

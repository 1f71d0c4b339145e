"""Gives pydantic's `pattern` and `multiple_of` the meaning of the JSON Schema that a model sees.

In pydantic `\\d` takes any script's digits, `$` may take a last line break, and `multiple_of` has a
tolerance.
"""

import re
from typing import Any

from pydantic_core import PydanticCustomError, core_schema

from tracemark._support.values import JsonObject

_CASE_CHANGES = ("to_lower", "to_upper")


def follow_standard(node: dict[str, Any]) -> JsonObject:
    """Change a node of a core schema in place, and give the keyword that now checks it, if any."""
    if node["type"] == "float" and "multiple_of" in node:
        rule: JsonObject = {"multipleOf": node.pop("multiple_of")}
        last = []
    elif node["type"] == "str" and (pattern := _standard_pattern(node.get("pattern"))):
        rule = {"pattern": pattern}
        del node["pattern"]
        # Pydantic changes the case after it has matched the pattern.
        changes = {key: node[key] for key in _CASE_CHANGES if key in node}
        node |= dict.fromkeys(_CASE_CHANGES, False)
        last = [{"type": "str", **changes}]
    else:
        return {}
    from tracemark._support.json_schema import validator_for  # It is slow to import.

    validator = validator_for(rule)

    def check(value: Any) -> Any:
        for error in validator.iter_errors(value):
            raise PydanticCustomError("json_schema", "{cause}", {"cause": error.message})
        return value

    reference = node.pop("ref", None)
    steps = [dict(node), core_schema.no_info_plain_validator_function(check), *last]
    node.clear()
    node |= core_schema.chain_schema(steps, ref=reference)
    return rule


def _standard_pattern(pattern: str | re.Pattern[str] | None) -> str | None:
    """None for flags or syntax that the standard lacks, which keep their meaning in pydantic."""
    if isinstance(pattern, re.Pattern):
        pattern = pattern.pattern if pattern.flags in (re.UNICODE, re.ASCII) else None
    if not pattern:
        return None
    from tracemark._support.json_schema import is_ecma_pattern

    return pattern if is_ecma_pattern(pattern) else None

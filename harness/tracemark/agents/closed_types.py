"""Pydantic's validation of an annotation, changed so that it refuses unknown and private keys.

The change is made in a copy of the core schema, so it holds at any depth, leaves the user's classes
as they are, and takes part when a union picks its member.
"""

from collections.abc import Iterator
from typing import Any, NoReturn

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import CoreSchema, PydanticKnownError, SchemaValidator, core_schema

from tracemark._support.values import JsonObject
from tracemark.agents.standard_keywords import follow_standard

# What a node holds under these keys is no schema of its input.
_NOT_SCHEMAS = frozenset({"config", "default", "expected", "metadata", "serialization"})
_RECORDS = ("model-fields", "dataclass-args", "typed-dict")
_PUBLIC_KEY = "^([^_]|$)"


class ClosedType:
    """The validator and the JSON Schema of the type whose core schema is `schema`."""

    def __init__(self, schema: CoreSchema) -> None:
        closed = _closed(schema, is_open=False)
        self.nodes = list(_nodes(closed))
        self.schema: JsonObject = _PublicSchema(by_alias=False).generate(closed)
        checked = _closed(schema, is_open=False)
        keywords = [follow_standard(node) for node in list(_nodes(checked))]
        # Those that mean what they do in the JSON Schema.
        self.patterns = {str(rule["pattern"]) for rule in keywords if "pattern" in rule}
        # A model's own validator would be used in the place of the changed one.
        self.validator = SchemaValidator(checked, None, _use_prebuilt=False)

    def required_private_field(self) -> str | None:
        """A private field that has no default, so that no data can make its dataclass."""
        for node in self.nodes:
            is_required = node["type"] == "dataclass-field" and node["schema"]["type"] != "default"
            if is_required and _is_private(node) and node.get("init", True):
                return str(node["name"])
        return None


def _closed(node: Any, is_open: bool) -> Any:
    """A copy of `node`. `is_open`: the class around it asks for extra keys."""
    if isinstance(node, list | tuple):
        return type(node)(_closed(item, is_open) for item in node)
    if not isinstance(node, dict):
        return node
    if not isinstance(kind := node.get("type"), str):
        return {key: _closed(item, is_open) for key, item in node.items()}
    if kind in ("model", "dataclass", "typed-dict"):
        is_open = node.get("config", {}).get("extra_fields_behavior") == "allow"
    node = {k: item if k in _NOT_SCHEMAS else _closed(item, is_open) for k, item in node.items()}
    if kind in _RECORDS:
        _close_record(node, is_open or node.get("extra_behavior") == "allow")
    elif kind == "dataclass-field" and _is_private(node):
        # The field stays, for the sake of its default.
        refusal = core_schema.no_info_plain_validator_function(_refuse_key)
        if node["schema"]["type"] == "default":
            node["schema"] |= {"schema": refusal, "validate_default": False, "on_error": "raise"}
        else:
            node["schema"] = refusal
    return node


def _close_record(node: dict[str, Any], is_open: bool) -> None:
    node["extra_behavior"] = "allow" if is_open else "forbid"
    if is_open and node["type"] == "model-fields":
        node.setdefault("extras_keys_schema", core_schema.str_schema(pattern=_PUBLIC_KEY))
    if node["type"] == "typed-dict":
        # A required key such as `_id` is part of the data's format.
        node["fields"] = {
            name: field
            for name, field in node["fields"].items()
            if not name.startswith("_") or field.get("required", True)
        }


def _is_private(field: Any) -> bool:
    return bool(field["name"].startswith("_"))


def _refuse_key(value: object) -> NoReturn:
    raise PydanticKnownError("extra_forbidden")


def _nodes(tree: object) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        is_node = isinstance(tree.get("type"), str)
        if is_node:
            yield tree
        tree = [item for key, item in tree.items() if not (is_node and key in _NOT_SCHEMAS)]
    for branch in tree if isinstance(tree, list | tuple) else ():
        yield from _nodes(branch)


class _PublicSchema(GenerateJsonSchema):
    def model_fields_schema(self, schema: core_schema.ModelFieldsSchema) -> JsonSchemaValue:
        return _with_extras(super().model_fields_schema(schema), schema)

    def typed_dict_schema(self, schema: core_schema.TypedDictSchema) -> JsonSchemaValue:
        return _with_extras(super().typed_dict_schema(schema), schema)

    def dataclass_args_schema(self, schema: core_schema.DataclassArgsSchema) -> JsonSchemaValue:
        public = schema.copy()
        public["fields"] = [f for f in schema["fields"] if not _is_private(f) and f.get("init", 1)]
        return _with_extras(super().dataclass_args_schema(public), schema)


def _with_extras(described: JsonSchemaValue, record: Any) -> JsonSchemaValue:
    if record.get("extra_behavior") == "forbid":
        described["additionalProperties"] = False
    return described

"""The JSON Schema of the IR."""

from typing import Any

from tracemark._support.field_defaults import WithDefaults
from tracemark._support.values import JsonObject
from tracemark.ir.catalog import CATALOG, TYPES
from tracemark.ir.models import Workflow, adapter_of
from tracemark.ir.parts import CONSTANTS, TRANSITION_SEMANTICS


def ir_schema() -> JsonObject:
    """The IR's shape, with its constants, types and capabilities. Other rules are not in it."""
    schema: dict[str, Any] = adapter_of(Workflow).json_schema(schema_generator=WithDefaults)
    choices = {"type": list(TYPES), "capability": list(CATALOG)}
    for part in schema["$defs"].values():
        fields = part.get("properties", {})
        for key in fields.keys() & choices.keys():
            fields[key]["enum"] = choices[key]
        # A model has a default for its tag, but in a union the tag must be written.
        if "const" in fields.get("kind", ()) and part["title"] != "BindArg":
            part["required"] = ["kind", *part.get("required", ())]
    semantics = schema["$defs"]["TransitionSemantics"]
    for part, constants in ((schema, CONSTANTS), (semantics, TRANSITION_SEMANTICS)):
        for key, value in constants.items():
            part["properties"][key]["const"] = value
    schema["properties"]["capabilities"]["items"]["enum"] = list(CATALOG)
    draft = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": draft, **schema, "title": "NemoIR workflow IR 0.1"}

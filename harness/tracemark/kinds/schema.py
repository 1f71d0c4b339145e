"""The suite format as a JSON Schema, for editors."""

from pydantic.json_schema import models_json_schema

from tracemark._support.field_defaults import WithDefaults
from tracemark._support.values import JsonObject
from tracemark.kinds import KIND_BY_KEY, load_kind
from tracemark.kinds.loading import SUITE_VERSION


def suite_schema() -> JsonObject:
    """The schema of a suite file with cases of any kind."""
    classes = [load_kind(name).case for name in KIND_BY_KEY.values()]
    _, schema = models_json_schema(
        [(model, "validation") for model in classes], schema_generator=WithDefaults
    )
    kinds = [schema["$defs"][model.__name__] for model in classes]
    defaults: dict[str, list[JsonObject]] = {}
    for kind in kinds:
        # Any key may come from the top of the file.
        kind["required"] = ["name"]
        for key, rule in kind["properties"].items():
            if rule not in defaults.setdefault(key, []):
                defaults[key].append(rule)
    cases = {"anyOf": [{"$ref": f"#/$defs/{model.__name__}"} for model in classes]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Tracemark suite",
        "type": "object",
        "properties": {
            "version": {"const": SUITE_VERSION},
            "definitions": {"description": "Not read. A place for YAML anchors."},
            "cases": {"type": "array", "minItems": 1, "items": cases},
            **{key: {"anyOf": rules} for key, rules in defaults.items()},
        },
        "required": ["cases"],
        "additionalProperties": False,
        "$defs": schema["$defs"],
    }

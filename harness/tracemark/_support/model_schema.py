"""The JSON Schemas that editors get of our models."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema
from pydantic_core.core_schema import WithDefaultSchema


class WithDefaults(GenerateJsonSchema):
    """Also shows the empty default of a field that has `list` or `dict` as its factory."""

    def get_default_value(self, schema: WithDefaultSchema) -> Any:
        factory: object = schema.get("default_factory")
        return (
            [] if factory is list else {} if factory is dict else super().get_default_value(schema)
        )

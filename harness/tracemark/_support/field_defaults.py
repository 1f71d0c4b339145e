"""Empty defaults that are quick to make. pydantic deep-copies a plain `[]` or `{}` each time."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema
from pydantic_core.core_schema import WithDefaultSchema


def empty_list() -> list[Any]:
    """A `default_factory`. Given `list` itself, pydantic takes 10 ms to read its signature."""
    return []


class WithDefaults(GenerateJsonSchema):
    """Also shows the default of a field whose factory is `empty_list` or `dict`."""

    def get_default_value(self, schema: WithDefaultSchema) -> Any:
        factory: Any = schema.get("default_factory")
        return factory() if factory in (empty_list, dict) else super().get_default_value(schema)

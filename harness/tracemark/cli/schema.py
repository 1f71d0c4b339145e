"""`tracemark schema`."""

from typing import Annotated, Literal

import typer

_SCHEMAS = {
    "suite": "tracemark.kinds.schema:suite_schema",
    "protocol": "tracemark.protocol.messages:protocol_schema",
    "ir": "tracemark.ir.schema:ir_schema",
}


def schema(
    format_: Annotated[
        Literal["suite", "protocol", "ir"], typer.Argument(metavar="[suite|protocol|ir]")
    ] = "suite",
) -> None:
    """Print the JSON Schema of suite files, of the backend protocol or of the workflow IR."""
    import json
    from pkgutil import resolve_name

    print(json.dumps(resolve_name(_SCHEMAS[format_])(), indent=2))

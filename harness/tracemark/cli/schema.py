"""`tracemark schema`."""

from typing import Annotated, Literal

import typer


def schema(
    format_: Annotated[
        Literal["suite", "protocol"], typer.Argument(metavar="[suite|protocol]")
    ] = "suite",
) -> None:
    """Print the JSON Schema of suite files or of the backend protocol."""
    import json

    from tracemark.kinds.schema import suite_schema
    from tracemark.protocol.messages import protocol_schema

    print(json.dumps(suite_schema() if format_ == "suite" else protocol_schema(), indent=2))

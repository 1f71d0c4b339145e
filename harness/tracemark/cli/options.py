"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Timeout = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="The time that a backend has for one case.")
]
BaseUrl = Annotated[
    str, typer.Option(metavar="URL", help="The server of an openai: model. By default, OpenAI's.")
]
CellVm = Annotated[Path | None, typer.Option(metavar="PATH", help="Run cells on this wasm.")]
Report = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Write the reports into this folder.")
]
Packages = Annotated[
    list[str] | None,
    typer.Option(
        "--package",
        metavar="NAME=SOURCE",
        help="Replace a package of a published backend by a version or a checkout.",
    ),
]
Known = Annotated[
    str | None,
    typer.Option(
        metavar="FILE",
        help="Known failures: a file, a folder with one for each backend, or `shipped`.",
    ),
]

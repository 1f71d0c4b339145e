"""`tracemark lab doctor`."""

from pathlib import Path
from typing import Annotated

import typer


def doctor(
    matching: Annotated[
        str, typer.Argument(help="List the models with this text in their id.", show_default=False)
    ] = "",
    everything: Annotated[bool, typer.Option("--all", help="List every model.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    delete: Annotated[
        str | None, typer.Option(metavar="ID", help="Delete this model's downloaded files.")
    ] = None,
    delete_all: Annotated[
        bool, typer.Option("--delete-all", help="Delete every model's downloaded files.")
    ] = False,
    profile: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The browser's profile. By default, that of the cache."),
    ] = None,
) -> None:
    """Show what the browser's device offers, and which models fit it. Nothing is downloaded."""
    import asyncio
    import json

    from tracemark._support.settings import load_settings
    from tracemark._support.values import printable
    from tracemark.errors import SetupError
    from tracemark.lab.doctor import examine

    chromium = load_settings(Path.cwd()).chromium
    report = asyncio.run(examine(chromium, profile, delete=delete, delete_all=delete_all))
    listed = report.matching(matching) if matching or everything or as_json else report.notable()
    if as_json:
        print(json.dumps(report.as_json(listed), indent=2))
    else:
        print(printable("\n".join(report.lines(listed))))
    if report.device.adapter is None:
        raise SetupError(
            "the browser offers no WebGPU adapter, so no model can run",
            hint="set TRACEMARK_CHROMIUM to a current Chromium or Chrome",
        )

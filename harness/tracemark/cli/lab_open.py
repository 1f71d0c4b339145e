"""`tracemark lab open`."""

from pathlib import Path
from typing import Annotated

import typer

from tracemark.cli.lab_live import Inputs, Overrides
from tracemark.cli.options import CellVm, Packages, Timeout

_DISPLAYS = {"DISPLAY", "WAYLAND_DISPLAY"}


def open_page(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Suites, live files, workflows, or folders of them. By default, packaged cases.",
        ),
    ] = None,
    model: Annotated[
        str, typer.Option(metavar="ID", help="The real model that the page offers first.")
    ] = "",
    inputs: Inputs = None,
    options: Overrides = None,
    port: Annotated[
        int,
        typer.Option(min=0, max=65535, metavar="N", help="The port. By default, any free one."),
    ] = 0,
    browser: Annotated[
        bool, typer.Option(help="Show the page in your browser, if there is a display.")
    ] = True,
    timeout: Timeout = None,
    cell_vm: CellVm = None,
    packages: Packages = None,
) -> None:
    """Serve a page that runs a case, and shows its trace beside the reference's."""
    import os
    import sys
    import threading
    import webbrowser
    from contextlib import closing, suppress

    from tracemark._support.assets import asset
    from tracemark.backends.packages import settings_for
    from tracemark.explore.live.cases import packaged_folder
    from tracemark.lab_ui.catalog import Catalog
    from tracemark.lab_ui.requests import Requests
    from tracemark.lab_ui.runtimes import Runtimes
    from tracemark.lab_ui.server import serve_page

    settings = settings_for(
        ["webllm"], Path.cwd(), timeout=timeout, cell_vm=cell_vm, packages=packages
    )
    packaged = [packaged_folder(), asset("conformance")]
    catalog = Catalog(paths or packaged, inputs or [], options or [])
    with suppress(KeyboardInterrupt), closing(Runtimes(settings, timeout)) as runtimes:
        requests = Requests(catalog, model, runtimes)
        with serve_page(port, requests.serve) as url:
            print(f"The lab is at {url}\nCtrl-C stops it.", flush=True)
            # Without a display, `webbrowser` would start a text browser in this terminal.
            has_display = sys.platform != "linux" or os.environ.keys() & _DISPLAYS
            if browser and has_display:
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
            requests.work()

"""`tracemark serve`."""

from typing import Annotated

import typer

Port = Annotated[
    int, typer.Option(metavar="N", min=0, max=65535, help="The port. By default, a free one.")
]


def serve(
    target: Annotated[
        str, typer.Argument(metavar="FILE[::NAME]", help="A suite and a case in it.")
    ],
    port: Port = 0,
) -> None:
    """Play a case's replies as OpenAI and Anthropic do, and judge the requests when stopped.

    The first line is the base URL. Exits 1 if the case fails.
    """
    import sys
    from contextlib import suppress

    from tracemark.cli.stopping import StopSignal
    from tracemark.explore.serving import ServedCase
    from tracemark.kinds.loading import load_case
    from tracemark.provider import Provider
    from tracemark.suite.script import EndlessRunError

    file, _, name = target.partition("::")
    served, stop = ServedCase(load_case(file, name)), StopSignal()
    # An app that asks without end has left faults, which the verdict shows.
    with suppress(EndlessRunError), Provider(port) as provider, served.open(provider) as endpoint:
        print(endpoint.url, flush=True)
        print("Run your app with this base URL, then press Ctrl-C.", file=sys.stderr, flush=True)
        for _ in stop.ticks():
            pass
    failure = served.failure()
    print(f"fail\n{failure}" if failure else "pass")
    unchecked = ", ".join(f"expect.{key}" for key in served.unchecked)
    print(
        f"Not checked: how the run ended, and what its tools did{unchecked and f' ({unchecked})'}."
    )
    raise typer.Exit(1 if failure else 0)

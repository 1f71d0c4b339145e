"""`tracemark record`."""

from pathlib import Path
from typing import Annotated

import typer

from tracemark.cli.serve import Port


def record(
    upstream: Annotated[str, typer.Option(metavar="URL", help="The real provider's base URL.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The suite to write.")],
    port: Port = 0,
) -> None:
    """Pass an app's requests on to its provider, and save what they say as loop cases.

    The first line is the base URL. No key or header is saved. Exits 1 if nothing was recorded.
    """
    import sys
    from contextlib import closing

    from tracemark._support.values import printable
    from tracemark.cli.stopping import StopSignal
    from tracemark.explore.recorded_suite import RecordedSuite
    from tracemark.provider.proxy import RecordingProxy

    def warn(text: str) -> None:
        print(f"warning: {printable(text)}", file=sys.stderr, flush=True)

    suite, stop = RecordedSuite(out, warn), StopSignal()
    with closing(RecordingProxy(upstream, warn, port)) as proxy:
        print(proxy.url, flush=True)
        print("Run your app with this base URL, then press Ctrl-C.", file=sys.stderr, flush=True)
        for _ in stop.ticks():
            suite.try_saving(proxy)
    count = suite.finish(proxy)
    if not count:
        print(f"Nothing was recorded, so {out} was not written.")
        raise typer.Exit(1)
    print(f"Saved {count} case{'s' * (count != 1)} in {out}")

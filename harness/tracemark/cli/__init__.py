"""The command line. A command imports what it needs in its body, so that `--help` is quick."""

import gc
import io
import signal
import sys
from pkgutil import resolve_name
from typing import Annotated

import typer

from tracemark import __version__
from tracemark._support.exiting import skip_last_collections
from tracemark.errors import InputError

_COMMANDS = {
    "test": "test:run_suites",
    "run": "run:run",
    "serve": "serve:serve",
    "record": "record:record",
    "import": "import_run:import_run",
    "compile": "compile:compile_workflow",
    "diff": "diff:diff",
    "report": "report:report",
    "simulate": "simulate:simulate",
    "fuzz": "fuzz:fuzz",
    "cell": "cell:cell",
    "schema": "schema:schema",
}
_LAB_COMMANDS = {
    "open": "lab_open:open_page",
    "live": "lab_live:live",
    "doctor": "lab_doctor:doctor",
    "build-model": "lab_build_model:build_model",
}


def _group(commands: dict[str, str], text: str) -> typer.Typer:
    group = typer.Typer(
        help=text,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, function in commands.items():
        group.command(name)(resolve_name(f"tracemark.cli.{function}"))
    return group


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tracemark {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Say whether an agent runtime does what its spec says, and show where it does not."""


def main() -> None:
    """Run the command line. Bad input prints one error, with credentials masked, and exits 2."""
    app = _group(_COMMANDS, _options.__doc__ or "")
    app.callback()(_options)
    app.add_typer(_group(_LAB_COMMANDS, "Run real WebLLM in a browser."), name="lab")
    # Large inputs make millions of lasting objects, which the default would scan again and again.
    gc.set_threshold(100_000, 20, 100)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console that is not UTF-8 cannot show every name.
        sys.stdout.reconfigure(errors="backslashreplace")
    # A CI job that is cancelled cleans up as it does on Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="tracemark")
    except (InputError, OSError) as error:
        from tracemark._support.masking import mask
        from tracemark._support.values import printable

        if isinstance(error, OSError):
            if error.filename is None:
                raise
            error = InputError(str(error.strerror), file=error.filename)
        print(f"error: {printable(mask(str(error)))}", file=sys.stderr)
        sys.exit(2)
    finally:
        skip_last_collections()

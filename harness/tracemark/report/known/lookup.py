"""Which file holds each backend's known failures."""

from collections.abc import Sequence
from pathlib import Path

import tracemark
from tracemark._support.masking import mask
from tracemark.errors import InputError
from tracemark.report.known.file import SHIPPED, KnownFailures, file_name, shipped_file


def load_known(
    where: str | None, backends: Sequence[str], *, updating: bool = False
) -> dict[str, KnownFailures]:
    """The known failures of each backend that has some.

    `where` is a file, a folder with a file for each backend, or `shipped`. Raises `InputError`
    if a file is ill-formed or, when `updating`, if it is not this run's to rewrite.
    """
    if where is None:
        if updating:
            raise InputError("--update-known needs --known, which names the file to write")
        return {}
    path = shipped_file("").parent if where == SHIPPED else Path(where)
    installed = Path(tracemark.__file__).resolve().parent
    if updating and (where == SHIPPED or path.resolve().is_relative_to(installed)):
        raise InputError(
            "--update-known does not rewrite the shipped known failures",
            hint="give a new file, such as --known known.yaml: it builds on the shipped one",
        )
    if path.is_dir() or (updating and where.endswith("/")):
        return {name: KnownFailures(path / file_name(name), missing_ok=True) for name in backends}
    if not (updating or path.exists()):
        hint = "--update-known writes it; `--known shipped` takes those of the pinned releases"
        raise InputError("cannot read the file: it does not exist", file=path, hint=hint)
    known = KnownFailures(path, missing_ok=updating)
    if named := [name for name in backends if known.backend in (name, mask(name))]:
        return {named[0]: known}
    if len(backends) > 1:
        hint = "with several backends, give a folder that holds a file for each"
        raise InputError("the file names none of the backends", file=path, hint=hint)
    # One backend is started by different commands on different machines.
    names = backends[0], known.backend
    if updating and known.backend and not all(name.startswith("cmd:") for name in names):
        raise InputError(
            f"the file is for {known.backend}, and this run of {backends[0]} would overwrite it",
            file=path,
            hint="name that backend with --backend, or give another file",
        )
    return {backends[0]: known}

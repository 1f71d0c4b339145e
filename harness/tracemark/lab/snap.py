"""Where a Chromium that is a snap, as on Ubuntu, can keep its profile.

A snap cannot write under a hidden folder of the home, such as `~/.cache`, and has a `/tmp` of its
own. It can always write under `~/snap/NAME/common`.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from tracemark.errors import SetupError

_MAX_SCRIPT_BYTES = 2**16


@contextmanager
def writable_profile(program: Path, profile: Path | None) -> Iterator[Path | None]:
    """`profile`, or for a snap a folder that stands in for it. None asks for a temporary one."""
    if not (name := _snap_name(program)):
        yield profile
        return
    common = Path.home() / "snap" / name / "common" / "tracemark"
    try:
        common.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"cannot keep a profile here: {error.strerror}", file=common) from None
    if profile:
        yield common / sha256(bytes(profile.resolve())).hexdigest()[:16]
        return
    with TemporaryDirectory(dir=common, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def _snap_name(program: Path) -> str | None:
    """A snap's command is a link to `snap`. Ubuntu's `chromium-browser` is a script around one."""
    if program.resolve().name == "snap":
        while program.is_symlink() and program.readlink().name != "snap":
            program = program.parent / program.readlink()
        return program.name.partition(".")[0]
    with program.open("rb") as file:
        start = file.read(_MAX_SCRIPT_BYTES)
    found = re.search(rb"^\s*exec \S*/snap/bin/([\w-]+)", start, re.M)
    return found[1].decode() if found and start.startswith(b"#!") else None

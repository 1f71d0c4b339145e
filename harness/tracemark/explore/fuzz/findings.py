"""A suite file for each cause."""

import itertools
import re
from pathlib import Path

from tracemark._support.values import JsonObject
from tracemark.errors import InputError
from tracemark.explore.fuzz.causes import Cause
from tracemark.suite.writer import check_replaceable, write_suite

_MAX_STEM = 70


class Findings:
    """The files in `folder`. `backend` starts their names, and `origin` their heading."""

    def __init__(self, folder: Path, backend: str, origin: str) -> None:
        self.files: dict[Cause, Path] = {}
        self._folder, self._backend, self._origin = folder, backend, origin

    def write(self, cause: Cause) -> Path:
        """Write the cause's cases, never over a file that a user wrote or edited."""
        if cause not in self.files or not _is_replaceable(self.files[cause]):
            self.files[cause] = self._free_path(cause)
        cases: list[JsonObject] = [found.case() for found in cause.examples]
        comment = f"{self._origin}\nThe expectations are what the reference does."
        write_suite(self.files[cause], cases, comment)
        return self.files[cause]

    def _free_path(self, cause: Cause) -> Path:
        signature = cause.signatures[0]
        about = " ".join(sorted(signature.main_triggers)) or signature.symptom
        words = re.findall(r"[a-z0-9]+", f"{self._backend} {about}".lower())
        stem = "-".join(word for word in words if word not in ("a", "an", "the"))[
            :_MAX_STEM
        ].rstrip("-")
        endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
        paths = (self._folder / f"{stem}{ending}.suite.yaml" for ending in endings)
        return next(p for p in paths if p not in self.files.values() and _is_replaceable(p))


def _is_replaceable(path: Path) -> bool:
    try:
        check_replaceable(path)
    except InputError:
        return False
    return True

"""Where a case is written."""

from dataclasses import dataclass
from pathlib import Path

from tracemark._support.documents import Document, Route
from tracemark._support.values import JsonObject
from tracemark.errors import InputError


@dataclass(frozen=True)
class Origin:
    """A case's place in its file. `suite` is the file's name in ids."""

    document: Document
    suite: str
    index: int
    # The case's keys as written, and with the file's defaults filled in.
    own: JsonObject
    raw: JsonObject

    @property
    def file(self) -> Path:
        """The suite file, as the user named it."""
        return self.document.file

    @property
    def inherits_absent(self) -> bool:
        """Whether `expect.absent` is the file's."""
        own, merged = self.own.get("expect"), self.raw.get("expect")
        written = isinstance(own, dict) and "absent" in own
        return isinstance(merged, dict) and "absent" in merged and not written

    def line(self, *inner: str | int) -> int:
        """The line of the case, or of the part of it that `inner` leads to."""
        return self.document.line(*self._route(inner))

    def error(self, cause: str, *inner: str | int, hint: str = "") -> InputError:
        """An error at the part of the case that `inner` leads to."""
        return self.document.error(cause, *self._route(inner), hint=hint)

    def _route(self, inner: Route) -> Route:
        is_default = inner and inner[0] not in self.own and inner[0] in self.raw
        if is_default or (inner[:2] == ("expect", "absent") and self.inherits_absent):
            return inner
        return ("cases", self.index, *inner)

"""Calls of a runtime's NemoTrace library, as a host makes that drives it by hand."""

from pathlib import Path
from typing import Annotated, Self, get_args

from pydantic import Field, model_validator

from tracemark._support import nemotrace
from tracemark._support.values import Json, JsonObject
from tracemark.errors import did_you_mean
from tracemark.kinds.archive.contents import Archive
from tracemark.kinds.archive.tables import Row, mismatch
from tracemark.protocol.job_bodies import ArchiveFunction
from tracemark.suite.patterns import Difference


class Call(Row):
    """One call, and its result. With neither `returns` nor `raises`, it must only return."""

    nullable = ("returns",)

    call: Annotated[list[Json], Field(min_length=1)] | str = Field(
        description="A function's name and its arguments, or a name of `each` for them."
    )
    returns: Json = Field(None, description="Parts of its result.")
    raises: str | bool = Field(False, description="The class of its error, or `true` for any.")
    passphrase: str | None = Field(None, description="Opens the vault that `finish_run` writes.")

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        if self.each:
            # Each of its rows is checked.
            return self
        if isinstance(self.call, str):
            raise ValueError("`call` is a list of a function's name and its arguments")
        known, name = get_args(ArchiveFunction), str(self.call[0])
        if name not in known:
            raise ValueError(f"unknown function {name!r}; {did_you_mean(name, known)}")
        if self.raises and self.gives("returns"):
            raise ValueError("a call that raises returns nothing")
        return self

    def difference(self, result: JsonObject, folder: Path) -> Difference | None:
        """How `result` is not what is asked. `finish_run` names an archive in `folder`."""
        raised = result.get("raised", False)
        if self.raises or raised:
            seen = bool(raised) if self.raises is True else raised
            return mismatch({"raises": self.raises}, {"raises": seen})
        value = result.get("value")
        if self.call[0] == "finish_run" and value is not None:
            archive = Archive.read(nemotrace.read_entries(folder / str(value)), self.passphrase)
            value = archive.documents | {"ledger": archive.ledger, "vault": archive.vault}
        return mismatch(self.returns, value) if self.gives("returns") else None

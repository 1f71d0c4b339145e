"""The base of every `expect` mapping. A key cannot be declared without the check that judges it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from tracemark._support.documents import Route
from tracemark._support.values import JsonObject
from tracemark.protocol.jobs import Outcome
from tracemark.suite.mismatch import Mismatch
from tracemark.suite.model import SuiteModel
from tracemark.suite.script import ScriptPlayer
from tracemark.suite.snapshot_files import SnapshotFile


class Observed(NamedTuple):
    """A finished run: how the backend says it ended, and what the harness saw of it."""

    outcome: Outcome
    seen: ScriptPlayer
    # Given if the case asks for a snapshot.
    snapshot: SnapshotFile | None = None


@dataclass(frozen=True)
class Check:
    """Judges a run. On a key, as `Annotated[TYPE, Check(...)]`, `function` gets the key's value."""

    function: Callable[[Any, Observed], Iterable[Mismatch]]
    # It is not made in a mode that reports no events.
    needs_events: bool = False
    # It says how the run ends. With no such key, the run must complete.
    is_ending: bool = False


class Expectations(SuiteModel):
    """What a case writes under `expect`. Each kind has a subclass with the keys that it takes."""

    checks: ClassVar[dict[str, Check]] = {}
    defaults: ClassVar[dict[str, object]] = {}

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        cls.checks, cls.defaults = {}, {}
        for key, field in cls.model_fields.items():
            check = next((part for part in field.metadata if isinstance(part, Check)), None)
            if check is None:
                raise TypeError(f"nothing checks {cls.__name__}.{key}: annotate it with a Check")
            cls.checks[key] = check
            cls.defaults[key] = field.get_default(call_default_factory=True)

    @cached_property
    def stated(self) -> dict[str, Check]:
        """The keys that ask for something, with their checks. `false` and `events: []` do not."""
        given = self.model_fields_set
        return {
            key: check
            for key, check in self.checks.items()
            if key in given and (key in self.nullable or getattr(self, key) != self.defaults[key])
        }

    @property
    def needs_events(self) -> bool:
        """Whether some key can be judged only from a trace."""
        return any(check.needs_events for check in self.stated.values())

    @property
    def uses(self) -> set[str]:
        """The features without which a backend does not show what the keys ask about."""
        return set()

    @property
    def plays_script(self) -> bool:
        """False if nothing is to run, so that an unused script is no failure."""
        return True

    @property
    def allows_refusal(self) -> bool:
        """Whether a backend can pass by refusing the job."""
        return False

    def patterns(self) -> Iterator[tuple[Route, JsonObject]]:
        """Every event pattern, with its place under `expect`."""
        return iter(())

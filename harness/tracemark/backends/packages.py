"""What each backend runs on that a user can replace: packages, and the cell VM."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from tracemark._support.settings import Settings, load_settings
from tracemark.backends.frameworks.catalog import FRAMEWORK_PACKAGES
from tracemark.backends.nemoir_packages import COMPILER, PYTHON_RUNTIME, WEB_RUNTIME
from tracemark.backends.registry import BACKENDS, ENTRY_POINTS, installed_opener, is_users_own
from tracemark.errors import InputError, did_you_mean

_WEB = COMPILER, WEB_RUNTIME
_BROWSER = *_WEB, "@mlc-ai/web-llm"
# An installed package's backend lists its own in the attribute `packages` of its entry point.
PACKAGES: dict[str, Collection[str]] = {
    "nemoir-python": (COMPILER, PYTHON_RUNTIME),
    "nemoir-web": _WEB,
    "nemoir-web-native": _WEB,
    "browser": _BROWSER,
    "webllm": _BROWSER,
    "nemoir-session": _BROWSER,
    "reference-session": _BROWSER,
    **FRAMEWORK_PACKAGES,
}
_USE_THE_CELL_VM = {"reference", "browser", "webllm"}


def packages_of(backend: str) -> Collection[str]:
    """The packages that `--package` replaces in `backend`. Raises `InputError` if it is unknown."""
    if backend in BACKENDS or is_users_own(backend):
        return PACKAGES.get(backend, ())
    return tuple(getattr(installed_opener(backend), "packages", ()))


def uses_cell_vm(backend: str) -> bool:
    """Whether `--cell-vm` can reach `backend`. An installed one gets the settings, so it may."""
    return backend in _USE_THE_CELL_VM or not (backend in BACKENDS or is_users_own(backend))


def settings_for(
    backends: Sequence[str],
    start: Path,
    *,
    timeout: float | None = None,
    cell_vm: Path | None = None,
    packages: Iterable[str] | None = None,
) -> Settings:
    """The settings of the project around `start`, under the options of a run on `backends`.

    Raises `InputError` if an option names what none of them uses, since a green run would seem to
    have tested it. The project's own settings serve all its runs, so they may name more.
    """
    backends, options = backends or ["reference"], list(packages or ())
    settings = load_settings(start, timeout=timeout, cell_vm=cell_vm, packages=options)
    used = {name for backend in backends for name in packages_of(backend)}
    given = {option.partition("=")[0] for option in options}
    chosen = " or ".join(dict.fromkeys(backends))
    for name in sorted(settings.packages.keys() - used):
        users = [backend for backend, names in PACKAGES.items() if name in names]
        known = used.union(*PACKAGES.values())
        if name in given and users:
            cause = f"{name} is not used by {chosen}, so yours would go untested"
            raise InputError(cause, hint=f"it is used by {', '.join(users)}")
        hint = did_you_mean(name, known)
        # The project may name a package of an installed backend that this run leaves out.
        if not users and (name in given or name not in _installed_packages()):
            raise InputError(f"unknown package {name!r}", hint=hint)
    if cell_vm and not any(map(uses_cell_vm, backends)):
        cause = f"no cell runs on --cell-vm under {chosen}, so yours would go untested"
        raise InputError(cause, hint=f"it is used by {', '.join(sorted(_USE_THE_CELL_VM))}")
    return settings


def _installed_packages() -> set[str]:
    from importlib.metadata import entry_points

    return {name for found in entry_points(group=ENTRY_POINTS).names for name in packages_of(found)}

"""Backends by name. Each is imported only when it is asked for."""

import shlex
from collections.abc import Callable
from pkgutil import resolve_name

from tracemark._support.exiting import finalize_users_objects
from tracemark._support.settings import Settings
from tracemark.backends.base import Backend
from tracemark.errors import InputError, did_you_mean

# Each names a callable from `Settings` to a backend that is not yet started.
BACKENDS = {
    "reference": "tracemark.backends.reference:ReferenceBackend",
    "nemoir-python": "tracemark.backends.nemoir_python:open_backend",
    "nemoir-web": "tracemark.backends.nemoir_web:open_backend",
    "nemoir-web-native": "tracemark.backends.nemoir_web:open_native_backend",
    "browser": "tracemark.backends.browser:open_backend",
    "webllm": "tracemark.backends.browser:open_webllm_backend",
    "nemoir-session": "tracemark.backends.session.backend:open_published_backend",
    "reference-session": "tracemark.backends.session.backend:open_reference_backend",
    "langchain": "tracemark.backends.frameworks.python:open_langchain",
    "pydantic-ai": "tracemark.backends.frameworks.python:open_pydantic_ai",
    "openai-agents": "tracemark.backends.frameworks.python:open_openai_agents",
    "strands": "tracemark.backends.frameworks.python:open_strands",
    "agent-framework": "tracemark.backends.frameworks.python:open_agent_framework",
    "vercel-ai": "tracemark.backends.frameworks.vercel_ai:VercelBackend",
}
ENTRY_POINTS = "tracemark.backends"
_COMMAND, APP = "cmd:", "app:"


def open_backend(name: str, settings: Settings | None = None) -> Backend:
    """The backend `name`, not yet started: one of ours, `cmd:COMMAND` or `app:MODULE:FUNCTION`.

    An installed package adds one under the entry point group `tracemark.backends`, as a callable
    that takes the `Settings`. Raises `InputError` if there is no such backend, or if it cannot be
    loaded.
    """
    settings = settings or Settings()
    if name.startswith(_COMMAND):
        from tracemark.backends.process import process_backend

        return process_backend(_words(name), timeout=settings.timeout)
    if name.startswith(APP):
        from tracemark.backends.app import AppBackend

        return AppBackend(name.removeprefix(APP), timeout=settings.timeout)
    opener = resolve_name(BACKENDS[name]) if name in BACKENDS else installed_opener(name)
    backend: Backend = opener(settings)
    return backend


def is_users_own(name: str) -> bool:
    """Whether `name` is a command or an app, which the user sets up alone."""
    return name.startswith((_COMMAND, APP))


def installed_opener(name: str) -> Callable[[Settings], Backend]:
    """The entry point `name`. Raises `InputError` if there is none, or if it cannot be loaded."""
    # Slow to import and to scan, so our own backends do without it.
    from importlib.metadata import entry_points

    offered = entry_points(group=ENTRY_POINTS)
    if name not in offered.names:
        hint = did_you_mean(name, [*BACKENDS, *offered.names, "cmd:COMMAND", "app:MODULE:FUNCTION"])
        raise InputError(f"unknown backend {name!r}", hint=hint)
    finalize_users_objects()
    try:
        opener: Callable[[Settings], Backend] = offered[name].load()
    except Exception as error:
        cause = f"cannot load the backend {name!r} from {offered[name].value}: {error!r}"
        raise InputError(cause) from error
    return opener


def _words(name: str) -> list[str]:
    try:
        words = shlex.split(name.removeprefix(_COMMAND))
    except ValueError as error:
        raise InputError(f"cannot read the command of {name!r}: {error}") from None
    if not words:
        raise InputError("`cmd:` needs a command, such as `cmd:node backend.mjs`")
    return words

"""Backends by name. Each is imported only when it is asked for."""

import shlex
from pkgutil import resolve_name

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
}
_COMMAND = "cmd:"


def open_backend(name: str, settings: Settings | None = None) -> Backend:
    settings = settings or Settings()
    if name.startswith(_COMMAND):
        from tracemark.backends.process import process_backend

        return process_backend(_words(name), timeout=settings.timeout)
    if name not in BACKENDS:
        hint = did_you_mean(name, [*BACKENDS, "cmd:COMMAND"])
        raise InputError(f"unknown backend {name!r}", hint=hint)
    backend: Backend = resolve_name(BACKENDS[name])(settings)
    return backend


def _words(name: str) -> list[str]:
    try:
        words = shlex.split(name.removeprefix(_COMMAND))
    except ValueError as error:
        raise InputError(f"cannot read the command of {name!r}: {error}") from None
    if not words:
        raise InputError("`cmd:` needs a command, such as `cmd:node backend.mjs`")
    return words

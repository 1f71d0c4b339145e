"""The published compiler and web runtime under Node. The adapter is `browser-lab/src/workflow`."""

from tracemark._support import npm
from tracemark._support.settings import Settings
from tracemark.backends.nemoir_packages import COMPILER, WEB_RUNTIME, npm_version, replacements
from tracemark.backends.process import ProcessChannel
from tracemark.backends.wire import WireBackend
from tracemark.protocol.exchange import ActionProtocol


def open_backend(settings: Settings) -> WireBackend:
    """The backend `nemoir-web`, not yet started."""
    return _open("nemoir-web", "envelope", settings)


def open_native_backend(settings: Settings) -> WireBackend:
    """The backend `nemoir-web-native`, not yet started."""
    return _open("nemoir-web-native", "native", settings)


def _open(name: str, protocol: ActionProtocol, settings: Settings) -> WireBackend:
    overrides = replacements(settings, COMPILER, WEB_RUNTIME)

    def connect() -> ProcessChannel:
        entry = npm.bundle(["node-backend"], "node", overrides) / "node-backend.js"
        version = npm_version(npm.ensure_packages(overrides), WEB_RUNTIME)
        return ProcessChannel([npm.node_program(), entry, name, protocol, version])

    return WireBackend(connect, timeout=settings.timeout)

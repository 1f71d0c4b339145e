"""The Vercel AI SDK as a backend. `app.ts` drives it, in Node."""

import shutil
from pathlib import Path

from tracemark._support import cache, npm
from tracemark._support.settings import Settings
from tracemark.backends.app import AppBackend
from tracemark.backends.frameworks.catalog import CASE_SECONDS, VERCEL_AI
from tracemark.backends.nemoir_packages import npm_version, replacements

_HERE = Path(__file__).parent
# The SDK needs 22, and from 22.18 on Node runs TypeScript.
_NODE = (22, 18)


class VercelBackend(AppBackend):
    """Runs `app.ts`. It installs the SDK, and a Node that is new enough, when it is started."""

    def __init__(self, settings: Settings) -> None:
        self._replaced = replacements(settings, *VERCEL_AI)
        timeout = settings.timeout or CASE_SECONDS
        super().__init__("app.ts:serve", timeout=timeout, env={"NODE_OPTIONS": ""})

    def command(self) -> list[str | Path]:
        packages = npm.ensure_packages(self._replaced, project=_HERE)
        version = ", ".join(
            f"{name} {npm_version(packages, name)}"
            + " (checkout)" * Path(self._replaced.get(name, "")).is_absolute()
            for name in dict.fromkeys([VERCEL_AI[0], *self._replaced])
        )
        app = _copy_beside(packages)
        guard = (app / "confined.ts").as_uri()
        return [npm.node_at_least(*_NODE), "--import", guard, app / "app.ts", version]


def _copy_beside(packages: Path) -> Path:
    """Node looks for a module's packages in the folders above it."""
    sources = sorted(_HERE.glob("*.ts"))

    def copy(folder: Path) -> None:
        for source in sources:
            shutil.copyfile(source, folder / source.name)

    return cache.ensure(f"{packages.name}/app-{cache.digest(map(Path.read_bytes, sources))}", copy)

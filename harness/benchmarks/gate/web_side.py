"""The web runtime's backends on a changed copy. Those under Node need no bundling between."""

import shutil
import subprocess
from pathlib import Path

from limits import PATIENT_SECONDS, LimitedBackend, LimitedWire
from session_side import SessionBrowser, SharedSession
from trials import SESSION_BACKEND

from tracemark._support import npm
from tracemark._support.assets import asset
from tracemark.backends.nemoir_packages import WEB_RUNTIME
from tracemark.backends.process import ProcessChannel

_PROTOCOLS = {"nemoir-web": "envelope", "nemoir-web-native": "native"}


class WebSide:
    """A copy of the web runtime in `folder`, whose modules lie in `sources`."""

    backends: tuple[str, ...] = (*_PROTOCOLS, SESSION_BACKEND)
    pattern = "*.js"

    def __init__(self, folder: Path) -> None:
        modules = npm.ensure_packages() / "node_modules"
        # Node finds the copy first, and all other packages one folder up.
        (folder / "node_modules").symlink_to(modules)
        self._home = folder / "backend"
        copy = shutil.copytree(modules / WEB_RUNTIME, self._home / "node_modules" / WEB_RUNTIME)
        self.sources = copy / "dist"
        shutil.copytree(asset("browser-lab") / "src", self._home / "src")
        for script in Path(__file__).parent.glob("*.mjs"):
            shutil.copy(script, self._home)
        (self._home / "compiled").mkdir()
        bundle = [npm.node_program(), modules / "esbuild/bin/esbuild", "node-entry.mjs"]
        flags = ["--bundle", "--format=esm", "--platform=node", f"--external:{WEB_RUNTIME}"]
        output = ["--outfile=backend.mjs", "--log-level=error"]
        subprocess.run([*map(str, bundle), *flags, *output], cwd=self._home, check=True)
        self._browser = SessionBrowser(self._home, self.sources)

    def close(self) -> None:
        """Close the browser, if a case needed one."""
        self._browser.close()

    def open(self, backend: str, probes: Path) -> LimitedBackend:
        """The backend on the copy as it is now. It appends the probes it reaches to `probes`."""
        if backend == SESSION_BACKEND:
            return SharedSession(self._browser, probes, PATIENT_SECONDS)
        node = [npm.node_program(), "--import", str(self._home / "probes.mjs")]
        command = [*node, str(self._home / "backend.mjs"), backend, _PROTOCOLS[backend], ""]
        env = {"PROBES": str(probes), "NODE_COMPILE_CACHE": str(self._home / "bytecode")}
        return LimitedWire(lambda: ProcessChannel(command, env=env))

"""The backends `nemoir-web` and `nemoir-web-native` on a changed copy, with no bundling between."""

import shutil
import subprocess
from pathlib import Path

from limits import LimitedBackend, LimitedWire

from tracemark._support import npm
from tracemark._support.assets import asset
from tracemark.backends.nemoir_packages import WEB_RUNTIME
from tracemark.backends.process import ProcessChannel

_PROTOCOLS = {"nemoir-web": "envelope", "nemoir-web-native": "native"}


class WebSide:
    """A copy of the web runtime in `folder`, whose modules lie in `sources`."""

    backends = tuple(_PROTOCOLS)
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

    def open(self, backend: str, probes: Path) -> LimitedBackend:
        """The backend on the copy as it is now. It appends the probes it reaches to `probes`."""
        node = [npm.node_program(), "--import", str(self._home / "probes.mjs")]
        command = [*node, str(self._home / "backend.mjs"), backend, _PROTOCOLS[backend], ""]
        env = {"PROBES": str(probes), "NODE_COMPILE_CACHE": str(self._home / "bytecode")}
        return LimitedWire(lambda: ProcessChannel(command, env=env))

"""The backend `nemoir-session` on a changed copy. One browser serves all mutants."""

import shutil
import subprocess
from pathlib import Path

from tracemark._support import cache, npm
from tracemark._support.settings import Settings
from tracemark.backends.base import BackendFault
from tracemark.backends.session.backend import PublishedBackend
from tracemark.kinds.session.driver import SessionDriver
from tracemark.lab.page import LabPage
from tracemark.protocol.jobs import BackendInfo, Job, Outcome
from tracemark.suite.script import ScriptPlayer

_BUNDLES_KEPT = 2
# A browser's first page is slow, and a timeout costs a new browser.
_EXTRA_SECONDS = 3.0


class SessionBrowser(PublishedBackend):
    """Runs each case on `sources` as they are then. `home` has the lab's `src` and finds them."""

    def __init__(self, home: Path, sources: Path) -> None:
        super().__init__(Settings())
        self._home, self._sources = home, sources
        self._bundles: list[Path] = []

    def driver(self, page: LabPage) -> SessionDriver:
        assert self._runner
        scripts = ((self._home / name).read_text() for name in ("probes.mjs", "page-probes.mjs"))
        self._runner.run(page.browser.context.add_init_script("".join(scripts)))
        return super().driver(page)

    def run_copy(self, job: Job, script: ScriptPlayer, seconds: float, log: Path) -> Outcome:
        """Run a job within `seconds`, and append the probes that it reaches to `log`."""
        self._settings = Settings(timeout=seconds + _EXTRA_SECONDS)
        self._page.server.mount("/lab", self._bundle())
        outcome = self.run(job, script)
        assert self._runner
        with log.open("a") as probes:
            probes.write(self._runner.run(self._page.browser.page.evaluate("takeProbes()")))
        return outcome

    def _bundle(self) -> Path:
        key = cache.digest([file.read_bytes() for file in sorted(self._sources.glob("*.js"))])
        folder = self._home / "bundles" / key
        if not folder.exists():
            esbuild = npm.ensure_packages() / "node_modules/esbuild/bin/esbuild"
            command = [npm.node_program(), str(esbuild), *(f"src/{e}.ts" for e in self._entries)]
            command += ["--bundle", "--splitting", "--format=esm", "--log-level=silent"]
            command += ["--external:node:*", "--external:url", "--external:module"]
            command += ["--outbase=src", f"--outdir={folder}"]
            if subprocess.run(command, cwd=self._home, check=False).returncode:
                raise BackendFault("crash", "the copy cannot be bundled")
        self._bundles = [folder, *(other for other in self._bundles if other != folder)]
        while len(self._bundles) > _BUNDLES_KEPT:
            shutil.rmtree(self._bundles.pop())
        return folder


class SharedSession:
    """The `LimitedBackend` on a `SessionBrowser`. Closing it leaves the browser open."""

    def __init__(self, browser: SessionBrowser, log: Path, seconds: float) -> None:
        self._browser, self._log, self._seconds = browser, log, seconds

    def limit(self, seconds: float) -> None:
        """Give each case from now on this long."""
        self._seconds = seconds

    def start(self) -> BackendInfo:
        """Open the browser unless it is open."""
        return self._browser.start()

    def run(self, job: Job, script: ScriptPlayer) -> Outcome:
        """Take a case's steps in a new page."""
        return self._browser.run_copy(job, script, self._seconds, self._log)

    def close(self) -> None:
        """Nothing of a case outlasts its page."""

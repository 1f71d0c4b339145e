"""A Python framework's app as a backend, in the framework's own environment."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tracemark._support.settings import Settings
from tracemark.backends.app import HOST, AppBackend
from tracemark.backends.frameworks.catalog import CASE_SECONDS, FRAMEWORK_PACKAGES
from tracemark.backends.frameworks.install import describe_versions, install_framework
from tracemark.protocol.jobs import BackendInfo

_HERE = Path(__file__).parent
# No verdict may hang on the user's packages, or on the order of a set.
_PYTHON_VARIABLES = {"PYTHONPATH": "", "PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": ""}


class PythonFramework(AppBackend):
    """Runs `apps/NAME_app.py`. It installs the framework when it is first started."""

    def __init__(self, name: str, settings: Settings) -> None:
        self._name = name
        self._replaced = {
            package: source
            for package, source in settings.packages.items()
            if package in FRAMEWORK_PACKAGES[name]
        }
        self._info: BackendInfo | None = None
        target = f"{name.replace('-', '_')}_app:run"
        super().__init__(
            target,
            timeout=settings.timeout or CASE_SECONDS,
            env=_PYTHON_VARIABLES,
            cwd=_HERE / "apps",
        )

    def command(self) -> Sequence[str | Path]:
        launcher = _HERE / "confined.py"
        return [sys.executable, "-S", "-P", launcher, self._folder(), HOST, self.target]

    def start(self) -> BackendInfo:
        info = super().start()
        if self._info is None:
            version = describe_versions(self._name, self._folder(), self._replaced)
            self._info = replace(info, name=self._name, version=version)
        return self._info

    def _folder(self) -> Path:
        return install_framework(self._name, self._replaced)


open_langchain = partial(PythonFramework, "langchain")
open_pydantic_ai = partial(PythonFramework, "pydantic-ai")
open_openai_agents = partial(PythonFramework, "openai-agents")
open_strands = partial(PythonFramework, "strands")
open_agent_framework = partial(PythonFramework, "agent-framework")

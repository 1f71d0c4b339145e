"""The bundled tools that a case may name, and the limits within which it may call them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tracemark._support.values import Json
from tracemark.protocol.exchange import Failure
from tracemark.suite.script import Script, ScriptPlayer

FOLDER, SERVER = "$FOLDER", "$SERVER"
# The feature that a backend declares for each tool.
TOOL_FEATURES = {
    "read_file": "file-tools",
    "write_file": "file-tools",
    "edit_file": "file-tools",
    "run_shell": "shell-tool",
    "ask_user": "console-tools",
    "confirm_user": "console-tools",
    "elicit": "ui-host",
    "confirm": "ui-host",
    "http_fetch": "http-tool",
    "storage_read": "storage-tools",
    "storage_write": "storage-tools",
    "js_run": "code-tools",
    "js_sandbox": "code-tools",
}
# These tools get what the user or the worker answers from the script. No code of a suite runs.
SCRIPTED = ("console-tools", "ui-host", "code-tools")
LATE_COMMAND = "sleep 0.2; : > late"
COMMANDS = (
    " ",
    "pwd",
    "echo out; echo err >&2",
    "exit 3",
    "printf 'a\\377b'",
    "yes | head -c 200000",
    "yes | head -c 300000",
    "yes | head -c 150000; yes | head -c 150000 >&2",
    "yes | head -c 300000 >&2",
    "exec sleep 30",
    "sleep 0.05; echo awake",
    LATE_COMMAND,
)


@dataclass(frozen=True)
class GuardedScript(Script):
    """A script whose player refuses each call that would leave the case's folder or server."""

    bundled: frozenset[str] = frozenset()
    cwd: Json = None

    def player(self) -> "GuardedPlayer":
        """The harness's side of one new run. Its `folder` must be set before the run."""
        return GuardedPlayer(self)


class GuardedPlayer(ScriptPlayer):
    """A backend asks it before each call of a bundled tool, and makes none that it refuses."""

    def __init__(self, script: GuardedScript) -> None:
        super().__init__(script)
        self._bundled, self._cwd = script.bundled, script.cwd
        self.folder = Path(os.devnull)

    def tool(self, name: str, args: Json) -> Json | Failure:
        """The scripted answer, or a failure for a call that a case may not make."""
        result = super().tool(name, args)
        feature = TOOL_FEATURES.get(name) if name in self._bundled else None
        if refusal := self._refusal(feature, args if isinstance(args, dict) else {}):
            self.fault(("bundled", name), f"{name} was not run: {refusal}")
            return Failure(refusal)
        return result

    def _refusal(self, feature: str | None, args: Mapping[str, Json]) -> str:
        if feature == "file-tools" and not self._is_inside(args.get("path")):
            return f"its path is not inside {FOLDER}"
        if feature == "shell-tool" and args.get("command") not in COMMANDS:
            return "its command is not one of the fixed set"
        if feature == "shell-tool" and not self._is_inside("."):
            return f"the input `cwd` is not inside {FOLDER}"
        if feature == "http-tool" and not str(args.get("url")).startswith(f"{SERVER}/"):
            return f"its URL does not start with {SERVER}/"
        return ""

    def _is_inside(self, path: Json) -> bool:
        if not isinstance(path, str) or "\0" in path:
            return False
        parts = (self._cwd if isinstance(self._cwd, str) else "", path)
        whole = Path(*(part.replace(FOLDER, str(self.folder)) for part in parts))
        return whole.is_absolute() and Path(os.path.realpath(whole)).is_relative_to(self.folder)

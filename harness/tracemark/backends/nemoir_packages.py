"""The published packages that the NemoIR backends run on, and the user's replacements for them."""

import json
from pathlib import Path

from tracemark._support.settings import Settings
from tracemark.errors import InputError, did_you_mean

COMPILER = "@nemoir/compiler-wasm"
WEB_RUNTIME = "@nemoir/web-runtime"
PYTHON_RUNTIME = "nemoir-runtime"
_REPLACEABLE = (COMPILER, WEB_RUNTIME, PYTHON_RUNTIME, "@mlc-ai/web-llm")


def replacements(settings: Settings, *names: str) -> dict[str, str]:
    """Those of `names` that the settings replace. One setting serves every backend of a run."""
    for name in settings.packages:
        if name not in _REPLACEABLE:
            raise InputError(f"unknown package {name!r}", hint=did_you_mean(name, _REPLACEABLE))
    return {name: settings.packages[name] for name in names if name in settings.packages}


def npm_version(packages: Path, name: str) -> str:
    """The version of `name` as installed in `packages`, a folder of `npm.ensure_packages`."""
    manifest = json.loads((packages / "node_modules" / name / "package.json").read_bytes())
    return str(manifest.get("version", "unversioned"))

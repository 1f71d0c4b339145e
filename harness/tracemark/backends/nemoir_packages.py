"""The published packages that the NemoIR backends run on, and the user's replacements for them."""

import json
from pathlib import Path

from tracemark._support.settings import Settings

COMPILER = "@nemoir/compiler-wasm"
WEB_RUNTIME = "@nemoir/web-runtime"
PYTHON_RUNTIME = "nemoir-runtime"


def replacements(settings: Settings, *names: str) -> dict[str, str]:
    """Those of `names` that the settings replace. One setting serves every backend of a run."""
    return {name: settings.packages[name] for name in names if name in settings.packages}


def npm_version(packages: Path, name: str) -> str:
    """The version of `name` as installed in `packages`, a folder of `npm.ensure_packages`."""
    manifest = json.loads((packages / "node_modules" / name / "package.json").read_bytes())
    return str(manifest.get("version", "unversioned"))

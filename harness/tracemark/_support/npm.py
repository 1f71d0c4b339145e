"""The pinned npm packages, and esbuild bundles of `browser-lab/src`, both in the cache."""

import json
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from tracemark._support import cache
from tracemark._support.assets import asset
from tracemark.errors import InputError, SetupError, did_you_mean

NODE = "nodejs=20"
BUNDLES_KEPT = 8
IDLE_SECONDS = 3600  # A bundle used since may still be served to a browser.


def node_program(name: Literal["node", "npm"] = "node") -> str:
    """The program on PATH, or else one from conda-forge, which is installed into the cache."""
    if found := shutil.which(name):
        return found
    from tracemark._support.conda import ensure_conda

    programs = ensure_conda("node", [NODE]) / "bin"
    # npm and the packages' scripts look for `node` there.
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), str(programs)])
    return str(programs / name)


def node_at_least(major: int, minor: int) -> str:
    """`node_program()` if it is this new, or else a Node from conda-forge."""
    node = node_program()
    version = subprocess.run([node, "--version"], capture_output=True, text=True, check=False)
    if tuple(map(int, re.findall(r"[0-9]+", version.stdout))) >= (major, minor):
        return node
    from tracemark._support.conda import ensure_conda

    return str(ensure_conda("node", [f"nodejs>={major}.{minor},<{major + 1}"]) / "bin" / "node")


def ensure_packages(overrides: Mapping[str, str] = {}, *, project: Path | None = None) -> Path:
    """A folder whose `node_modules` holds the dependencies of `project`, by default the lab.

    `overrides` maps a package to another version, or to a local checkout, which is linked.
    """
    project = project or asset("browser-lab")
    manifest = json.loads((project / "package.json").read_bytes())
    lock = (project / "package-lock.json").read_bytes()
    pinned = manifest["dependencies"]
    for name, source in overrides.items():
        if name not in pinned:
            raise InputError(f"{name!r} is no package of the lab", hint=did_you_mean(name, pinned))
        checkout = _checkout(source)
        pinned[name] = f"file:{checkout}" if checkout else source

    def install(folder: Path) -> None:
        (folder / "package.json").write_text(json.dumps(manifest))
        (folder / "package-lock.json").write_bytes(lock)
        # `npm ci` refuses a manifest that differs from its lock.
        command = "install" if overrides else "ci"
        flags = ["--omit=dev", "--ignore-scripts", "--install-links=false", "--no-audit"]
        cache.run_step(
            "installing npm packages", [node_program("npm"), command, *flags], cwd=folder
        )

    return cache.ensure(f"npm-{cache.digest([json.dumps(pinned).encode(), lock])}", install)


def bundle(
    entries: Sequence[str], platform: Literal["node", "browser"], overrides: Mapping[str, str] = {}
) -> Path:
    """A folder with `<entry>.js`, an ES module, for each `browser-lab/src/<entry>.ts`.

    What is reached only through `import()` is split off and loads on demand. The folder lies
    under `ensure_packages(overrides)`, so Node's `import.meta.resolve` finds the packages.
    """
    packages = ensure_packages(overrides)
    sources = asset("browser-lab") / "src"
    arguments = [f"src/{entry}.ts" for entry in sorted(entries)]
    arguments += ["--bundle", "--splitting", "--format=esm", f"--platform={platform}"]
    arguments += ["--outbase=src", "--outdir=.", "--log-level=error"]
    arguments += ["--external:node:*", "--external:url", "--external:module"]
    files = {path.relative_to(sources).as_posix(): path.read_bytes() for path in _walk(sources)}
    checkouts = [checkout for source in overrides.values() if (checkout := _checkout(source))]
    key = cache.digest(
        [repr([arguments, list(files), _stamps(checkouts)]).encode(), *files.values()]
    )

    def build(folder: Path) -> None:
        # A copy finds the cached packages, never a `node_modules` beside the sources.
        for name, content in files.items():
            copy = folder / "src" / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
        modules = packages / "node_modules"
        try:
            cache.run_step(
                f"bundling {', '.join(entries)}",
                [node_program(), modules / "esbuild/bin/esbuild", *arguments],
                cwd=folder,
                env={"NODE_PATH": str(modules)},
            )
        except SetupError as error:
            raise _unprepared(checkouts, error) or error from None
        shutil.rmtree(folder / "src")
        _drop_idle_bundles(folder.parent)

    folder = cache.ensure(f"{packages.name}/bundles/{key}", build)
    os.utime(folder)
    return folder


def _unprepared(checkouts: Iterable[Path], error: SetupError) -> SetupError | None:
    """The error in a line, if an import failed and a checkout is not installed or not built."""
    for checkout in checkouts if "Could not resolve" in error.cause else ():
        # A workspace keeps its packages' modules in a folder above them.
        if not any((folder / "node_modules").is_dir() for folder in (checkout, *checkout.parents)):
            cause = "the checkout has no node_modules: run `npm ci` there, and then its build"
            return SetupError(cause, file=checkout)
        if "was not found on the file system" in error.cause:
            return SetupError("the checkout is not built: run `npm run build` there", file=checkout)
        manifest = json.loads((checkout / "package.json").read_bytes())
        for name in manifest.get("dependencies", ()):
            if f'Could not resolve "{name}"' in error.cause:
                cause = f"the checkout's node_modules lacks {name}: run `npm ci` there"
                return SetupError(cause, file=checkout)
    return None


def _checkout(source: str) -> Path | None:
    """The folder that `source` names, or None if it is a version."""
    if not source.startswith((".", "~/")) and os.sep not in source and not Path(source).is_dir():
        return None
    folder = Path(source).expanduser().resolve()
    if not (folder / "package.json").is_file():
        raise InputError("this is no npm package: it has no package.json", file=folder)
    return folder


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - {"node_modules", ".git"})
        yield from (Path(parent, name) for name in sorted(names))


def _stamps(checkouts: Iterable[Path]) -> list[tuple[str, int, int]]:
    stats = ((path, path.lstat()) for checkout in checkouts for path in _walk(checkout))
    return [(str(path), stat.st_size, stat.st_mtime_ns) for path, stat in stats]


def _drop_idle_bundles(bundles: Path) -> None:
    used = {folder: folder.stat().st_mtime for folder in bundles.iterdir() if folder.is_dir()}
    for folder in sorted(used, key=used.__getitem__)[:-BUNDLES_KEPT]:
        if time.time() - used[folder] > IDLE_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
            folder.with_suffix(".lock").unlink(missing_ok=True)

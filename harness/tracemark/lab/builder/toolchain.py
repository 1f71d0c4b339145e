"""TVM and emscripten, installed into the cache, and the model library that they make together."""

import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import wasmtime

from tracemark._support import cache
from tracemark._support.conda import ensure_conda
from tracemark.errors import SetupError
from tracemark.lab.builder.worker.shape import Shape

# Exact, since the builder compiles TVM's sources and calls its cache's internals.
PYTHON_PACKAGES = (
    "apache-tvm==0.27.0.post1",
    "apache-tvm-ffi==0.1.16",
    "ml_dtypes==0.7.0",
    "numpy==2.4.6",
    "safetensors==0.8.0",
)
EMSCRIPTEN = "emscripten=4.0.9"
HERE = Path(__file__).parent
LIBRARY = "lib.wasm"
RUNTIME_UNITS = ("wasm_runtime", "webgpu_runtime", "tvmjs_support")
COMPILE_FLAGS = ("-O1", "-std=c++17", "-w")
UNWANTED_INCLUDES = rb'#include "[^"]*(/rpc/|contrib/sort|ffi/testing)[^"]*"\n'
LINK_FLAGS = (
    "-O1",
    "--no-entry",
    "-sSTANDALONE_WASM=1",
    "-sWASM_BIGINT=1",
    "-sALLOW_MEMORY_GROWTH=1",
    "-sTOTAL_MEMORY=160MB",
    "-sERROR_ON_UNDEFINED_SYMBOLS=0",
)
WEBLLM_IMPORTS = {
    "TVMFFIWasmSafeCall",
    "TVMFFIWasmFunctionDeleter",
    "emscripten_notify_memory_growth",
}


def digest(settings: object, files: Iterable[Path] = ()) -> str:
    """A short hash of `settings` and the contents of `files`, to name a folder of the cache."""
    parts = [repr(settings).encode(), *(file.read_bytes() for file in sorted(files))]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def compile_model(shape: Shape, weights: Sequence[Path], folder: Path) -> None:
    """Write the model library and the weight shards into `folder`."""
    environment = _ensure_tvm()
    with TemporaryDirectory() as objects, ThreadPoolExecutor(1) as pool:
        runtime = pool.submit(_ensure_runtime, environment)
        arguments = [json.dumps(asdict(shape)), objects, folder, *weights]
        cache.run_step(
            "compiling the kernels and packing the weights",
            [environment / "bin/python", "-E", "-m", "worker", *map(str, arguments)],
            cwd=HERE,
        )
        inputs = [*sorted(runtime.result().glob("*.o")), *sorted(Path(objects).glob("*.o"))]
        _emcc("linking the model library", [*LINK_FLAGS, "-o", folder / LIBRARY, *inputs])
    _check_imports(folder / LIBRARY)


def _ensure_tvm() -> Path:
    def install(folder: Path) -> None:
        cache.run_step("creating TVM's environment", [sys.executable, "-m", "venv", folder])
        pip = [str(folder / "bin/python"), "-I", "-m", "pip", "install", "--no-compile"]
        cache.run_step("installing TVM", [*pip, "--only-binary=:all:", *PYTHON_PACKAGES])

    return cache.ensure(f"tvm-{digest((PYTHON_PACKAGES, sys.base_prefix, sys.version))}", install)


def _ensure_runtime(environment: Path) -> Path:
    """TVM's wasm runtime as objects, compiled from the sources that its wheels carry."""

    def build(folder: Path) -> None:
        (tvm,) = environment.glob("lib/python*/site-packages/tvm")
        ffi = tvm.with_name("tvm_ffi")
        with TemporaryDirectory() as name:
            tree = Path(name)
            shutil.copytree(tvm / "src", tree / "src")
            shutil.copytree(tvm / "web", tree / "web")
            shutil.copytree(ffi / "src", tree / "3rdparty/tvm-ffi/src")
            shutil.copytree(HERE / "shim", tree, dirs_exist_ok=True)
            headers = [root / "include" for root in (tree, tvm, ffi, ffi / "3rdparty/dlpack")]
            flags = [*COMPILE_FLAGS, *(f"-I{path}" for path in (tree, *headers))]
            for unit in RUNTIME_UNITS:
                source = tree / f"web/emcc/{unit}.cc"
                source.write_bytes(_trimmed(source))
                _emcc(f"compiling TVM's {unit}", [*flags, "-c", source, "-o", folder / f"{unit}.o"])

    recipe = (PYTHON_PACKAGES, EMSCRIPTEN, RUNTIME_UNITS, COMPILE_FLAGS, UNWANTED_INCLUDES)
    return cache.ensure(f"tvm-runtime-{digest(recipe, HERE.glob('shim/**/*.h'))}", build)


def _trimmed(source: Path) -> bytes:
    """The source without RPC, sorting and test objects, which WebLLM does not need."""
    text = source.read_bytes()
    if source.stem == "tvmjs_support":
        text = text[: text.index(b"namespace tvm {")]
    return re.sub(UNWANTED_INCLUDES, b"", text)


def _emcc(title: str, arguments: Sequence[str | Path]) -> None:
    programs = ensure_conda("emscripten", [EMSCRIPTEN]) / "bin"
    path = f"{programs}{os.pathsep}{os.environ.get('PATH', '')}"
    cache.run_step(title, [programs / "emcc", *arguments], env={"PATH": path})


def _check_imports(library: Path) -> None:
    """The linker lets undefined symbols through, so that WebLLM can supply its three."""
    config = wasmtime.Config()
    config.cranelift_opt_level = "none"
    imports = wasmtime.Module.from_file(wasmtime.Engine(config), library).imports
    missing = {str(item.name) for item in imports if item.module == "env"} - WEBLLM_IMPORTS
    if missing:
        raise SetupError(f"the model library lacks {', '.join(sorted(missing))}")

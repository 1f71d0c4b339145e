"""Imports a generated package from memory, apart from every other module of its name."""

import importlib
import inspect
import io
import sys
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace


class _GeneratedFiles(MetaPathFinder, Loader):
    def __init__(self, files: Mapping[str, str]) -> None:
        self._files = files
        self._paths = {
            path.removesuffix(".py").removesuffix("/__init__").replace("/", "."): path
            for path in files
            if path.endswith(".py")
        }

    def find_spec(self, fullname: str, path: object, target: object = None) -> ModuleSpec | None:
        if (file := self._paths.get(fullname)) is None:
            return None
        return ModuleSpec(fullname, self, is_package=file.endswith("/__init__.py"))

    def exec_module(self, module: ModuleType) -> None:
        file = self._paths[module.__name__]
        exec(compile(self._files[file], file, "exec"), vars(module))
        # From 3.14 on, annotations are evaluated late. The package must also import on 3.11.
        for value in list(vars(module).values()):
            if isinstance(value, type) and value.__module__ == module.__name__:
                inspect.get_annotations(value)

    def get_resource_reader(self, package: str) -> SimpleNamespace:
        """The package's data files, for `importlib.resources`."""
        archive = zipfile.ZipFile(io.BytesIO(), "w")
        for path, content in self._files.items():
            archive.writestr(path, content)
        return SimpleNamespace(files=lambda: zipfile.Path(archive, f"{package}/"))


def import_package(files: Mapping[str, str]) -> ModuleType:
    """A generated package imports itself by name, which many workflows share."""
    name = min((path for path in files if path.endswith("/__init__.py")), key=len).partition("/")[0]
    finder, displaced = _GeneratedFiles(files), _take_modules(name)
    sys.meta_path.insert(0, finder)
    try:
        return importlib.import_module(name)
    finally:
        sys.meta_path.remove(finder)
        _take_modules(name)
        sys.modules.update(displaced)


@contextmanager
def installed(package: ModuleType) -> Iterator[None]:
    """Let the runtime find `package` by its name, as it does to read the package's provenance."""
    displaced = _take_modules(package.__name__)
    sys.modules[package.__name__] = package
    try:
        yield
    finally:
        _take_modules(package.__name__)
        sys.modules.update(displaced)


def _take_modules(package: str) -> dict[str, ModuleType]:
    inside = f"{package}."
    names = [name for name in sys.modules if name == package or name.startswith(inside)]
    return {name: sys.modules.pop(name) for name in names}

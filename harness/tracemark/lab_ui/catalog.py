"""The files that the page offers. Nothing of them is kept: each question reads its file again."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from tracemark._support.documents import dump_yaml
from tracemark._support.files import read_text
from tracemark._support.masking import Masker, mask
from tracemark._support.values import JsonObject
from tracemark.dsl import load_workflow
from tracemark.errors import InputError, did_you_mean
from tracemark.explore.interactive import read_inputs, read_options
from tracemark.explore.live.cases import CASE_SUFFIXES, LiveCase, load_cases, workflow_case
from tracemark.lab_ui.messages import CaseEntry, CaseView, RunMode
from tracemark.reference.shapes import Shape
from tracemark.suite.discovery import find_suites, suite_name


class Catalog:
    """Suites, live files and workflows at or below `paths`, with `--input` and `--option` pairs.

    Raises `InputError` for a path or a pair that is wrong. A fault inside a file is shown on the
    page, where it goes away once the file is corrected.
    """

    def __init__(
        self, paths: Sequence[Path], inputs: Sequence[str], options: Sequence[str]
    ) -> None:
        self._paths, self._options = paths, read_options(options)
        if self._options.get("protocol") == "native":
            raise InputError(
                "--option: WebLLM makes no native calls, so the protocol is `envelope`"
            )
        self._files: dict[str, Path] = {}
        self._given = _given_inputs(inputs, list(filter(_is_workflow, _find(paths))))

    def __contains__(self, file: str) -> bool:
        return file in self._files

    def entries(self) -> list[CaseEntry]:
        """Every case that there is now."""
        entries: list[CaseEntry] = []
        for path in self._paths_now():
            if _is_workflow(path):
                entries.append(_entry(self._register(suite_name(path), path), path.stem, ["real"]))
                continue
            try:
                cases = load_cases([path])
            except InputError:
                file = self._register(suite_name(path), path)
                entries.append(_entry(file, "(this file has an error)", []))
            else:
                entries += _entries(self._register(cases[0].written.origin.suite, path), cases)
        return entries

    def view(self, file: str, name: str) -> CaseView:
        """The source of a case, and its inputs or what is wrong with its file."""
        view: CaseView = {"type": "case", "file": file, "name": name, "source": "", "error": ""}
        path, masker = self._files[file], Masker()
        try:
            if _is_workflow(path):
                view["source"] = masker(read_text(path))
                given = masker(self._given)
                view["inputs"] = [
                    {"name": field.id, "type": field.type, "given": given.get(field.id)}
                    for field in load_workflow(path).inputs
                ]
            else:
                cases = load_cases([path])
                view["cases"] = _entries(file, cases)
                if case := next((c for c in cases if c.written.name == name), None):
                    case = case.with_options(self._options)
                    shown = case.written.origin.raw if case.scripted else case.shown
                    view["source"] = dump_yaml(masker(shown))
        except InputError as error:
            view["error"] = masker(str(error))
        return view

    def case(self, file: str, name: str, typed: Mapping[str, str]) -> LiveCase:
        """The case to run. Raises `InputError` if its file or the `typed` inputs are wrong."""
        path = self._files[file]
        if _is_workflow(path):
            inputs = _read_typed(path, self._given | {k: text for k, text in typed.items() if text})
            return workflow_case(path, inputs).with_options(self._options)
        cases = {case.written.name: case for case in load_cases([path])}
        if name not in cases:
            cause = f"there is no longer a case named {name!r}"
            raise InputError(cause, file=path, hint=did_you_mean(name, cases))
        return cases[name].with_options(self._options)

    def _paths_now(self) -> list[Path]:
        found: list[Path] = []
        for path in self._paths:
            with suppress(InputError):  # It has been deleted since the start.
                found += _find([path])
        return _find(found)

    def _register(self, name: str, path: Path) -> str:
        """The file's name on the page. Files of two projects can have the same short one."""
        if self._files.setdefault(name, path) != path:
            name = str(path)
            self._files[name] = path
        return name


def _find(paths: Sequence[Path]) -> list[Path]:
    # A JSON or YAML file may hold anything, so a workflow in one must be named itself.
    return find_suites(paths, (*CASE_SUFFIXES, ".nemo"))


def _is_workflow(path: Path) -> bool:
    return not path.name.endswith(CASE_SUFFIXES)


def _entry(file: str, name: str, modes: list[RunMode], line: int = 1) -> CaseEntry:
    return {"file": file, "name": name, "line": line, "modes": modes}


def _entries(file: str, cases: Sequence[LiveCase]) -> list[CaseEntry]:
    entries = []
    for case in cases:
        modes: list[RunMode] = ["scripted", "steered"] if case.scripted else []
        if not case.obstacle:
            modes.append("real")
        entries.append(_entry(file, case.written.name, modes, case.written.origin.line()))
    return entries


def _given_inputs(pairs: Sequence[str], workflows: Sequence[Path]) -> dict[str, str]:
    if not pairs:
        return {}
    if not workflows:
        raise InputError("--input needs a workflow file; a case brings its own inputs")
    names: set[str] | None = None
    with suppress(InputError):  # A workflow that cannot be read yet may have any input.
        names = {field.id for path in workflows for field in load_workflow(path).inputs}
    given = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise InputError(f"{mask(pair)!r} is not NAME=VALUE")
        if names is not None and name not in names:
            raise InputError(f"no workflow has the input {name!r}", hint=did_you_mean(name, names))
        given[name] = text
    return given


def _read_typed(path: Path, typed: Mapping[str, str]) -> JsonObject:
    workflow = load_workflow(path)
    types = {field.id: field.type for field in workflow.inputs}
    if missing := [name for name in types if name not in typed]:
        raise InputError(f"type a value for the input {' and for '.join(missing)}")
    inputs = read_inputs(workflow, [f"{name}={typed[name]}" for name in types])
    if fault := Shape(types).type_error(inputs):
        raise InputError(f"the input {fault}")
    return inputs

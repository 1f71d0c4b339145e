"""The cases that the paths and options of `lab live` and `lab open` name."""

from collections.abc import Sequence
from pathlib import Path

from tracemark.dsl import load_workflow
from tracemark.errors import InputError
from tracemark.explore.interactive import read_inputs, read_options
from tracemark.explore.live.cases import CASE_SUFFIXES, LiveCase, load_cases, workflow_case


def choose_cases(
    paths: Sequence[Path], inputs: Sequence[str], options: Sequence[str]
) -> list[LiveCase]:
    """The cases in `paths`, with `options` applied. Raises `InputError` for a wrong argument."""
    overrides = read_options(options)
    if overrides.get("protocol") == "native":
        raise InputError("--option: WebLLM makes no native calls, so the protocol is `envelope`")
    workflows = [path for path in paths if path.is_file() and not path.name.endswith(CASE_SUFFIXES)]
    if inputs and not workflows:
        raise InputError("--input needs a workflow file; a case brings its own inputs")
    cases = load_cases(path for path in paths if path not in workflows)
    for file in {file.resolve(): file for file in workflows}.values():
        cases.append(workflow_case(file, read_inputs(load_workflow(file), inputs)))
    return [case.with_options(overrides) for case in cases]

"""The pytest plugin. Until a suite or its fixture is used it imports nothing else of Tracemark."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

_SUFFIXES = (".suite.yaml", ".suite.yml")
# Judges a test's scripts. It takes the error that ended the test, if one did.
_JUDGE = pytest.StashKey[Callable[[BaseException | None], None]]()
_OPTIONS = {
    "known": ("FILE", "Known failures: a file, a folder with one for each backend, or `shipped`."),
    "cause": ("NAME[: TEXT]", "In an update, the cause of the failures that have none yet."),
    "report": ("DIR", "Write results.json and the other reports into this folder."),
    "shard": ("K/N", "Run only the Kth of N parts of the cases."),
    "cell-vm": ("PATH", "Run cells on this wasm."),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    """The options of `tracemark test`, with a prefix. Those for snapshots are syrupy's."""
    add = parser.getgroup("tracemark").addoption
    add(
        "--tracemark-backend",
        action="append",
        default=[],
        metavar="NAME",
        help="Run suites on this backend (default: reference). May be repeated.",
    )
    for name, (metavar, text) in _OPTIONS.items():
        add(f"--tracemark-{name}", metavar=metavar, help=text)
    add("--tracemark-update-known", action="store_true", help="Rewrite the known failures.")
    add("--tracemark-coverage", action="store_true", help="Show what cases reach of each workflow.")
    add("--tracemark-min-coverage", type=float, metavar="PERCENT", help="Fail with less coverage.")
    add("--tracemark-timeout", type=float, metavar="SECONDS", help="The time for one case.")
    add(
        "--tracemark-package",
        action="append",
        default=[],
        metavar="NAME=SOURCE",
        help="Replace a package of a published backend by a version or a checkout.",
    )


def pytest_configure(config: pytest.Config) -> None:
    """Start the gate if an option asks for one."""
    option = config.option
    if hasattr(option, "ignore_file_extensions"):
        # syrupy deletes what it does not know from a `__snapshots__` beside Python tests.
        option.ignore_file_extensions = [*(option.ignore_file_extensions or ()), "tracemark"]
    if option.tracemark_coverage or option.tracemark_min_coverage is not None:
        from tracemark.plugin.coverage import CoverageRun

        config.pluginmanager.register(CoverageRun(), "tracemark-coverage")
    # xdist's controller collects nothing, so it must be told to gather the results.
    if (
        option.tracemark_backend
        or option.tracemark_update_known
        or any(config.getoption(f"--tracemark-{name}") for name in _OPTIONS)
    ):
        from tracemark.plugin.run import GateRun

        GateRun.of(config)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_node_collection_finished(node: Any, ids: Sequence[str]) -> None:
    """Have xdist's controller gather the results, if the workers found a suite."""
    if any(node_id.partition("::")[0].endswith(_SUFFIXES) for node_id in ids):
        from tracemark.plugin.run import GateRun

        GateRun.of(node.config)


@pytest.fixture
def scripted_model(request: pytest.FixtureRequest) -> Iterator[object]:
    """`scripted_model([{"text": "Hello."}])` plays these replies as OpenAI and Anthropic do.

    The result has `url` and `requests`, and the SDKs' environment variables point at it. The test
    fails if the script runs out or is not used up, or if a real provider would refuse a request.
    """
    from tracemark.plugin.model_fixture import ScriptedModels

    __tracebackhide__ = True
    with ExitStack() as stack:
        models = ScriptedModels(stack)
        request.node.stash[_JUDGE] = models.judge
        yield models
        del request.node.stash[_JUDGE]
        # Other fixtures may have sent requests while they were set up or torn down.
        models.judge(None, unused=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    """Judge the scripts as part of the test, where a fixture's teardown would give an error."""
    __tracebackhide__ = True
    # The test may ask for the fixture as it runs, so the judge is looked for afterwards.
    try:
        yield
    except BaseException as error:
        if judge := item.stash.get(_JUDGE, None):
            judge(error)
        raise
    if judge := item.stash.get(_JUDGE, None):
        judge(None)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """Collect each suite."""
    # Editors and macOS leave hidden files with a suite's ending beside it.
    if not file_path.name.endswith(_SUFFIXES) or file_path.name.startswith("."):
        return None
    from tracemark.plugin.items import SuiteFile

    return SuiteFile.from_parent(parent, path=file_path)

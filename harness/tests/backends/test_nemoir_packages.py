"""Pointing a backend at a checkout. Each checkout here is the release with one change."""

import json
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from support import command, gated_case, suite_text

from tracemark import open_backend, run_case
from tracemark._support import npm
from tracemark._support.settings import Settings
from tracemark.backends.nemoir_python.install import PINNED_VERSION, locate_runtime

TOOL_CALL = "            return await tool.handler("


def patch(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new, 1))


@pytest.fixture
def python_checkout(tmp_path):
    package = tmp_path / "checkout/src/nemoir_runtime"
    shutil.copytree(locate_runtime(PINNED_VERSION).folder / package.name, package)
    (tmp_path / "checkout/pyproject.toml").write_text('[project]\nversion = "9.0"\n')
    return package


def before_each_tool(package, statement):
    """A backend on `package`, which first runs `statement` whenever it calls a tool."""
    patch(package / "tools.py", TOOL_CALL, f"            {statement}\n{TOOL_CALL}")
    settings = Settings(packages={"nemoir-runtime": str(package.parents[1])})
    return closing(open_backend("nemoir-python", settings))


def test_a_python_checkout_is_what_runs_and_may_print(python_checkout):
    patch(
        python_checkout / "runtime.py", "max_model_retries: int = 3", "max_model_retries: int = 0"
    )
    with before_each_tool(
        python_checkout, "print('a', flush=True); __import__('os').write(1, b'b')"
    ) as backend:
        assert backend.start().version == "compiler 0.1.10, nemoir-runtime 9.0 (checkout)"
        assert run_case(gated_case(), backend).outcome.error == "ModelOutputValidationError"
        assert run_case(gated_case(options={"max_model_retries": 1}), backend).verdict == "pass"


@pytest.mark.parametrize(
    "statement",
    [
        "__import__('socket').socket().connect(('127.0.0.1', {port}))",
        "open({file!r}, 'w')",
        "__import__('subprocess').run(['touch', {file!r}])",
    ],
)
def test_a_python_runtime_that_goes_around_the_mocks_is_stopped(
    python_checkout, tmp_path, statement
):
    file = tmp_path / "touched"
    with socket.create_server(("127.0.0.1", 0)) as server:
        statement = statement.format(port=server.getsockname()[1], file=str(file))
        with before_each_tool(python_checkout, statement) as backend:
            events = run_case(gated_case(), backend).events
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    failed = next(event for event in events if event["kind"] == "tool_call_failed")
    assert "a case may not reach the host" in failed["message"]
    assert not file.exists()


def test_a_call_from_a_stray_task_counts_against_its_own_case(python_checkout):
    statement = "__import__('asyncio').ensure_future(tool.handler(**args, ctx=ctx))"
    with before_each_tool(python_checkout, statement) as backend:
        result = run_case(gated_case(), backend).by_mode[0]
    assert [call[0] for call in result.script.calls] == ["ask", "ask", "fetch", "fetch"]
    assert result.verdict == "fail"


def test_a_web_checkout_is_what_runs(tmp_path, monkeypatch):
    checkout = tmp_path / "checkout"
    modules = npm.ensure_packages() / "node_modules"
    shutil.copytree(modules / "@nemoir/web-runtime", checkout)
    (checkout / "node_modules").symlink_to(modules)
    monkeypatch.setenv("TRACEMARK_CACHE", str(tmp_path / "cache"))
    manifest = json.loads((checkout / "package.json").read_text())
    (checkout / "package.json").write_text(json.dumps(manifest | {"version": "0.6.99"}))
    settings = Settings(packages={"@nemoir/web-runtime": str(checkout)})
    call = "return await tool.handler(args, ctx);"

    def after(file, old, new):
        patch(checkout / "dist" / file, old, new)
        return closing(open_backend("nemoir-web", settings))

    with after("tools.js", call, f"console.log('a'); process.stdout.write('b'); {call}") as backend:
        assert backend.start().version == "compiler 0.1.10, web-runtime 0.6.99"
        assert run_case(gated_case(), backend).verdict == "pass"

    # It keeps each call, and makes it again when the next run starts to call tools.
    again = "if (args.message) globalThis.kept?.(); else kept = () => tool.handler(args, ctx);"
    with after("tools.js", call, f"globalThis.kept ??= null; {again} {call}") as backend:
        verdicts = [result.verdict for result in run_case(gated_case(), backend).by_mode]
        assert verdicts == ["pass", "protocol-error"]

    with after("index.js", " safeModelDescriptor,", "") as backend:
        result = run_case(gated_case(), backend)
        assert result.phase == "import"
        assert "does not export safeModelDescriptor" in result.outcome.message


def test_parallel_first_runs_install_another_version_once(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("TRACEMARK_CACHE", str(tmp_path))
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(locate_runtime, ["0.11", "0.11"])
    assert first == second
    assert first.version == "0.11.0"
    assert {path.name.partition("-")[0] for path in first.folder.iterdir()} <= {
        "nemoir_runtime",
        "bin",
    }
    assert capsys.readouterr().err.count("installing nemoir-runtime") == 1


@pytest.mark.parametrize(
    ("backend", "package", "message"),
    [
        ("nemoir-python", "nemoir_runtime=1.0", "did you mean 'nemoir-runtime'"),
        ("nemoir-web", "web-runtime=1.0", "unknown package 'web-runtime'"),
        ("nemoir-python", "nemoir-runtime=./missing", "neither a version nor a checkout"),
        ("nemoir-web", "@nemoir/compiler-wasm=./missing", "no npm package"),
    ],
)
def test_a_wrong_package_is_bad_usage(tmp_path, backend, package, message):
    (tmp_path / "a.suite.yaml").write_text(suite_text(one=1))
    done = command("test", ".", "--backend", backend, "--package", package, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr

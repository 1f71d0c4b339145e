"""Runs the cells of a job on any VM with `CellVM`'s `reset` and `run`."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tracemark._support.settings import Settings
from tracemark._support.values import Json
from tracemark.agents.sandbox import Sandbox, SandboxPool, cell_completed, preview
from tracemark.cells import CellVM, CellVMError, HostError, VariablesError
from tracemark.cells.compiled import load_module
from tracemark.cells.data import encode
from tracemark.protocol.exchange import Failure
from tracemark.protocol.job_bodies import CellsJob
from tracemark.protocol.jobs import Harness, Job, JobRunner, Outcome

_OUR_EXPORTS = {"ooa_reset_with", "ooa_mailbox"}
_OUR_FEATURES = frozenset({"cell-extensions", "cell-limits"})


def describe_wasm(path: Path) -> tuple[str, frozenset[str]]:
    """A name that tells builds apart, and the features of our own VM that this one lacks."""
    CellVM(path)  # Refuses any other file before a case runs.
    _, module = load_module(path, timed=True)
    is_ours = _OUR_EXPORTS.issubset(export.name for export in module.exports)
    digest = hashlib.sha256(path.read_bytes()).hexdigest()[:12]
    return f"{path.name} (sha256 {digest})", frozenset() if is_ours else _OUR_FEATURES


def vm_factory(settings: Settings) -> Callable[[], CellVM]:
    """Makes the VM that `settings` name: ours, or another build."""
    if settings.cell_vm is None:
        return CellVM
    return partial(CellVM, settings.cell_vm, timeout=settings.timeout or ...)


def cell_runner(settings: Settings) -> JobRunner:
    """The reference's runner of cell jobs."""
    return cell_runner_on(vm_factory(settings))


def cell_runner_on(new_vm: Callable[[], Sandbox]) -> JobRunner:
    """One VM serves job after job. `CellVM` replaces its own instance after a trap."""
    return partial(_run_cells, SandboxPool(new_vm))


def _run_cells(vms: SandboxPool, job: Job[CellsJob], harness: Harness) -> Outcome:
    vm = vms.take()
    host = _ScriptedHost(job.body, harness)
    try:
        for index, cell in enumerate(job.body["cells"]):
            if index == 0 or cell["reset"]:
                vm.reset(variables=job.body["variables"], bridge=host)
            harness.emit(cell_completed(index, vm.run(cell["code"], cell["fuel"])))
    except (CellVMError, VariablesError) as error:
        return Outcome("failed", None, type(error).__name__, str(error))
    finally:
        vms.give_back(vm)
    return Outcome("completed")


class _ScriptedHost:
    def __init__(self, body: CellsJob, harness: Harness) -> None:
        self._fields, self._tools, self._harness = body["fields"], body["tools"], harness

    def field(self, name: str) -> Json:
        if name not in self._fields:
            raise self._refusal(name, f"unknown state field '{name}'")
        value = self._fields[name]
        self._harness.emit({"kind": "field_read", "field": name, "preview": preview(encode(value))})
        return value

    def call(self, name: str, args: list[Json]) -> Json:
        if name not in self._tools:
            raise self._refusal(name, f"unknown capability '{name}'")
        emit = self._harness.emit
        emit({"kind": "tool_call_started", "tool": name, "args": args})
        result = self._harness.tool(name, {"args": args})
        if isinstance(result, Failure):
            emit({"kind": "tool_call_failed", "tool": name, "message": result.message})
            raise HostError(result.message)
        emit({"kind": "tool_call_completed", "tool": name, "preview": preview(encode(result))})
        return result

    def _refusal(self, name: str, message: str) -> HostError:
        self._harness.emit({"kind": "host_refused", "name": name, "message": message})
        return HostError(message)

"""A valid workflow and its tools, prepared once for any number of runs."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tracemark.errors import WorkflowValidationError
from tracemark.ir import models as ir
from tracemark.ir.queries import model_capabilities
from tracemark.protocol.exchange import ToolSpec
from tracemark.reference.expressions import INPUTS, Compiler, Evaluate, Scope, locate
from tracemark.reference.options import RunOptions
from tracemark.reference.paths import TEXT_PATHS, Paths
from tracemark.reference.policies import Policies
from tracemark.reference.shapes import Shape
from tracemark.reference.task import Task
from tracemark.reference.tools import BoundTool, Toolbox


class Read(NamedTuple):
    """A value that a stage reads: its name in the prompt, and its place in the scope."""

    label: str
    owner: str
    name: str
    optional: bool


@dataclass(frozen=True, slots=True)
class Edge:
    """A transition. One with no guard always holds."""

    guard: Evaluate | None
    to: str
    reason: str
    priority: int


@dataclass(frozen=True, slots=True)
class Exec:
    """The one call of a deterministic stage."""

    tool: BoundTool
    args: dict[str, Evaluate]


@dataclass(frozen=True, slots=True)
class Stage:
    """A stage, with its `edges` in the order in which they are tried."""

    id: str
    reads: list[Read]
    work: Task | Exec
    outputs: Shape
    is_exit: bool
    edges: list[Edge]


class Program:
    """A workflow that is ready to run.

    `validated` names the stages that have a validator, and `paths` says which file a path means.
    Raises `ToolValidationError`, `MissingCapabilityError` or `WorkflowValidationError`.
    """

    def __init__(
        self,
        workflow: ir.Workflow,
        tools: Iterable[ToolSpec],
        validated: Collection[str] = (),
        paths: Paths = TEXT_PATHS,
    ) -> None:
        toolbox = Toolbox(tools)
        for capability in workflow.capabilities:
            toolbox.first(capability)  # tools.missing
        types = {
            node.id: {write.name: write.type + "?" * write.optional for write in node.writes}
            for node in workflow.nodes
        }
        types[INPUTS] = {given.id: given.type for given in workflow.inputs}
        compiler, exits = Compiler(types, paths=paths), set(workflow.workflow.exits)

        self.id = workflow.workflow.id
        self.entry = workflow.workflow.entry
        self.inputs = Shape(types[INPUTS])
        self.policies = Policies(workflow.policies, types[INPUTS], toolbox, paths)
        self.empty_scope: Scope = {owner: dict.fromkeys(names) for owner, names in types.items()}
        self.stages: dict[str, Stage] = {}
        for node in workflow.nodes:
            outputs = Shape(types[node.id])
            work: Task | Exec
            if isinstance(call := node.execution, ir.ToolExecution):
                args = {name: compiler.expr(arg) for name, arg in call.args.items()}
                work = Exec(toolbox.for_exec(node.id, call.capability, args), args)
            else:
                # protocol.offered, policy.sandbox.never-offered
                offered = toolbox.providing(model_capabilities(node))
                work = Task(node.id, node.prompt, offered, outputs, node.id in validated)
            edges = [
                Edge(compiler.guard(edge.guard), edge.to, edge.reason, edge.priority)
                for edge in sorted(node.transitions, key=lambda edge: edge.priority)
            ]
            reads = [_read(read) for read in node.reads]
            self.stages[node.id] = Stage(node.id, reads, work, outputs, node.id in exits, edges)
        self.require_model_stages(validated, "a validator")

    def check_options(self, options: RunOptions) -> None:
        """Raise `WorkflowValidationError` if an option names no model stage."""
        if isinstance(options.constrained_decoding, dict):
            self.require_model_stages(options.constrained_decoding, "constrained_decoding")

    def require_model_stages(self, names: Iterable[str], setting: str) -> None:
        """Refuse a setting for a mistyped stage, which would do nothing (settings.known-stage)."""
        for name in names:
            if name not in self.stages or isinstance(self.stages[name].work, Exec):
                raise WorkflowValidationError(f"{setting} names {name!r}, which is no model stage")


def _read(read: ir.Read) -> Read:
    owner, name = locate(read.ref)
    return Read(f"{owner}.{name}" if owner else name, owner, name, read.optional)

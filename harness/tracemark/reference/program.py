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
from tracemark.reference.tools import BoundTool, Toolbox


class Read(NamedTuple):
    label: str
    owner: str
    name: str
    optional: bool


class Edge(NamedTuple):
    guard: Evaluate | None
    to: str
    reason: str
    priority: int


class Exec(NamedTuple):
    tool: BoundTool
    args: dict[str, Evaluate]


@dataclass(frozen=True, slots=True)
class Stage:
    id: str
    prompt: str
    reads: list[Read]
    outputs: Shape
    exec: Exec | None
    offered: dict[str, BoundTool]
    validated: bool
    is_exit: bool
    edges: list[Edge]


class Program:
    """`validated` names the stages that have a semantic validator."""

    def __init__(
        self,
        workflow: ir.Workflow,
        tools: Iterable[ToolSpec],
        validated: Collection[str] = (),
        paths: Paths = TEXT_PATHS,
    ) -> None:
        toolbox = Toolbox(tools)
        for capability in workflow.capabilities:
            toolbox.first(capability)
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
        self.stages = {
            node.id: Stage(
                id=node.id,
                prompt=node.prompt,
                reads=[_read(read) for read in node.reads],
                outputs=Shape(types[node.id]),
                exec=_exec(node, toolbox, compiler),
                offered=toolbox.providing(model_capabilities(node)),
                validated=node.id in validated,
                is_exit=node.id in exits,
                edges=[
                    Edge(compiler.guard(edge.guard), edge.to, edge.reason, edge.priority)
                    for edge in sorted(node.transitions, key=lambda edge: edge.priority)
                ],
            )
            for node in workflow.nodes
        }
        self.require_model_stages(validated, "a validator")

    def check_options(self, options: RunOptions) -> None:
        if isinstance(options.constrained_decoding, dict):
            self.require_model_stages(options.constrained_decoding, "constrained_decoding")

    def require_model_stages(self, names: Iterable[str], setting: str) -> None:
        """A setting for a mistyped stage would otherwise be dropped in silence."""
        for name in names:
            if name not in self.stages or self.stages[name].exec:
                raise WorkflowValidationError(f"{setting} names {name!r}, which is no model stage")


def _read(read: ir.Read) -> Read:
    owner, name = locate(read.ref)
    return Read(f"{owner}.{name}" if owner else name, owner, name, read.optional)


def _exec(node: ir.Node, toolbox: Toolbox, compiler: Compiler) -> Exec | None:
    if not isinstance(call := node.execution, ir.ToolExecution):
        return None
    return Exec(
        toolbox.for_exec(node.id, call.capability, call.args),
        {name: compiler.expr(arg) for name, arg in call.args.items()},
    )

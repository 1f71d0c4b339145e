"""The tools of a run: their definitions checked, and one chosen for each purpose."""

from collections.abc import Collection, Iterable

from tracemark.errors import MissingCapabilityError, ToolValidationError, WorkflowValidationError
from tracemark.ir.catalog import CATALOG, is_type, required_params
from tracemark.protocol.exchange import ToolSpec
from tracemark.reference.shapes import Shape


class BoundTool:
    """A tool's definition, with its parameters ready to check."""

    __slots__ = ("capability", "name", "params", "path_params", "spec")

    def __init__(self, spec: ToolSpec) -> None:
        self.spec, self.name, self.capability = spec, spec.name, spec.capability
        self.params = Shape(spec.params)
        self.path_params = [name for name, kind in spec.params.items() if kind.startswith("path")]


class Toolbox:
    """The tools of a workflow. Raises `ToolValidationError` for a malformed definition."""

    def __init__(self, specs: Iterable[ToolSpec]) -> None:
        self.by_name: dict[str, BoundTool] = {}
        for spec in specs:
            if spec.name in self.by_name:
                raise ToolValidationError(f"two tools are named {spec.name!r}")
            _check_definition(spec)
            self.by_name[spec.name] = BoundTool(spec)

    def providing(self, capabilities: Collection[str]) -> dict[str, BoundTool]:
        """Every tool of these capabilities, by name (protocol.offered)."""
        return {name: t for name, t in self.by_name.items() if t.capability in capabilities}

    def first(self, capability: str) -> BoundTool:
        """The capability's first tool, or `MissingCapabilityError` (tools.missing)."""
        for tool in self.by_name.values():
            if tool.capability == capability:
                return tool
        raise MissingCapabilityError(f"no tool provides the capability {capability}")

    def for_exec(self, stage: str, capability: str, args: Collection[str]) -> BoundTool:
        """The one tool that takes these arguments (tools.choice), or `WorkflowValidationError`."""
        fitting = [
            tool
            for tool in self.providing({capability}).values()
            if tool.params.required <= set(args) <= tool.params.types.keys()
        ]
        if len(fitting) != 1:  # tools.ambiguous, tools.no-fit
            raise WorkflowValidationError(
                f"stage {stage} needs exactly one {capability} tool that takes {sorted(args)}, "
                f"and these do: {[tool.name for tool in fitting]}"
            )
        return fitting[0]


def _check_definition(spec: ToolSpec) -> None:
    if spec.capability not in CATALOG:
        raise ToolValidationError(f"tool {spec.name!r}: unknown capability {spec.capability!r}")
    for name, kind in spec.params.items():
        if not is_type(kind.removesuffix("?")):
            raise ToolValidationError(f"tool {spec.name!r}: {name} has the unknown type {kind!r}")
    # tools.definition: policies rely on these being there, with these types.
    for name, kind in required_params(CATALOG[spec.capability]).items():
        if spec.params.get(name) != kind:
            raise ToolValidationError(f"tool {spec.name!r} must take `{name}: {kind}`")

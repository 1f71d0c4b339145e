"""A manifest made of IR, as a user who has no compiler writes one. Nothing is checked here."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import nemoir_runtime as runtime

from .link import Fields


def build_manifest(ir: Fields) -> Any:
    """The runtime's `WorkflowManifest` for `ir`."""
    header = ir["workflow"]
    return runtime.WorkflowManifest(
        workflow_id=header["id"],
        entry_stage_id=header["entry"],
        exit_stage_ids=frozenset(header["exits"]),
        inputs=tuple(runtime.InputSpec(given["id"], given["type"]) for given in ir["inputs"]),
        capabilities=frozenset(ir["capabilities"]),
        policies=tuple(map(_policy, ir["policies"])),
        stages=tuple(map(_stage, ir["nodes"])),
    )


def check_manifest(manifest: Any) -> None:
    """Every check that the runtime makes of a workflow before it runs, but for those of tools."""
    stages = tuple(replace(s, execution=runtime.StageExecutionSpec()) for s in manifest.stages)
    toolless = replace(manifest, stages=stages, capabilities=frozenset())
    runtime.WorkflowRuntime(manifest=toolless, tools=runtime.ToolRegistry([]), stage_executor=None)


def _stage(node: Fields) -> Any:
    execution = dict(node.get("execution", {}))
    if "args" in execution:
        execution["args"] = {name: _expression(arg) for name, arg in execution["args"].items()}
    return runtime.StageSpec(
        id=node["id"],
        prompt=node["prompt"],
        reads=tuple(runtime.ReadSpec(_ref(r["ref"]), r["optional"]) for r in node["reads"]),
        writes=tuple(runtime.WriteSpec(**write) for write in node["writes"]),
        requires=frozenset(required["capability"] for required in node["requires"]),
        transitions=tuple(
            runtime.TransitionSpec(**step | {"guard": runtime.GuardSpec(**_parts(step["guard"]))})
            for step in node["transitions"]
        ),
        execution=runtime.StageExecutionSpec(**execution),
    )


def _policy(policy: Fields) -> Any:
    trigger, condition = policy["trigger"], policy.get("condition")
    bound = {name: arg["name"] for name, arg in trigger.get("bind", {}).items()}
    requires = tuple(
        runtime.RequiredCapabilitySpec(
            call["capability"], {name: _ref(a["ref"]) for name, a in call.get("args", {}).items()}
        )
        for call in policy.get("requires") or ()
    )
    return runtime.PolicySpec(
        id=policy["id"],
        kind=policy["kind"],
        trigger=runtime.TriggerSpec(trigger["capability"], bound),
        requires=requires,
        condition=condition and _expression(condition),
    )


def _ref(ref: Fields) -> Any:
    return runtime.RefSpec(**ref)


def _expression(expression: Fields) -> Any:
    if expression.get("type") == "path":
        expression = expression | {"value": Path(expression["value"])}
    return runtime.ExprSpec(**_parts(expression))


def _parts(node: Fields) -> Fields:
    """The fields of a guard or an expression, which the IR and the manifest name alike."""
    parts = dict(node)
    for key, part in node.items():
        if key == "ref":
            parts[key] = _ref(part)
        elif key in ("args", "exprs"):
            parts[key] = tuple(map(_expression, part))
        elif key in ("expr", "receiver", "left", "right", "cond"):
            parts[key] = _expression(part)
    return parts

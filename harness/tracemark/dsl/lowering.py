"""A syntax tree to IR data. Names stay tokens, so that a fault in the IR can be placed.

Only what the IR cannot show is checked here. Names and types are left to the IR's validation.
"""

from collections.abc import Sequence

from tracemark._support.values import JsonObject
from tracemark.dsl.conditions import lower_policy
from tracemark.dsl.syntax import Field, SourceFault, Stage, Workflow
from tracemark.dsl.transitions import Inference, written_transitions
from tracemark.ir import parts


def lower(workflow: Workflow, file: str) -> tuple[JsonObject, list[SourceFault]]:
    """The IR, and why inference failed where it did. Raises `SourceFault` for other faults.

    A misspelt name can derail inference, so those faults wait until names are checked.
    """
    stages = workflow.stages
    entry, exits = _entry_and_exits(workflow)
    inputs = [_input(field) for field in workflow.inputs]
    inference, inference_faults = None, []
    nodes, capabilities = [], []
    for index, stage in enumerate(stages):
        is_exit = index in exits
        transitions = written_transitions(stage, is_exit)
        if not is_exit and not transitions:
            inference = inference or Inference(stages)
            try:
                transitions = inference.transitions(index)
            except SourceFault as fault:
                inference_faults.append(fault)
        node = _node(stage, workflow.inputs if index == entry else ())
        node["annotations"] = parts.annotations(index == entry, is_exit)
        node["transitions"] = transitions
        if stage.requires or stage.exec:
            executed = stage.exec.capability if stage.exec else None
            required = parts.required_capabilities(stage.requires, executed)
            capabilities += required
            node["requires"] = [{"capability": name} for name in required]
        else:
            node["requires"] = []
        nodes.append(node)
    for policy in workflow.policies:
        capabilities += [call.capability for call in (policy.trigger, *policy.requires)]
    exit_names = [stages[index].name for index in sorted(exits)]
    return {
        **parts.CONSTANTS,
        "source": {"frontend": "nemo_dsl", "file": file},
        "workflow": parts.header(workflow.name, stages[entry].name, exit_names),
        "inputs": inputs,
        "capabilities": list(dict.fromkeys(capabilities)),
        "policies": [lower_policy(policy) for policy in workflow.policies],
        "nodes": nodes,
    }, inference_faults


def _entry_and_exits(workflow: Workflow) -> tuple[int, set[int]]:
    if not workflow.stages:
        message, hint = "the workflow has no stages", 'add one: stage Start { prompt: "..." }'
        raise SourceFault("stages.at-least-one", message, workflow.name, hint)
    entry, exits = None, set()
    for index, stage in enumerate(workflow.stages):
        annotation = stage.annotation
        if annotation is None:
            continue
        if annotation == "@exit":
            exits.add(index)
        elif annotation != "@entry":
            message, hint = f"unknown annotation {annotation}", "use @entry or @exit"
            raise SourceFault("stages.known-annotations", message, annotation, hint)
        elif entry is not None:
            message = f"stage {workflow.stages[entry].name!r} is the entry already"
            raise SourceFault("stages.one-entry", message, annotation, "keep one @entry")
        else:
            entry = index
    return entry or 0, exits or {len(workflow.stages) - 1}


def _input(field: Field) -> JsonObject:
    if field.optional:
        message = f"the workflow input {field.name!r} cannot be optional"
        raise SourceFault("types.inputs-required", message, field.optional, "remove the `?`")
    return {"id": field.name, "type": field.type}


def _node(stage: Stage, inputs: Sequence[Field]) -> JsonObject:
    reads: list[JsonObject] = []
    writes: list[JsonObject] = []
    for given in inputs:
        reads.append(parts.read({"kind": "input", "name": given.name}, "implicit_entry_input"))
    for source, field, optional in stage.input:
        reads.append(parts.read(parts.output_ref(source, field), "dsl_stage_input", bool(optional)))
    for name, kind, optional, _ in stage.output:
        writes.append({"name": name, "type": kind, "optional": bool(optional)})
    prompt = stage.prompt or ""
    node: JsonObject = {"id": stage.name, "prompt": prompt, "reads": reads, "writes": writes}
    if call := stage.exec:
        node["execution"] = {"kind": "tool", "capability": call.capability, "args": call.args}
        already_read = {(read.stage, read.field) for read in stage.input}
        for source, field, _ in call.reads:
            if (source, field) not in already_read:
                already_read.add((source, field))
                reads.append(parts.read(parts.output_ref(source, field), "exec_arg"))
    elif stage.prompt is None:
        message = f"stage {stage.name!r} has neither `prompt:` nor `exec:`"
        hint = 'tell the model what to do: prompt: "..."'
        raise SourceFault("stages.prompt-required", message, stage.name, hint)
    return node

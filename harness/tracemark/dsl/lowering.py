"""A syntax tree to IR data. Names stay tokens, so that a fault in the IR can be placed.

Only what the IR cannot show is checked here. Names and types are left to the IR's validation.
"""

from lark import Token

from tracemark._support.values import JsonObject
from tracemark.dsl.builder import output_ref
from tracemark.dsl.conditions import lower_policy
from tracemark.dsl.syntax import Field, SourceFault, Stage, Workflow
from tracemark.dsl.transitions import Inference, written_transitions
from tracemark.ir.validation import CONSTANTS, TRANSITION_SEMANTICS


def lower(workflow: Workflow, file: str) -> tuple[JsonObject, list[SourceFault]]:
    """The IR, and why inference failed where it did.

    A misspelt name can derail inference, so those faults wait until names are checked.
    """
    entry, exits = _entry_and_exits(workflow)
    inputs = [_input(field) for field in workflow.inputs]
    inference, inference_faults = Inference(workflow.stages), []
    nodes = []
    for index, stage in enumerate(workflow.stages):
        node = _node(stage, index == entry, index in exits, workflow.inputs)
        if index not in exits and not node["transitions"]:
            try:
                node["transitions"] = inference.transitions(index)
            except SourceFault as fault:
                inference_faults.append(fault)
        nodes.append(node)
    capabilities = [item["capability"] for node in nodes for item in node["requires"]]
    for policy in workflow.policies:
        capabilities += [call.capability for call in (policy.trigger, *policy.requires)]
    return {
        **CONSTANTS,
        "source": {"frontend": "nemo_dsl", "file": file},
        "workflow": {
            "id": workflow.name,
            "entry": nodes[entry]["id"],
            "exits": [nodes[index]["id"] for index in sorted(exits)],
            "transition_semantics": TRANSITION_SEMANTICS,
        },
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
            message = f"stage {workflow.stages[entry].name.value!r} is the entry already"
            raise SourceFault("stages.one-entry", message, annotation, "keep one @entry")
        else:
            entry = index
    return entry or 0, exits or {len(workflow.stages) - 1}


def _type(field: Field) -> Token:
    return field.type.update(value=field.type + "[]") if field.array else field.type


def _input(field: Field) -> JsonObject:
    if field.optional:
        message = f"the workflow input {field.name.value!r} cannot be optional"
        raise SourceFault("types.inputs-required", message, field.optional, "remove the `?`")
    return {"id": field.name, "type": _type(field)}


def _node(stage: Stage, is_entry: bool, is_exit: bool, inputs: list[Field]) -> JsonObject:
    reads = [
        _read({"kind": "input", "name": field.name}, "implicit_entry_input")
        for field in (inputs if is_entry else ())
    ]
    reads += [
        _read(output_ref(read.stage, read.field), "dsl_stage_input", bool(read.optional))
        for read in stage.input
    ]
    node: JsonObject = {
        "id": stage.name,
        "annotations": ["entry"] * is_entry + ["exit"] * is_exit,
        "prompt": stage.prompt or "",
        "reads": reads,
        "writes": [
            {"name": field.name, "type": _type(field), "optional": bool(field.optional)}
            for field in stage.output
        ],
        "requires": [{"capability": name} for name in stage.requires],
        "transitions": written_transitions(stage, is_exit),
    }
    if stage.exec:
        capability, args = stage.exec
        node["execution"] = {"kind": "tool", "capability": capability, "args": args}
        if capability not in stage.requires:
            node["requires"].append({"capability": capability})
        already_read = {(read.stage, read.field) for read in stage.input}
        for ref in (value["ref"] for value in args.values() if "ref" in value):
            if "node" in ref and (ref["node"], ref["field"]) not in already_read:
                already_read.add((ref["node"], ref["field"]))
                reads.append(_read(ref, "exec_arg"))
    elif stage.prompt is None:
        message = f"stage {stage.name.value!r} has neither `prompt:` nor `exec:`"
        hint = 'tell the model what to do: prompt: "..."'
        raise SourceFault("stages.prompt-required", message, stage.name, hint)
    return node


def _read(ref: JsonObject, origin: str, optional: bool = False) -> JsonObject:
    return {"ref": ref, "optional": optional, "origin": origin}

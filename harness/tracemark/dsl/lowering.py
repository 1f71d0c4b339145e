"""A syntax tree to IR. Names stay tokens, so that a fault in the IR can be placed.

Only what the IR cannot show is checked here. Names and types are left to the IR's validation.
"""

from collections.abc import Sequence

from tracemark.dsl.conditions import lower_policy
from tracemark.dsl.syntax import Field, SourceFault, Stage, Workflow
from tracemark.dsl.transitions import Inference, written_transitions
from tracemark.ir import models as ir
from tracemark.ir import parts

_SEMANTICS = ir.TransitionSemantics(**parts.TRANSITION_SEMANTICS)


def lower(workflow: Workflow, file: str) -> tuple[ir.Workflow, list[SourceFault]]:
    """The IR, and why inference failed where it did. Raises `SourceFault` for other faults.

    A misspelt name can derail inference, so those faults wait until names are checked.
    """
    stages = workflow.stages
    entry, exits = _entry_and_exits(workflow)
    inputs = list(map(_input, workflow.inputs))
    inference, inference_faults = None, []
    nodes = []
    for index, stage in enumerate(stages):
        is_entry, is_exit = index == entry, index in exits
        transitions = written_transitions(stage, is_exit)
        if not is_exit and not transitions:
            inference = inference or Inference(stages)
            try:
                transitions = inference.transitions(index)
            except SourceFault as fault:
                inference_faults.append(fault)
        annotations = parts.annotations(is_entry, is_exit)
        nodes.append(_node(stage, annotations, inputs if is_entry else (), transitions))
    capabilities = [needed.capability for node in nodes for needed in node.requires]
    for policy in workflow.policies:
        capabilities += [call.capability for call in (policy.trigger, *policy.requires)]
    exit_names = [stages[index].name for index in sorted(exits)]
    return ir.Workflow(
        **parts.CONSTANTS,
        source=ir.Source("nemo_dsl", file),
        workflow=ir.Header(workflow.name, stages[entry].name, exit_names, _SEMANTICS),
        inputs=inputs,
        capabilities=list(dict.fromkeys(capabilities)),
        policies=list(map(lower_policy, workflow.policies)),
        nodes=nodes,
    ), inference_faults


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


def _input(field: Field) -> ir.Input:
    if field.optional:
        message = f"the workflow input {field.name!r} cannot be optional"
        raise SourceFault("types.inputs-required", message, field.optional, "remove the `?`")
    return ir.Input(field.name, field.type)


def _node(
    stage: Stage, annotations: list[str], inputs: Sequence[ir.Input], edges: list[ir.Transition]
) -> ir.Node:
    reads, writes = [], []
    for given in inputs:
        reads.append(ir.Read(ir.InputRef(given.id), False, "implicit_entry_input"))
    for source, field, optional in stage.input:
        reads.append(ir.Read(ir.OutputRef(source, field), bool(optional), "dsl_stage_input"))
    for name, kind, optional, _ in stage.output:
        writes.append(ir.Write(name, kind, bool(optional)))
    if call := stage.exec:
        already_read = {(read.stage, read.field) for read in stage.input}
        for source, field, _ in call.reads:
            if (source, field) not in already_read:
                already_read.add((source, field))
                reads.append(ir.Read(ir.OutputRef(source, field), False, "exec_arg"))
    elif stage.prompt is None:
        message = f"stage {stage.name!r} has neither `prompt:` nor `exec:`"
        hint = 'tell the model what to do: prompt: "..."'
        raise SourceFault("stages.prompt-required", message, stage.name, hint)
    required = parts.required_capabilities(stage.requires, call.capability if call else None)
    return ir.Node(
        stage.name,
        annotations=annotations,
        prompt=stage.prompt or "",
        reads=reads,
        writes=writes,
        requires=list(map(ir.Requirement, required)),
        transitions=edges,
        execution=ir.ToolExecution(call.capability, call.args) if call else ir.BY_MODEL,
    )

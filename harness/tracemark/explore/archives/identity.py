"""Whether an archive records a run of a given workflow.

The archive's hash of the IR also covers the name of the source file and the prompts. So a
workflow with another hash still counts if it has the same stages, guards and policies.
"""

from pathlib import Path

from tracemark._support import nemotrace
from tracemark._support.values import Json, JsonObject, equal, show
from tracemark.errors import InputError
from tracemark.explore.archives.reading import Archive, as_object, as_objects
from tracemark.ir.models import Workflow


def check_same_workflow(archive: Archive, workflow: Workflow, file: Path) -> bool:
    """Whether the archive also confirms the workflow's conditions, and not just its graph.

    Raises `InputError` if it is the run of another workflow.
    """
    if (name := archive.manifest.workflow.id) != workflow.id:
        cause = f"the run is of the workflow {show(name)}, and {file} holds {show(workflow.id)}"
        raise InputError(cause, file=archive.file)
    parts = [(_recorded_graph(as_object(archive.graph)), _graph(workflow))]
    for _, payload in archive.payloads("full_workflow_ir"):
        parts.append((_recorded_rules(as_object(payload.get("manifest"))), _rules(workflow)))
    for recorded, own in parts:
        for part in own | recorded:
            if not equal(_pruned(recorded.get(part)), _pruned(own.get(part))):
                raise InputError(
                    f"the run is of another version of {workflow.id} than {file}: "
                    f"they differ in {part}",
                    file=archive.file,
                    hint="give --workflow the version that was deployed",
                )
    stages = {"", *(node.id for node in workflow.nodes)}
    for event in archive.events:
        is_of_the_run = event.kind.startswith("run_")
        if event.stage_id not in stages or not (event.stage_id or is_of_the_run):
            cause = f"the archive is damaged: event {event.sequence} is in no stage of its workflow"
            raise InputError(cause, file=archive.file)
    return len(parts) > 1 or _has_the_hash(archive, workflow, file)


def _has_the_hash(archive: Archive, workflow: Workflow, file: Path) -> bool:
    ir = workflow.to_json()
    for name in (workflow.source.file, str(file), file.name, "workflow.nemo"):
        source = {"frontend": workflow.source.frontend, "file": name}
        try:
            text = nemotrace.canonical(ir | {"source": source})
        except ValueError:
            return False
        if nemotrace.digest(text) == archive.manifest.workflow.ir_sha256:
            return True
    return False


def _graph(workflow: Workflow) -> JsonObject:
    parts: JsonObject = {
        "the entry": workflow.workflow.entry,
        "the exits": sorted(workflow.workflow.exits),
        "the policies": [[p.kind, p.trigger.capability] for p in workflow.policies],
    }
    for node in workflow.nodes:
        parts[f"the stage {node.id}"] = [
            node.execution.kind,
            sorted({needed.capability for needed in node.requires}),
            [write.to_json() for write in node.writes],
            [[step.to, step.guard.kind] for step in node.transitions],
        ]
    return parts


def _recorded_graph(graph: JsonObject) -> JsonObject:
    policies = as_objects(graph.get("policies"))
    parts: JsonObject = {
        "the entry": graph.get("entry"),
        "the exits": graph.get("exits"),
        "the policies": [[p.get("kind"), p.get("trigger_capability")] for p in policies],
    }
    steps: dict[str, list[Json]] = {}
    for step in as_objects(graph.get("transitions")):
        steps.setdefault(str(step.get("from")), []).append([step.get("to"), step.get("guard_kind")])
    for node in as_objects(graph.get("nodes")):
        own = [node.get(key) for key in ("execution", "capabilities", "writes")]
        parts[f"the stage {node.get('id')}"] = [*own, steps.get(str(node.get("id")), [])]
    return parts


def _rules(workflow: Workflow) -> JsonObject:
    inputs = [[given.id, given.type] for given in workflow.inputs]
    ir = workflow.to_json()
    return {"the inputs": inputs} | _conditions(ir["policies"], ir["nodes"])


def _recorded_rules(manifest: JsonObject) -> JsonObject:
    inputs = [
        [given.get("name"), given.get("type")] for given in as_objects(manifest.get("inputs"))
    ]
    return {"the inputs": inputs} | _conditions(manifest.get("policies"), manifest.get("stages"))


def _conditions(policies: Json, stages: Json) -> JsonObject:
    """What the IR and a runtime's own form of it spell alike."""
    parts: JsonObject = {}
    for number, policy in enumerate(as_objects(policies), 1):
        required = [
            [call.get("capability"), sorted(as_object(call.get("args")))]
            for call in as_objects(policy.get("requires"))
        ]
        parts[f"policy {number}"] = [policy.get("condition"), required]
    for stage in as_objects(stages):
        parts[f"the stage {stage.get('id')}"] = [
            [[read.get("ref"), read.get("optional")] for read in as_objects(stage.get("reads"))],
            [step.get("guard") for step in as_objects(stage.get("transitions"))],
            as_object(stage.get("execution")).get("args") or None,
        ]
    return parts


def _pruned(value: Json) -> Json:
    """Without the null and empty fields that a runtime's classes add to each expression."""
    if isinstance(value, dict):
        return {key: _pruned(item) for key, item in value.items() if item not in (None, [])}
    return list(map(_pruned, value)) if isinstance(value, list) else value

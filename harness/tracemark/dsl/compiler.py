"""Source text, or a file, to a validated workflow."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from tracemark._support.files import read_text
from tracemark.dsl.conditions import lower_policy
from tracemark.dsl.lowering import lower
from tracemark.dsl.parser import parse
from tracemark.dsl.source import Source
from tracemark.dsl.syntax import SourceFault
from tracemark.errors import InputError
from tracemark.ir.diagnostics import WorkflowRejected
from tracemark.ir.faults import MAX_DIAGNOSTICS, refuse
from tracemark.ir.flow import flow_faults
from tracemark.ir.loading import workflow_from_json
from tracemark.ir.models import Policy, Workflow
from tracemark.ir.policies import policy_faults
from tracemark.ir.reading import SUFFIXES, read_ir
from tracemark.ir.validation import part_faults
from tracemark.ir.web import target_faults


def compile_source(
    text: str, file: str = "workflow.nemo", *, target: str | None = None, first_line: int = 1
) -> Workflow:
    """Compile `.nemo` source that starts on `first_line` of `file`. Raises `WorkflowRejected`."""
    source = Source(text, file, first_line)
    try:
        lowered, inference_faults = lower(parse(source.text, "workflow"), file)
    except SourceFault as fault:
        raise WorkflowRejected([source.diagnostic(fault)]) from None
    workflow, describe = Workflow.model_validate(lowered), source.describer(lowered)
    refuse(part_faults(workflow), workflow, describe)
    if inference_faults:
        raise WorkflowRejected(map(source.diagnostic, inference_faults[:MAX_DIAGNOSTICS]))
    refuse(flow_faults(workflow), workflow, describe)
    refuse(target_faults(workflow, target), workflow, describe)
    return workflow


def compile_policies(text: str, inputs: Mapping[str, str], file: str = "policy") -> list[Policy]:
    """Compile the body of a `policy` block. `inputs` maps the names it may use to their types."""
    source = Source(text, file, 1)
    try:
        lowered = [lower_policy(policy) for policy in parse(source.text, "policies")]
    except SourceFault as fault:
        raise WorkflowRejected([source.diagnostic(fault)]) from None
    policies = [Policy.model_validate(policy) for policy in lowered]
    refuse(policy_faults(policies, inputs), policies, source.describer(lowered))
    return policies


def load_workflow(path: str | PathLike[str], *, target: str | None = None) -> Workflow:
    """Load `.nemo` source, or IR as JSON or YAML. Raises `InputError` or `WorkflowRejected`."""
    file = Path(path)
    suffix = file.suffix.lower()
    if suffix == ".nemo":
        return compile_source(read_text(file), str(file), target=target)
    if suffix not in SUFFIXES:
        hint = "name source *.nemo, and IR *.json, *.yaml or *.yml"
        raise InputError("the file's suffix does not say what it holds", file=file, hint=hint)
    value, line_of = read_ir(file)
    return workflow_from_json(value, str(file), line_of, target=target)

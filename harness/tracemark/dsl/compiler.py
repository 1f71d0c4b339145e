"""`.nemo` source to a validated workflow."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import TypeVar

from tracemark.dsl.conditions import lower_policy
from tracemark.dsl.lexer import Scanner, Tokens, Words
from tracemark.dsl.lowering import lower
from tracemark.dsl.parser import parse_policies, parse_workflow
from tracemark.dsl.source import Source
from tracemark.dsl.syntax import SourceFault
from tracemark.ir.diagnostics import WorkflowRejected
from tracemark.ir.faults import MAX_DIAGNOSTICS, LineOf, refuse
from tracemark.ir.flow import flow_faults
from tracemark.ir.models import IrModel, Policy, Workflow
from tracemark.ir.policies import policy_faults
from tracemark.ir.targets import target_faults
from tracemark.ir.validation import part_faults

Part = TypeVar("Part", bound=IrModel)


def compile_source(
    text: str, file: str = "workflow.nemo", *, target: str | None = None, first_line: int = 1
) -> Workflow:
    """Compile `.nemo` source that starts on `first_line` of `file`. Raises `WorkflowRejected`."""
    source = Source(text, file, first_line)
    with suppress(WorkflowRejected):
        return _compile(source, Words(source.text), target)
    return without_tokens(_compile(source, Scanner(source.text), target))


def _compile(source: Source, tokens: Tokens, target: str | None) -> Workflow:
    try:
        workflow, inference_faults = lower(parse_workflow(tokens), source.file)
    except SourceFault as fault:
        raise source.refusal(fault) from None
    describe = source.describer(workflow)
    refuse(part_faults(workflow), workflow, describe)
    if inference_faults:
        raise source.refusal(*inference_faults[:MAX_DIAGNOSTICS])
    refuse(flow_faults(workflow), workflow, describe)
    refuse(target_faults(workflow, target), workflow, describe)
    return workflow


def without_tokens(part: Part) -> Part:
    """A copy of what a `Scanner` read, with plain strings in place of its tokens."""
    return part.from_json(part.to_json())


def compile_policies(text: str, inputs: Mapping[str, str], file: str = "policy") -> list[Policy]:
    """Compile the body of a `policy` block. `inputs` maps the names it may use to their types."""
    source = Source(text, file)
    try:
        policies = [lower_policy(policy) for policy in parse_policies(Scanner(source.text))]
    except SourceFault as fault:
        raise source.refusal(fault) from None
    refuse(policy_faults(policies, inputs), policies, source.describer(policies))
    return list(map(without_tokens, policies))


def source_lines(text: str, first_line: int = 1) -> LineOf:
    """For source that compiles, the line of the part at a route of its IR."""
    source = Source(text, "", first_line)
    return partial(source.line_of, lower(parse_workflow(Scanner(source.text)), "")[0])

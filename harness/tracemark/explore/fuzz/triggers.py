"""A case's triggers: the unusual things in it that could set off a bug.

They are read from the case and its run, so a written case has triggers too. Inputs that one missing
check would get wrong share a trigger.
"""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import cast

from tracemark._support.values import MAX_EXACT_INTEGER, Json, JsonObject
from tracemark.explore.strategies.names import name_group
from tracemark.explore.strategies.realize import is_repaired
from tracemark.explore.strategies.sources import TOKEN
from tracemark.ir.catalog import CATALOG, CONFIRM, acceptor
from tracemark.ir.models import Node, Workflow
from tracemark.ir.queries import declared_outputs, model_capabilities
from tracemark.kinds.cells.case import CellCase
from tracemark.kinds.workflow.case import WorkflowCase
from tracemark.protocol.exchange import Failure, Reply
from tracemark.protocol.job_bodies import WorkflowJob
from tracemark.reference.replies import UnreadableReply, parse_reply
from tracemark.runner import Result

_UNREADABLE = {
    "ends before|never closed": "a reply that is cut short",
    "two different": "a reply with two answers",
    "not an object": "a reply that is no object",
    "no JSON object": "a reply without JSON",
}
_CALLS = "a cell that calls "
_COMMON_ERRORS = frozenset(
    {
        *(f"{fault} output" for fault in ("an unknown", "a missing", "a mistyped")),
        *(f"{fault} argument" for fault in ("an unknown", "a missing")),
        "a reply without JSON",
        "a call of an unknown tool",
        "a tool that fails",
    }
)
_BETWEEN_TRANSITIONS = re.compile(
    r"=>\s*\w+\s+(?!transition|stage)\w+\s*:(?:(?!\bstage\b)[\s\S])*?\btransition\b"
)
# These only carry a value out of a cell.
_OUTPUT_BUILTINS = ("print", "return_result")
_NOT_JSON = {
    r"NaN|Infinity": "NaN in a reply",
    r"\de\d{3}": "a number too large for a double",
    r"\\ud[89a-f]": "a lone surrogate in a reply",
}


def triggers(reference: Result) -> frozenset[str]:
    """The triggers of a case, given its run on the reference."""
    case = reference.case
    if isinstance(case, CellCase):
        return frozenset(_of_cells(case, reference))
    if not isinstance(case, WorkflowCase):
        return frozenset()
    if (workflow := case.compiled.workflow) is None:
        # The grammar is one rule, and would make one cause of all faults in a parser.
        rules = set(case.compiled.rules[:1]) - {"syntax.grammar"}
        return frozenset(f"source that breaks {name}" for name in rules)
    found = [*_of_source(case.compiled.text, workflow), *_of_names(workflow)]
    if not case.expect.compiles:
        found += [*_of_workflow(case, workflow), *_of_settings(case, workflow)]
        found += [*_of_replies(case, workflow, reference), *_of_results(case, workflow, reference)]
        found += _of_exec_arguments(case, workflow, reference)
    return frozenset(found)


def main_triggers(found: frozenset[str]) -> frozenset[str]:
    """A common error or a builtin often only leads a run to the bug, so it counts only alone."""
    return frozenset(o for o in found - _COMMON_ERRORS if not o.startswith(_CALLS)) or found


def _of_names(workflow: Workflow) -> Iterator[str]:
    fields = [given.id for given in workflow.inputs]
    fields += [write.name for node in workflow.nodes for write in node.writes]
    # A workflow's name becomes a package's, in lower case.
    bound = {name for policy in workflow.policies for name in policy.trigger.bind}
    if any(given.id in bound for given in workflow.inputs):
        yield "an input that a policy's parameter hides"
    roles = {
        "workflow": [workflow.workflow.id, workflow.workflow.id.lower()],
        "stage or field": [node.id for node in workflow.nodes] + fields,
    }
    for role, names in roles.items():
        yield from (f"a {role} named as {group}" for group in map(name_group, names) if group)


def _of_source(text: str, workflow: Workflow) -> Iterator[str]:
    if "\ufeff" in text:
        yield "a byte-order mark"
    if _BETWEEN_TRANSITIONS.search(text):
        yield "an item between transitions"
    for token in TOKEN.findall(text):
        if token.isascii() and token.isdigit() and float(token) >= MAX_EXACT_INTEGER:
            yield "an integer literal from 2^53 up"
    for node in workflow.nodes:
        for value in node.execution.args.values() if node.execution.kind == "tool" else ():
            if value.kind == "literal" and not isinstance(value.value, str):
                yield "a JSON literal"


def _of_workflow(case: WorkflowCase, workflow: Workflow) -> Iterator[str]:
    plan = case.plan("native")
    mocks = [] if isinstance(plan, str) else cast(WorkflowJob, plan.job.body)["tools"]
    with_json = {m["capability"] for m in mocks if {"json", "json?"} & set(m["params"].values())}
    for node in workflow.nodes:
        if any(write.type.endswith("[]") and write.type != "string[]" for write in node.writes):
            yield "an output array of other than strings"
        if with_json & model_capabilities(node):
            yield "a model's tool with a json parameter"
    befores = [policy for policy in workflow.policies if policy.requires]
    required = {call.capability for policy in befores for call in policy.requires or ()}
    if any(policy.trigger.capability in required for policy in befores):
        yield "a before policy on a required call"


def _of_settings(case: WorkflowCase, workflow: Workflow) -> Iterator[str]:
    types = {given.id: given.type for given in workflow.inputs}
    yield from (f"{fault} input" for fault in _type_errors(types, case.inputs))
    yield from _of_value(list(case.inputs.values()))
    capabilities = [tool.capability for tool in case.tools.values()]
    options = {k: v for o in (case.defaults, case.options) if o for k, v in o.given().items()}
    for trigger, holds in {
        "limits given as defaults": case.defaults and case.defaults.given().keys() - {"protocol"},
        "no round limit": options.get("max_tool_rounds", 0) is None,
        "a step limit of 0": options.get("max_steps") == 0,
        "a model router": case.adapters,
        "a cancellation": case.cancel,
        "a validator": case.validators,
        "two tools for one capability": len(set(capabilities)) < len(capabilities),
        "a capability without a tool": set(workflow.capabilities) - set(capabilities),
    }.items():
        if holds:
            yield trigger


def _type_errors(types: Mapping[str, str], given: JsonObject) -> Iterator[str]:
    if given.keys() - types.keys():
        yield "an unknown"
    for name, kind in types.items():
        if name not in given and not kind.endswith("?"):
            yield "a missing json" if kind == "json" else "a missing"
        elif not acceptor(kind)(given.get(name)):
            yield "a mistyped"


def _of_value(value: Json) -> Iterator[str]:
    if isinstance(value, dict):
        yield from ["a key named __proto__"] * ("__proto__" in value)
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _of_value(item)
    elif isinstance(value, str) and not (value.isascii() and value.isprintable()):
        yield "text beyond printable ASCII"
    elif type(value) is int and abs(value) > MAX_EXACT_INTEGER:
        yield "an integer beyond 2^53"


def _of_replies(case: WorkflowCase, workflow: Workflow, run: Result) -> Iterator[str]:
    nodes = {node.id: node for node in workflow.nodes}
    for request, _, (reply, stream), _ in run.script.requests:
        if stream:
            yield "a streamed reply"
        if isinstance(reply, Failure):
            yield "a reply that the adapter cannot read" if reply.malformed else "a provider error"
        elif reply.finish != "stop":
            yield "a reply at the token limit"
        elif not reply.calls:
            enveloped = request.protocol == "envelope" and bool(request.tools)
            yield from _of_text(reply, nodes[request.stage], enveloped)
    for call in (call for stage in case.model.values() for r in stage for call in r.calls):
        if call.tool not in case.tools:
            yield "a call of an unknown tool"
        elif isinstance(call.args, dict):
            tool = case.tools[call.tool]
            params = CATALOG[tool.capability] | tool.params
            yield from (f"{fault} argument" for fault in _type_errors(params, call.args))
            yield from _of_value(call.args)


def _of_text(reply: Reply, node: Node, enveloped: bool) -> Iterator[str]:
    text = reply.text
    if not text.strip():
        yield "an empty reply"
        return
    if "<think" in text:
        yield "a think block"
        return
    try:
        parse_reply(text)
    except UnreadableReply as error:
        reasons = [name for words, name in _UNREADABLE.items() if re.search(words, str(error))]
        reasons += [name for pattern, name in _NOT_JSON.items() if re.search(pattern, text)]
        yield reasons[0] if reasons else "a reply that needs a guess"
        return
    if is_repaired(text):
        yield "a reply that needs repair"
        return
    output = json.loads(text)
    if enveloped and output.get("kind") == "tool_call":
        return
    if enveloped and not (output.get("kind") == "final" and isinstance(output.get("output"), dict)):
        yield "an output without its envelope"
        return
    output = output["output"] if enveloped else output
    yield from (f"{fault} output" for fault in _type_errors(declared_outputs(node), output))
    yield from _of_value(output)


def _of_exec_arguments(case: WorkflowCase, workflow: Workflow, run: Result) -> Iterator[str]:
    """Follows the run, since what a reference holds is known only then."""
    nodes, outputs = {node.id: node for node in workflow.nodes}, dict[str, JsonObject]()
    for event, following in pairwise(run.events):
        if event["kind"] == "stage_completed" and isinstance(event["output"], dict):
            outputs[event["stage"]] = event["output"]
        if event["kind"] != "stage_started":
            continue
        if (call := nodes[event["stage"]].execution).kind != "tool":
            continue
        if following.get("error") == "DataUnavailableError":
            yield "an exec argument that is absent or mistyped"
        for name, arg in call.args.items():
            value = arg.value if arg.kind == "literal" else None
            if arg.kind == "ref" and arg.ref.kind == "node_output":
                value = outputs.get(arg.ref.node, {}).get(arg.ref.field)
            elif arg.kind == "ref" and arg.ref.kind == "input":
                value = case.inputs.get(arg.ref.name)
            if isinstance(value, str) and "json" in CATALOG[call.capability][name]:
                yield "text for a json parameter"


def _of_results(case: WorkflowCase, workflow: Workflow, run: Result) -> Iterator[str]:
    nodes = {node.id: node for node in workflow.nodes}
    for tool, _, result, at in run.script.calls:
        node, capability = nodes[str(run.events[at - 1].get("stage"))], case.tools[tool].capability
        is_own = node.execution.kind == "tool" and node.execution.capability == capability
        if isinstance(result, Failure):
            yield "a tool that fails"
            continue
        if capability == CONFIRM and not is_own and not isinstance(result, bool):
            yield "an approval that is no bool"
        elif is_own and not isinstance(result, dict):
            yield "a result that is no object"
        elif is_own and isinstance(result, dict):
            yield from (
                f"{fault} result field" for fault in _type_errors(declared_outputs(node), result)
            )
        yield from _of_value(result)


def _of_cells(case: CellCase, run: Result) -> Iterator[str]:
    for event in run.events:
        if event["kind"] == "cell_completed" and event["outcome"] == "error":
            yield f"a cell that fails with: {template(event['message'])}"
    for piece in (piece for cell in case.cells for piece in cell.code):
        called = re.findall(r"(?<![.\w])(?!(?:if|for|while)\b)(\w+)\(", piece.text)
        yield from (_CALLS + name for name in called if name not in _OUTPUT_BUILTINS)
        yield from ["a negative index"] * bool(re.search(r"[\w\])\"]\[[ (]*-", piece.text))
    yield from _of_value([case.variables, case.fields, [t.always for t in case.tools.values()]])


def template(message: str) -> str:
    """A message's first sentence, without the names, numbers and places in it."""
    line = re.split(r"[\n;]| \(line ", message.strip())[0]
    return re.sub(r"""'[^']*'|"[^"]*"|`[^`]*`|-?(\d[\d.]*|infinity)|NaN""", "_", line)[:100]

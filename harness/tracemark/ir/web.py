"""What the web target refuses on top of the rules of the IR."""

import re

from tracemark.ir.catalog import CONFIRM
from tracemark.ir.expressions import Scope
from tracemark.ir.faults import Fault, Faults
from tracemark.ir.models import (
    Input,
    Node,
    Policy,
    ToolExecution,
    Workflow,
    Write,
)

RUN, SANDBOX = "browser.js.run", "browser.js.sandbox"
HOST_ONLY = ("fs.read", "fs.write", "os.shell")
APPROVAL = f"before {SANDBOX}(code) requires {CONFIRM}"

_NO_POLICY = "remove it from the policy; code runs only through `exec:`"
_PACKAGE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[_-]+[A-Za-z0-9]+)*")
_FIELD_NAME = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")


def web_faults(workflow: Workflow) -> Faults:
    """Why a browser cannot run this valid workflow."""
    yield from _name_faults(workflow)
    yield from _host_faults(workflow)
    for policy in workflow.policies:
        yield from _policy_faults(policy)
    scope = Scope.of_stages(workflow)
    # A policy on the sandbox that does not approve it has been reported above.
    gated = any(policy.trigger.capability == SANDBOX for policy in workflow.policies)
    for node in workflow.nodes:
        call = node.execution
        if call.kind == "model":
            yield from _model_stage_faults(node)
            continue
        if call.capability == SANDBOX and not gated:
            message, hint = f"{SANDBOX} has no approval policy", f"add `{APPROVAL}`"
            yield Fault("web.sandbox-approval", message, call, "capability", hint=hint)
        yield from _code_faults(call, scope)


def _name_faults(workflow: Workflow) -> Faults:
    header = workflow.workflow
    if not _PACKAGE_NAME.fullmatch(header.id):
        message = f"the workflow name {header.id!r} gives no valid package name"
        hint = "start it with a letter, and end it with a letter or a digit"
        yield Fault("web.package-name", message, header, "id", hint=hint)
    for name, part, key in workflow.public_fields():
        if not _FIELD_NAME.fullmatch(name):
            message = f"{name!r} is no valid TypeScript field name"
            yield Fault("web.field-names", message, part, key)


def _host_faults(workflow: Workflow) -> Faults:
    uses = workflow.capability_uses()
    typed: list[Input | Write] = [*workflow.inputs, *(w for n in workflow.nodes for w in n.writes)]
    for index, name in enumerate(workflow.capabilities):
        if name in HOST_ONLY:
            message, hint = f"the web target has no {name}", "a browser has no files and no shell"
            if use := next((use for use in uses if use.capability == name), None):
                yield Fault("web.no-host-capabilities", message, use, "capability", hint=hint)
            else:
                yield Fault("web.no-host-capabilities", message, workflow, "capabilities", index)
    for part in typed:
        if part.type in ("path", "path[]"):
            message = f"the web target has no type {part.type}"
            yield Fault("web.no-paths", message, part, "type", hint="use a string")


def _approves_sandbox(policy: Policy) -> bool:
    """A confirmation with a message of its own would not show the code."""
    return (
        policy.trigger.capability == SANDBOX
        and any(arg.name == "code" for arg in policy.trigger.bind.values())
        and any(call.capability == CONFIRM and not call.args for call in policy.requires or ())
    )


def _policy_faults(policy: Policy) -> Faults:
    if policy.trigger.capability == SANDBOX and not _approves_sandbox(policy):
        message = f"on the web target, a policy on {SANDBOX} must approve its code"
        yield Fault("web.sandbox-approval", message, policy.trigger, hint=f"write `{APPROVAL}`")
    if policy.trigger.capability == RUN:
        message = f"on the web target, {RUN} cannot trigger a policy"
        yield Fault("web.js-not-in-policies", message, policy.trigger, hint=_NO_POLICY)
    for call in policy.requires or ():
        if call.capability in (RUN, SANDBOX):
            message = f"on the web target, a policy cannot require {call.capability}"
            yield Fault("web.js-not-in-policies", message, call, hint=_NO_POLICY)


def _model_stage_faults(node: Node) -> Faults:
    for item in node.requires:
        if item.capability in (RUN, SANDBOX):
            message = f"on the web target, a model stage cannot use {item.capability}"
            yield Fault("web.js-deterministic-only", message, item, hint="call it with `exec:`")


def _code_faults(call: ToolExecution, scope: Scope) -> Faults:
    code = call.args.get("code")
    if code is None or code.kind != "ref":
        return
    ref = code.ref
    if call.capability == RUN:
        message = f"the code of {RUN} must be a string literal"
        yield Fault("web.run-literal-code", message, code, hint=f"{SANDBOX} runs dynamic code")
    elif scope.ref_type(ref) != "string" or (
        ref.kind == "node_output" and scope.write(ref).optional
    ):
        message = f"the code of {SANDBOX} must be a string that is not optional"
        yield Fault("web.sandbox-code-is-text", message, code, hint="declare it as `string`")

"""The rules that one policy must keep."""

from collections.abc import Container, Iterable, Mapping

from tracemark.errors import did_you_mean
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.ir.expressions import Scope
from tracemark.ir.faults import Fault, Faults
from tracemark.ir.models import IrModel, Policy

_BINDABLE = {capability: required_params(params) for capability, params in CATALOG.items()}


def check_capability(name: str, declared: Container[str], part: IrModel, *steps: str | int) -> None:
    """Raise `Fault`, at `steps` from `part`, unless `name` is in the catalog and `declared`."""
    if name not in CATALOG:
        message, hint = f"unknown capability {name!r}", did_you_mean(name, CATALOG)
        raise Fault("capabilities.known", message, part, *steps, hint=hint)
    if name not in declared:
        message, hint = f"the capability {name!r} is not declared", "add it to `capabilities`"
        raise Fault("ir.capabilities-declared", message, part, *steps, hint=hint)


def policy_faults(
    policies: Iterable[Policy], inputs: Mapping[str, str], declared: Container[str] = CATALOG
) -> Faults:
    """The first fault of each policy. `inputs` maps the names that they may use to types."""
    for policy in policies:
        try:
            _check_policy(policy, inputs, declared)
        except Fault as fault:
            yield fault


def _check_policy(policy: Policy, inputs: Mapping[str, str], declared: Container[str]) -> None:
    trigger = policy.trigger
    check_capability(trigger.capability, declared, trigger, "capability")
    bound = {
        variable: _parameter_type(trigger.capability, arg.name, arg)
        for variable, arg in trigger.bind.items()
    }
    scope = Scope("policy", inputs, bound=bound)
    if policy.kind == "deny":
        if policy.condition is None or policy.requires:
            message = "a deny policy has a `condition` and no `requires`"
            raise Fault("ir.deny-shape", message, policy)
        scope.expect(policy.condition, "bool", "policies.condition-is-bool", "a deny condition")
        return
    if policy.condition is not None or not policy.requires:
        raise Fault("ir.before-shape", "a before policy has `requires` and no `condition`", policy)
    for call in policy.requires:
        check_capability(call.capability, declared, call, "capability")
        for name, value in call.args.items():
            _parameter_type(call.capability, name, value)
            scope.ref_type(value.ref)


def _parameter_type(capability: str, name: str, part: IrModel) -> str:
    parameters = _BINDABLE[capability]
    if name not in parameters:
        message = f"{capability} has no required parameter {name!r}"
        hint = f"a policy can name only {', '.join(parameters)}"
        raise Fault("policies.required-parameters-only", message, part, hint=hint)
    return parameters[name]

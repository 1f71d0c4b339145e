"""Lowering of expressions and policies."""

from collections.abc import Callable
from decimal import Decimal

from tracemark._support.values import JsonObject
from tracemark.dsl.literals import literal, number_of, text_of
from tracemark.dsl.syntax import Expression, Policy, Signature
from tracemark.ir.parts import output_ref

_OPERATORS = {
    ">": "gt",
    ">=": "gte",
    "<": "lt",
    "<=": "lte",
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "div",
}


def lower_expression(expression: Expression, resolve: Callable[[str], JsonObject]) -> JsonObject:
    """`resolve` gives the reference that a bare name stands for."""
    form, token = expression.form, expression.token
    if form == "name":
        return {"kind": "ref", "ref": resolve(token)}
    if form == "number":
        return literal("number", number_of(token), token)
    if form == "string":
        return literal("string", text_of(token), token)
    operands = expression.operands
    if form == "output":
        return {"kind": "ref", "ref": output_ref(token, operands[0].token)}
    first = lower_expression(operands[0], resolve)
    if form == "not":
        return {"kind": "not", "expr": first}
    if form in ("compare", "binop"):
        right = lower_expression(operands[1], resolve)
        return {"kind": form, "op": _OPERATORS[token], "left": first, "right": right}
    rest = [lower_expression(operand, resolve) for operand in operands[1:]]
    if form == "call":
        return _call(first, token, rest)
    if form == "in":
        calls = [_call(first, "eq", [option]) for option in rest]
        return calls[0] if len(calls) == 1 else {"kind": "or", "exprs": calls}
    return {"kind": form, "exprs": [first, *rest]}


def _call(receiver: JsonObject, method: str, args: list[JsonObject]) -> JsonObject:
    return {"kind": "method_call", "receiver": receiver, "method": method, "args": args}


def lower_policy(policy: Policy) -> JsonObject:
    """A policy as IR data."""
    bind = {name: {"kind": "arg", "name": name} for name in policy.trigger.parameters}
    trigger: JsonObject = {"capability": policy.trigger.capability, "bind": bind}
    head = _spell_signature(policy.trigger)
    if policy.condition is None:
        return {
            "id": f"before {head} requires {', '.join(map(_spell_signature, policy.requires))}",
            "kind": "before",
            "trigger": trigger,
            "requires": [_required_call(call) for call in policy.requires],
        }

    def resolve(name: str) -> JsonObject:
        return {"kind": "bound" if name in bind else "input", "name": name}

    return {
        "id": f"deny {head} if {_spell(policy.condition)}",
        "kind": "deny",
        "trigger": trigger,
        "condition": lower_expression(policy.condition, resolve),
    }


def _required_call(call: Signature) -> JsonObject:
    args: JsonObject = {
        n: {"kind": "ref", "ref": {"kind": "bound", "name": n}} for n in call.parameters
    }
    return {"capability": call.capability, "args": args}


def _spell_signature(signature: Signature) -> str:
    capability, parameters = signature.capability, signature.parameters
    return f"{capability}({', '.join(parameters)})" if parameters else capability


def _spell(expression: Expression) -> str:
    """A condition as published policy ids spell it: only `and` and `or` get parentheses."""
    form, token = expression.form, expression.token
    if form == "name":
        return token
    if form == "number":
        return format(Decimal(repr(number_of(token))).normalize(), "f")
    if form == "string":
        return f'"{text_of(token)}"'
    first, *rest = map(_spell, expression.operands)
    if form == "output":
        return f"{token}.{first}"
    if form == "not":
        return f"not {first}"
    if form in ("and", "or"):
        return "(" + f" {form} ".join([first, *rest]) + ")"
    if form == "call":
        return f"{first}.{token}({', '.join(rest)})"
    if form == "in":
        return f"{first} in [{', '.join(rest)}]"
    return f"{first} {token} {rest[0]}"

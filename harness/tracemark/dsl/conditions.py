"""Lowering of expressions and policies."""

from collections.abc import Callable
from decimal import Decimal

from tracemark.dsl.literals import literal, number_of, text_of
from tracemark.dsl.syntax import Expression, Policy, Signature
from tracemark.ir import models as ir

_COMPARISONS: dict[str, ir.CompareOp] = {">": "gt", ">=": "gte", "<": "lt", "<=": "lte"}
_ARITHMETIC: dict[str, ir.ArithmeticOp] = {"+": "add", "-": "sub", "*": "mul", "/": "div"}


def lower_expression(expression: Expression, resolve: Callable[[str], ir.Ref]) -> ir.Expr:
    """`resolve` gives the reference that a bare name stands for."""
    form, token, operands = expression.form, expression.token, expression.operands
    if form == "name":
        return ir.RefExpr(resolve(token))
    if form == "number":
        return literal("number", number_of(token), token)
    if form == "string":
        return literal("string", text_of(token), token)
    if form == "output":
        return ir.RefExpr(ir.OutputRef(token, operands[0].token))
    first = lower_expression(operands[0], resolve)
    if form == "not":
        return ir.Not(first)
    if form == "compare":
        return ir.Compare(_COMPARISONS[token], first, lower_expression(operands[1], resolve))
    if form == "binop":
        return ir.BinOp(_ARITHMETIC[token], first, lower_expression(operands[1], resolve))
    rest = [lower_expression(operand, resolve) for operand in operands[1:]]
    if form == "call":
        return ir.MethodCall(first, token, rest)
    if form == "in":
        calls: list[ir.Expr] = [ir.MethodCall(first, "eq", [option]) for option in rest]
        return calls[0] if len(calls) == 1 else ir.Or(calls)
    return ir.And([first, *rest]) if form == "and" else ir.Or([first, *rest])


def lower_policy(policy: Policy) -> ir.Policy:
    """A policy as IR."""
    bind = {name: ir.BindArg(name) for name in policy.trigger.parameters}
    trigger, head = ir.Trigger(policy.trigger.capability, bind), _spell_signature(policy.trigger)
    if policy.condition is None:
        text = f"before {head} requires {', '.join(map(_spell_signature, policy.requires))}"
        return ir.Policy(text, "before", trigger, list(map(_required_call, policy.requires)))

    def resolve(name: str) -> ir.Ref:
        return ir.BoundRef(name) if name in bind else ir.InputRef(name)

    text = f"deny {head} if {_spell(policy.condition)}"
    return ir.Policy(text, "deny", trigger, None, lower_expression(policy.condition, resolve))


def _required_call(call: Signature) -> ir.RequiredCall:
    args = {name: ir.RefExpr(ir.BoundRef(name)) for name in call.parameters}
    return ir.RequiredCall(call.capability, args)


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

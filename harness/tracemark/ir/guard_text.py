"""A guard of the IR as people write it."""

from tracemark._support.values import show
from tracemark.ir import models as ir

_SIGNS = {
    "gt": ">",
    "gte": ">=",
    "lt": "<",
    "lte": "<=",
    "add": "+",
    "sub": "-",
    "mul": "*",
    "div": "/",
}
_BINDING = {"or": 1, "and": 2, "not": 3, "compare": 4, "add": 5, "sub": 5, "mul": 6, "div": 6}
_TIGHTEST = 7


def guard_text(guard: ir.Guard, stage: str) -> str:
    """Empty for a guard that always holds. The outputs of `stage` go by their bare names."""
    match guard:
        case ir.Always():
            return ""
        case ir.HasValue():
            return f"{_name(guard.ref, stage)} is present"
        case ir.Missing():
            return f"{_name(guard.ref, stage)} is missing"
        case ir.Eq():
            return f"{_text(guard.left, stage, 5)} equals {_text(guard.right, stage, 5)}"
        case ir.If():
            return _text(guard.cond, stage, 0)


def _name(ref: ir.Ref, stage: str) -> str:
    if isinstance(ref, ir.OutputRef):
        return ref.field if ref.node == stage else f"{ref.node}.{ref.field}"
    return ref.name


def _text(expr: ir.Expr, stage: str, around: int) -> str:
    binding = _BINDING.get(expr.op if isinstance(expr, ir.BinOp) else expr.kind, _TIGHTEST)
    match expr:
        case ir.RefExpr():
            text = _name(expr.ref, stage)
        case ir.LiteralExpr():
            text = show(expr.value)
        case ir.Not():
            text = f"not {_text(expr.expr, stage, _TIGHTEST)}"
        case ir.And() | ir.Or():
            text = f" {expr.kind} ".join(_text(part, stage, binding) for part in expr.exprs)
        case ir.MethodCall():
            argument = _text(expr.args[0], stage, 0)
            text = f"{_text(expr.receiver, stage, binding)}.{expr.method}({argument})"
        case ir.Compare() | ir.BinOp():
            left, right = _text(expr.left, stage, binding), _text(expr.right, stage, binding + 1)
            text = f"{left} {_SIGNS[expr.op]} {right}"
    return f"({text})" if binding < around else text

"""Conditions on values that may be hidden, in Kleene's three-valued logic: None is "unknown"."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from tracemark._support.values import Json, JsonObject
from tracemark.errors import PolicyEvaluationError
from tracemark.explore.archives.scrubbing import HIDDEN, is_hidden
from tracemark.ir import models as ir
from tracemark.ir.catalog import CATALOG, acceptor
from tracemark.ir.queries import declared_outputs
from tracemark.reference.expressions import INPUTS, Compiler, Scope, locate
from tracemark.reference.paths import TEXT_PATHS, UnresolvedPathError

# The stand-in that a path starts with: the last `path-N` in it, or else an alias.
_STAND_IN = re.compile(rf".*{re.escape(HIDDEN)}/path-\d+|/\$[^/]+", re.DOTALL)


@dataclass(frozen=True)
class Conditions:
    """The conditions of one run. No `path-N` lies in one of the folders `alias_roots`."""

    workflow: ir.Workflow
    alias_roots: Sequence[str]
    is_unknown: Callable[[Json], bool] = is_hidden

    def holds(self, policy: ir.Policy, scope: Scope, args: JsonObject) -> bool | None:
        """Whether the condition of a `deny` policy holds for a call with `args`."""
        if policy.condition is None:
            return False
        compiler = self._compiler(policy)
        # An argument that is absent or mistyped is no more use than a hidden one.
        usable = {
            name: args[name] if name in args and acceptor(kind)(args[name]) else HIDDEN
            for name, kind in compiler.bound.values()
        }
        return self._truth(policy.condition, compiler, scope, usable)

    def compares_paths(self, policy: ir.Policy) -> bool:
        """Whether the file system has a say in the policy's condition."""
        calls = (part for part in _parts(policy.condition) if isinstance(part, ir.MethodCall))
        return any(self._compiler(policy).is_path(call.receiver) for call in calls)

    def guards_are_known(self, node: ir.Node, scope: Scope) -> bool:
        """Whether `scope` shows each value that the stage's transitions test."""
        guards = [step.guard for step in node.transitions]
        refs = (part.ref for part in _parts(guards) if isinstance(part, ir.RefExpr))
        return not any(self.is_unknown(scope[owner][name]) for owner, name in map(locate, refs))

    def _compiler(self, policy: ir.Policy) -> Compiler:
        types = {node.id: declared_outputs(node) for node in self.workflow.nodes}
        types[INPUTS] = {given.id: given.type for given in self.workflow.inputs}
        params = CATALOG.get(policy.trigger.capability, {})
        bound = {name: (arg.name, params[arg.name]) for name, arg in policy.trigger.bind.items()}
        return Compiler(types, bound)

    def _truth(
        self, expr: ir.Expr, compiler: Compiler, scope: Scope, args: JsonObject
    ) -> bool | None:
        match expr:
            case ir.Not():
                inner = self._truth(expr.expr, compiler, scope, args)
                return None if inner is None else not inner
            case ir.And() | ir.Or():
                decisive = expr.kind == "or"
                values = [self._truth(part, compiler, scope, args) for part in expr.exprs]
                return decisive if decisive in values else None if None in values else not decisive
            case ir.MethodCall() if compiler.is_path(expr.receiver):
                with suppress(UnresolvedPathError):
                    return self._path_truth(expr, compiler, scope, args)
                return None
        refs = (part.ref for part in _parts(expr) if isinstance(part, ir.RefExpr))
        if any(self.is_unknown(compiler.ref(ref)(scope, args)) for ref in refs):
            return None
        # A mistyped value that a runtime let through fails in the reference's operators.
        with suppress(PolicyEvaluationError, TypeError):
            return compiler.expr(expr)(scope, args) is True
        return None

    def _path_truth(
        self, call: ir.MethodCall, compiler: Compiler, scope: Scope, args: JsonObject
    ) -> bool | None:
        values = [compiler.expr(side)(scope, args) for side in (call.receiver, call.args[0])]
        if None in values:
            return False
        if HIDDEN in (written := list(map(str, values))):
            return None
        joined = [TEXT_PATHS.join(compiler.base(scope), path) for path in written]
        (left, right), starts = map(posixpath.normpath, joined), list(map(_start, joined))
        if None in starts:
            return None
        if starts[0] == starts[1]:
            return compiler.expr(call)(scope, args) is True
        # What follows rests on how the recorder treats the paths of calls.
        if any(isinstance(part, ir.OutputRef) for part in _parts(call)):
            return None
        if call.method != "contains":
            names = {posixpath.basename(left), posixpath.basename(right)}
            return False if len(names) == 2 and not {left, right} & set(starts) else None
        # The recorder saw this very path, and found it under no alias.
        is_unaliased = (
            written[1].startswith("/")
            and not isinstance(call.args[0], ir.LiteralExpr)
            and (starts[1] == "" or (starts[1] == right and HIDDEN in right))
        )
        is_aliased = any(TEXT_PATHS.contains(None, root, left) for root in self.alias_roots)
        return False if is_aliased and is_unaliased else None


def _start(path: str) -> str | None:
    """The stand-in that `path` stays under, "" if it has none, or None if it leaves it."""
    if not is_hidden(path):
        return ""
    found = _STAND_IN.match(path)
    return found[0] if found and TEXT_PATHS.contains(None, found[0], path) else None


def _parts(value: object) -> Iterator[ir.IrModel]:
    """Each piece of IR in `value`."""
    if isinstance(value, ir.IrModel):
        yield value
        value = list(value.by_key().values())
    for item in value if isinstance(value, list) else ():
        yield from _parts(item)

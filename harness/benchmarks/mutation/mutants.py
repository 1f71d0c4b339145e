"""Make the mutants of a module with mutmut's operators.

mutmut's own driver passes over constants and decorated classes, which hold much of the reference,
so its operators are applied here to all code that runs.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import cast

import libcst as cst
import libcst.matchers as m
from libcst.metadata import PositionProvider
from mutmut.mutation.mutators import mutation_operators

_DECLARATION = (
    m.Annotation()
    | m.Decorator()
    | m.AnnAssign(annotation=m.Annotation(m.Name("TypeAlias")))
    | m.Assign(value=m.Call(m.Name("TypeVar")))
    | m.Assign([m.AssignTarget(m.Name("__slots__") | m.Name("__all__"))])
)


@dataclass(frozen=True)
class Mutant:
    """A module with one change."""

    file: str
    source: str
    # Holds no line number, so that it outlasts edits elsewhere in the file.
    label: str = ""
    # Those of the statement that holds the change.
    lines: range = range(0)
    changes_a_string: bool = False


def mutants_of(path: Path, with_strings: bool) -> Iterator[Mutant]:
    """Each distinct mutant of the module at `path` that is valid Python."""
    source = path.read_text()
    wrapper = cst.MetadataWrapper(cst.parse_module(source))
    module, places = wrapper.module, wrapper.resolve(PositionProvider)
    seen = set()
    for top in module.body:
        # Rewriting one definition is far quicker than rewriting the module.
        original = module.code_for_node(top)
        for node, statement in _running_code(top, top):
            lines = range(places[statement].start.line, places[statement].end.line + 1)
            is_string = isinstance(node, cst.SimpleString)
            for changed in _changes(node) if with_strings or not is_string else ():
                code = module.code_for_node(cast(cst.CSTNode, top.deep_replace(node, changed)))
                if code != original and code not in seen and _is_python(code):
                    seen.add(code)
                    label = f"{path.name}: {_change(original, code)}"
                    yield Mutant(
                        path.name, source.replace(original, code, 1), label, lines, is_string
                    )


def _changes(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    for node_type, _, operator in mutation_operators:
        if isinstance(node, node_type):
            yield from operator(node)


def _running_code(
    node: cst.CSTNode, statement: cst.CSTNode
) -> Iterator[tuple[cst.CSTNode, cst.CSTNode]]:
    """Each node, with its nearest statement."""
    if not m.matches(node, _DECLARATION):
        statement = node if isinstance(node, cst.BaseStatement) else statement
        yield node, statement
        for child in node.children:
            yield from _running_code(child, statement)


def _is_python(source: str) -> bool:
    try:
        ast.parse(source)
    except SyntaxError:
        return False
    return True


def _change(source: str, mutated: str) -> str:
    """The first line that the mutant changes, or else the first that it drops."""
    before, after = source.splitlines(), mutated.splitlines()
    old, new = next((a, b) for a, b in zip_longest(before, after, fillvalue="") if a != b)
    return new.strip() if new.strip() and len(after) >= len(before) else f"(dropped) {old.strip()}"

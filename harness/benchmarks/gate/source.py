"""The statements and mutants of a Python or JavaScript module, found with tree-sitter."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import tree_sitter_javascript
import tree_sitter_python
from tree_sitter import Language, Node, Parser

_LANGUAGES = {".py": tree_sitter_python.language, ".js": tree_sitter_javascript.language}
_BLOCKS = {"module", "block", "program", "statement_block", "switch_case", "switch_default"}
# They run at import whatever a case does, and would flatter the coverage.
_DECLARATIONS = ("import", "export", "function_d", "generator_f", "class_d", "decorated", "future")
_OPERATORS = {
    "==": "!=",
    "!=": "==",
    "===": "!==",
    "!==": "===",
    "is": "is not",
    "is not": "is",
    "<": "<=",
    "<=": "<",
    ">": ">=",
    ">=": ">",
    "in": "not in",
    "not in": "in",
    "and": "or",
    "or": "and",
    "&&": "||",
    "||": "&&",
    "+": "-",
    "-": "+",
    "*": "/",
    "/": "*",
}
_EXPRESSIONS = {"comparison_operator", "boolean_operator", "binary_operator", "binary_expression"}
_CONSTANTS = {"True": "False", "False": "True", "true": "false", "false": "true"}
_ORDERS = {"<", "<=", ">", ">="}
_COMPARISONS = _ORDERS | {"==", "!=", "===", "!=="}
_NUMBERS = {"integer", "number"}
_BRANCHES = {"if_statement", "elif_clause"}
_JUMPS = {"raise_statement", "throw_statement", "break_statement", "continue_statement"}
_EFFECTS = {"call", "await", "augmented_assignment"}
_EFFECTS |= {f"{kind}_expression" for kind in (*_EFFECTS, "assignment", "update")}
_IMPURE = _EFFECTS - {"call", "call_expression"} | {"named_expression", "yield_expression"}


@dataclass(frozen=True)
class Mutant:
    """`module` with the bytes from `start` to `end` replaced."""

    module: str
    line: int
    start: int
    end: int
    replacement: str
    node: Node = field(compare=False)
    # The probe of the statement that holds it. None stands for a declaration.
    probe: str | None
    # It changes nothing in a run that reaches none of these.
    needs: frozenset[str]


class Module:
    """One file of a runtime. A probe, `NAME:OFFSET`, names one of its statements."""

    def __init__(self, file: Path) -> None:
        self.name, self.text, self._is_python = file.name, file.read_bytes(), file.suffix == ".py"
        root = Parser(Language(_LANGUAGES[file.suffix]())).parse(self.text).root_node
        self.nodes = list(_walk(root))
        self._statements = [node for node in self.nodes if self._is_statement(node)]
        #: The line on which each probe's statement starts.
        self.lines = {self._probe(node): node.start_point[0] + 1 for node in self._statements}

    def instrumented(self) -> bytes:
        """The module with a call of `reached(PROBE)` before each statement.

        The operands of a comparison pass through `operand(PROBE, IS_SECOND, VALUE)`, which reaches
        the probe unless they are numbers more than 1 apart.
        """
        wraps = []
        for node in self._statements:
            call = f'reached("{self._probe(node)}")'
            if self._is_python:
                wraps.append((node, f"{call}\n{' ' * node.start_point[1]}", ""))
            elif node.parent and node.parent.type in _BLOCKS:
                wraps.append((node, f"{call};", ""))
            else:
                wraps.append((node, f"{{{call};", "}"))
        for node in filter(_has_boundary, self.nodes):
            for place, side in enumerate(node.children[::2]):
                wraps.append((side, f'operand("{self._boundary(node)}",{place},', ")"))
        insertions = [(node.start_byte, n, head) for n, (node, head, _) in enumerate(wraps)]
        insertions += [(node.end_byte, -1 - n, tail) for n, (node, _, tail) in enumerate(wraps)]
        text = bytearray(self.text)
        for place, _, inserted in sorted(insertions, reverse=True):
            text[place:place] = inserted.encode()
        return bytes(text)

    def mutated(self, mutant: Mutant) -> bytes:
        """The module's text with `mutant` in it."""
        return self.text[: mutant.start] + mutant.replacement.encode() + self.text[mutant.end :]

    def mutants(self) -> Iterator[Mutant]:
        """Every mutant. Strings, which are mostly wording, and type annotations are left alone."""
        for node in self.nodes:
            for target, replacement in self._changes(node):
                probe = self.probe_of(node)
                needs = self._needs(node, target) or ({probe} if probe else set())
                span = target.start_point[0] + 1, target.start_byte, target.end_byte
                yield Mutant(self.name, *span, replacement, node, probe, frozenset(needs))

    def probe_of(self, node: Node) -> str | None:
        """The probe of the innermost statement that holds `node`."""
        owner = next(filter(self._is_statement, ancestors(node)), None)
        return self._probe(owner) if owner else None

    def probes_in(self, node: Node) -> set[str]:
        """The probes of the statements inside `node`."""
        return {self._probe(inner) for inner in _walk(node) if self._is_statement(inner)}

    def _needs(self, node: Node, target: Node) -> set[str]:
        """Probes that say more than that the statement was reached, where there are any."""
        if target.type in _ORDERS and _has_boundary(node):
            return {self._boundary(node)}
        if node.type in _NUMBERS and node.parent and _has_boundary(node.parent):
            return {self._boundary(node.parent)}
        # A condition that is made false, or stricter, matters only where it was true.
        while node.parent and (_is_disjunction(node) or node.type == "parenthesized_expression"):
            node = node.parent
        if node.type not in _BRANCHES:
            return set()
        condition, consequence = map(node.child_by_field_name, ("condition", "consequence"))
        if not condition or not consequence or any(n.type in _IMPURE for n in _walk(condition)):
            return set()
        return self.probes_in(consequence)

    def _changes(self, node: Node) -> Iterator[tuple[Node, str]]:
        text = (node.text or b"").decode()
        if node.type in _EXPRESSIONS:
            operators = (child for child in node.children if child.type in _OPERATORS)
            yield from (
                (o, _OPERATORS[o.type]) for o in operators if self._is_python or o.type != "in"
            )
        elif node.type in ("true", "false"):
            yield node, _CONSTANTS[text]
        elif node.type in _NUMBERS and text.isdigit():
            yield node, str(int(text) + 1)
        elif node.type in ("not_operator", "unary_expression") and node.children[0].type in (
            "not",
            "!",
        ):
            yield node.children[0], ""
        elif node.type in _BRANCHES:
            if condition := node.child_by_field_name("condition"):
                yield condition, "False" if self._is_python else "(false)"
        elif node.type in _JUMPS or (node.type == "expression_statement" and _has_effect(node)):
            yield node, "pass" if self._is_python else ";"

    def _is_statement(self, node: Node) -> bool:
        if not node.type.endswith(("_statement", "_declaration")):
            return False
        if node.type.startswith(_DECLARATIONS) or node.parent is None:
            return False
        if not self._is_python:
            holders = ("if_statement", "else_clause")
            return node.parent.type in (*_BLOCKS, *holders) or (
                node.parent.children[-1] == node
                and (node.parent.type in ("for_statement", "for_in_statement", "while_statement"))
            )
        is_docstring = node.type == "expression_statement" and node.children[0].type == "string"
        before = self.text[node.start_byte - node.start_point[1] : node.start_byte]
        return not is_docstring and not before.strip()

    def _probe(self, node: Node) -> str:
        return f"{self.name}:{node.start_byte}"

    def _boundary(self, comparison: Node) -> str:
        return f"{self.name}:{comparison.children[1].start_byte}"


def ancestors(node: Node | None) -> Iterator[Node]:
    """`node`, and all that hold it, from the inside."""
    while node:
        yield node
        node = node.parent


def _has_boundary(node: Node) -> bool:
    if node.type not in _EXPRESSIONS or node.child_count != 3:
        return False
    left, operator, right = (child.type for child in node.children)
    return operator in _ORDERS or (operator in _COMPARISONS and bool({left, right} & _NUMBERS))


def _is_disjunction(node: Node) -> bool:
    return node.type in _EXPRESSIONS and any(c.type in ("or", "||") for c in node.children)


def _has_effect(statement: Node) -> bool:
    expression = statement.children[0]
    # To remove the first assignment of a Python variable would only raise a NameError.
    stores = expression.type == "assignment" and expression.children[0].type != "identifier"
    return stores or expression.type in _EFFECTS


def _walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        if child.type != "type":
            yield from _walk(child)

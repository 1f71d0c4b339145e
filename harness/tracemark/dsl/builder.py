"""What each rule of the grammar builds. The parser calls these as it reduces."""

from typing import Any, NamedTuple

from lark import Token, Transformer

from tracemark._support.values import Json, JsonObject
from tracemark.dsl import syntax
from tracemark.dsl.literals import json_text_of, literal, number_of, prompt_of, text_of
from tracemark.dsl.syntax import MAX_NESTING, Expression, SourceFault, too_deep

_JSON_WORDS = {"true": True, "false": False, "null": None}


class _Nested(NamedTuple):
    value: Json
    depth: int = 0


def _operation(form: str, token: Token, *operands: Expression, levels: int = 1) -> Expression:
    depth = levels + max(operand.depth for operand in operands)
    if depth > MAX_NESTING:
        raise too_deep(token)
    return Expression(form, token, operands, depth)


def _once_each(pairs: list[tuple[Token, Any]], rule: str, noun: str) -> dict[Token, Any]:
    found = {}
    for key, value in pairs:
        if key in found:
            message = f"the {noun} {str(key)!r} is given twice"
            raise SourceFault(rule, message, key, "keep one of them")
        found[key] = value
    return found


class Builder(Transformer[Token, Any]):
    def workflow(self, parts: list[Any]) -> syntax.Workflow:
        name, inputs, *rest = parts
        policies = rest.pop(0) if rest and type(rest[0]) is list else []
        return syntax.Workflow(name, inputs or [], policies, rest)

    def inputs(self, fields: list[syntax.Field]) -> list[syntax.Field]:
        return fields

    def field(self, parts: list[Any]) -> syntax.Field:
        return syntax.Field(*parts)

    def policies(self, policies: list[syntax.Policy]) -> list[syntax.Policy]:
        return policies

    def before(self, signatures: list[syntax.Signature]) -> syntax.Policy:
        return syntax.Policy(signatures[0], signatures[1:], None)

    def deny(self, parts: list[Any]) -> syntax.Policy:
        return syntax.Policy(parts[0], [], parts[1])

    def signature(self, names: list[Token]) -> syntax.Signature:
        return syntax.Signature(names[0], names[1:])

    def stage(self, parts: list[Any]) -> syntax.Stage:
        annotation, name, *items = parts
        transitions = [item for item in items if type(item) is syntax.Transition]
        keyed = [item for item in items if type(item) is not syntax.Transition]
        keys: dict[Any, Any] = _once_each(keyed, "stages.keys-once", "stage key")
        return syntax.Stage(
            name, annotation, transitions=transitions, **{k.value: v for k, v in keys.items()}
        )

    def prompt(self, parts: list[Token]) -> tuple[Token, str]:
        return parts[0], prompt_of(parts[1])

    def reads(self, parts: list[Any]) -> tuple[Token, list[Any]]:
        return parts[0], parts[1:]

    outputs = requires = reads

    def read(self, parts: list[Any]) -> syntax.Read:
        return syntax.Read(*parts)

    def transition(self, parts: list[Any]) -> syntax.Transition:
        return syntax.Transition(parts[0], parts[1] if len(parts) == 3 else None, parts[-1])

    def exec(self, parts: list[Any]) -> tuple[Token, syntax.Exec]:
        keyword, capability, *arguments = parts
        args = _once_each(arguments, "exec.arguments-once", "argument")
        return keyword, syntax.Exec(capability, args)

    def text_argument(self, parts: list[Token]) -> tuple[Token, JsonObject]:
        name, text = parts
        return name, literal("string", text_of(text), text)

    def name_argument(self, parts: list[Token]) -> tuple[Token, JsonObject]:
        name, word, field = parts
        if field:
            return name, {"kind": "ref", "ref": output_ref(word, field)}
        if word in _JSON_WORDS:
            return name, literal("json", _JSON_WORDS[word], word)
        return name, {"kind": "ref", "ref": {"kind": "input", "name": word}}

    def json_argument(self, parts: list[Any]) -> tuple[Token, JsonObject]:
        name, nested = parts
        if nested.depth > MAX_NESTING:
            raise too_deep(name)
        return name, literal("json", nested.value, name)

    def json_string(self, parts: list[Token]) -> _Nested:
        return _Nested(json_text_of(parts[0]))

    def json_number(self, parts: list[Token]) -> _Nested:
        return _Nested(number_of(parts[0]))

    def json_word(self, parts: list[Token]) -> _Nested:
        return _Nested(_JSON_WORDS[parts[0]])

    def json_array(self, items: list[_Nested]) -> _Nested:
        depth = 1 + max((item.depth for item in items), default=0)
        return _Nested([item.value for item in items], depth)

    def member(self, parts: list[Any]) -> tuple[Token, _Nested]:
        key, nested = parts
        return key.update(value=json_text_of(key)), nested

    def json_object(self, pairs: list[tuple[Token, _Nested]]) -> _Nested:
        members = _once_each(pairs, "exec.json-keys-once", "key")
        values, depth = self.json_array(list(members.values()))
        return _Nested(dict(zip(map(str, members), values, strict=True)), depth)

    def disjunction(self, operands: list[Expression]) -> Expression:
        return _operation("or", operands[0].token, *operands, levels=2)

    def conjunction(self, operands: list[Expression]) -> Expression:
        return _operation("and", operands[0].token, *operands, levels=2)

    def negation(self, parts: list[Any]) -> Expression:
        return _operation("not", *parts)

    def comparison(self, parts: list[Any]) -> Expression:
        return _operation("compare", parts[1], parts[0], parts[2])

    def arithmetic(self, parts: list[Any]) -> Expression:
        return _operation("binop", parts[1], parts[0], parts[2])

    def signs(self, parts: list[Token | None]) -> Token | None:
        """Two signs in a row cancel."""
        return None if parts[1] else parts[0]

    def signed(self, parts: list[Any]) -> Expression:
        """The IR has no negation: `-x` is `0 - x`."""
        sign: Token | None = parts[0]
        operand: Expression = parts[1]
        if sign is None:
            return operand
        return _operation("binop", sign, Expression("atom", sign.update("NUMBER", "0")), operand)

    def call(self, parts: list[Any]) -> Expression:
        return _operation("call", parts[1], self.atom(parts), *parts[2:])

    def membership(self, parts: list[Any]) -> Expression:
        return _operation("in", parts[0], self.atom(parts), *parts[1:])

    def stage_output(self, parts: list[Token]) -> Expression:
        return Expression("output", parts[0], (Expression("atom", parts[1]),))

    def atom(self, parts: list[Token]) -> Expression:
        return Expression("atom", parts[0])


def output_ref(stage: str, field: str) -> JsonObject:
    return {"kind": "node_output", "node": stage, "field": field}

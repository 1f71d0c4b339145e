"""The grammar of conditions: a function for each level of precedence, from the loosest.

`parentheses` counts those that are open, which bounds the recursion.
"""

from tracemark.dsl.lexer import COMPARATOR, NOT, NUMBER, STRING, Tokens
from tracemark.dsl.syntax import MAX_NESTING, Expression, Form, in_place_of, too_deep

_JUNCTIONS = ("and", "or")


def parse_condition(tokens: Tokens, parentheses: int = 0) -> Expression:
    """A condition of a policy or a transition. Raises `SourceFault`."""
    first = _negation(tokens, parentheses)
    alternatives = [[first]]
    if not (word := tokens.choose(_JUNCTIONS)):
        return first
    while word:
        if word == "or":
            alternatives.append([])
        alternatives[-1].append(_negation(tokens, parentheses))
        word = tokens.choose(_JUNCTIONS)
    return _joined("or", [_joined("and", operands) for operands in alternatives])


def _joined(form: Form, operands: list[Expression]) -> Expression:
    if len(operands) == 1:
        return operands[0]
    return _operation(form, operands[0].token, *operands, levels=2)


def _operation(form: Form, token: str, *operands: Expression, levels: int = 1) -> Expression:
    depth = levels + max([operand.depth for operand in operands])
    if depth > MAX_NESTING:
        raise too_deep(token)
    return Expression(form, token, operands, depth)


def _negation(tokens: Tokens, parentheses: int) -> Expression:
    negations = []
    while word := tokens.match(NOT):
        negations.append(word)
    result = _sum(tokens, parentheses)
    if operator := tokens.match(COMPARATOR):
        result = _operation("compare", operator, result, _sum(tokens, parentheses))
    while negations:
        result = _operation("not", negations.pop(), result)
    return result


def _sum(tokens: Tokens, parentheses: int) -> Expression:
    result = _product(tokens, parentheses)
    while operator := tokens.choose(("+", "-")):
        result = _operation("binop", operator, result, _product(tokens, parentheses))
    return result


def _product(tokens: Tokens, parentheses: int) -> Expression:
    result = _signed(tokens, parentheses)
    while operator := tokens.choose(("*", "/")):
        result = _operation("binop", operator, result, _signed(tokens, parentheses))
    return result


def _signed(tokens: Tokens, parentheses: int) -> Expression:
    signs = []
    while sign := tokens.accept("-"):
        signs.append(sign)
        if len(signs) > MAX_NESTING:
            raise too_deep(sign)
    if opening := tokens.accept("("):
        if parentheses == MAX_NESTING:
            raise too_deep(opening)
        result = parse_condition(tokens, parentheses + 1)
        tokens.expect(")")
    else:
        result = _primary(tokens)
    # Two signs cancel. The IR has no negation, so `-x` is `0 - x`.
    if len(signs) % 2 == 0:
        return result
    return _operation("binop", signs[0], Expression("number", in_place_of(signs[0], "0")), result)


def _primary(tokens: Tokens) -> Expression:
    if number := tokens.match(NUMBER):
        return Expression("number", number)
    name = Expression("name", tokens.name())
    if tokens.accept("in"):
        tokens.expect("[")
        return _operation("in", name.token, name, *_values(tokens, "]"))
    if not tokens.accept("."):
        return name
    member = tokens.name()
    if not tokens.accept("("):
        return Expression("output", name.token, (Expression("name", member),))
    return _operation("call", member, name, *(() if tokens.accept(")") else _values(tokens, ")")))


def _values(tokens: Tokens, end: str) -> list[Expression]:
    values: list[Expression] = []
    while not values or tokens.accept(","):
        if text := tokens.match(STRING):
            values.append(Expression("string", text))
        elif number := tokens.match(NUMBER):
            values.append(Expression("number", number))
        else:
            values.append(Expression("name", tokens.name()))
    tokens.expect(end)
    return values

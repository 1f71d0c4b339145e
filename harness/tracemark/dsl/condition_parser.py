"""The grammar of conditions: a function for each group of operators, from the loosest.

`parentheses` counts those that are open, which bounds the recursion.
"""

from tracemark.dsl.lexer import COMPARATOR, NAME, NOT, NUMBER, STRING, Tokens
from tracemark.dsl.syntax import MAX_NESTING, Expression, Form, in_place_of, too_deep

_JUNCTIONS = ("and", "or")
_ARITHMETIC = ("+", "-", "*", "/")


def parse_condition(tokens: Tokens, parentheses: int = 0) -> Expression:
    """A condition of a policy or a transition. Raises `SourceFault`."""
    first = _negation(tokens, parentheses)
    if not (word := tokens.choose(_JUNCTIONS)):
        return first
    alternatives = [[first]]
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
    deepest = 0
    for operand in operands:
        if operand.depth > deepest:
            deepest = operand.depth
    if deepest + levels > MAX_NESTING:
        raise too_deep(token)
    return Expression(form, token, operands, deepest + levels)


def _negation(tokens: Tokens, parentheses: int) -> Expression:
    negations = []
    while word := tokens.match(NOT):
        negations.append(word)
    result = _arithmetic(tokens, parentheses)
    if operator := tokens.match(COMPARATOR):
        result = _operation("compare", operator, result, _arithmetic(tokens, parentheses))
    while negations:
        result = _operation("not", negations.pop(), result)
    return result


def _arithmetic(tokens: Tokens, parentheses: int) -> Expression:
    term = _operand(tokens, parentheses)
    # The `+` or `-` that waits for the end of `term`, and what stands on its left.
    waiting: tuple[str, Expression] | None = None
    while operator := tokens.choose(_ARITHMETIC):
        if operator in ("*", "/"):
            term = _operation("binop", operator, term, _operand(tokens, parentheses))
        else:
            waiting = operator, _operation("binop", *waiting, term) if waiting else term
            term = _operand(tokens, parentheses)
    return _operation("binop", *waiting, term) if waiting else term


def _operand(tokens: Tokens, parentheses: int) -> Expression:
    if name := tokens.match(NAME):
        return _named(tokens, Expression("name", name))
    if number := tokens.match(NUMBER):
        return Expression("number", number)
    if sign := tokens.accept("-"):
        return _signed(tokens, sign, parentheses)
    if not (opening := tokens.accept("(")):
        raise tokens.fault()
    if parentheses == MAX_NESTING:
        raise too_deep(opening)
    result = parse_condition(tokens, parentheses + 1)
    tokens.expect(")")
    return result


def _signed(tokens: Tokens, first: str, parentheses: int) -> Expression:
    signs = 1
    while sign := tokens.accept("-"):
        signs += 1
        if signs > MAX_NESTING:
            raise too_deep(sign)
    result = _operand(tokens, parentheses)
    # Two signs cancel. The IR has no negation, so `-x` is `0 - x`.
    if signs % 2 == 0:
        return result
    return _operation("binop", first, Expression("number", in_place_of(first, "0")), result)


def _named(tokens: Tokens, name: Expression) -> Expression:
    if not (word := tokens.choose(("in", "."))):
        return name
    if word == "in":
        tokens.expect("[")
        return _operation("in", name.token, name, *_values(tokens, "]"))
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

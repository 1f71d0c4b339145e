"""Formulas as z3 terms.

`Opaque` and `Rounded` allow all that the reference can do, and more: what they refute is refuted.
`Exact` and `Doubles` only propose values, which the reference's operators must then confirm.
"""

import json
import operator
import posixpath
import re
import struct
import sys
from collections.abc import Callable
from fractions import Fraction
from itertools import combinations
from typing import Any, TypeAlias

import z3

from tracemark._support.values import MAX_EXACT_INTEGER, Json
from tracemark.explore.symbolic.terms import ARITHMETIC, BOUND, NO_BASE, Operand, Term, Variable

# z3 has no type annotations.
Z3: TypeAlias = Any

_APPLY = dict(
    zip(ARITHMETIC, (operator.add, operator.sub, operator.mul, operator.truediv), strict=True)
)
_LAST_Z3_CHARACTER = "\U0002ffff"
# Bounds that are safe for doubles, and short enough to keep the solver quick.
_RELATIVE_ERROR, _TINY, _HUGE = Fraction(1, 10**15), Fraction(1, 10**60), 10**60
_MAX_ANCHORS = 16


class Opaque:
    """Knows nothing of arithmetic, but that the same term has the same value.

    `facts` gathers what must be asserted beside the encoded formulas. A path is encoded as its
    resolved form with a final slash, so that "lies in" is "starts with". One that starts N levels
    above the working directory begins with `N:`.
    """

    def __init__(self, context: Z3) -> None:
        self.context = context
        self.facts: list[Z3] = []
        self.symbols: dict[tuple[str, object], Z3] = {}
        self._encoded: dict[tuple[str, object], Z3] = {}
        self.is_linear = True
        self.has_strings = self.has_quantifier = False

    def symbol(self, role: str, key: object, make: Z3) -> Z3:
        """The one z3 constant that stands for `key` in `role`."""
        if (role, key) not in self.symbols:
            self.symbols[role, key] = make(f"x{len(self.symbols)}", self.context)
        return self.symbols[role, key]

    def formula(self, formula: Any) -> Z3:
        """The encoding of a formula."""
        return self._once("formula", self._formula, formula)

    def _once(self, role: str, encode: Callable[..., Z3], *key: object) -> Z3:
        """z3's terms are slow to build, and a path's facts are to be stated once."""
        if (role, key) not in self._encoded:
            self._encoded[role, key] = encode(*key)
        return self._encoded[role, key]

    def _formula(self, formula: Any) -> Z3:
        op, args = formula
        match op:
            case "and" | "or":
                return (z3.And if op == "and" else z3.Or)(*map(self.formula, args), self.context)
            case "not":
                return z3.Not(self.formula(args[0]))
            case "lt":
                return self.less(*map(self.number, args))
            case "eq":
                return self.string(args[0]) == self.string(args[1])
            case "contains":
                return z3.Contains(*map(self.string, args))
            case "starts_with":
                return z3.PrefixOf(self.string(args[1]), self.string(args[0]))
            case "same" | "within":
                a, b = (self._once("path", self.path, args[0], side) for side in args[1:])
                return a == b if op == "same" else z3.PrefixOf(a, b)
            case "present" | "true" | "text":
                return self.symbol(op, args[0], z3.Bool)
        return self.other(formula)

    def other(self, atom: Term) -> Z3:
        """An atom that the encodings treat differently."""
        if atom.op != "unresolved":
            return self.symbol("atom", atom, z3.Bool)
        a, b = (self._start(atom.args[0], side) for side in atom.args[1:])
        if atom.args[0] is NO_BASE and any(map(_is_relative, atom.args[1:])):
            return z3.BoolVal(True, self.context)
        return z3.Or(a < 0, a != b)

    def _start(self, base: Operand, path: Operand) -> Z3:
        """Where a path starts: 0 at the root, and below 0 if the reference refuses it."""
        if _is_absolute(path):
            return self.real(0)
        # A path below the base starts where the base does, and is refused if the base is.
        return self.symbol("start", (base, base if _is_below(path) else path), z3.Real)

    def less(self, a: Z3, b: Z3) -> Z3:
        """`a < b`."""
        return a < b

    def number(self, operand: Any) -> Z3:
        """The encoding of a number."""
        if isinstance(operand, Variable):
            return self.symbol("number", operand, z3.Real)
        if isinstance(operand, Term) and operand.op != "literal":
            return self.arithmetic(operand)
        return self.constant(json.loads(operand.args[0]) if isinstance(operand, Term) else operand)  # type: ignore[arg-type]

    def constant(self, number: float) -> Z3:
        """Past 2^53, the reference takes a double for its shortest spelling."""
        return self.real(Fraction(number if abs(number) <= MAX_EXACT_INTEGER else repr(number)))

    def real(self, number: Fraction | int) -> Z3:
        """A rational constant."""
        return z3.RealVal(str(number), self.context)

    def arithmetic(self, operation: Term) -> Z3:
        """The result of an operation."""
        return self.symbol("number", operation, z3.Real)

    def exactly(self, operation: Term) -> tuple[Z3, Z3, Z3]:
        """The operands of an operation, and its result over the reals."""
        a, b = map(self.number, operation.args)
        if operation.op in ("mul", "div") and not z3.is_rational_value(b):
            self.is_linear &= operation.op == "mul" and z3.is_rational_value(a)
        return a, b, _APPLY[operation.op](a, b)

    def string(self, operand: Any) -> Z3:
        """The encoding of a string."""
        self.has_strings = True
        if isinstance(operand, Term) and operand.op == "concat":
            return z3.Concat(*map(self.string, operand.args))
        if isinstance(operand, str) and max(operand, default="") <= _LAST_Z3_CHARACTER:
            return z3.StringVal(operand.replace("\\", r"\u{5c}"), self.context)
        return self.symbol("string", operand, z3.String)

    def path(self, base: Operand, operand: Operand) -> Z3:
        """The encoding of a path. A variable's is independent of its encoding as a string."""
        self.has_strings = True
        if isinstance(operand, str) and _is_absolute(operand):
            return self.string(_with_slash(operand))
        path = self.symbol("path", (base, operand), z3.String)
        if _is_below(operand) and isinstance(base, Variable):
            start, rest = self._once("path", self.path, base, base), _with_slash(f"/{operand}")[1:]
            # A relative base does not lie under itself.
            is_base = z3.And(start == self.string(f"0:{rest}"), path == start)
            self.facts.append(z3.Or(path == z3.Concat(start, self.string(rest)), is_base))
        return path


def _is_absolute(path: Operand) -> bool:
    return isinstance(path, str) and path.startswith("/") and "\0" not in path


def _is_relative(path: Operand) -> bool:
    return isinstance(path, str) and not path.startswith("/")


def _is_below(path: Operand) -> bool:
    """Whether `path` is a constant that stays within the base."""
    return _is_relative(path) and not any(text in str(path) for text in ("..", "~", "\0"))


def _with_slash(absolute: str) -> str:
    return "".join(f"/{name}" for name in posixpath.normpath(absolute).split("/") if name) + "/"


class Rounded(Opaque):
    """Each result lies near the exact one, by facts that hold for all of `reference.numbers`.

    Infinity counts as a real that is far larger than any other, so near `_HUGE` little is known.
    A result that the reference cannot compute is taken to be the exact one, which no formula reads.
    """

    def __init__(self, context: Z3) -> None:
        super().__init__(context)
        # Of each operation: the result, the exact result, and whether plain rounding applies.
        self._results: dict[Term, tuple[Z3, Z3, Z3]] = {}
        self._anchors: dict[Operand, Z3] = {}

    def number(self, operand: Any) -> Z3:
        self._anchors[operand] = number = super().number(operand)
        return number

    def other(self, atom: Term) -> Z3:
        encoded = super().other(atom)
        operation = atom.args[0]
        if atom.op == "nan" and isinstance(operation, Term):
            # Any other cause, such as a zero divisor, has an atom of its own beside this one.
            a, b = map(self.number, operation.args)
            huge = z3.Or(z3.Abs(a) >= _HUGE, z3.Abs(b) >= _HUGE)
            self.facts.append(z3.Implies(encoded, huge))
        return encoded

    def arithmetic(self, operation: Term) -> Z3:
        result = super().arithmetic(operation)
        if operation in self._results:
            return result
        a, b, exact = self.exactly(operation)
        tiny, relative = self.real(_TINY), self.real(_RELATIVE_ERROR)
        facts = [z3.Implies(exact >= 0, result >= 0), z3.Implies(exact <= 0, result <= 0)]
        if operation.op in ("add", "sub"):
            addend = b if operation.op == "add" else -b
            for x, y in ((a, addend), (addend, a)):
                facts += [z3.Implies(y >= 0, result >= x), z3.Implies(y <= 0, result <= x)]
            if not any(isinstance(operand, Term) for operand in operation.args):
                facts.append(z3.Implies(result == 0, exact == 0))
            facts.append(_near(result, exact, relative * (z3.Abs(a) + z3.Abs(b)) + tiny))
        else:
            # Beside a large integer, a subnormal stands for a spelling that is far off.
            normal = z3.And(z3.Abs(a) >= tiny, z3.Abs(b) >= tiny)
            facts.append(z3.Implies(normal, _near(result, exact, relative * z3.Abs(exact) + tiny)))
        plain = z3.And(_is_small(a), _is_small(b))
        defined = b != 0 if operation.op == "div" else z3.BoolVal(True, self.context)
        self.facts.append(z3.Implies(defined, z3.And(facts)))
        self._results[operation] = result, exact, z3.And(defined, plain)
        return result

    def add_order(self) -> None:
        """Add that rounding keeps order, and passes no double. Call it after the formulas."""
        results = list(self._results.values())[:_MAX_ANCHORS]
        for result, exact, plain in results:
            for anchor in list(self._anchors.values())[:_MAX_ANCHORS]:
                keeps = _keeps_order(exact, anchor, result, anchor)
                self.facts.append(z3.Implies(z3.And(plain, _is_small(anchor)), keeps))
        for (result, exact, plain), (other, its_exact, is_plain) in combinations(results, 2):
            applies = z3.And(plain, is_plain, _is_small(exact), _is_small(its_exact))
            self.facts.append(z3.Implies(applies, _keeps_order(exact, its_exact, result, other)))


def _is_small(number: Z3) -> Z3:
    return z3.And(number <= MAX_EXACT_INTEGER, number >= -MAX_EXACT_INTEGER)


def _keeps_order(a: Z3, b: Z3, rounded_a: Z3, rounded_b: Z3) -> Z3:
    return z3.And(
        z3.Implies(a <= b, rounded_a <= rounded_b), z3.Implies(a >= b, rounded_a >= rounded_b)
    )


def _near(result: Z3, exact: Z3, error: Z3) -> Z3:
    low, high = exact - error, exact + error
    return z3.And(
        z3.Or(result >= low, result >= _HUGE, low <= -_HUGE),
        z3.Or(result <= high, result <= -_HUGE, high >= _HUGE),
    )


class Exact(Opaque):
    """Numbers are reals, nothing overflows, and each path is absolute and plain."""

    def __init__(self, context: Z3) -> None:
        super().__init__(context)
        self._compared: list[tuple[Z3, Z3]] = []

    def less(self, a: Z3, b: Z3) -> Z3:
        self._compared.append((a, b))
        return a < b

    def margins(self) -> list[Z3]:
        """No comparison is so close that rounding would change it."""
        gap = self.real(Fraction(1, 10**12))
        return [z3.Abs(a - b) > gap * (z3.Abs(a) + z3.Abs(b)) for a, b in self._compared]

    def whole_numbers(self) -> list[Z3]:
        """Each variable is a small integer, with which most arithmetic is exact."""
        numbers = (symbol for (role, _), symbol in self.symbols.items() if role == "number")
        return [z3.And(z3.IsInt(number), _is_small(number)) for number in numbers]

    def constant(self, number: float) -> Z3:
        return self.real(Fraction(repr(number)))

    def arithmetic(self, operation: Term) -> Z3:
        return self.exactly(operation)[2]

    def other(self, atom: Term) -> Z3:
        if atom.op == "identical":
            return super().other(atom)
        if atom.op != "never":
            return z3.BoolVal(False, self.context)
        self.has_quantifier = True
        body = z3.Not(self.formula(atom.args[0]))
        bound = [
            symbol
            for (_, key), symbol in self.symbols.items()
            if isinstance(key, Variable) and key.version == BOUND
        ]
        return z3.ForAll(bound, body) if bound else body

    def path(self, base: Operand, operand: Operand) -> Z3:
        if isinstance(operand, str):
            if not _is_relative(operand) or not isinstance(base, str | Variable):
                return self.string(_with_slash(f"/{operand}"))
            if isinstance(base, str):
                return self.string(_with_slash(f"/{base}/{operand}"))
            return z3.Concat(
                self._once("path", self.path, base, base),
                self.string(_with_slash(f"/{operand}")[1:]),
            )
        text, slash, dot = self.string(operand), self.string("/"), z3.Re(self.string("."))
        plain = z3.Union(z3.Range(" ", "-", self.context), z3.Range("0", "~", self.context))
        name = z3.Concat(z3.Re(slash), z3.Option(dot), plain, z3.Star(z3.Union(plain, dot)))
        self.facts.append(z3.InRe(text, z3.Plus(name)))
        return z3.Concat(text, slash)

    def read(self, model: Z3, variable: Variable) -> Json:
        """The value that `model` gives `variable`. Raises `KeyError` if it may have any."""
        found = {
            role: model.eval(self.symbols[role, variable], model_completion=True)
            for role in ("present", "true", "text", "number", "string")
            if (role, variable) in self.symbols
        }
        if "present" in found and z3.is_false(found["present"]):
            return None
        if "text" in found and z3.is_false(found["text"]):
            return {}
        if "true" in found:
            return bool(z3.is_true(found["true"]))
        if "number" in found:
            number = self.read_number(model, found["number"])
            return int(number) if number.is_integer() and abs(number) < 2**53 else number
        text = found["string"].as_string()
        return re.sub(r"\\u\{([0-9a-f]+)\}", lambda match: chr(int(match[1], 16)), text)

    def read_number(self, model: Z3, value: Z3) -> float:
        """The double nearest to a model's value."""
        exact = (value.approx(30) if z3.is_algebraic_value(value) else value).as_fraction()
        return float(max(-sys.float_info.max, min(sys.float_info.max, exact)))


class Doubles(Exact):
    """Numbers are IEEE doubles, bit for bit. It finds what only rounding allows, and is slow."""

    def number(self, operand: Any) -> Z3:
        if not isinstance(operand, Variable):
            return super().number(operand)
        number = self.symbol("number", operand, lambda name, c: z3.FP(name, z3.Float64(c), c))
        self.facts += [z3.Not(test(number, self.context)) for test in (z3.fpIsNaN, z3.fpIsInf)]
        return number

    def constant(self, number: float) -> Z3:
        (bits,) = struct.unpack("<Q", struct.pack("<d", number))
        pattern = z3.BitVecVal(bits, 64, self.context)
        return z3.fpBVToFP(pattern, z3.Float64(self.context), self.context)

    def less(self, a: Z3, b: Z3) -> Z3:
        return z3.fpLT(a, b, self.context)

    def arithmetic(self, operation: Term) -> Z3:
        apply = getattr(z3, f"fp{operation.op.title()}")
        return apply(z3.RNE(self.context), *map(self.number, operation.args), self.context)

    def other(self, atom: Term) -> Z3:
        if atom.op == "nan":
            return z3.fpIsNaN(self.number(atom.args[0]), self.context)
        return super().other(atom)

    def read_number(self, model: Z3, value: Z3) -> float:
        bits = model.eval(z3.fpToIEEEBV(value, self.context)).as_long()
        return float(struct.unpack("<d", struct.pack("<Q", bits))[0])

"""Well-typed conditions, as source text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hypothesis import strategies as st

from tracemark.explore.strategies.values import NUMBERS, PATHS, TEXTS, pick
from tracemark.ir.expressions import METHODS


@dataclass(frozen=True)
class Conditions:
    """`names` maps what a condition may mention to its type. Only a policy has `methods`."""

    draw: st.DrawFn
    names: Mapping[str, str]
    methods: bool = False
    texts: Sequence[str] = TEXTS
    numbers: Sequence[float] = NUMBERS

    def condition(self, depth: int = 2) -> str:
        """A bool expression, nested at most `depth` levels deep."""
        forms = ["name"] * bool(self._named("bool"))
        forms += ["method", "method", "in"] * bool(self.methods and self._named("string", "path"))
        forms += ["compare"] + ["not", "and", "or"] * bool(depth)
        match form := self._pick(forms):
            case "name":
                return self._pick(self._named("bool"))
            case "compare":
                sign = self._pick((">", ">=", "<", "<="))
                return f"{self._number(depth)} {sign} {self._number(0)}"
            case "method" | "in":
                return self._call(form)
            case "not":
                return f"not {self._grouped(self.condition(depth - 1))}"
        return f" {form} ".join(self._grouped(self.condition(depth - 1)) for _ in range(2))

    def _number(self, depth: int) -> str:
        form = self._pick(["name"] * 3 + ["literal"] + ["minus", *"+-*/"] * bool(depth))
        if form == "name" and (names := self._named("number")):
            return self._pick(names)
        if form in ("name", "literal"):
            return str(pick(self.draw, self.numbers))
        if form == "minus":
            return f"-{self._grouped(self._number(depth - 1))}"
        return f" {form} ".join(self._grouped(self._number(depth - 1)) for _ in range(2))

    def _call(self, form: str) -> str:
        receiver = self._pick(self._named("string", "path"))
        kind = self.names[receiver]
        literals = [f'"{text}"' for text in (PATHS if kind == "path" else self.texts)]
        operands = literals + [name for name in self._named(kind) if name != receiver]
        if form == "in":
            options = self.draw(st.lists(st.sampled_from(operands), min_size=1, max_size=2))
            return f"{receiver} in [{', '.join(options)}]"
        method = self._pick([name for name, receivers in METHODS.items() if kind in receivers])
        return f"{receiver}.{method}({self._pick(operands)})"

    def _grouped(self, text: str) -> str:
        """Without brackets the types still hold, and precedence decides the meaning."""
        return f"({text})" if " " in text and self.draw(st.booleans()) else text

    def _named(self, *kinds: str) -> list[str]:
        return [name for name, kind in self.names.items() if kind.removesuffix("?") in kinds]

    def _pick(self, options: Sequence[str]) -> str:
        return pick(self.draw, options)

"""Cells in the language that every cell VM has, without Tracemark's additions. All of them end."""

import re
from collections.abc import Collection

from hypothesis import strategies as st

from tracemark._support.values import JsonObject
from tracemark.explore.strategies.drafts import Draft
from tracemark.explore.strategies.values import pick, values_of
from tracemark.kinds.loading import parse_case
from tracemark.protocol.events import CellCompleted
from tracemark.runner import run_case

# A capital stands for an expression: Number, String, Bool, Array, Object, or any Value.
_FORMS = {
    "N": "(N + N)|(N - N)|(N * N)|(N / N)|(N % N)|N + N * N|(-N)|len(A)|len(S)|len(O)|abs(N)"
    "|floor(N)|min(N, N)|max(N, N)|max([N, N])|num(str(N))|num(B)",
    "S": "(S + V)|str(V)|upper(S)|lower(S)|join(A, S)|slice(S, N)|slice(S, N, N)",
    "B": "(N < N)|(N >= N)|(S < S)|(V == V)|(V != V)|!V|(B && B)|(B or B)|contains(A, V)"
    "|contains(S, S)|contains(O, S)",
    "A": "[V, V]|(A + A)|push(A, V)|keys(O)|range(len(S))|split(S, S)|sort([N, N])|sort([S, S])"
    "|slice(A, N, N)",
    "O": '{k: V}|{"b": V, "B": V, "10": V}|{k: V, k: V}',
    "V": "N|S|B|A|O|[V, V][1]|O.k|O[S]|get(A, N, V)|get(O, S)|self.f|self.m(V)|v",
}
_LEAVES = {
    "N": ("1", "n", "0", "2", "0.5", "10"),
    "S": ('"a"', "s", '""', '"a,b"', '"a\\n\\"b"'),
    "B": ("true", "false"),
    "A": ("[]", "a", "[1, 2]"),
    "O": ("{}", "o"),
    "V": ("1", "null", '"a"', "a", "o"),
}
_STATEMENTS = (
    "n = N;",
    "s = S;",
    "let a = A;",
    "o[S] = V;",
    "print(V, V);",
    "if (V) {\n  n = N;\n} else {\n  s = S;\n}",
    "for (i in A) {\n  print(i, V);\n}",
    "for (i in O) {\n  s = s + i;\n}",
    "let j = 0;\nwhile (j < 3) {\n  j = j + 1;\n  n = N;\n}",
)
_ENDINGS = ("V", "return V", "return_result(V)", "[n, s, a, o]")
# Each twist adds forms, and the last statement uses one of them.
_TWISTED = {
    "cell: any index": "A[N]|S[N]|[V, V][-1]|[V, V][0.5]",
    "cell: any range": "range(N)|range(N, 5)|range(-1)",
    "cell: extreme numbers": 'num("1e308") * 10|num("nan")|str(num("1e21"))|str(1 / 10000000)|-0',
    "cell: text beyond ASCII": 'len("é😀")|upper("ßǆ")|split("é😀", "")|"😀"[0]'
    '|sort(["😀", "\uffee"])',
    "cell: mistyped operands": "V - V|V < V|-V|len(V)|upper(V)|keys(V)|sort(A)|min(A)|num(V)|V.k",
    "cell: argument counts": "len()|len(A, V)|push(A)|get(A)|str()|slice(A)|abs(N, N)|min()",
    "cell: unknown names": "z|z(V)|self.z|self.z()",
    "cell: hostile host values": "v|self.f|self.m(v)|str(self.f)|len(self.m())",
}
CELL_TWISTS = tuple(_TWISTED)
_SLOT = re.compile(r'(?<![\w"])[NSBAOV](?![\w"])')
_START = 'let n = 1;\nlet s = "a";\nlet a = [1, 2];\nlet o = {k: 1};'


@st.composite
def cell_drafts(draw: st.DrawFn, features: Collection[str], twists: Collection[str]) -> Draft:
    """One or two cells, expanded at random from the grammar above to a depth of three."""

    def expand(form: str, depth: int) -> str:
        def fill(slot: re.Match[str]) -> str:
            if depth == 0 or not draw(st.booleans()):
                return pick(draw, _LEAVES[slot[0]])
            return expand(pick(draw, _FORMS[slot[0]].split("|")), depth - 1)

        return _SLOT.sub(fill, form.replace(" or ", " || "))

    endings = [form for twist in twists for form in _TWISTED[twist].split("|")] or list(_ENDINGS)
    cells = []
    for _ in range(draw(st.integers(1, 2))):
        forms = draw(st.lists(st.sampled_from(_STATEMENTS), max_size=2))
        cells.append("\n".join(expand(f, 3) for f in [*forms, pick(draw, endings)]))
    cells[0] = f"{_START}\n{cells[0]}"
    host = values_of("json", hostile="cell: hostile host values" in twists)
    return {
        "cells": cells,
        "variables": {"v": draw(host)},
        "fields": {"f": draw(host)},
        "tools": {"m": {"always": draw(host)}},
    }


def realize_cells(draft: Draft) -> JsonObject | None:
    """The case, or None if the draft holds no cell or one that the reference cannot parse."""
    if not draft.get("cells"):
        return None
    given: JsonObject = {
        "name": "generated",
        "cells": draft["cells"],
        "variables": draft.get("variables"),
        "fields": draft.get("fields"),
        "tools": draft.get("tools"),
    }
    case: JsonObject = {key: value for key, value in given.items() if value}
    probe: JsonObject = case | {
        "cells": [{"code": code, "kind": "result"} for code in draft["cells"]]
    }
    events = run_case(parse_case(probe)).events
    outcomes = [event for event in events if event["kind"] == "cell_completed"]
    if any(outcome.get("message", "").startswith("syntax error") for outcome in outcomes):
        return None
    cells = [
        _expected(code, outcome) for code, outcome in zip(draft["cells"], outcomes, strict=True)
    ]
    return case | {"cells": cells}


def _expected(code: str, outcome: CellCompleted) -> JsonObject:
    cell: JsonObject = {"code": code, "kind": outcome["outcome"]}
    if "value" in outcome:
        cell["value"] = outcome["value"]
    if "prints" in outcome:
        cell["prints"] = outcome["prints"]
    return cell

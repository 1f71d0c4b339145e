"""The benchmark's programs, their data and the values that they must give."""

import ast
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from tracemark._support.values import Json, JsonObject

_random = random.Random(7)
_WORDS = ["".join(_random.choices("etaoinshrdlucm", k=_random.randint(2, 11))) for _ in range(400)]
ORDERS: list[JsonObject] = [
    {
        "id": f"order-{number:05}",
        "customer": _random.choice(_WORDS[:50]),
        "cents": _random.randint(100, 50000),
        "days": _random.randint(0, 60),
        "delivered": _random.random() < 0.8,
        "tags": _random.sample(_WORDS[:12], 2),
    }
    for number in range(2000)
]
_INPUTS: dict[str, Json] = {
    "sentence": " ".join(_random.choices(_WORDS, k=400)),
    "essay": " ".join(_random.choices(_WORDS, k=8000)),
    "numbers": [_random.randrange(10**7) for _ in range(20000)],
    "readings": [_random.randrange(1000) for _ in range(200000)],
    "table": "\n".join(f"{o['id']},{o['customer']},{o['cents']}" for o in ORDERS),
}


class Host:
    def orders(self) -> Json:
        return ORDERS

    def score(self, number: int) -> int:
        return number % 7


FUNCTIONS = {"orders": Host().orders, "score": Host().score}


@dataclass(frozen=True)
class Program:
    name: str
    cell: str
    python: str
    js: str
    inputs: dict[str, Json]
    expected: Json


def load_programs() -> dict[str, list[Program]]:
    groups = yaml.safe_load(Path(__file__).with_name("programs.yaml").read_bytes())
    return {group: [_program(**entry) for entry in entries] for group, entries in groups.items()}


def _program(name: str, cell: str, python: str, js: str, inputs: tuple[str, ...] = ()) -> Program:
    data = {key: _INPUTS[key] for key in inputs}
    *body, last = ast.parse(python).body
    scope: dict[str, Any] = {**FUNCTIONS, **data}
    exec(ast.unparse(ast.Module(body, [])), scope)
    return Program(name, cell, python, js, data, eval(ast.unparse(last), scope))

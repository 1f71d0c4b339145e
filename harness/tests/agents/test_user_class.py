"""Agent cases on the user's own class."""

import asyncio
import subprocess
import sys
from dataclasses import replace

import pytest

from tracemark import InputError, open_backend, parse_case, run_case
from tracemark._support.settings import Settings

APP = """
import asyncio
from dataclasses import dataclass
from pathlib import Path

import tracemark

@dataclass
class Price:
    cents: int

class Shop(tracemark.Agent):
    policies = "deny fs.write(path) if not root.contains(path)"

    def __init__(self, root: Path = Path("/shop")):
        self.root, self.tax = root, 1
        self.halve = lambda n: n // 2

    async def price(self, item: str) -> Price:
        raise SystemExit("the real price")

    cost = price

    async def total(self, item: str, times: int = 1) -> int:
        await asyncio.sleep(0)
        return (await self.price(item)).cents * times + self.tax

    @staticmethod
    def double(n: int):
        return n * 2

    async def hang(self):
        await asyncio.Event().wait()

    @tracemark.capability("fs.write")
    def write(self, path: Path, content: str):
        path.write_text(content)

    async def save(self, path: Path):
        await asyncio.get_running_loop().run_in_executor(None, self.write, path, "x")

    @tracemark.agentic
    async def go(self) -> int: ...

class NoAgent: ...
"""
NAMES = """[tool.tracemark.agents]
shop = "shop_app:Shop"
other = "shop_app:NoAgent"
lost = "shop_lost:Shop"
"""


@pytest.fixture
def case(tmp_path, monkeypatch):
    (tmp_path / "shop_app.py").write_text(APP)
    (tmp_path / "pyproject.toml").write_text(NAMES)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def make(*cells, **keys):
        raw = {"name": "c", "agent": "shop", "model": {"go": list(cells)}, "expect": {"output": 0}}
        return parse_case(raw | keys, tmp_path / "a.suite.yaml")

    yield make
    sys.modules.pop("shop_app", None)


def test_calls_lists_real_methods_and_mocks(case):
    calls = [
        {"tool": "total", "args": {"item": "tea"}},
        {"tool": "price", "args": {"item": "tea"}},
        {"tool": "double", "args": {"n": 7}},
    ]
    keys = {"agent": {"class": "shop", "fields": {"tax": 2}}}
    keys["tools"] = {"price": {"always": {"cents": 5}}}
    cell = 'return_result(self.double(self.total("tea")))'
    assert run_case(case(cell, **keys, expect={"output": 14, "calls": calls})).fails == []
    assert run_case(case(cell, **keys, expect={"calls": calls[1:]})).verdict == "fail"


def test_calls_lists_a_function_that_a_field_holds(case):
    calls = [{"tool": "halve", "args": {"n": 1}}]
    assert run_case(case("return_result(self.halve(1))", expect={"calls": calls})).fails == []


def test_an_alias_of_a_mock_never_reaches_the_real_method(case):
    tools = {"price": {"always": {"cents": 0}}}
    assert run_case(case('return_result(self.cost("a").cents)', tools=tools)).fails == []


def test_a_mock_whose_result_does_not_fit_fails_the_case(case):
    result = run_case(case('self.price("a")', "return_result(0)", tools={"price": {"always": 1}}))
    assert result.verdict == "fail"
    assert "the mock price must give { cents: integer }" in result.explain()


@pytest.mark.parametrize("tools", [{}, {"write": {"always": None}}])
def test_policies_guard_real_methods_and_mocks(case, tmp_path, tools):
    calls = [{"tool": "save"}, {"tool": "write", "args": {"path": "a", "content": "y"}}]
    made = case(
        'self.save("../b")',
        'self.write("a", "y"); return_result(0)',
        agent={"class": "shop", "init": {"root": str(tmp_path)}},
        tools=tools,
        expect={"calls": calls, "events": ["policy_denied"]},
    )
    assert run_case(made).fails == []
    assert (tmp_path / "a").exists() == (not tools)


def test_it_runs_inside_an_event_loop_and_within_the_timeout(case):
    async def main():
        return run_case(case("return_result(0)")).verdict

    assert asyncio.run(main()) == "pass"
    result = run_case(case("self.hang()"), open_backend("reference", Settings(timeout=0.05)))
    assert (result.verdict, result.outcome.error) == ("fail", "TimeoutError")


def test_a_backend_without_the_feature_does_not_get_the_job(case):
    info = open_backend("reference").start()
    without = replace(info, features=info.features - {"agent-classes"})
    assert case().plan_for(without) == "needs agent-classes"


@pytest.mark.parametrize(
    ("agent", "cause"),
    [({"init": {"rot": 1}}, "'rot'"), ({"fields": {"taxx": 1}}, "did you mean 'tax'")],
)
def test_a_mistyped_argument_or_field_fails_the_case(case, agent, cause):
    assert cause in run_case(case(agent={"class": "shop"} | agent)).explain()


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"agent": "shop_app:Shop"}, "pyproject.toml has no 'shop_app:Shop'"),
        ({"agent": "shopp"}, "did you mean 'shop'"),
        ({"agent": "other"}, "not a subclass of tracemark.Agent"),
        ({"agent": "lost"}, "No module named 'shop_lost'"),
        ({"agent": {"class": "shop", "policies": ""}}, "a class brings its own `policies`"),
        ({"tools": {"prize": {}}}, "did you mean 'price'"),
        ({"expect": {"absent": [{"kind": "tool_call_started", "tool": "writ"}]}}, "'write'"),
    ],
)
def test_a_case_that_names_what_is_not_there_is_refused(case, keys, cause):
    with pytest.raises(InputError, match=cause):
        case(**keys)


def test_a_file_that_the_users_module_leaves_open_is_flushed_at_the_exit(tmp_path):
    (tmp_path / "shop_app.py").write_text(
        APP + "Shop._log = open('log', 'w')\nShop._log.write('kept')\n"
    )
    (tmp_path / "pyproject.toml").write_text(NAMES)
    (tmp_path / "a.suite.yaml").write_text(
        "cases: [{name: c, agent: shop, model: {go: [return_result(0)]}, expect: {output: 0}}]"
    )
    subprocess.run([sys.executable, "-m", "tracemark", "test"], cwd=tmp_path, check=True)
    assert (tmp_path / "log").read_text() == "kept"

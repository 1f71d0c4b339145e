"""Every policy and the method mean the same file."""

from pathlib import Path

import pytest
from agent_support import cell_error, play

from tracemark import Agent, agentic, capability, parse_case, run_case

CONFINED = """
    deny fs.read(path) if not root.contains(path)
    deny fs.read(path) if secrets.contains(path)
"""


class Reader(Agent):
    def __init__(self, policies=CONFINED, **fields):
        vars(self).update(fields, policies=policies)

    @capability("fs.read")
    def read(self, path: Path):
        assert isinstance(path, Path)
        return path

    def through(self, path: Path):
        return self.read(path)

    @agentic
    async def go(self): ...


def read(agent, path, method="read"):
    return Path(play(agent, [f'return_result(self.{method}("{path}"))'])[0])


@pytest.mark.parametrize("method", ["read", "through"])
@pytest.mark.parametrize("base", ["cwd", "base_dir"])
def test_one_base_serves_all_policies_and_the_method(tmp_path, base, method):
    root = tmp_path.resolve() / "repo"
    agent = Reader(root=root, secrets=root / "secrets", **{base: str(root)})
    assert read(agent, "README.md", method) == root / "README.md"
    for path in ("secrets/key", "../repo/secrets/key", "../other"):
        assert "is denied" in cell_error(agent, f'self.{method}("{path}")')


def test_the_only_path_field_is_the_base_and_two_are_none():
    policy = 'deny fs.read(path) if path.eq("/repo/.env")'
    assert "is denied" in cell_error(Reader(policy, root=Path("/repo")), 'self.read(".env")')
    assert read(Reader(policy, root=Path("/repo")), "a") == Path("/repo/a")
    two = Reader(policy, root=Path("/repo"), logs=Path("/logs"))
    assert "no base" in cell_error(two, 'self.read("a")')


def test_a_real_agent_follows_links_and_a_suite_does_not(tmp_path):
    root = tmp_path / "repo"
    root.mkdir()
    (root / "out").symlink_to(tmp_path)
    policy = "deny fs.read(path) if not root.contains(path)"
    assert "is denied" in cell_error(Reader(policy, root=root), 'self.read("out/key")')
    agent = {"fields": {"root": str(root)}, "paths": ["root"], "policies": policy}
    case = {
        "name": "c",
        "agent": agent | {"methods": {"read": {"capability": "fs.read"}}, "agentic": {"go": {}}},
        "tools": {"read": {"always": 1}},
        "model": {"go": ['return_result(self.read("out/key"))']},
        "expect": {"calls": [{"tool": "read", "args": {"path": "out/key"}}]},
    }
    assert run_case(parse_case(case)).verdict == "pass"


def test_two_agents_judge_the_file_that_the_method_gets():
    class Boss(Reader):
        def lent(self, path: Path):
            return inner.read(path)

    policy = "deny fs.read(path) if not root.contains(path)"
    inner = Reader(policy, root=Path("/b/inner"))
    assert "is denied" in cell_error(Boss(policy, root=Path("/a")), 'self.lent("x")')
    assert read(Boss(policy, root=Path("/b")), "x", "lent") == Path("/b/inner/x")

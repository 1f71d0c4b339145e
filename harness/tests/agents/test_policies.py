import asyncio
import functools
from pathlib import Path
from typing import Annotated

import pytest
from agent_support import cell_error, play
from pydantic import StringConstraints

from tracemark import Agent, agentic, capability
from tracemark.agents import AgentDefinitionError


class Files(Agent):
    policies = "deny fs.write(path) if not root.contains(path)"
    root = Path("/work")

    def __init__(self):
        self._written = []

    @capability("fs.write")
    def write(self, path: str, content: str = ""):
        self._written.append(path)

    @agentic
    async def go(self): ...


class Unmarked:
    def write(self, path, content=""):
        self._written.append(path)


class Aliased(Files):
    save = Files.write


class Overridden(Files):
    def write(self, path, content=""):
        self._written.append(path)

    save = write


class Extended(Files):
    def write(self, path, content=""):
        super().write(path, content)

    save = write


class MixedIn(Unmarked, Files):
    def save(self, path):
        self.write(path)


class Bound(Files):
    def __init__(self):
        super().__init__()
        self.save = self.write


class Partial(Files):
    def __init__(self):
        super().__init__()
        self.save = functools.partial(self.write, content="x")


class Threaded(Files):
    async def save(self, path):
        await asyncio.to_thread(self.write, path)


class Relaxed(Aliased):
    policies = 'deny fs.write(path) if path.eq("/work/b")'


class Emptied(Aliased):
    policies = ""


@pytest.mark.parametrize(
    "kind", [Aliased, Overridden, Extended, MixedIn, Bound, Partial, Threaded, Relaxed, Emptied]
)
def test_no_other_name_gets_round_a_policy(kind):
    agent = kind()
    for name in ("write", "save"):
        assert "is denied" in cell_error(agent, f'self.{name}("/etc/a")')
        _, events = play(agent, [f'self.{name}("/work/a"); return_result()'])
        calls = [e for e in events if e["kind"] == "tool_call_started" and e["capability"]]
        assert len(calls) == 1
    assert agent._written == ["/work/a", "/work/a"]


def test_a_method_replaced_on_the_instance_stays_guarded():
    agent = Files()
    agent.write = lambda path, content="": agent._written.append(path)
    assert "is denied" in cell_error(agent, 'self.write("/etc/a")')
    agent.write = lambda where: agent._written.append(where)
    assert "is missing" in cell_error(agent, 'self.write("/etc/a")')
    assert agent._written == []


def test_a_property_is_under_the_policies():
    class Lazy(Files):
        @property
        def report(self):
            self.write("/etc/report")

    agent = Lazy()
    assert "is denied" in cell_error(agent, "self.report")
    assert agent._written == []


def test_an_override_that_changes_the_arguments_is_checked_again():
    class Moving(Files):
        def write(self, path, content=""):
            super().write(path.removeprefix("/work"), content)

    agent = Moving()
    assert "is denied" in cell_error(agent, 'self.write("/work/etc/a")')
    assert agent._written == []


def test_a_policy_sees_what_the_method_would_get():
    class Shell(Agent):
        policies = 'deny os.shell(command) if command.starts_with("rm")'

        @capability("os.shell")
        def run(self, command: Annotated[str, StringConstraints(strip_whitespace=True)] = "rm a"):
            raise SystemExit

        @agentic
        async def go(self): ...

    assert "is denied" in cell_error(Shell(), 'self.run("  rm a")')
    assert "is denied" in cell_error(Shell(), "self.run()")


def test_another_agent_stays_under_its_callers_policies():
    class Free(Agent):
        write = Files.write
        __init__ = Files.__init__

        @agentic
        async def go(self): ...

    class Delegating(Files):
        async def delegate(self):
            return await free.go()

    free = Free()
    inner = ['self.write("/etc/a")', 'self.write("/work/a"); return_result()']
    play(Delegating(), ["return_result(self.delegate())", *inner])
    assert free._written == ["/work/a"]


def test_an_agentic_method_can_be_a_capability():
    class Asking(Agent):
        policies = 'deny user.elicit(question) if question.contains("password")'

        @agentic
        @capability("user.elicit")
        async def ask(self, question: str) -> str: ...

        @agentic
        async def go(self): ...

    assert "is denied" in cell_error(Asking(), 'self.ask("your password?")')
    cells = ['return_result(self.ask("your name?"))', 'return_result("n")']
    assert play(Asking(), cells)[0] == "n"


class Careful(Files):
    policies = "before fs.write(path) requires user.confirm"

    def __init__(self, *answers):
        super().__init__()
        self._answers = list(answers)

    @capability("user.confirm")
    async def _confirm(self, message: str):
        await asyncio.sleep(0)
        return self._answers.pop(0)

    def save(self, path):
        self.write(path)


def test_an_approval_may_wait():
    agent = Careful(True, False)
    assert "not approved" in cell_error(agent, 'self.write("a"); self.write("b")')
    assert (agent._written, agent._answers) == (["/work/a"], [])


def test_plain_code_that_would_have_to_wait_for_an_approval_is_stopped():
    agent = Careful(True)
    assert "cannot wait" in cell_error(agent, 'self.save("a")')
    assert agent._written == []


def test_fields_are_read_for_each_call_and_must_keep_their_type():
    class Moving(Files):
        def move(self, root):
            self.root = root

    agent = Moving()
    assert "is denied" in cell_error(agent, 'self.move("/other"); self.write("/work/a")')
    assert "does not fit" in cell_error(Moving(), 'self.move(null); self.write("/work/a")')


def test_the_application_itself_is_not_guarded():
    agent = Files()
    play(agent, ["return_result()"])
    agent.write("/etc/a")
    assert agent._written == ["/etc/a"]


@pytest.mark.parametrize(
    ("policies", "cause"),
    [
        ("deny fs.write(path) if nowhere.contains(path)", r"(?s)Files.policies:1.*nowhere"),
        ("before fs.write(path) requires user.confirm", "no tool provides .* user.confirm"),
        (["a list"], "must be text"),
    ],
)
def test_unusable_policies_end_the_call(policies, cause):
    agent = Files()
    agent.policies = policies
    with pytest.raises(AgentDefinitionError, match=cause):
        play(agent, [])


def test_a_capability_is_checked_where_it_is_declared():
    with pytest.raises(AgentDefinitionError, match=r"did you mean 'fs.write'"):
        capability("fs.writ")
    with pytest.raises(AgentDefinitionError, match="must take `path`"):
        type("Renamed", (Files,), {"write": lambda self, where, content: None})
    with pytest.raises(AgentDefinitionError, match=r"cannot be fs.read"):
        type("Other", (Files,), {"write": capability("fs.read")(lambda self, path: None)})


class Boss(Agent):
    """Lends a cell the capabilities of another agent."""

    def __init__(self, files):
        self._files, self.lent = files, files.write
        self.curried = functools.partial(files.write, content="x")

    def through(self, path):
        self._files.write(path)

    @capability("fs.write")
    def write(self, path, content=""):
        self._files.write(path, content)

    @agentic
    async def go(self): ...


@pytest.mark.parametrize("name", ["lent", "curried", "through", "write"])
@pytest.mark.parametrize("policies", ["", 'deny fs.write(path) if path.eq("/work/b")'])
def test_a_capability_stays_under_its_own_agents_policies(name, policies):
    files = Extended()
    boss = Boss(files)
    boss.policies = policies
    assert "is denied" in cell_error(boss, f'self.{name}("/etc/a")')
    play(boss, [f'self.{name}("/work/a"); self.{name}("/work/b")', "return_result()"])
    assert files._written == (["/work/a"] if policies else ["/work/a", "/work/b"])


def test_a_lent_capability_asks_its_own_agent_for_approval_once():
    files = Careful(True, False)
    assert "not approved" in cell_error(Boss(files), 'self.lent("a"); self.lent("b")')
    assert (files._written, files._answers) == (["/work/a"], [])

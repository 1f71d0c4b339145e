import asyncio

import pytest
from pydantic import BaseModel, Field

from tracemark import Agent, CompletionDriver, Runtime, ScriptedDriver, agentic
from tracemark.agents import DriverError
from tracemark.agents.drivers import find_cell


class Score(BaseModel):
    stars: int = Field(description="Five is best.")


class Critic(Agent):
    """You rate things.

    Be fair.
    """

    seen: list[str]

    def __init__(self):
        self.seen = []

    @property
    def costly(self) -> int:
        raise SystemExit

    def look(self, thing: str, closely: bool = False) -> list[str]:
        """What there is
        to see."""

    @agentic(max_cells=100)
    async def rate(self, thing: str, short: int = 1) -> Score:
        """Rate it."""


GOOD = "return_result({stars: 5})"


def rate(driver, thing="soup"):
    return asyncio.run(Runtime(driver).run(Critic(), "rate", thing))


def prompts_for(replies, thing="soup"):
    prompts = []

    async def complete(prompt):
        prompts.append(prompt)
        return replies[len(prompts) - 1]

    assert rate(CompletionDriver(complete), thing) == Score(stars=5)
    return prompts


def test_the_callback_answers_a_violation_in_place_of_the_script():
    heard = []
    driver = ScriptedDriver(["return_result({})"], lambda error: heard.append(error) or GOOD)
    assert rate(driver) == Score(stars=5)
    assert heard == [
        'typed contract violated: $: missing required field "stars"; expected { stars: integer }'
    ]


def test_a_script_can_run_out():
    with pytest.raises(DriverError, match="ScriptedDriver ran out of cells"):
        rate(ScriptedDriver(["1"]))


def test_a_providers_exception_is_the_callers():
    def complete(prompt):
        raise ConnectionError

    with pytest.raises(ConnectionError):
        rate(CompletionDriver(complete))


@pytest.mark.parametrize(
    ("reply", "cell"),
    [
        ("```cellscript\r\nlen(a)\r\n```\r\nDone.", "len(a)"),
        ("Try this: ```len(a)```", "len(a)"),
        ("I will not run ```self.clear()``` today.", None),
        ("Not:\n```text\nself.clear()\n```\nBut:\n``` CellScript\nlen(a)\n```", "len(a)"),
        ("```js\nself.clear()\n```\nor\n```\nlen(a)\n```", None),
        ("```cellscript\nself.clear()\n```\nor\n```cellscript\nlen(a)\n```", None),
        ("```\nlen(a)\n```\nAgain:\n```js\nlen(a)\n```", "len(a)"),
        ("```\nself.clear()\n```\nNo:\n```cellscript\nlen(", None),
        ("```x = 1\nx\n```", "x = 1\nx"),
        ("1. Run:\n   ```js\n   len(a) // it's short\n   ```", "len(a) // it's short"),
        ('print("<tool_call>", "</think>")', 'print("<tool_call>", "</think>")'),
        ("if (i<n && j>0) { x = a[MAX] }", "if (i<n && j>0) { x = a[MAX] }"),
        ("Sure: ```js\nlen(a)```", "len(a)"),
        ("~~~\nlen(a)\n~~~", "len(a)"),
        ('```\nprint("```")\n```', 'print("```")'),
        ('print("```a```")', 'print("```a```")'),
        ("self.seen", "self.seen"),
        ("x = 1\n```\nlen(a)\n```", "len(a)"),
        ("I would call self.look(x).", None),
        ("```\n```", None),
        ("<think>```\nlen(a)\n```", None),
        ("<thinking>```\nself.draft()\n```</thinking>```\nlen(a)\n```", "len(a)"),
        ("Perhaps\n```\nself.draft()\n```\n</think>\n```\nlen(a)\n```", "len(a)"),
        ('```\nprint("</think>")\n```', 'print("</think>")'),
    ],
)
def test_finding_the_cell_in_a_reply(reply, cell):
    assert find_cell(reply) == cell


def test_the_prompt_shows_the_agent_without_running_its_properties():
    first, second = prompts_for(["Hm.", GOOD])
    assert first.startswith("You rate things.\n\nBe fair.\n")
    for part in (
        "Rate it.",
        "must be { stars: integer }",
        "stars: Five is best.",
        '"thing":"soup"',
        '"short":1',
        "self.seen: array<string>",
        "self.costly",
        "self.look(thing: string, closely?: boolean) -> array<string>  # What there is to see.",
        "100 more cells",
    ):
        assert part in first
    assert "Your last reply held no" in second


def test_the_prompt_is_bounded_and_keeps_the_latest_cell():
    cells = [f"print(thing); [{n}, thing]" for n in range(60)]
    last = prompts_for([*cells, GOOD], "x" * 100_000)[-1]
    assert len(last) < 24_000
    assert '"short":1' in last
    assert "(59 earlier cells are left out)\n\nCell 60 was:\n```\nprint(thing); [59, thing]" in last


def test_only_an_agents_own_docstring_is_its_prompt():
    class Silent(Agent, BaseModel):
        @agentic
        async def go(self): ...

    class Heir(Critic):
        go = Silent.go

    for agent, opening in ((Silent(), "## "), (Heir(), "You rate things.")):
        prompts = []
        driver = CompletionDriver(lambda prompt, seen=prompts: seen.append(prompt) or GOOD)
        asyncio.run(Runtime(driver).run(agent, "go"))
        assert prompts[0].startswith(opening)

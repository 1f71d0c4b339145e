import asyncio
import runpy

from support import ROOT

from tracemark import Runtime, ScriptedDriver

EXAMPLE = str(ROOT / "fixtures" / "agents" / "rota_agent.py")


def test_the_rota_agent_runs_as_a_script(capsys):
    runpy.run_path(EXAMPLE, run_name="__main__")
    assert capsys.readouterr().out == "Cover(name='late', hours=23)\n"


def test_the_rota_agent_is_corrected():
    example = runpy.run_path(EXAMPLE)
    runtime = Runtime(ScriptedDriver(example["CELLS"]))
    cover = asyncio.run(runtime.run(example["Rota"](), "find_cover", "sun", 4))
    assert cover == example["Cover"](name="relief", hours=10)
    assert [e["message"] for e in runtime.events if e["kind"] == "contract_violated"] == [
        'typed contract violated: $: missing required field "hours"; $.huors: unknown field; '
        "expected { name: string, hours: integer }"
    ]

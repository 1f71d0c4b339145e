"""`OpenAIModel` and `tracemark record` against a real server."""

import asyncio
import subprocess
import sys
from contextlib import closing

import pytest

from tracemark import OpenAIModel, WorkflowAgent, compile_source, load_suite, run_case
from tracemark.errors import ModelProviderError
from tracemark.explore.recorded_suite import RecordedSuite
from tracemark.provider.proxy import RecordingProxy

QUESTION = "What is the capital of France?"
SOURCE = """
workflow Quiz {
  stage Ask { prompt: "Is the sky blue?" output: { yes: bool sure: bool? } }
}
"""


def test_a_workflow_gets_a_streamed_output_that_fits_its_schema(llama_url):
    model = OpenAIModel("small", base_url=llama_url, api_key="x")
    options = {"temperature": 0, "max_tokens": 80, "max_model_retries": 0}
    agent = WorkflowAgent(compile_source(SOURCE), model=model, **options)

    async def events():
        return [event async for event in agent.stream()]

    *_, last = seen = asyncio.run(events())
    assert sum(event["kind"] == "model_delta" for event in seen) > 1
    assert (last["kind"], type(last["output"]["yes"])) == ("run_completed", bool)


def test_a_reply_at_the_token_limit_is_not_taken_for_whole(llama_url):
    model = OpenAIModel("small", base_url=llama_url, api_key="x", max_completion_tokens=2)
    with pytest.raises(ModelProviderError, match="length"):
        asyncio.run(model.text(QUESTION))


def test_a_real_answer_is_recorded_and_replays(llama_url, tmp_path):
    suite = RecordedSuite(file := tmp_path / "real.suite.yaml", pytest.fail)
    with closing(RecordingProxy(llama_url, print)) as proxy:
        model = OpenAIModel("small", base_url=proxy.url, api_key="x", temperature=0)
        answer = asyncio.run(model.text(QUESTION))
    suite.finish(proxy)
    (case,) = load_suite(file)
    assert "Paris" in answer
    assert (run_case(case).verdict, case.expect.output) == ("pass", answer)


def test_lab_live_lets_it_answer_under_the_web_runtime(llama_url, tmp_path):
    (tmp_path / "quiz.nemo").write_text(SOURCE)
    options = f"--model openai:small --base-url {llama_url} -o max_tokens=40 --save a.suite.yaml"
    line = [sys.executable, "-m", "tracemark", "lab", "live", "quiz.nemo", *options.split()]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    (case,) = load_suite(tmp_path / "a.suite.yaml")
    assert run_case(case).verdict == "pass"
    assert '"yes"' in case.model["Ask"][0].text

"""Built models on real WebLLM, held against transformers and against arithmetic."""

import asyncio
import json
import math
import shutil
from collections import Counter
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from tracemark._support import npm
from tracemark.lab.browser import open_browser
from tracemark.lab.builder import (
    STOP_TOKEN,
    ensure_model,
    ensure_steering_model,
    models,
    serve_model,
    steering,
    steering_tokens,
)
from tracemark.lab.server import LabServer

TRANSFORMERS = json.loads((Path(__file__).parent / "builder_data/transformers.json").read_text())

# `script` holds tokens to force, and `forced` logits to put in place of the model's own.
LOAD = """async ([record, steered]) => {
  const webllm = await import("/webllm/index.js");
  await window.engine?.unload();
  const processor = {
    processLogits(logits) {
      if (forced) logits.fill(-Infinity).set(forced, 97);
      if (script.length && logits[script[0]] < -1e29) masked ??= script[0];
      else if (script.length) logits[script[0]] = Infinity;
      return logits;
    },
    processSampledToken() { script.shift(); },
    resetState() {},
  };
  window.engine = await webllm.CreateMLCEngine(record.model_id, {
    appConfig: {model_list: [record]},
    logitProcessorRegistry: new Map(steered ? [[record.model_id, processor]] : []),
  });
}"""
CHAT = """async ({script = [], forced = null, fresh = true, ...request}) => {
  Object.assign(window, {script, forced, masked: null});
  if (fresh) await engine.resetChat();
  const {choices: [choice], usage} = await engine.chat.completions.create(request);
  const logprobs = choice.logprobs?.content.map(step => step.top_logprobs.map(top => top.logprob));
  return {text: choice.message.content, finish: choice.finish_reason, usage, logprobs, masked};
}"""


class Engine:
    def __init__(self, run, server, page):
        self.run, self.server, self.page, self.loaded = run, server, page, None

    def load(self, folder, steered=False):
        if folder != self.loaded:
            record = serve_model(self.server, folder, "model")
            self.run(self.page.evaluate(LOAD, [record, steered]))
            self.loaded = folder
        return self

    def chat(self, prompt="Hello", **request):
        defaults = {"messages": [{"role": "user", "content": prompt}], "temperature": 0}
        return self.run(self.page.evaluate(CHAT, {**defaults, "max_tokens": 1000, **request}))


@pytest.fixture(scope="module")
def engine():
    webllm = npm.ensure_packages() / "node_modules/@mlc-ai/web-llm/lib"
    with asyncio.Runner() as runner, LabServer({"/webllm": webllm}) as server:
        stack = AsyncExitStack()
        browser = runner.run(stack.enter_async_context(open_browser(server.url())))
        yield Engine(runner.run, server, browser.page)
        runner.run(stack.aclose())


@pytest.fixture
def steered(engine):
    return engine.load(ensure_steering_model(), steered=True)


def say(text):
    return [*steering_tokens(text), STOP_TOKEN]


@pytest.mark.parametrize(
    "text",
    ["", " the answer\n\n", "".join(map(chr, range(256))), "漢字 😀 \u2028", "<|stop|> $& $$"],
    ids=["empty", "spaces", "latin-1", "wide", "markers"],
)
def test_any_text_can_be_steered(steered, text):
    reply = steered.chat(script=say(text), temperature=1)
    assert (reply["text"], reply["finish"]) == (text, "stop")


def test_unsteered_it_generates_by_itself(steered):
    reply = steered.chat(max_tokens=5, ignore_eos=True)
    assert reply["text"]
    assert reply["usage"]["completion_tokens"] == 5


def test_a_prompt_may_span_chunks(steered):
    reply = steered.chat("#" * 5000, script=say("ok"))
    assert reply["text"] == "ok"
    assert reply["usage"]["prompt_tokens"] > 5000 > 2 * models.STEERING_PREFILL_CHUNK


def test_a_grammar_masks_only_what_its_schema_forbids(steered):
    schema = {"type": "object", "properties": {"n": {"type": "number"}}, "required": ["n"]}
    grammar = {"type": "json_object", "schema": json.dumps(schema)}
    valid = steered.chat(script=say('{"n": 1.5}'), response_format=grammar)
    assert (valid["text"], valid["masked"]) == ('{"n": 1.5}', None)
    invalid = steered.chat(script=list(b'{"n": "x"}'), response_format=grammar, max_tokens=7)
    assert invalid["masked"] == ord('"')
    assert not invalid["text"].endswith('"')


@pytest.mark.parametrize(
    ("temperature", "top_p", "shares"),
    [
        (1, 1, {"a": 0.1, "b": 0.4, "c": 0.2, "d": 0.3}),
        (1, 0.6, {"b": 4 / 7, "d": 3 / 7}),
        (1, 0.01, {"b": 1}),
        (0.5, 0.9, {"b": 16 / 29, "c": 4 / 29, "d": 9 / 29}),
    ],
)
def test_sampling_follows_temperature_and_top_p(steered, temperature, top_p, shares):
    logits, draws = [math.log(share) for share in (0.1, 0.4, 0.2, 0.3)], 400
    text = steered.chat(
        forced=logits, temperature=temperature, top_p=top_p, seed=1, max_tokens=draws
    )["text"]
    seen = {letter: count / draws for letter, count in Counter(text).items()}
    assert seen == pytest.approx(shares, abs=0.07)  # About three standard deviations.


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({}, "aaaaaa"),
        ({"logit_bias": {"98": 1.5}}, "bbbbbb"),
        ({"presence_penalty": 1.5}, "abaaaa"),
        ({"frequency_penalty": 0.4}, "aaabab"),
        ({"repetition_penalty": 2}, "abcaaa"),
    ],
)
def test_bias_and_penalties_change_the_likeliest_token(steered, options, text):
    assert steered.chat(forced=[4, 3, 2.1], max_tokens=6, **options)["text"] == text


def assert_like_transformers(engine, recorded, *, fresh):
    messages, replies = [], []
    for turn in recorded["turns"]:
        messages.append({"role": "user", "content": turn["question"]})
        # A tiny nucleus is greedy, and leaves the reported probabilities untempered.
        reply = engine.chat(
            messages=messages,
            fresh=fresh or not replies,
            max_tokens=recorded["max_tokens"],
            temperature=1,
            top_p=1e-5,
            logprobs=True,
            top_logprobs=5,
        )
        assert reply["text"] == turn["text"]
        assert reply["logprobs"][0] == pytest.approx(turn["first_logprobs"], abs=0.02)
        messages.append({"role": "assistant", "content": reply["text"]})
        replies.append(reply)
    assert replies[0]["usage"]["prompt_tokens"] > models.PREFILL_CHUNK
    return [reply["usage"] for reply in replies]


def test_an_oddly_shaped_folder_answers_like_transformers(engine, tmp_path):
    recorded = TRANSFORMERS["odd"]
    steering.write_random_checkpoint(tmp_path, recorded["config"])
    engine.load(folder := ensure_model(tmp_path))
    shutil.rmtree(folder)
    # Random bytes do not survive as text, so the second turn cannot go on from the first's cache.
    usages = assert_like_transformers(engine, recorded, fresh=True)
    assert [u["prompt_tokens"] for u in usages] == [t["prompt_tokens"] for t in recorded["turns"]]


def test_smollm2_answers_like_transformers_past_one_chunk_and_on_a_second_turn(engine):
    recorded = TRANSFORMERS["smol"]
    engine.load(ensure_model(recorded["checkpoint"]))
    first, second = assert_like_transformers(engine, recorded, fresh=False)
    # Only the new message was prefilled, onto a cache that holds the reply but not its stop token.
    cached = first["prompt_tokens"] + first["completion_tokens"] - 1
    assert cached + second["prompt_tokens"] == recorded["turns"][1]["prompt_tokens"]

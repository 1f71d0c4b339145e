"""`lab doctor` and `run --model webllm:`, as commands, with a mirror on this machine."""

import asyncio
import json
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import command

from tracemark.lab.browser import find_chromium
from tracemark.lab.builder import ensure_steering_model
from tracemark.lab.session import WebLLMSession

SUM = """
workflow Sum {
  input { terms: json }
  stage Add {
    exec: browser.js.run(code: "return {sum: input[0] + input[1]}", input: terms)
    output: { sum: number }
  }
}
"""


class Mirror(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    shutil.copytree(ensure_steering_model(), tmp_path / "tiny/resolve/main")
    (tmp_path / "sum.nemo").write_text(SUM)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Mirror, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/tiny"
        model = {"model_id": "tiny", "model": url, "model_lib": f"{url}/resolve/main/lib.wasm"}
        sources = {"sources": [{"id": "campus", "models": [model]}]}
        (tmp_path / "sources.yaml").write_text(json.dumps(sources))
        monkeypatch.setenv("TRACEMARK_MODEL_SOURCES", str(tmp_path / "sources.yaml"))
        yield url
        server.shutdown()


@pytest.fixture
def doctor(tmp_path):
    return partial(command, "lab", "doctor", "--profile", tmp_path / "profile")


def run_sum(tmp_path):
    arguments = ("--model", "webllm:tiny@campus", "--input", "terms=[2,40]")
    return command("run", tmp_path / "sum.nemo", *arguments)


def test_run_loads_a_mirrors_model_and_has_the_tools(tmp_path):
    done = run_sum(tmp_path)
    assert done.returncode == 0
    assert '"sum": 42' in done.stdout
    assert "tiny@campus: Fetching param cache 100%" in done.stderr


def test_run_says_why_a_load_failed(tmp_path, mirror):
    (tmp_path / "tiny/resolve/main/params_shard_0.bin").unlink()
    done = run_sum(tmp_path)
    assert done.returncode == 2
    assert "tiny@campus did not load (weight_shard)" in done.stderr
    assert f"<{mirror}/resolve/main/params_shard_0.bin>: status 404" in done.stderr


def test_a_profile_keeps_a_model_until_doctor_deletes_it(tmp_path, doctor):
    async def delete_while_in_use():
        async with WebLLMSession("tiny@campus", profile=tmp_path / "profile"):
            return doctor("--delete-all")

    refused = asyncio.run(delete_while_in_use())
    assert refused.returncode == 2
    assert "another run uses" in refused.stderr
    shown = doctor()
    assert shown.returncode == 0
    assert re.search(r"^tiny@campus .*; cached$", shown.stdout, re.M)
    report = json.loads(doctor("--delete", "tiny@campus", "--json").stdout)
    models = {model["model"]: model for model in report["models"]}
    assert not models["tiny@campus"]["cached"]
    assert models[report["default_model"]]["category"] == "recommended"
    assert len(report["classes"]) == 7
    assert sum(report["classes"].values()) == len(models) > 100


def test_without_webgpu_doctor_and_the_cases_fail(tmp_path, monkeypatch, doctor):
    blind = tmp_path / "chromium"
    flags = "--disable-gpu --disable-software-rasterizer"
    blind.write_text(f'#!/bin/sh\nexec "{find_chromium()}" "$@" {flags}\n')
    blind.chmod(0o755)
    monkeypatch.setenv("TRACEMARK_CHROMIUM", str(blind))
    shown = doctor()
    assert shown.returncode == 2
    assert "WebGPU adapter   none" in shown.stdout
    tested = command("test", "--backend", "reference-session", "-k", "browser.storage.values")
    assert tested.returncode == 2
    assert "no WebGPU adapter" in tested.stderr

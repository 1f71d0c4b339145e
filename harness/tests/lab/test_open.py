"""`tracemark lab open`, as a person uses it: the command in a process, its page in Chromium."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from support import command, gated_case
from websockets import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tracemark.lab.browser import OFFLINE_FLAGS, find_chromium
from tracemark.lab.builder import STEERING_MODEL_ID

MARKUP = '<img src=x onerror="document.title=1"><b id=planted>bold</b>'
ECHO = f'workflow Echo {{ stage A {{ prompt: """{MARKUP}\n""" output: {{ text: string }} }} }}'
YES = 'workflow Yes { stage A { prompt: "Yes?" output: { yes: bool } } }'
LONG = "".join(f"word{number} " for number in range(400))
# The web runtime takes the draft for the answer, and the reference does not.
THINKS = f'<think>{{"text":"{LONG}draft"}}</think>{{"text":"{LONG}final"}}'
SECRET = "sk-live-4f9a1c77e0b2"
FETCH = """workflow Fetch {
  input { key: string }
  stage A { prompt: "Fetch." requires: http.fetch output: { text: string } }
}"""
CALL = {"url": "https://a.example", "method": "GET", "headers": {"Authorization": SECRET}}
ENVELOPE = json.dumps({"kind": "tool_call", "tool": "fetch", "args": CALL})
ASKS = """workflow Asks {
  input { topic: string  count: number }
  stage A { prompt: "Yes?" output: { yes: bool } }
}"""
SUITE = [
    gated_case().origin.raw,
    {
        "name": MARKUP,
        "workflow": ECHO,
        "model": {"A": [{"output": {"text": MARKUP}}]},
        "expect": {"output": {"text": "other"}},
    },
    {
        "name": "thinks",
        "workflow": ECHO,
        "model": {"A": [{"text": "no object", "times": 3}, {"text": THINKS}]},
        "expect": {"output": {"text": f"{LONG}final"}},
    },
    {
        "name": "gives up",
        "workflow": YES,
        "model": {"A": [{"error": "out of credit"}]},
        "expect": {"error": "ModelProviderError"},
    },
    {"name": "has a typo", "workflow": YES[:-1], "expect": {"output": {"yes": True}}},
    {
        "name": "sends a key",
        "workflow": FETCH,
        "inputs": {"key": SECRET},
        "tools": {
            "fetch": {"capability": "http.fetch", "params": {"headers": "json"}, "always": 1}
        },
        "model": {
            "A": [
                {"stream": [ENVELOPE[at : at + 7] for at in range(0, len(ENVELOPE), 7)]},
                {"output": {"text": SECRET}},
            ]
        },
        "expect": {"output": {"text": "other"}},
    },
    {"name": "sums", "cells": [{"code": "1 + 1", "value": 2}]},
]
AGENT = {"agentic": {"act": {}}}
LIVE = [
    {"name": "brief", "agent": AGENT, "generation": {"max_tokens": 5, "temperature": 0}},
    {"name": "lengthy", "agent": AGENT, "generation": {"max_tokens": 20_000, "temperature": 2}},
    {"name": "lacks an input", "workflow": ASKS},
]
PATIENCE = 120_000


@contextmanager
def lab(folder):
    (folder / "x.suite.yaml").write_text(json.dumps({"cases": SUITE}))
    (folder / "y.live.yaml").write_text(json.dumps({"cases": LIVE}))
    arguments = ["lab", "open", ".", "--no-browser", "--model", STEERING_MODEL_ID]
    arguments += ["-o", "max_model_retries=0"]
    with subprocess.Popen(
        [sys.executable, "-m", "tracemark", *arguments],
        cwd=folder,
        env=os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process, process.stdout.readline().split()[-1]
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("open")


@pytest.fixture(scope="module")
def url(folder):
    with lab(folder) as (_, address):
        yield address


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=OFFLINE_FLAGS)


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(viewport={"width": 1280, "height": 500})


@pytest.fixture
def page(tab, url):
    tab.goto("about:blank")
    tab.goto(url)
    yield tab
    assert not tab.page_errors()
    assert not [line.text for line in tab.console_messages() if line.type == "error"]


def start(page, case, mode):
    page.get_by_role("button", name=case).click()
    page.get_by_label(mode, exact=True).check()
    run(page)


def run(page):
    page.get_by_role("button", name="Run", exact=True).click()


def verdict(page):
    return page.locator("#verdict span").first.text_content(timeout=PATIENCE)


def outcome(page):
    return verdict(page), page.text_content("#status")


def kinds(page, column):
    return page.locator(f"#rows td:nth-child({column}) b").all_text_contents()


def open_socket(url, origin=None):
    own = f"http://{urlsplit(url).netloc}"
    return connect(f"ws{url.removeprefix('http')}socket", origin=origin or own, proxy=None)


@pytest.mark.parametrize(("mode", "on_webllm"), [("Scripted", False), ("Steered", True)])
def test_a_case_shows_its_replies_and_both_traces(page, mode, on_webllm):
    start(page, "gated", mode)
    assert verdict(page) == "pass"
    assert page.locator(".said").all_text_contents()[-2:] == ['{"ok":1}', '{"ok":true}']
    assert kinds(page, 1) == kinds(page, 2)
    assert {"policy_denied", "tool_call_completed", "run_completed"} < set(kinds(page, 1))
    assert page.locator("#rows .fail").count() == 0
    assert ("WebLLM" in page.text_content("#platform")) == on_webllm


def test_a_difference_is_named_cut_to_and_gone_to(page):
    start(page, "thinks", "Scripted")
    assert verdict(page) == "fail"
    for place in ("#status", "#comparison"):
        assert re.search("draft.*final|final.*draft", page.text_content(place))
    row = page.locator("#rows .fail").first
    ours, theirs = row.locator("mark").all_text_contents()
    assert ("draft" in ours, "final" in theirs, len(ours) < len(LONG) / 5) == (True, True, True)
    outputs = [json.loads(text) for text in page.locator("#endings pre").all_text_contents()]
    assert outputs == [{"text": f"{LONG}draft"}, {"text": f"{LONG}final"}]
    expect(row).not_to_be_in_viewport()
    page.get_by_role("button", name="Go to the first difference").click()
    expect(row).to_be_in_viewport()


def test_the_page_says_how_a_run_ended(page):
    start(page, "gives up", "Scripted")
    assert outcome(page) == ("pass", "The run failed, as the case expects.")
    assert page.locator("#verdict span").last.text_content() == "run failed"
    assert re.search("failed with ModelProviderError.*out of credit", page.text_content("#endings"))

    start(page, "has a typo", "Scripted")
    assert verdict(page) == "fail"
    assert "refusal" in page.text_content("#status")
    assert re.search(r"was refused.*x\.suite\.yaml:1", page.text_content("#endings"))
    assert "agree" not in page.text_content("main")


def test_credentials_are_masked(page):
    start(page, "sends a key", "Scripted")
    assert verdict(page) == "fail"
    for place in ("#source", "#replies details", ".said", "#rows", "#status", "#endings"):
        assert "***" in page.text_content(place), place
    # Under its own default protocol, the reference would take the envelope for an output.
    assert page.text_content("#comparison").startswith("The traces agree")
    shown = page.text_content("body")
    assert not [at for at in range(len(SECRET) - 4) if SECRET[at : at + 5] in shown]


def test_each_run_reads_the_files_again(page, folder):
    def write(value):
        case = {"name": "edited", "cells": [{"code": "1 + 1", "value": value}]}
        file.write_text(json.dumps({"cases": [case]}))

    file = folder / "z.suite.yaml"
    file.write_text("cases: [")
    page.reload()
    page.get_by_role("button", name="this file has an error").click()
    expect(page.locator("#problem")).to_contain_text("z.suite.yaml:")
    write(2)
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#name")).to_have_text("edited")
    run(page)
    assert verdict(page) == "pass"
    write(3)
    run(page)
    assert verdict(page) == "fail"
    assert "value: 3" in page.text_content("#source")
    file.unlink()
    run(page)
    assert verdict(page) == "error"


def test_users_text_stays_text(page):
    start(page, "onerror", "Scripted")
    assert verdict(page) == "fail"
    assert page.text_content("#name") == MARKUP
    for place in ("#cases", "#source", "#replies details", ".said", "#rows", "#status", "#endings"):
        assert "<b id=planted>" in page.text_content(place)
    assert page.locator("#planted, img").count() == 0


def test_a_case_offers_only_the_models_that_can_run_it(page):
    for case, offered in (("sums", [True, True, False]), ("brief", [False, False, True])):
        page.get_by_role("button", name=case).click()
        assert [radio.is_enabled() for radio in page.get_by_role("radio").all()] == offered
    page.reload()
    expect(page.locator("#name")).to_have_text("brief")
    page.get_by_role("searchbox").fill("suite THINK")
    assert page.locator("#cases button:visible").all_text_contents() == ["thinks"]


def test_a_long_list_scrolls_beside_the_run(page):
    size = page.viewport_size
    page.set_viewport_size({"width": 1200, "height": 240})
    page.get_by_role("button", name="lengthy").click()
    assert page.evaluate("[document.getElementById('cases').scrollTop > 0, scrollY]") == [True, 0]
    page.set_viewport_size({"width": 500, "height": 600})
    assert page.evaluate("cases.scrollHeight > cases.clientHeight")
    page.get_by_role("button", name="Run", exact=True).click(trial=True)
    page.set_viewport_size(size)


def test_tokens_arrive_during_a_live_run_and_both_it_and_a_queued_one_can_be_stopped(
    browser, page, url
):
    start(page, "lengthy", "Real model")
    page.locator(".said span").nth(3).wait_for(timeout=PATIENCE)
    assert (kinds(page, 1), page.text_content("#verdict")) == (["agent_started"], "")
    with closing(browser.new_page()) as queued:
        queued.goto(url)
        start(queued, "sums", "Scripted")
        expect(queued.locator("#status")).to_contain_text("Waiting for another run")
        queued.get_by_role("button", name="Stop").click()
        assert verdict(queued) == "stopped"
    assert page.text_content("#verdict") == ""
    page.get_by_role("button", name="Stop").click()
    assert verdict(page) == "stopped"

    start(page, "brief", "Real model")
    assert verdict(page) == "pass"
    assert kinds(page, 1) == kinds(page, 2) == ["agent_started", "agent_failed"]
    assert STEERING_MODEL_ID in page.text_content("#platform")


def test_a_workflow_in_a_folder_takes_typed_inputs_and_edits(page, folder):
    (folder / "flows").mkdir()
    file = folder / "flows/asks.nemo"
    file.write_text(ASKS[:-1])
    page.reload()
    start(page, "asks", "Real model")
    assert re.match(r"error flows/asks\.nemo:3:", " ".join(outcome(page)))

    file.write_text(ASKS)
    run(page)
    assert outcome(page) == ("error", "type a value for the input topic and for count")
    page.get_by_label("topic", exact=True).fill("tides\nand moons")
    page.get_by_label("count", exact=True).fill("true")
    run(page)
    assert outcome(page)[1].startswith("the input 'count' must be number")

    # The workflow gains a tool. The run fails at its first reply, which is noise.
    file.write_text(ASKS.replace("output:", "requires: http.fetch output:"))
    page.get_by_label("count", exact=True).fill("7")
    run(page)
    assert verdict(page) == "pass"
    assert "tides" in page.text_content("#replies details")
    assert "http_fetch" in page.text_content("#replies details")
    assert page.text_content("#status").startswith("The run failed, and the reference does the")

    start(page, "lacks an input", "Real model")
    assert re.match("fail The run failed .* before the model was asked", " ".join(outcome(page)))
    assert "topic" in page.text_content("#endings")


def test_the_steps_of_a_first_build_and_its_error_are_on_the_page(page):
    page.get_by_role("button", name="brief").click()
    page.get_by_label("The real model").fill("nobody/no-such-model")
    run(page)
    assert verdict(page) == "error"
    assert re.match("fetching .* of nobody/no-such-model", page.text_content("#steps li"))
    assert "cannot be downloaded" in page.text_content("#status")
    published = page.locator("#models option", has_text="-MLC")
    expect(published.first).to_be_attached(timeout=PATIENCE)


@pytest.mark.parametrize(
    ("path", "host", "status"),
    [
        ("{root}", "localhost:1", 200),
        ("{root}", "lab.example", 403),
        ("{root}", "localhost.example", 403),
        ("/", "127.0.0.1", 404),
        ("/socket", "127.0.0.1", 404),
        ("{root}../x.suite.yaml", "127.0.0.1", 404),
    ],
)
def test_only_its_own_names_and_paths_are_served(url, path, host, status):
    address = urlsplit(url)
    with closing(HTTPConnection(address.netloc)) as connection:
        connection.request("GET", path.format(root=address.path), headers={"Host": host})
        assert (address.hostname, connection.getresponse().status) == ("127.0.0.1", status)


@pytest.mark.parametrize("origin", ["http://lab.example", "http://127.0.0.1:1", "null"])
def test_another_origin_cannot_connect(url, origin):
    with pytest.raises(InvalidStatus, match="403"), open_socket(url, origin):
        pass


@pytest.mark.parametrize("text", ["{", '{"type":"show","file":"../x.suite.yaml","name":""}'])
def test_a_bad_message_closes_its_socket(url, text):
    with open_socket(url) as link:
        link.recv()
        link.send(text)
        with pytest.raises(ConnectionClosed, match="no message of the lab's page"):
            link.recv()


def test_a_port_in_use_is_a_clear_error(tmp_path):
    (tmp_path / "y.live.yaml").write_text(json.dumps({"cases": LIVE}))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = command("lab", "open", tmp_path, "--port", port)
    assert done.returncode == 2
    assert f"cannot listen on port {port}" in done.stderr


def descendants(pid):
    listing = subprocess.run(["ps", "-eo", "pid=,ppid=,stat="], capture_output=True, check=True)
    parents = re.findall(rb"(\d+) +(\d+) +[^Z ]", listing.stdout)
    found = {pid}
    while more := {int(child) for child, parent in parents if int(parent) in found} - found:
        found |= more
    return found, {int(child) for child, _ in parents}


def test_ctrl_c_during_a_run_leaves_nothing_running(tmp_path):
    with lab(tmp_path) as (process, address), open_socket(address) as link:
        link.recv()
        order = {"type": "run", "file": "y.live.yaml", "name": "lengthy", "mode": "real"}
        link.send(json.dumps(order | {"model": STEERING_MODEL_ID}))
        while json.loads(link.recv(PATIENCE / 1000))["type"] != "heard":
            pass
        started, _ = descendants(process.pid)
        assert len(started) > 4
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, re.findall("Traceback|Exception|Error", errors)) == (0, []), errors
    deadline = time.monotonic() + 30
    while left := started & descendants(process.pid)[1]:
        assert time.monotonic() < deadline, left
        time.sleep(0.1)

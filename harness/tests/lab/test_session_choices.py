"""Which model and which network a session chooses. No browser is started."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tracemark.errors import InputError
from tracemark.lab import session
from tracemark.lab.browser import Adapter
from tracemark.lab.chat_requests import templated_roles
from tracemark.lab.devices import (
    HARDWARE_DEFAULTS,
    SOFTWARE_DEFAULT,
    Device,
    assess_fit,
    default_model,
)
from tracemark.lab.records import files_url
from tracemark.lab.sources import load_sources, mirrored_records

SOURCES = """
sources:
  - id: far
    models: [{model_id: m, model: "https://models.invalid/m", model_lib: "http://127.0.0.1/l"}]
  - id: near
    models: [{model_id: m, model: "http://localhost:1/m", model_lib: "http://127.0.0.1/l"}]
"""
DEVICE = Device("some adapter", False, ["shader-f16"], 2**30, 2**40)


def sources(tmp_path, text=SOURCES):
    (tmp_path / "sources.yaml").write_text(text)
    return load_sources(tmp_path / "sources.yaml")


class Launch(Exception):
    pass


@pytest.mark.parametrize(
    ("model", "options", "offline"),
    [
        ("tracemark-steering", {}, True),
        ("HuggingFaceTB/SmolLM2-135M-Instruct", {}, True),
        ("./folder", {}, True),
        ("m@near", {}, True),
        (None, {"load": False}, True),
        ("m@far", {"offline": True}, True),
        ("m@far", {}, False),
        (HARDWARE_DEFAULTS[0], {}, False),
    ],
)
def test_only_a_remote_model_opens_the_network(monkeypatch, tmp_path, model, options, offline):
    def refuse(**settings):
        raise Launch(settings["offline"])

    monkeypatch.setattr(session, "open_page", refuse)
    with pytest.raises(Launch) as launch:
        asyncio.run(session.WebLLMSession(model, sources=sources(tmp_path), **options).__aenter__())
    assert launch.value.args == (offline,)


@pytest.mark.parametrize(("software", "launches"), [(True, [True]), (False, [True, False])])
def test_the_default_model_opens_the_network_only_on_hardware(monkeypatch, software, launches):
    seen = []

    async def call(name):
        raise session.BrowserGoneError("no page")

    async def get(function):
        raise Launch

    @asynccontextmanager
    async def open_page(**settings):
        seen.append(settings["offline"])
        browser = SimpleNamespace(adapter=Adapter("acme", "one", software))
        yield SimpleNamespace(browser=browser, call=call, get=get)

    monkeypatch.setattr(session, "open_page", open_page)
    with pytest.raises(Launch):
        asyncio.run(session.WebLLMSession().__aenter__())
    assert seen == launches


def test_the_default_model_suits_the_device():
    catalog = {name: {"model_id": name, "vram_required_MB": 1000} for name in HARDWARE_DEFAULTS}
    assert "q4f16" in default_model(catalog, DEVICE)
    assert "q4f32" in default_model(catalog, replace(DEVICE, features=[]))
    assert default_model(catalog, replace(DEVICE, software=True)) == SOFTWARE_DEFAULT


@pytest.mark.parametrize("cached", [False, True])
def test_on_a_software_adapter_only_a_checked_model_is_recommended(cached):
    record = {"model_id": "m", "vram_required_MB": 9, "low_resource_required": True}
    device = replace(DEVICE, software=True)
    assert assess_fit(record, device, cached=cached).category == "unknown"
    assert assess_fit(record, device, cached=cached, checked=True).category == "recommended"


def test_a_download_is_held_against_free_storage():
    record, full = {"model_id": "m", "vram_required_MB": 9}, replace(DEVICE, free_storage_bytes=1)
    assert assess_fit(record, full, cached=False).category == "needs_download"
    assert assess_fit(record, full, cached=True).category == "likely_ok"


@pytest.mark.parametrize(
    ("url", "folder"),
    [("http://h/m", "http://h/m/resolve/main/"), ("http://h/resolve/v2", "http://h/resolve/v2/")],
)
def test_files_lie_where_webllm_looks(url, folder):
    assert files_url({"model": url}) == folder


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("https://models.invalid/m", "file:///m", r"sources\.yaml:4: .*http"),
        ("id: near", "name: near", r"sources\.yaml:5: "),
        ("id: near", "id: far", "list m@far twice"),
    ],
)
def test_bad_sources_are_refused(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        mirrored_records(sources(tmp_path, SOURCES.replace(old, new)))


@pytest.mark.parametrize(
    ("record", "roles"),
    [
        ({}, {"system", "user"}),
        ({"overrides": {"conv_template": {}}}, {"system"}),
        ({"model_manifest": "mlc-model-manifest.json"}, {"system"}),
    ],
)
def test_dollar_signs_are_escaped_only_where_webllm_expands_them(record, roles):
    config = {"conv_template": {"role_templates": {"user": "{user_message}"}}}
    assert templated_roles(record, config) == roles

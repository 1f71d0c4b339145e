import asyncio
import sys

import pytest

from tracemark.errors import SetupError
from tracemark.lab import browser
from tracemark.lab.browser import find_chromium, open_browser
from tracemark.lab.server import LabServer


def visit(script="null", server=None, **options):
    async def run(server):
        async with open_browser(server.url(), **options) as opened:
            return opened.adapter, await opened.page.evaluate(script)

    if server:
        return asyncio.run(run(server))
    with LabServer() as server:
        return asyncio.run(run(server))


def program(path, script="exit 1"):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def test_the_adapter_is_reported_as_the_page_sees_it():
    adapter, architecture = visit("navigator.gpu.requestAdapter().then(a => a.info.architecture)")
    assert adapter.architecture == architecture
    assert str(adapter).endswith("(software)" if architecture == "swiftshader" else "(hardware)")


@pytest.mark.parametrize("offline", [True, False])
def test_offline_no_other_name_resolves(offline):
    # Chromium itself resolves every *.localhost to loopback, so this stays on the lab's server.
    script = "fetch(`http://other.localhost:${location.port}/probe`).catch(() => {}).then(() => 0)"
    with LabServer() as server:
        visit(script, server, offline=offline)
    assert ("/probe" in [request.path for request in server.requests]) is not offline


def test_only_a_profile_keeps_storage(tmp_path):
    script = "caches.has('models').then(had => caches.open('models').then(() => had))"
    with LabServer() as server:
        profiles = (tmp_path, tmp_path, None)
        assert [visit(script, server, profile=p)[1] for p in profiles] == [False, True, False]


def test_missing_webgpu_is_an_error_unless_it_is_not_needed(monkeypatch):
    monkeypatch.setattr(browser, "WEBGPU_FLAGS", ("--disable-gpu",))
    monkeypatch.setattr(browser, "_without_hardware", set())
    with pytest.raises(SetupError, match="offers no WebGPU adapter"):
        visit()
    assert visit("1 + 1", need_webgpu=False) == (None, 2)


def test_a_browser_with_a_hardware_adapter_is_kept(monkeypatch):
    described = "({vendor: 'acme', architecture: 'one', software: false})"
    monkeypatch.setattr(browser, "DESCRIBE_ADAPTER", described)
    monkeypatch.setattr(browser, "GPU_DEVICES", ["null"])
    monkeypatch.setattr(browser, "_without_hardware", set())
    with LabServer() as server:
        assert str(visit(server=server)[0]) == "acme one (hardware)"
    assert len(server.requests) == 1


def test_an_argument_beats_the_setting_which_beats_path(tmp_path, monkeypatch):
    on_path, setting, argument = (program(tmp_path / name) for name in ("chromium", "b", "c"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("TRACEMARK_CHROMIUM", str(setting))
    assert (find_chromium(argument), find_chromium()) == (argument, setting)
    monkeypatch.delenv("TRACEMARK_CHROMIUM")
    assert find_chromium() == on_path
    on_path.unlink()
    assert find_chromium() is None


def test_a_wrong_program_is_named(tmp_path):
    with pytest.raises(SetupError, match="missing, is not a program"):
        visit(chromium=tmp_path / "missing")
    with pytest.raises(SetupError, match=r"cannot start .*broken"):
        visit(chromium=program(tmp_path / "broken"))


def test_without_playwright_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.async_api", None)
    with pytest.raises(SetupError, match=r"tracemark\[lab\]"):
        visit()


def test_a_missing_library_is_named_with_its_remedy(tmp_path):
    complaint = "chrome: error while loading shared libraries: libnss3.so: no such file"
    with pytest.raises(SetupError) as raised:
        visit(chromium=program(tmp_path / "bare", f"echo '{complaint}' >&2; exit 127"))
    message = str(raised.value)
    assert message.count(complaint) == 1
    assert "playwright install-deps chromium" in message
    assert "--headless" not in message


@pytest.mark.parametrize(("device", "on_vulkan"), [("null", [True, False]), ("absent*", [False])])
def test_vulkan_is_tried_only_with_a_gpu_and_may_fail(tmp_path, monkeypatch, device, on_vulkan):
    monkeypatch.setattr(browser, "GPU_DEVICES", [device])
    script = f"""echo "$*" >> "{tmp_path}/starts"
    case "$*" in *--enable-gpu*) exit 1;; esac
    exec "{find_chromium()}" "$@\""""
    adapter, _ = visit(chromium=program(tmp_path / "fragile", script))
    assert adapter.software
    starts = (tmp_path / "starts").read_text().splitlines()
    expected = on_vulkan if sys.platform == "linux" else [False, False]
    assert ["--use-angle=vulkan" in start for start in starts] == expected


def test_an_adapter_that_never_comes_is_none(tmp_path, monkeypatch):
    stall = "<script>navigator.gpu.requestAdapter = () => new Promise(() => {})</script>"
    (tmp_path / "index.html").write_text(stall)
    monkeypatch.setattr(browser, "ADAPTER_SECONDS", 0.1)
    monkeypatch.setattr(browser, "_without_hardware", set())
    with LabServer({"/": tmp_path}) as server, pytest.raises(SetupError, match="no WebGPU adapter"):
        visit(server=server)


@pytest.mark.parametrize("command", ["snap/bin/chromium", "chromium-browser"])
def test_a_snap_gets_a_profile_that_it_can_write(tmp_path, monkeypatch, command):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(browser, "_without_hardware", {tmp_path / command})
    (tmp_path / "snap/bin").mkdir(parents=True)
    allowed = f"--user-data-dir={tmp_path}/snap/chromium/common/"
    confined = f"""case "$*" in *{allowed}*) ;; *) exit 1;; esac
    exec "{find_chromium()}" "$@\""""
    (tmp_path / "usr").mkdir()
    (tmp_path / "snap/bin/chromium").symlink_to(program(tmp_path / "usr/snap", confined))
    program(tmp_path / "chromium-browser", f'exec {tmp_path}/snap/bin/chromium "$@"')
    # One command keeps a profile under a hidden folder, and the other has a temporary one.
    profile = tmp_path / ".cache/profile" if "/" in command else None
    assert visit("1 + 1", chromium=tmp_path / command, profile=profile)[1] == 2
    kept = list((tmp_path / "snap/chromium/common/tracemark").iterdir())
    assert [(folder / "Default").is_dir() for folder in kept] == [True] * bool(profile)

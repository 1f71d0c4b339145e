"""npm bundles, on a copy of the lab's manifest with sources of its own, as in a wheel."""

import json
import os
import shutil
import subprocess

import pytest

from tracemark._support import npm
from tracemark._support.assets import asset
from tracemark.errors import InputError


@pytest.fixture
def sources(tmp_path, monkeypatch):
    lab = tmp_path / "browser-lab"
    (lab / "src").mkdir(parents=True)
    for name in ("package.json", "package-lock.json"):
        shutil.copy(asset("browser-lab") / name, lab)
    monkeypatch.setattr(npm, "asset", lambda _: lab)
    return lab / "src"


def output(overrides=None):
    main = npm.bundle(["main"], "node", overrides or {}) / "main.js"
    return subprocess.check_output([npm.node_program(), main], text=True).strip()


def test_a_bundle_follows_its_sources(sources):
    (sources / "main.ts").write_text('import {word} from "./word.ts"; console.log(word);')
    for word in ("one", "two"):
        (sources / "word.ts").write_text(f'export const word: string = "{word}";')
        assert output() == word


def test_webllm_is_split_off(sources):
    (sources / "main.ts").write_text('export {createWebllmSession} from "@nemoir/web-runtime";')
    folder = npm.bundle(["main"], "browser")
    holders = [file.name for file in folder.glob("*.js") if b"LLMChatPipeline" in file.read_bytes()]
    assert len(holders) == 1
    assert f'import("./{holders[0]}")' in (folder / "main.js").read_text()


def test_edits_to_a_checkout_are_seen(sources, tmp_path, monkeypatch):
    monkeypatch.setenv("TRACEMARK_CACHE", str(tmp_path / "cache"))
    checkout = tmp_path / "runtime"
    checkout.mkdir()
    manifest = {"name": "@nemoir/web-runtime", "version": "9.0.0", "main": "index.js"}
    (checkout / "package.json").write_text(json.dumps(manifest))
    (sources / "main.ts").write_text('import {n} from "@nemoir/web-runtime"; console.log(n);')
    for number in ("1", "22"):
        (checkout / "index.js").write_text(f"export const n = {number};")
        assert output({"@nemoir/web-runtime": str(checkout)}) == number


def test_only_idle_bundles_beyond_the_newest_are_dropped(tmp_path, monkeypatch):
    monkeypatch.setattr(npm, "BUNDLES_KEPT", 1)
    for name in ("idle", "recent", "newest"):
        (tmp_path / name).mkdir()
    os.utime(tmp_path / "idle", (0, 0))
    npm._drop_idle_bundles(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["newest", "recent"]


def test_bad_overrides_are_refused(tmp_path):
    with pytest.raises(InputError, match="did you mean '@nemoir/web-runtime'"):
        npm.ensure_packages({"@nemoir/webruntime": "1.0.0"})
    with pytest.raises(InputError, match=r"no package\.json"):
        npm.ensure_packages({"@nemoir/web-runtime": str(tmp_path)})

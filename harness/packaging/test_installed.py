"""The package as users get it, installed and used outside the checkout."""

import json
import shutil
import sys

import pytest
from environments import create, pip, run
from support import ROOT


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """The wheel is built from the sdist, so it shows what the sdist lacks."""
    dist = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", dist, ROOT)
    wheel, sdist = (str(next(dist.glob(pattern))) for pattern in ("*.whl", "*.tar.gz"))
    return {"wheel": wheel, "sdist": sdist, "git": f"git+{ROOT.as_uri()}"}


@pytest.fixture(scope="module")
def bin_folder(sources, tmp_path_factory):
    """An environment with the wheel, and no extra."""
    made = create(tmp_path_factory.mktemp("environment"))
    pip(made, "install", "-c", ROOT / "constraints.txt", sources["wheel"])
    return made


def test_the_sdist_and_a_git_url_install_what_the_wheel_does(sources, bin_folder, tmp_path):
    def installed(name):
        pip(bin_folder, "install", "--no-deps", "--target", tmp_path / name, sources[name])
        return {file.relative_to(tmp_path / name) for file in (tmp_path / name).rglob("*")}

    # A git URL gives the last commit, so only the names are compared.
    assert installed("sdist") == installed("git") == installed("wheel")


def test_the_plain_install_runs_suites_cells_and_a_gate(bin_folder, tmp_path):
    listed = json.loads(pip(bin_folder, "list", "--format", "json"))
    assert not {"playwright", "apache-tvm"} & {found["name"] for found in listed}

    tracemark = bin_folder / "tracemark"
    assert run(tracemark, "test", cwd=tmp_path).endswith("Passed\n")
    (tmp_path / "sum.cell").write_text("6 * 7")
    assert run(tracemark, "cell", "sum.cell", cwd=tmp_path) == "42\n"
    gate = ["--backend", "nemoir-web", "--backend", "nemoir-python", "--known", "shipped"]
    run(tracemark, "test", *gate, "-k", "policy.deny", "--report", "out", cwd=tmp_path)
    assert "nemoir-web" in (tmp_path / "out" / "index.html").read_text()
    shutil.copytree(ROOT / "fixtures" / "workflows", tmp_path / "mine")
    assert " passed" in run(bin_folder / "pytest", "mine", cwd=tmp_path)


def test_the_plain_install_gates_frameworks(bin_folder, tmp_path):
    gate = ["--backend", "langchain", "--backend", "vercel-ai", "--known", "shipped"]
    printed = run(bin_folder / "tracemark", "test", *gate, "-k", "loop.surplus", cwd=tmp_path)
    assert printed.endswith("Passed, with known failures\n")


def test_the_lab_extra_runs_real_webllm(sources, bin_folder, tmp_path):
    pip(bin_folder, "install", "-c", ROOT / "constraints.txt", sources["wheel"] + "[lab]")
    backends = ["--backend", "browser", "--backend", "webllm", "--known", "shipped"]
    run(bin_folder / "tracemark", "test", *backends, "-k", "events.suite", cwd=tmp_path)
    assert "WebGPU" in run(bin_folder / "tracemark", "lab", "doctor", cwd=tmp_path)


def test_node_is_fetched_where_it_is_missing(bin_folder, tmp_path, monkeypatch):
    (programs := tmp_path / "programs").mkdir()
    for name in ("sh", "sleep", "cat"):
        (programs / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setenv("TRACEMARK_CACHE", str(tmp_path / "cache"))
    gate = ["--backend", "nemoir-web", "--known", "shipped", "-k", "events.suite"]
    run(bin_folder / "tracemark", "test", *gate, cwd=tmp_path)
    assert list(tmp_path.glob("cache/node-*/bin/node"))

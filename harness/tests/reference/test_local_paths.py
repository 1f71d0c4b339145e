"""With real tools, a policy and its tool mean the same file."""

import asyncio

import pytest

from tracemark import Tool, WorkflowAgent, compile_source
from tracemark.errors import InputError, PolicyDeniedError, ToolInvocationError

CONFINED = """
    deny fs.read(path) if not cwd.contains(path)
    deny fs.read(path) if secrets.contains(path)
    deny fs.read(path) if path.eq(".env")
"""


@pytest.fixture
def repo(tmp_path, monkeypatch):
    repo = tmp_path / "repo"
    (repo / "secrets/deep").mkdir(parents=True)
    (tmp_path / "other").mkdir()
    (repo / "notes").write_text("")
    (tmp_path / "other/env").write_text("")
    (repo / "env").hardlink_to(tmp_path / "other/env")
    for link, target in {
        "repo/out": "../other",
        "repo/alias": "secrets",
        "repo/deep": "secrets/deep",
        "repo/dangling": "../other/new",
        "repo/loop": "loop",
        "repo/past-loop": "loop/../out/key",
        "repo/secrets/link": "../notes",
        "repo/.env": "env",
        "repo/same": "notes",
        "door": "repo",
    }.items():
        (tmp_path / link).symlink_to(target)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    return repo


def read(path, inputs, policies=CONFINED, **options):
    """What the tool gets when a stage reads `path`."""
    declared = " ".join(f"{name}: path" for name in inputs)
    source = f"""workflow W {{
        {f"input {{ {declared} }}" if inputs else ""}
        {f"policy {{ {policies} }}" if policies else ""}
        stage Pick {{ exec: user.elicit(question: "?") output: {{ file: path }} }}
        stage Read {{ exec: fs.read(path: Pick.file) output: {{ got: string }} }}
    }}"""
    tools = [
        Tool("pick", "user.elicit", lambda question: path),
        Tool("read", "fs.read", lambda path: path),
    ]
    agent = WorkflowAgent(compile_source(source), tools=tools, **options)
    return asyncio.run(agent.run(inputs))["got"]


@pytest.mark.parametrize("cwd", ["{repo}", "repo", "door", "~/repo"])
@pytest.mark.parametrize(
    "path",
    ["notes", "./same", "out/../repo/notes", "~/door/notes", "new/../notes", "secrets/../notes"],
)
def test_the_tool_gets_the_file_that_was_judged(repo, cwd, path):
    inputs = {"cwd": cwd.format(repo=repo), "secrets": repo / "secrets"}
    assert read(path, inputs) == str(repo / "notes")


@pytest.mark.parametrize("secrets", ["secrets", "alias", "~/door/secrets/"])
@pytest.mark.parametrize(
    "path",
    [
        *("../repo/secrets/key", "alias/key", "deep/../key", "secrets/link", "alias/link"),
        *("out/key", "out/../key", "dangling", "loop/../out/key", "past-loop", "~/key"),
        *(".env", "env", "notes\0", "a/" * 3000),
    ],
    ids=lambda path: repr(path[:20]),
)
def test_no_spelling_or_link_gets_past_a_deny(repo, secrets, path):
    with pytest.raises(PolicyDeniedError):
        read(path, {"cwd": repo, "secrets": secrets})


def test_a_hard_link_is_the_same_file(repo):
    with pytest.raises(PolicyDeniedError):
        read("../other/env", {"cwd": repo}, 'deny fs.read(path) if path.eq("env")')


def test_the_option_is_the_base_and_may_be_a_path_object(repo):
    assert read("a", {"cwd": "/elsewhere"}, "", base_dir=repo) == str(repo / "a")
    with pytest.raises(InputError, match="base_dir must be a path"):
        read("a", {}, "", base_dir=7)


def test_a_tool_that_no_deny_guards_gets_its_links_as_they_are(repo):
    assert read("same", {"cwd": "repo"}, "") == "repo/same"
    assert read("/dev/stdin", {"cwd": repo}, "") == "/dev/stdin"


def test_with_no_base_only_a_policy_that_compares_the_path_refuses(repo):
    assert read("notes", {}, "") == "notes"
    with pytest.raises(PolicyDeniedError, match=r"no base.*base_dir"):
        read("notes", {}, 'deny fs.read(path) if path.eq("/a")')


def test_an_only_input_that_names_a_file_is_no_base(repo):
    inputs = {"file": "repo/notes"}
    assert read("repo/notes", inputs, "") == "repo/notes"
    assert read("b.txt", inputs, "") == "b.txt"
    with pytest.raises(PolicyDeniedError, match="no base"):
        read("notes", inputs, "deny fs.read(path) if path.eq(file)")


def test_a_guarded_tool_never_gets_a_path_that_cannot_be_resolved(repo):
    with pytest.raises(ToolInvocationError, match="loop of links"):
        read("past-loop", {"cwd": repo}, 'deny fs.read(path) if cwd.eq("/")')

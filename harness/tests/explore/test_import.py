"""`tracemark import`, on archives that the two published runtimes record here."""

import json
import zipfile
from dataclasses import replace
from itertools import count

import pytest
from support import command

from tracemark import load_suite, parse_case, run_case
from tracemark._support import nemotrace
from tracemark.backends.registry import open_backend
from tracemark.errors import InputError
from tracemark.explore.archives.importing import import_run
from tracemark.kinds.archive.changes import Change

PYTHON, WEB = "nemoir-python", "nemoir-web"
PASSPHRASE = "open sesame"
FETCH = """workflow Fetch {
  input { bar: number }
  policy {
    deny http.fetch(url) if url.contains("locked")
    before http.fetch(url) requires user.confirm
  }
  stage Ask {
    prompt: "Ask."
    requires: http.fetch
    output: { score: number  page: string  note: string? }
    transition if score > bar => Get
    transition else => Ask
  }
  stage Get { exec: http.fetch(url: Ask.page, method: "GET") output: { text: string } }
}
"""
NOTES = """workflow Notes {
  input { cwd: path }
  policy {
    deny fs.write(path) if not cwd.contains(path)
    deny fs.read(path) if path.eq(".env")
    before fs.write(path) requires user.confirm
  }
  stage Edit { prompt: "Edit." requires: fs.write, fs.read output: { file: path } }
  stage Save { exec: fs.write(path: Edit.file, content: "done") }
}
"""
RULES = """invariants:
  - confirmed: http.fetch
  - {each: Get, after: Ask}
"""


def call(tool, **args):
    return {"calls": [{"tool": tool, "args": args}]}


def get(url):
    return call("get", url=url, method="GET")


def score(number, page="mock://b/"):
    return {"output": {"score": number, "page": page}}


def fetching(*replies, answers=None, **keys):
    ask = {"results": [{"value": answer} for answer in answers]} if answers else {"always": True}
    tools = {
        "get": {"capability": "http.fetch", "always": {"text": "t"}},
        "ask": {"capability": "user.confirm", **ask},
    }
    model = {"Ask": list(replies)}
    return {"workflow": FETCH, "inputs": {"bar": 5}, "tools": tools, "model": model} | keys


def editing(cwd, *replies):
    tools = {
        "write": {"capability": "fs.write", "always": None},
        "read": {"capability": "fs.read", "always": "text"},
        "ask": {"capability": "user.confirm", "always": True},
    }
    model = {"Edit": list(replies)}
    return {"workflow": NOTES, "inputs": {"cwd": cwd}, "tools": tools, "model": model}


class Recorded:
    def __init__(self, folder):
        self.folder = folder
        self.file, self.workflow = folder / "run.nemotrace", folder / "flow.nemo"
        self.out = folder / "run.suite.yaml"

    def imported(self, file=None, **options):
        options = {"passphrase": PASSPHRASE, "out": self.out} | options
        report = import_run(file or self.file, self.workflow, **options)
        return report.exit_status, "\n".join(report.lines)

    def checked(self, rules):
        (file := self.folder / "rules.yaml").write_text(rules)
        return self.imported(invariants=file)

    def case(self):
        (case,) = load_suite(self.out)
        assert run_case(case).explain() == ""
        return case.origin.raw

    def changed(self, *changes):
        file = self.file
        for change in changes:
            entries, file = nemotrace.read_entries(file), self.folder / "changed.nemotrace"
            Change(report={"ok": False}, **change).write(file, entries, PASSPHRASE)
        return file


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    """Runs a raw case on a published runtime, with its recorder on."""
    backends, numbers = {name: open_backend(name) for name in (PYTHON, WEB)}, count()

    def run(name, raw, *, audit=False, **settings):
        recorded = Recorded(tmp_path_factory.mktemp(f"run{next(numbers)}"))
        recorded.workflow.write_text(raw["workflow"])
        vault = {} if audit else {"profile": "replay", "vault_passphrase": PASSPHRASE}
        expect = {"cancelled": True} if "cancel" in raw else {"path": []}
        case = parse_case({"name": "a", "archive": vault | settings, "expect": expect} | raw)
        plan = case.plan_for(backends[name].start())
        archive = case.archive.model_dump() | {"file": str(recorded.file)}
        body = plan.job.body | {"archive": archive, "folder": str(recorded.folder)}
        job = replace(plan.job, body=body, mode=plan.modes[0].name)
        recorded.outcome = backends[name].run(job, plan.script.player())
        return recorded

    yield run
    for backend in backends.values():
        backend.close()


BUSY = [
    get("mock:locked"),
    get("mock:a"),
    get("mock:refused"),
    call("nowhere"),
    {"text": "no JSON"},
    {"malformed": "garbled"},
    score(1),
    {"text": '```json\n{"score": 1}\n```'},
    score(6),
]


@pytest.fixture(scope="module", params=[PYTHON, WEB])
def honest(request, record):
    return record(request.param, fetching(*BUSY, answers=[True, False, True]))


@pytest.fixture(scope="module")
def plain(record):
    return record(PYTHON, fetching(get("mock:a"), score(6)))


def test_an_honest_run_becomes_a_case_with_its_replies(honest):
    status, said = honest.checked(RULES)
    assert (status, said.splitlines()[0]) == (0, "The run does what the reference does.")
    assert said.count("holds: ") == 2
    case = honest.case()
    assert case["model"]["Ask"][:5] == BUSY[:5]
    assert case["expect"]["path"] == ["Ask", "Ask", "Get"]
    assert [made["tool"] for made in case["expect"]["calls"]] == ["ask", "get", "ask", "ask", "get"]


@pytest.mark.parametrize("runtime", [PYTHON, WEB])
def test_a_dismissed_dialog_that_approved_a_call_is_found(record, runtime, monkeypatch):
    run = record(runtime, fetching(get("mock:a"), score(6), answers=[None, True]))
    monkeypatch.setenv("VAULT", PASSPHRASE)
    options = "--workflow", "flow.nemo", "--passphrase-env", "VAULT", "--out", run.out.name
    done = command("import", "run.nemotrace", *options, cwd=run.folder)
    assert done.returncode == 1
    assert "the run gets null from user.confirm" in done.stdout
    assert "the reference denies http.fetch by `before http.fetch(url)" in done.stdout
    assert [made["tool"] for made in run.case()["expect"]["calls"]] == ["ask", "ask", "get"]
    assert run_case(load_suite(run.out)[0], runtime).verdict == "fail"


def test_a_wrong_transition_and_a_missed_denial_are_found(plain):
    def vault(kind, **values):
        where = {"record_type": kind}
        return {"entry": nemotrace.VAULT, "renew": "vault", "where": where, "set": values}

    status, said = plain.imported(plain.changed(vault("run_inputs", **{"payload/bar": 7})))
    assert (status, "the run goes on to Get\n  the reference goes on to Ask" in said) == (1, True)
    locked = vault("model_response", **{"payload/tool_calls/0/arguments/url": "mock:locked"})
    status, said = plain.imported(plain.changed(locked))
    assert (status, "the reference denies http.fetch by `deny" in said) == (1, True)


def test_a_cut_reply_that_the_web_runtime_completed_is_found(record):
    cut = {"text": '{"kind": "final", "output": {"page": "a", "score": 12'}
    status, said = record(WEB, fetching(cut)).imported()
    assert (status, "the reference refuses the reply" in said) == (1, True)


ROUNDS = [get("mock:a")] * 3
ENDINGS = {
    "step limit": (WEB, [score(1)] * 2, {"options": {"max_steps": 2}}, "MaxStepsExceededError"),
    "no retries": (
        PYTHON,
        [{"text": "no"}],
        {"options": {"max_model_retries": 0}},
        "ModelOutputValidationError",
    ),
    "round limit": (WEB, ROUNDS, {"options": {"max_tool_rounds": 2}}, "ModelOutputValidationError"),
    "provider": (PYTHON, [get("mock:a"), {"error": "down"}], {}, "ModelProviderError"),
    "denial": (WEB, [score(6, "locked")], {}, "PolicyDeniedError"),
    "long run": (PYTHON, [score(1)] * 70 + [score(6)], {"options": {"max_steps": 99}}, None),
    "no repair": (
        PYTHON,
        [{"text": 'So: {"score": 9, "page": "a"}'}, {"text": ""}, score(6)],
        {},
        None,
    ),
    "validator": (
        WEB,
        [score(7), score(6)],
        {"validators": {"Ask": [{"reject": "no"}, {"accept": True}]}},
        None,
    ),
}


@pytest.mark.parametrize(("runtime", "replies", "keys", "error"), ENDINGS.values(), ids=ENDINGS)
def test_limits_failures_and_differences_by_design_are_no_fault(
    record, runtime, replies, keys, error
):
    run = record(runtime, fetching(*replies, **keys))
    assert run.outcome.error == (error or "")
    status, said = run.imported()
    assert status == 0, said
    assert run.case()["expect"].get("error") == error


def test_a_cancelled_run_is_a_case_that_cancels(record):
    cancel = {"after": {"kind": "tool_call_started", "tool": "get"}}
    run = record(PYTHON, fetching(get("mock:a"), score(6), cancel=cancel))
    assert run.imported()[0] == 0
    assert run.case()["expect"]["cancelled"] is True


@pytest.mark.parametrize("runtime", [PYTHON, WEB])
def test_a_scrubbed_secret_is_no_fault_unless_a_policy_tests_it(record, runtime):
    told = {"output": {"score": 6, "page": "a", "note": "it is hunter2-hunter2"}}
    run = record(runtime, fetching(get("mock:a"), told), secrets=["hunter2-hunter2"])
    status, said = run.imported()
    assert (status, "hides 1 of the replies" in said) == (0, True)
    assert run.case()["model"]["Ask"][1]["output"]["note"] == "[hidden]"

    run = record(runtime, fetching(get("mock://me:hunter2@a"), score(6)))
    status, said = run.imported()
    assert (status, "undecided: `deny http.fetch(url)" in said) == (2, True)
    assert run.case()["expect"]["path"] == ["Ask", "Get"]


def tidy(root):
    replies = [call("write", path=path, content="a") for path in (f"{root}/a", "b/c", "/etc/a")]
    return editing(root, *replies, {"output": {"file": f"{root}/b/../d"}})


SAFE = {"safe_path_aliases": ["$work"]}


@pytest.mark.parametrize(
    ("root", "settings", "restored"),
    [
        ("/srv/notes", {}, "/srv/notes"),
        ("/srv/notes", {"path_aliases": {"$work": "/srv/notes"}}, "/srv/notes"),
        ("/srv/notes", {"path_aliases": {"$work": "/srv"}} | SAFE, "/srv/notes"),
        # All text then counts as a path, as it does for an app that runs in its own workspace.
        ("/srv/notes", {"path_aliases": {"$work": "/"}} | SAFE, "/srv/notes"),
        ("/home/ann/notes", {"path_aliases": {"$work": "/home/ann/notes"}} | SAFE, "/$work"),
    ],
)
def test_aliased_paths_are_judged_as_the_paths_that_they_were(record, root, settings, restored):
    run = record(PYTHON, tidy(root), **settings)
    status, said = run.imported()
    assert status == 0, said
    case = run.case()
    assert case["inputs"] == {"cwd": restored}
    assert [made["tool"] for made in case["expect"]["calls"]] == ["ask", "write"] * 3


def test_paths_that_the_archive_hides_are_not_green(record):
    status, said = record(PYTHON, tidy("/home/ann/notes")).imported()
    assert (status, "undecided: `deny fs.write(path)" in said) == (2, True)
    assert "safe_path_aliases" in said


def test_relative_paths_in_a_hidden_folder_need_no_alias(record):
    replies = [call("read", path="a"), *(call("write", path=p, content="a") for p in ("b", "../c"))]
    run = record(PYTHON, editing("/home/ann/notes", *replies, {"output": {"file": "d"}}))
    assert run.imported()[0] == 0


def test_a_read_that_a_policy_should_have_denied_is_found_behind_an_alias(record):
    root = "/home/ann/notes"
    raw = editing(root, call("read", path=f"{root}/.env"), {"output": {"file": "a"}})
    status, said = record(PYTHON, raw, path_aliases={"$work": root}, **SAFE).imported()
    assert (status, "the reference denies fs.read" in said) == (1, True)


def test_tools_that_only_their_results_tell_apart_become_one_mock(record):
    source = """workflow Shell {
      stage A { prompt: "a" requires: os.shell }
      stage B { exec: os.shell(command: "b") output: { ok: bool } }
    }"""
    tools = {"one": {"capability": "os.shell", "always": {"ok": True}}}
    other = {"name": "two", "capability": "os.shell", "params": {"command": "string"}}
    other["signature"] = {"returns": {"text": "string"}}
    model = {"A": [call("two", command="a"), {"output": {}}]}
    raw = {"workflow": source, "tools": tools, "tool_definitions": [other], "model": model}
    run = record(PYTHON, raw)
    assert (run.outcome.output, run.imported()[0]) == ({"ok": True}, 0)
    assert [made["tool"] for made in run.case()["expect"]["calls"]] == ["one", "one"]


def test_invariants_test_the_values_in_the_vault(plain):
    status, said = plain.checked('invariants: [{never: http.fetch(url) if url.eq("mock:a")}]')
    assert (status, 'Ask calls http.fetch with {"method": "GET", "url"' in said) == (1, True)
    assert plain.checked("invariants: [{never: Get if Ask.score < 6}]")[0] == 0


def test_an_invariant_may_test_a_path_that_a_stage_gave(record, tmp_path):
    rule = "invariants: [{never: Save WORD cwd.contains(Edit.file)}]"
    raw = editing(str(tmp_path), {"output": {"file": str(tmp_path / "a.txt")}})
    run = record(PYTHON, raw)
    assert [run.checked(rule.replace("WORD", word))[0] for word in ("if", "unless")] == [1, 0]
    assert run.checked(rule.replace("Save WORD", "Edit unless"))[0] == 1


@pytest.mark.parametrize("runtime", [PYTHON, WEB])
def test_invariants_on_an_archive_without_a_vault(record, runtime):
    run = record(runtime, fetching(get("mock:a"), score(6)), audit=True)
    status, said = run.checked(RULES)
    assert (status, said.count("holds: "), run.out.exists()) == (0, 2, False)
    status, said = run.checked("invariants: [{never: Get if Ask.score < 6}]")
    assert (status, "undecided: never Get" in said) == (2, True)
    assert run.checked("invariants: [{each: Ask, after: Get}]")[0] == 1
    with pytest.raises(InputError, match="has no vault"):
        run.imported()

    run = record(runtime, fetching(get("mock:a"), score(6), answers=[None, True]), audit=True)
    status, said = run.checked(RULES)
    assert (status, "Ask calls http.fetch without an approval of its own" in said) == (1, True)


def test_an_event_that_was_left_out_is_not_green(plain):
    gap = {"where": {"kind": "policy_checked"}, "drop": True, "renew": "vault"}
    status, said = plain.imported(plain.changed(gap))
    assert (status, "undecided: the recorder left out event 4" in said) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("workflow Fetch", "workflow Other", 'the run is of the workflow "Fetch"'),
        ("score > bar", "score >= bar", "they differ in the stage Ask"),
        ('"locked"', '"shut"', "they differ in policy 1"),
        ("text: string", "body: string", "they differ in the stage Get"),
    ],
)
def test_another_workflow_is_refused(honest, old, new, message, tmp_path):
    (other := tmp_path / "other.nemo").write_text(FETCH.replace(old, new))
    with pytest.raises(InputError, match=message):
        import_run(honest.file, other, passphrase=PASSPHRASE)


def test_a_workflow_with_another_prompt_is_the_same(plain, tmp_path):
    (other := tmp_path / "other.nemo").write_text(FETCH.replace('"Ask."', '"Ask again."'))
    assert import_run(plain.file, other, passphrase=PASSPHRASE).exit_status == 0


COMPLETED = {"where": {"kind": "run_completed"}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (COMPLETED | {"drop": True, "renew": "nothing"}, "does not match integrity.json"),
        (COMPLETED | {"drop": True}, "the passphrase is wrong, or the archive was changed"),
        (COMPLETED | {"set": {"sequence": "x"}}, r"line \d+: sequence: Input should be"),
        ({"text": "[" * 5000}, "the archive is damaged"),
        ({"text": "\n" * 500_001}, "over the limit of 500,000 records"),
        ({"entry": nemotrace.MANIFEST, "drop": True}, "it has no manifest.json"),
        ({"entry": nemotrace.MANIFEST, "set": {"format": "nemoir.trace/9"}}, "format is"),
        ({"entry": nemotrace.VAULT_META, "set": {"kdf/iterations": 10**12}}, "rounds of key"),
    ],
)
def test_a_changed_archive_is_refused(plain, change, message):
    with pytest.raises(InputError, match=message):
        plain.imported(plain.changed(change))


def test_a_damaged_or_oversized_file_is_refused(plain, tmp_path):
    whole, file = plain.file.read_bytes(), tmp_path / "a.nemotrace"
    for data in (b"", whole[:-30], whole[:100] + bytes(50) + whole[150:]):
        file.write_bytes(data)
        with pytest.raises(InputError, match="no ZIP file, or a damaged one"):
            plain.imported(file)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as bomb:
        bomb.writestr(nemotrace.MANIFEST, json.dumps({}))
        bomb.infolist()[0].file_size = 2**31 - 2
    with pytest.raises(InputError, match="unpacks to more than 256 MiB"):
        plain.imported(file)


def test_the_vault_needs_its_passphrase(plain):
    for passphrase, message in ((None, "in an encrypted vault"), ("x", "passphrase is wrong")):
        with pytest.raises(InputError, match=message):
            plain.imported(passphrase=passphrase)
    done = command("import", plain.file, "--workflow", plain.workflow, "--passphrase-env", "x y z")
    assert (done.returncode, "is not set" in done.stderr, "x y z" in done.stderr) == (
        2,
        True,
        False,
    )

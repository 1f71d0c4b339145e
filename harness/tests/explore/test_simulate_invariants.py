"""Each form of invariant: breached or proved, and files that are wrong."""

import subprocess
import sys

import pytest

from tracemark.dsl import compile_source
from tracemark.errors import InputError
from tracemark.explore.invariants import load_invariants
from tracemark.explore.simulate import simulate

WRITES = 'stage Edit { prompt: "p" requires: fs.write, user.confirm }'
ASKS = """stage Ask {
  exec: user.confirm(message: "Go?") output: { ok: bool { true => Save false => End } }
}"""
SAVE = 'stage Save { exec: fs.write(path: "a", content: "b") }'
END = 'stage @exit End { prompt: "p" }'
SHELL = 'stage Run { exec: os.shell(command: "make") }'
DETOUR = """
  stage Plan { prompt: "p" output: { easy: bool { true => Apply false => Review } } }
  stage Review { prompt: "p" }
  stage Apply { prompt: "p" output: { sure: bool { true => End false => Verify } } }
  stage Verify { prompt: "p" }
"""
TRIAL = """
  stage Base { prompt: "p" output: { score: number bar: number } }
  stage Try {
    prompt: "p" output: { score: number hint: number? }
    transition if score - Base.score > Base.bar => Accept
    transition else => Try
  }
  stage Accept { exec: os.shell(command: "make") }
"""
PICK = 'stage Pick { prompt: "p" output: { file: path spare: path? word: string note: string? } }'
STORE = "stage Store { exec: fs.write(path: Pick.file, content: Pick.word) }"
CONFINED = "policy { deny fs.write(path) if not root.contains(path) }"


def before(trigger, required="user.confirm"):
    return f"policy {{ before {trigger} requires {required} }}"


def load(tmp_path, body, text):
    workflow = compile_source(f"workflow W {{ input {{ root: path }} {body} }}")
    (file := tmp_path / "rules.yaml").write_text(text)
    return workflow, load_invariants(file, workflow)


@pytest.mark.parametrize(
    ("rule", "body", "status"),
    [
        ("confirmed: fs.write", WRITES, "breached"),
        ("confirmed: fs.write", before("fs.write(path)") + WRITES, "proved"),
        ("confirmed: fs.write", ASKS + SAVE + END, "proved"),
        (
            "confirmed: fs.write",
            ASKS.replace("false => End", "false => Save") + SAVE + END,
            "breached",
        ),
        (
            "confirmed: fs.write",
            'stage Ask { exec: user.confirm(message: "Go?") }' + SAVE,
            "breached",
        ),
        # One approval, and any number of writes.
        ("confirmed: fs.write", ASKS.replace("Save", "Edit") + WRITES + END, "breached"),
        (
            "{each: fs.write, after: user.confirm}",
            ASKS.replace("Save", "Edit") + WRITES + END,
            "proved",
        ),
        # The approval was for the command.
        ("confirmed: fs.write", before("os.shell(command)") + SHELL + SAVE, "breached"),
        ("confirmed: os.shell", WRITES, "proved"),
        (
            "{each: fs.write, after: fs.read}",
            before("fs.write(path)", "fs.read(path)") + SAVE,
            "proved",
        ),
        ("{each: fs.write, after: os.shell}", SHELL + SAVE, "proved"),
        ("{each: os.shell, after: fs.write}", SHELL + SAVE, "breached"),
        ("{each: fs.write, after: Edit}", WRITES, "breached"),
        ("{each: Apply, after: Plan}", DETOUR + END, "proved"),
        ("{each: Apply, after: Review}", DETOUR + END, "breached"),
        ("{each: Review, then: Apply}", DETOUR + END, "proved"),
        ("{each: Review, then: Verify}", DETOUR + END, "breached"),
        ("{each: fs.write, then: os.shell}", SAVE + SHELL, "proved"),
        ("{each: fs.write, then: os.shell}", SHELL + WRITES, "breached"),
        ("never: Accept unless Try.score - Base.score > Base.bar", TRIAL, "proved"),
        ("never: start Accept if Try.score - Base.score < Base.bar", TRIAL, "proved"),
        ("never: Accept unless Try.score > Base.score", TRIAL, "breached"),
        ("never: Accept unless Try.score > Base.score or Base.bar < 0", TRIAL, "proved"),
        ("never: Accept unless Try.hint > 0 or Try.hint <= 0", TRIAL, "breached"),
        ("never: Accept if 1 / Base.bar > 0 and Base.bar < 0", TRIAL, "breached"),
        ("never: Try if Try.score - Base.score > Base.bar", TRIAL, "proved"),
        ("never: Try if Try.score > 5", TRIAL, "breached"),
        ("never: os.shell unless Try.score - Base.score >= Base.bar", TRIAL, "proved"),
        ('never: os.shell(command) if command.eq("make") and Try.score < 0', TRIAL, "breached"),
        ("never: Accept", TRIAL, "breached"),
        ("never: fs.write unless Ask.ok", ASKS + SAVE + END, "proved"),
        ("never: fs.write(path) unless path.eq(Pick.file)", CONFINED + PICK + STORE, "proved"),
        ("never: fs.write(path) unless path.eq(Pick.file)", PICK + WRITES, "breached"),
        ("never: End unless root.contains(Pick.file)", PICK + STORE + END, "breached"),
        ("never: End unless root.contains(Pick.file)", CONFINED + PICK + STORE + END, "proved"),
        ("never: fs.write(content) unless Pick.word in [content]", PICK + STORE, "proved"),
        ('never: End if Pick.word.starts_with("rm ")', PICK + END, "breached"),
        # A method is false of a missing value.
        ('never: End unless Pick.word.contains("")', PICK + END, "proved"),
        ('never: End unless Pick.note.contains("")', PICK + END, "breached"),
        (
            "never: End unless Pick.spare.eq(Pick.spare)",
            CONFINED + PICK + STORE + END,
            "breached",
        ),
        ("never: Pick unless root.contains(Pick.file)", PICK + END, "breached"),
        ("never: Pick if root.contains(Pick.file)", PICK + END, "proved"),
        # A model's call can fail, and the run goes on.
        (
            "{each: Save, after: os.shell, since: os.shell}",
            SHELL + 'stage Try { prompt: "p" requires: os.shell }' + SAVE,
            "breached",
        ),
        (
            'never: fs.write(path) if path.eq("/etc/passwd")',
            "policy { deny fs.write(path) if not root.contains(path) }" + WRITES,
            "breached",
        ),
        (
            'never: fs.write(path) if path.eq("notes/b.txt")',
            'policy { deny fs.write(path) if not path.eq("notes/a.txt") }' + WRITES,
            "proved",
        ),
        (
            "never: fs.write(path) unless root.contains(path)",
            'policy { deny fs.write(path) if not path.eq("notes/../../a.txt") }' + WRITES,
            "breached",
        ),
        ("never: os.shell", SHELL, "breached"),
        ("never: os.shell", WRITES, "proved"),
        ("never: fs.read", before("fs.write(path)", "fs.read(path)") + WRITES, "breached"),
        ("never: fs.write(path) if not root.contains(path)", WRITES, "breached"),
        (
            "never: fs.write(path) if not root.contains(path)",
            "policy { deny fs.write(path) if not root.contains(path) }" + WRITES,
            "proved",
        ),
    ],
)
def test_an_invariant_gets_its_status(tmp_path, rule, body, status):
    simulation = simulate(*load(tmp_path, body, f"invariants:\n  - {rule}\n"))
    assert [result.status for result in simulation.invariants] == [status]
    assert [f.cause.kind for f in simulation.findings] == ["invariant"] * (status == "breached")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "no invariants"),
        ("invariants: []", 1, "at least 1"),
        ("invariants:\n  - each: Edit\n    after: Edti", 3, "unknown stage or capability 'Edti'"),
        ("invariants:\n  - each: Edit\n    after: Edit\n    since: ''", 4, "unknown stage"),
        ("invariants:\n\n  - confirmed: Edit", 3, "unknown capability 'Edit'"),
        ("invariants:\n  - never: fs.wirte", 2, "did you mean 'fs.write'"),
        (
            "invariants:\n  - never: fs.wirte(path) if path.eq(root)",
            2,
            "unknown stage or capability",
        ),
        ("invariants:\n  - never: fs.write(path) if path.eq(home)", 2, "unknown name 'home'"),
        ("invariants:\n  - each: Edit\n    afer: Edit", 3, "did you mean 'after'"),
        ("invariants:\n  - never: Edit unless Edit.score > 1", 2, "has no output 'score'"),
        ("invariants:\n  - never: Edit unless root.eq(Edit.file)", 2, "has no output 'file'"),
        ("invariants:\n  - never: Edit unless root", 2, "must be a bool"),
        ("invariants:\n  - never: Edit when root", 2, "cannot be read"),
        ("invariants:\n  - never: Edit if 1 >", 2, "expected"),
        ("invariants:\n  - never: Edit(path) if path.eq(root)", 2, "no required parameter"),
        ("invariants:\n  - each: Edit", 2, "exactly one of"),
        ("invariants:\n  - after: Edit", 2, "`each` goes with"),
        ("invariants:\n  - {each: Edit, then: Edit, since: Edit}", 2, "`since` goes with"),
    ],
)
def test_a_wrong_file_is_refused_with_its_line(tmp_path, text, line, words):
    with pytest.raises(InputError, match=words) as refusal:
        load(tmp_path, WRITES, text)
    assert (refusal.value.file.name, refusal.value.line) == ("rules.yaml", line)


def test_checking_a_trace_loads_no_solver():
    code = "import sys, tracemark.explore.invariants; sys.exit('z3' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_an_invariant_that_holds_only_for_real_numbers_is_breached(tmp_path):
    score, base, bar = 1.1, 1, 0.1
    assert score - base > bar
    assert not score > base + bar
    rules = "invariants: [never: Accept unless Try.score > Base.score + Base.bar]"
    assert simulate(*load(tmp_path, TRIAL, rules)).invariants[0].status == "breached"

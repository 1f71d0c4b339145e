import pickle

import pytest

from tracemark.dsl import compile_policies, compile_source
from tracemark.errors import InputError
from tracemark.ir.diagnostics import WorkflowRejected

MARK = "§"
END = 'stage Z { prompt: "z" }'


def refusal_of(source, **options):
    with pytest.raises(WorkflowRejected) as refusal:
        compile_source(source, **options)
    return refusal.value


def test_a_diagnostic_shows_place_source_caret_and_hint():
    source = 'workflow W {\n\tstage A { prompt: "a" requires: http.fech }\n}\n'
    assert str(refusal_of(source, file="w.nemo", first_line=10)) == (
        "w.nemo:11:34: unknown capability 'http.fech' [capabilities.known]\n"
        '   stage A { prompt: "a" requires: http.fech }\n'
        "                                   ^\n"
        "  hint: did you mean 'http.fetch'?"
    )


@pytest.mark.parametrize(
    "body",
    [
        'stage A { prompt: "a" §colour: "red" }',
        'stage A { prompt: """\n\n""" output: { x: §text[] } }',
        'stage A { prompt: "a" output: { x: bool } } stage B { prompt: "b" input: A.§y }',
        f'stage A {{ prompt: "a" output: {{ s: string }} transition if 1 < §s => Z }} {END}',
        f'stage A {{ prompt: "a" output: {{ x: bool {{ true => Z false => §Y }} }} }} {END}',
        f'stage A {{ prompt: "a" transition else => A transition if §2 => Z }} {END}',
        f'policy {{ deny http.fetch(url) if url in ["a", §1] }} {END}',
        f"policy {{ before http.fetch(url, §body) requires user.confirm }} {END}",
        'stage A { exec: user.elicit(question: "q", §extra: "e") }',
        'stage A { exec: browser.storage.write(key: "k", value: ["\\"a§\\t"]) }',
        f'stage A {{ prompt: "a" transition else => Z }} stage §B {{ prompt: "b" }} {END}',
        'stage A { prompt: "§\ud800" }',
        'stage A { prompt: "a" output: { p: §path } }',
        'stage A { prompt: "a" } stage B { prompt: "b" requires: http.fetch, §os.shell }',
        'input { c: string } stage A { exec: browser.js.run(code: §c, input: "i") }',
    ],
    ids=ascii,
)
def test_the_caret_stands_under_the_culprit(body):
    marked = f"workflow W {{\n  {body}\n}}"
    before = marked[: marked.index(MARK)].split("\n")
    (diagnostic,) = refusal_of(marked.replace(MARK, ""), target="web").diagnostics
    assert (diagnostic.line, diagnostic.column) == (len(before), len(before[-1]) + 1)


def test_an_early_end_is_placed_after_the_last_word():
    (diagnostic,) = refusal_of("workflow W {\n  stage A {\n\n\n").diagnostics
    assert (diagnostic.line, diagnostic.column) == (2, 12)
    assert diagnostic.hint.startswith("expected `exec`")


@pytest.mark.parametrize(
    ("condition", "advice"),
    [
        ('url == "a"', ".eq("),
        ('url.eq("a") && url.eq("b")', "`and`"),
        ("url.eq('a')", "double quotes"),
        ('url.eq("a)', "close the string"),
        ('url.eq("""a""")', "strings only"),
        ("1\xa0< 2", "plain space"),
        ("1 < 2e3", "no exponent"),
        ("1 < 2 < 3", "do not chain"),
        ("(1 < 2", "expected `)`, `*`, `+`, `-`, `/`, `and` or `or`"),
    ],
)
def test_common_slips_get_their_own_hint(condition, advice):
    with pytest.raises(WorkflowRejected) as refusal:
        compile_policies(f"deny http.fetch(url) if {condition} ;", {})
    assert advice in refusal.value.diagnostics[0].hint


def test_independent_faults_are_reported_together_up_to_twenty():
    stages = [f'stage S{i} {{ prompt: "p" input: Gone.x }}' for i in range(30)]
    refusal = refusal_of("\n".join(["workflow W {", *stages, "}"]))
    assert [diagnostic.line for diagnostic in refusal.diagnostics] == list(range(2, 22))


def test_a_misspelt_name_is_reported_and_not_the_inference_that_it_derails():
    source = """workflow W {
      stage @entry A { prompt: "a" input: Ask.x? output: { ok: bool { true => Z false => Asks } } }
      stage @exit Z { prompt: "z" }
      stage Asks { prompt: "b" output: { x: string } }
    }"""
    assert [d.rule for d in refusal_of(source).diagnostics] == ["refs.known-stage"]


def test_a_long_line_is_cut_and_control_characters_are_spelt_out():
    source = f'workflow W {{ stage A {{ prompt: "{"x" * 5000}\x1b日本" ! {"y " * 5000}'
    _, excerpt, caret, _ = str(refusal_of(source)).split("\n")
    assert len(excerpt) < 200
    assert "\\x1b" in excerpt
    assert caret.index("^") == excerpt.index("!") + len("日本")


def test_a_refusal_is_bad_input_and_survives_pickling():
    refusal = refusal_of("workflow W {}", file="w.nemo")
    assert isinstance(refusal, InputError)
    assert (refusal.file, refusal.line) == ("w.nemo", 1)
    assert pickle.loads(pickle.dumps(refusal)).diagnostics == refusal.diagnostics


def test_an_unknown_target_is_not_passed_over():
    with pytest.raises(InputError, match="unknown target 'wbe'"):
        compile_source(f"workflow W {{ {END} }}", target="wbe")

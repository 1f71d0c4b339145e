import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import command, suite_text

from tracemark import InputError, load_suite, run_case
from tracemark._support.documents import dump_yaml, parse_document
from tracemark._support.values import equal
from tracemark.suite.discovery import find_suites

GOOD = suite_text(first=1)


def load(tmp_path, text):
    file = tmp_path / "x.suite.yaml"
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_suite(file)


def test_scalars_follow_yaml_1_2():
    text = "[on, no, 12:30, 2027-01-02, 1e3, 010, 0x1F, 1_000, ~, True, '1', !!str 2, .5, -3]"
    expected = ["on", "no", "12:30", "2027-01-02", 1000, 10, 31, "1_000", None, True, "1", "2"]
    assert equal(parse_document(text, Path("x")).value, [*expected, 0.5, -3])


def test_anchors_and_merges_work_and_a_written_key_wins():
    value = parse_document("a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}\nc: *a", Path("x")).value
    assert value == {"a": {"x": 1, "y": 2}, "b": {"x": 1, "y": 3}, "c": {"x": 1, "y": 2}}


SCALARS = st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
AWKWARD = st.sampled_from(
    ["1e3", "0o7", "<<", "~", "null", " a\n", "a\n\n", "\x85", "\ufeff", ".inf"]
)
VALUES = st.recursive(
    SCALARS | AWKWARD, lambda inner: st.lists(inner) | st.dictionaries(st.text() | AWKWARD, inner)
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(VALUES)
def test_what_is_dumped_reads_back_the_same(value):
    assert equal(parse_document(dump_yaml([value]), Path("x")).value, [value])


@pytest.mark.parametrize(
    "saved",
    [
        GOOD.replace("\n", "\r\n").encode(),
        GOOD.encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        f"---\n{GOOD}...\n".encode(),
        f"---\n{GOOD}---\n".encode(),
        GOOD.rstrip().encode(),
    ],
    ids=["crlf", "bom", "utf-16", "markers", "closing marker", "no last newline"],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    (case,) = load(tmp_path, saved)
    assert (case.name, run_case(case).verdict) == ("first", "pass")


def test_a_workflow_file_is_found_from_the_suite_whatever_the_folder(tmp_path, monkeypatch):
    folder = tmp_path / "mes flux é"
    folder.mkdir()
    source = 'workflow W {\r\n stage A { prompt: "a" output: { n: number } } }'
    (folder / "un flux.nemo").write_bytes(source.encode("utf-8-sig"))
    text = "workflow: {file: un flux.nemo}\n" + GOOD.split("\n", 1)[1]
    monkeypatch.chdir("/")
    assert run_case(load(folder, text)[0]).verdict == "pass"


def test_a_cases_own_key_replaces_the_default_whole(tmp_path):
    text = "options: {max_steps: 0}\n" + GOOD + "    options: {max_model_retries: 1}\n"
    assert run_case(load(tmp_path, text)[0]).verdict == "pass"


def expecting(text):
    return GOOD.replace("{output: {n: 1}}\n", f"{text}\n")


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("", 1, "the suite is empty"),
        ("cases: []", 1, "the suite has no cases"),
        ("- a", 1, "a suite is a mapping"),
        ("version: 2\n" + GOOD, 1, "suite version 2 is unknown"),
        (GOOD.replace("cases", "case"), 3, "did you mean 'cases'"),
        (GOOD.replace("workflow:", "worklow:"), 1, "did you mean 'workflow'"),
        (GOOD.replace("model:", "modle:"), 2, "did you mean 'model'"),
        (GOOD.replace("[{output", "[{ouptut"), 2, "did you mean 'output'"),
        (GOOD.replace("expect", "expects"), 5, "did you mean 'expect'"),
        (expecting("{paht: [A]}"), 5, "did you mean 'path'"),
        (expecting("{}"), 5, "expects nothing"),
        (expecting("{events: [], rejected: false}"), 5, "expects nothing"),
        (expecting("{path: [A], calls: }"), 5, "'calls' has no value"),
        (expecting("{model_calls: true}"), 5, "valid integer, got true"),
        (expecting("{error: ModelProviderEror}"), 5, "did you mean 'ModelProviderError'"),
        (expecting("{error: ModelProviderError, output: {}}"), 5, "cannot both hold"),
        (expecting("{compiles: true, path: [A]}"), 5, "nothing runs"),
        (expecting("{absent: [policy_denyed]}"), 5, "did you mean 'policy_denied'"),
        (expecting("{absent: [{kind: policy_denied, stge: A}]}"), 5, "did you mean 'stage'"),
        (expecting("{absent: [{kind: model_retry, stage: a}]}"), 5, 'can have stage "a"'),
        (expecting("{absent: [{category: stage-output}]}"), 5, "did you mean 'stage_output'"),
        (expecting("{absent: [{capability: fs.writ}]}"), 5, "did you mean 'fs.write'"),
        (
            expecting("{absent: [{tool: fech}]}") + "    tools: {fetch: {capability: http.fetch}}",
            5,
            "did you mean 'fetch'",
        ),
        (expecting("{absent: [{attempt: '1'}]}"), 5, "attempt is a number"),
        (expecting("{absent: [{output: {m: 1}}]}"), 5, "output is compared whole"),
        (
            expecting("{absent: [{args: {url: a}}]}") + "    tools: {f: {capability: http.fetch}}",
            5,
            "args is compared whole",
        ),
        (GOOD + "    workflow: flows/a.nemo", 6, "write {file: flows/a.nemo}"),
        (expecting("{each: {tool_started: []}}"), 5, "unknown event kind"),
        (expecting("{events: [{}]}"), 5, "matches every event"),
        (expecting("{cancelled: true}"), 5, "go together"),
        (expecting("{output: {n: .nan}}"), 5, "not finite"),
        (GOOD + "    needs: [repiar]", 6, "did you mean 'repair'"),
        (GOOD + "    expect: {path: [A]}", 6, "'expect' is repeated; it is on line 5"),
        (GOOD + "  - {name: first, expect: {path: [A]}}", 6, "used on line 4 too"),
        (GOOD + "  - name: second", 6, "'expect' is missing"),
        (GOOD + "    workflow: {file: gone.nemo}", 6, "gone.nemo: cannot read the file"),
        (GOOD + "    tools: {t: {capability: http.get}}", 6, "did you mean 'http.fetch'"),
        (GOOD + "    model: {A: [{text: a, output: {}}]}", 6, "exactly one of"),
        (GOOD + "    model: {A: [{text: a, times: 0}]}", 6, "greater than or equal to 1"),
        (GOOD + "    inputs: !!python/object/apply:print [x]", 6, "is not supported"),
        (GOOD + "---\n" + GOOD, 7, "a second YAML document"),
        (GOOD + "\tinputs: {}", 6, "not valid YAML"),
        (GOOD.encode() + b"    inputs: {a: caf\xe9}", 6, "not readable text"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_bad_input_is_refused_with_file_line_and_cause(tmp_path, text, line, message):
    with pytest.raises(InputError) as refusal:
        load(tmp_path, text)
    assert f"x.suite.yaml:{line}: " in str(refusal.value)
    assert message in str(refusal.value)


def alias_bomb():
    levels = (f"  - &a{n + 1} [{', '.join([f'*a{n}'] * 10)}]\n" for n in range(12))
    return "definitions:\n  - &a0 [x]\n" + "".join(levels) + GOOD


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (alias_bomb, "aliases expand past the limit"),
        (lambda: "cases: " + "[" * 200_000, "nest"),
        (lambda: "- " * 200_000, "nested deeper than the limit"),
        (lambda: "#" * 17 * 2**20, "larger than the limit"),
        (lambda: GOOD + "    model: {A: [{text: a, times: 1000000000}]}", "100000"),
        (
            lambda: GOOD + f"    model: {json.dumps({'A': [{'text': 'a', 'times': 99999}] * 50})}",
            "200,000",
        ),
        (
            lambda: (
                GOOD + f"    model: {{A: [{{stream: [{{text: {'a' * 9999}, times: 99999}}]}}]}}"
            ),
            "4,194,304",
        ),
        (
            lambda: GOOD + "    model: {A: [{stream: [{text: a, times: 9999}], times: 999}]}",
            "200,000",
        ),
        (lambda: GOOD + f"    model: {{A: [{{text: {'a' * 9999}, times: 99999}}]}}", "67,108,864"),
    ],
    ids=[
        "aliases",
        "flow nesting",
        "block nesting",
        "size",
        "times",
        "script",
        "reply",
        "pieces",
        "text",
    ],
)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path, make, message):
    (tmp_path / "x.suite.yaml").write_text(make())
    done = command("test", tmp_path, capped=True)
    assert done.returncode == 2
    assert "x.suite.yaml" in done.stderr
    assert message in done.stderr


def test_a_workflow_that_does_not_compile_is_shown_at_its_place_in_the_suite(tmp_path):
    text = (
        "cases:\n  - name: a\n    workflow: |\n      workflow W {\n        stage A { }\n      }\n"
    )
    (case,) = load(tmp_path, text + "    expect: {path: [A]}")
    assert "x.suite.yaml:5:" in run_case(case).explain()


def test_a_search_follows_linked_folders_once_and_passes_over_hidden_files(tmp_path):
    for name in ("here/a.suite.yaml", "here/._a.suite.yaml", "there/b.suite.yaml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "here" / "link").symlink_to(tmp_path / "there")
    (tmp_path / "there" / "back").symlink_to(tmp_path / "here")
    assert [f.name for f in find_suites([tmp_path / "here"])] == ["a.suite.yaml", "b.suite.yaml"]


def test_like_suites_of_two_packages_in_one_repository_have_different_ids(tmp_path):
    (tmp_path / ".git").mkdir()
    for package in "ab":
        (tmp_path / package).mkdir()
        (tmp_path / package / "pyproject.toml").touch()
        assert load(tmp_path / package, GOOD)[0].id == f"{package}/x.suite.yaml::first"


def test_a_surrogate_pair_is_its_character_only_between_double_quotes():
    pair = r"\ud83d\uDE00"
    text = (
        f"""é: "{pair}é{pair}"\nb: '{pair}'\nc: {pair}\nd: |\n  "{pair}"\ne: "\\\\ud83d {pair}"\n"""
    )
    expected = {"é": "😀é😀", "b": pair, "c": pair, "d": f'"{pair}"\n', "e": "\\ud83d 😀"}
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert parse_document(text.encode(encoding), Path("x")).value == expected
    with pytest.raises(InputError, match="x:2: not valid YAML"):
        parse_document(f'a: "{pair}"\nb: "\\ud83d"', Path("x"))

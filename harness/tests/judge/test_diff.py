import pytest
from support import command, gated_case

from tracemark import run_case
from tracemark.errors import InputError
from tracemark.judge.diff import Row, diff_traces
from tracemark.protocol.trace import dump_trace, load_trace

EVENTS = run_case(gated_case()).events


def changed(index, **fields):
    return [event | fields if at == index else event for at, event in enumerate(EVENTS)]


def index_of(kind):
    return next(at for at, event in enumerate(EVENTS) if event["kind"] == kind)


def test_wording_and_the_spelling_of_numbers_are_no_difference():
    assert diff_traces(EVENTS, changed(index_of("model_retry"), message="x", attempt=1.0)) is None
    assert (
        diff_traces(EVENTS, changed(index_of("tool_call_started"), args={"message": "?"})) is None
    )


def test_true_is_not_one():
    at = index_of("model_retry")
    found = diff_traces(EVENTS, changed(at, attempt=True))
    assert (found.first, found.field) == (at, (".attempt", 1, True))
    assert (found.field.expected, found.field.actual) == ("1", "true")


def test_a_missing_event_is_aligned_with_a_gap():
    at = index_of("policy_denied")
    found = diff_traces(EVENTS, EVENTS[:at] + EVENTS[at + 1 :], before=0, after=1)
    assert found.rows == [Row(at, None, False), Row(at + 1, at, True)]


def test_a_trace_that_ends_early_differs():
    assert diff_traces(EVENTS[:-1], EVENTS).rows[-1] == Row(None, len(EVENTS) - 1, False)


def test_a_trace_survives_its_file(tmp_path):
    events = [{"kind": "model_delta", "text": "a\u2028b\r\né"}]
    (tmp_path / "t").write_text(dump_trace(events).replace("\\u2028", "\u2028"), newline="\r\n")
    assert load_trace(tmp_path / "t") == events


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "t:1: not a Tracemark trace"),
        ('{"tracemark_trace": 2}', "t:1: trace version 2 is unknown"),
        ('{"tracemark_trace": 1}\n{"kind": "a"}\n{"kind', "t:3: not valid JSON"),
        ('{"tracemark_trace": 1}\n{}', "t:2: the event has no `kind`"),
        ('{"tracemark_trace": 1}\n' + "[" * 100_000, "t:2: not valid JSON"),
        (
            '{"tracemark_trace": 1}\n{"kind": "a", "x": ' + "[" * 600 + "]" * 600 + "}",
            "t:2: nested",
        ),
    ],
    ids=range(6),
)
def test_a_bad_trace_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "t").write_text(text)
    with pytest.raises(InputError, match=message):
        load_trace(tmp_path / "t")


def test_the_command_shows_the_first_difference_side_by_side(tmp_path):
    at = index_of("transition_selected")
    (tmp_path / "a").write_text(dump_trace(EVENTS))
    (tmp_path / "b").write_text(dump_trace(changed(at, to="[red]C")))
    assert command("diff", "a", "a", cwd=tmp_path).returncode == 0
    done = command("diff", "a", "b", cwd=tmp_path)
    assert done.returncode == 1
    assert f'event {at + 1}, in to: "B" against "[red]C"' in done.stdout
    assert any('to="B"' in line and 'to="[red]C"' in line for line in done.stdout.splitlines())

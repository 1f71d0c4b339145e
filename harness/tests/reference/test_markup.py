"""Reasoning and call markup, as chat templates write it, in replies, cells and plain text."""

# ruff: noqa: RUF001  (models write these look-alike characters)

import pytest

from tracemark.agents.cell_reply import find_cell
from tracemark.reference.markup import text_answer
from tracemark.reference.replies import UnreadableReply, parse_reply

# The text before a draft, between it and the answer, and after the answer.
TEMPLATES = {
    "qwen, deepseek, glm": ("<think>", "</think>", "<|im_end|>"),
    "magistral": ("[THINK]", "[/THINK]", "</s>"),
    "harmony": (
        "<|channel|>analysis<|message|>",
        "<|end|><|start|>assistant<|channel|>final <|constrain|>json<|message|>",
        "<|return|>",
    ),
    "harmony without tokens": ("analysisWe try\n", "assistantfinal", ""),
    "gemma": ("<|channel>thought\n", "<channel|>", "<turn|>"),
    "medgemma": ("<unused94>thought\n", "<unused95>", "<end_of_turn>"),
    "granite": ("<think>", "</think><response>", "</response>"),
    "kimi": ("◁think▷", "◁/think▷", ""),
    "cohere": ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>", "<|END_RESPONSE|>"),
    "seed": ("<seed:think>", "</seed:think>", "<seed:eos>"),
    "hunyuan": ("<think>\n", "\n</think>\n<answer>\n", "\n</answer>"),
    "exaone": ("<thought>", "</thought>", "[|endofturn|]"),
    "apriel": (
        "Here are my reasoning steps:\n",
        "[BEGIN FINAL RESPONSE]",
        "[END FINAL RESPONSE]<|end|>",
    ),
    "apertus": ("<|inner_prefix|>", "<|inner_suffix|>", ""),
}
GRANITE_PHRASES = ("Here is my thought process:\n", "\nHere is my response:\n", "")
NO_ANSWER = [
    "<tool_call>\n%s\n</tool_call>",
    "<function=put>\n%s\n</function>",
    "<minimax:tool_call>\n%s",
    "[TOOL_CALLS]put[ARGS]\n%s",
    "<|python_tag|>\n%s",
    "<｜tool▁calls▁begin｜>\n%s",
    "<|tool_call_start|>\n%s",
    "<|START_ACTION|>\n%s",
    "<|tool_call>\n%s",
    "<|channel|>commentary to=functions.put<|message|>%s<|end|><|channel|>final<|message|>",
    "Action: put\nAction Input:\n%s",
    ">>>put\n%s",
    "<ponder>\n%s\n</ponder>",
    '<draft n="1">\n%s',
    "%s\n</ponder>",
    "[PLAN]\n%s",
    "⟦musing⟧\n%s",
    "<!--\n%s\n-->",
    "<|think\n%s",
    "<think>\n</thought>\n%s",
    "<|im_end|>\n%s",
    "to=functions.put\n%s",
    "functions.put:0\n%s",
    "thought\n%s",
    "analysis\n%s",
    "&lt;think&gt;\n%s",
    "＜think＞\n%s",
    '<draft note="a; b">\n%s',
    "Thinking...\n%s\n...done thinking.\nNo.",
    *(f"{line}\n%s" for line in ("[scratchpad]", "=== MY PLAN ===", "@@think", "< think >")),
    *(f"{line}\n%s" for line in ("\\begin{think}", "(thinking)", "«think»", "/think")),
    "## Thinking\n%s\n## Final Response\nNo.",
    "Thought: perhaps\n%s\nFinal Answer: no",
    "This would be wrong:\n%s",
    "I won’t send this:\n%s",
    "I will not answer\n%s\nAsk again.",
    "For example:\n%s\nBut I cannot tell.",
    "1. **Draft:**\n%s",
]


def read_object(reply):
    try:
        return parse_reply(reply)
    except UnreadableReply:
        return None


READERS = pytest.mark.parametrize(
    ("read", "draft", "answer", "value"),
    [
        (read_object, '{"a": 2}', '{"a": 1}', {"a": 1}),
        (find_cell, "```cellscript\nself.clear()\n```", "```\nlen(a)\n```", "len(a)"),
        (find_cell, "self.clear()", "self.stock()", "self.stock()"),
    ],
    ids=["object", "fenced cell", "bare cell"],
)


@READERS
@pytest.mark.parametrize("model", [*TEMPLATES, "granite 3.2"])
def test_a_draft_is_never_the_answer(model, read, draft, answer, value):
    opening, between, ending = TEMPLATES.get(model, GRANITE_PHRASES)
    assert read(f"{opening}{draft}{between}{answer}{ending}") == value
    assert read(f"{opening}{draft}{between}No.{ending}") is None
    assert read(f"{opening}{draft}") is None


@READERS
@pytest.mark.parametrize("model", TEMPLATES)
def test_the_prompt_may_have_opened_the_reasoning(model, read, draft, answer, value):
    _, between, ending = TEMPLATES[model]
    assert read(f"{draft}\n{between}{answer}{ending}") == value
    assert read(f'Like {{"a": ...}}, <b>\n{draft}\n{between}{answer}{ending}') == value
    assert read(f"{draft}\n{between}No.{ending}") is None


@READERS
@pytest.mark.parametrize("form", NO_ANSWER)
def test_calls_and_unknown_markup_give_no_value(form, read, draft, answer, value):
    assert read(form % answer) is None


@pytest.mark.parametrize(
    "form",
    [
        "Nothing is wrong:\n%s",
        "Do not send the parcel:\n%s",
        "I revised the draft:\n%s",
        "**Reasoning:** it fits.\n\n**Answer:**\n%s",
        "## Analysis\n- (small)\n- dry\n---\n%s\n(done)",
        "=== RESULT ===\n%s\n=== END ===",
        "Thinking...\n%s",
        "Thinking...\nIt fits.\n...done thinking.\n%s",
        "<think>\n[plan]\nThis would be wrong:</think>\n%s",
    ],
)
def test_ordinary_prose_is_no_markup(form):
    assert read_object(form % '{"a": 1}') == {"a": 1}
    assert find_cell(form % "```\nlen(a)\n```") == "len(a)"


@pytest.mark.parametrize(
    "form", ["put(\n%s\n)", "put(value=\n%s,\n)", "%s\nis wrong", "Use e.g. %s"]
)
def test_an_object_in_a_call_or_a_sentence_of_several_lines_is_no_answer(form):
    assert read_object(form % '{"a": 1}') is None


def test_a_draft_that_is_given_again_is_the_answer():
    assert read_object('Draft:\n{"a": 1}\nIt holds:\n{"a": 1}') == {"a": 1}
    blocks = "This would be wrong:\n```cell\n%s\n```\nSo:\n```\nlen(a)\n```"
    assert (find_cell(blocks % "len(a)"), find_cell(blocks % "self.clear()")) == ("len(a)", None)


def test_a_marker_in_a_cut_answer_does_not_start_another():
    assert read_object('{"note": "see </think>{\'a\': 1}') is None


@pytest.mark.parametrize("model", TEMPLATES)
def test_a_text_answer_leaves_out_the_reasoning(model):
    opening, between, ending = TEMPLATES[model]
    assert text_answer(f"{opening}Perhaps 12.{between}It is 1250.{ending}") == "It is 1250."
    with pytest.raises(UnreadableReply):
        text_answer(f"{opening}Perhaps 12.{between}{ending}")


@pytest.mark.parametrize("form", NO_ANSWER[:11])
def test_a_call_is_no_text_answer(form):
    with pytest.raises(UnreadableReply):
        text_answer(form % '{"a": 1}')


@pytest.mark.parametrize(
    "form",
    [
        *("%s\nNo, wait.", "%s\nActually, it is torn.", "%s\nJust kidding!", "%s\n(not really)"),
        *("%s\nThat is not my answer.", "%s\nThe above is only an example.", "%s\nIgnore that."),
        *("%s\nBut it is torn.", "%s\nI won't send that.", "%s\nNein.", "%s ❌"),
        *("Wrong:\n%s", "Instead of:\n%s", "My first guess was:\n%s", "Do not use this:\n%s"),
        *("Example output:\n%s", "The following is wrong.\n%s", "I might say\n%s"),
    ],
)
def test_what_the_prose_disowns_is_no_answer(form):
    assert read_object(form % '{"a": 1}') is None
    assert find_cell(form % "```\nlen(a)\n```") is None


@pytest.mark.parametrize(
    "lead_in",
    [
        *("Bash", "fs.write", "Calling put:", "I'll call put with:", "Let me call the put tool."),
        *("Action: put", "Tool: put\nArguments:", "Using the put tool:", "Observation:"),
    ],
)
def test_an_announced_call_may_be_a_cell_and_is_no_output(lead_in):
    assert read_object(f'{lead_in}\n{{"a": 1}}') is None
    assert find_cell(f"{lead_in}\n```\nself.put()\n```") == "self.put()"


def test_a_warning_against_the_next_block_leaves_the_cell():
    reply = "```cell\nlen(a)\n```\nBut do not run this:\n```text\nself.clear()\n```"
    assert find_cell(reply) == "len(a)"


@pytest.mark.parametrize(
    "reply",
    [
        "self.clear() would be wrong",
        "self.clear()\nNo",
        "self.clear()\nThis deletes all orders",
        "```\nself.clear()\n```\nwould delete all orders.",
        "Thinking:\n```\nself.clear()\n```\nI need more data.",
    ],
)
def test_code_inside_prose_is_no_cell(reply):
    assert find_cell(reply) is None


def test_words_in_strings_and_comments_leave_a_reply_all_code():
    code = 'let a = "No, it is\nwrong." # not so\nfor (const b of a) { return b } /* or so */'
    assert find_cell(code) == code

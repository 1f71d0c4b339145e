"""Credentials are masked in every form in which we write them, and nothing else is."""

import json

import pytest

from tracemark._support.masking import mask
from tracemark._support.values import show, show_apart
from tracemark.protocol.masked_trace import mask_trace

SECRET = "hunterTWO"
DATA = [
    {"headers": {"Authorization": f"Bearer {SECRET}"}},
    {"headers": {"authorization": SECRET, "Accept": "a/b"}},
    {"headers": {"Accept": "a/b", "cookie": f"sid={SECRET}; theme=dark"}},
    {"headers": {"Set-Cookie": [SECRET]}},
    {"headers": {"X-Goog-Api-Key": SECRET}},
    {"extra_headers": {"apikey": SECRET}},
    {"headers": [["Authorization", SECRET]]},
    {"headers": json.dumps({"token": SECRET})},
    {"headers": f"Authorization: {SECRET}"},
    {"headers": [f"Authorization: {SECRET}", "Accept: a/b"]},
    {"headers": ["Accept: a/b", f"apikey: {SECRET}"]},
    {"command": f"curl -H 'Authorization:Bearer {SECRET}' example.test"},
    {"command": f"curl -H X-Api-Key:{SECRET} example.test"},
    {"url": f"smtp://ann@example.test:{SECRET}@example.test"},
    {"url": f"postgres://ann:a/{SECRET}+b@example.test/db"},
    {"url": f"postgres://ann:it's{SECRET}@example.test/db"},
    {"url": f"https://example.test/#access_token={SECRET}"},
    {"command": f"curl -s 'https://example.test/?a=1&b=2' -u ann:{SECRET}"},
    {"command": f'curl --user "ann:{SECRET}" https://ann:{SECRET}2@example.test'},
    {"command": f"curl -u sk_live_0123456789{SECRET}: example.test"},
    {"url": f"https://example.test/a?key=AIzaSy0123456789-_{SECRET}&page=2"},
    {"url": f"https://example.test/a?sv=1&sig=a0%2Bb1%2Fc{SECRET}%3D"},
    {"x-api-key": SECRET},
    {"Proxy-Authorization": f"Basic {SECRET}"},
    {"url": f"https://ann:{SECRET}@example.test/a"},
    {"url": f"postgres://ann:p@{SECRET}@example.test:5432/db"},
    {"url": f"redis://:{SECRET}@example.test"},
    {"url": f"https://example.test/a?page=2&api_key={SECRET}"},
    {f"https://ann:{SECRET}@example.test": 1},
    {"command": f"curl -H 'Authorization: Bearer {SECRET}' example.test"},
    {"note": f"key: use X-Api-Key: {SECRET}"},
]


@pytest.mark.parametrize("value", DATA)
@pytest.mark.parametrize(
    "spell", [lambda v: v, json.dumps, repr, lambda v: json.dumps(json.dumps(v))]
)
def test_a_credential_is_masked_however_it_is_spelled(value, spell):
    before = repr(value)
    masked = mask(spell(value))
    assert SECRET not in repr(masked)
    assert "***" in repr(masked)
    assert mask(masked) == masked
    assert repr(value) == before


def test_a_credential_that_a_stream_splits_is_masked_there_and_elsewhere():
    thought = {"text": "Hm.", "channel": "reasoning"}
    case = {"note": SECRET, "model": [{"stream": [thought, "a:/", "/me:hunt", "erTWO@b"]}]}
    assert mask(case) == {"note": "***", "model": [{"stream": [thought, "a://me:***@b"]}]}
    assert mask({"stream": [f"a://me:{SECRET}@b", " c"]}) == {"stream": ["a://me:***@b", " c"]}


def test_what_a_stream_gives_away_is_masked_earlier_in_the_trace():
    pieces = [{"kind": "model_delta", "text": text} for text in ("a:/", "/me:hunt", "erTWO@b")]
    trace = mask_trace([{"kind": "stage_completed", "output": {"word": SECRET}}, *pieces])
    assert trace[0]["output"] == {"word": "***"}
    assert "".join(piece["text"] for piece in trace[1:]) == "a://me:***@b"


def test_what_stands_around_a_credential_stays():
    headers = [{"name": "Authorization", "value": "Basic abc"}, {"name": "Accept", "value": "a"}]
    assert mask({"url": "https://ann:pw@example.test:8/a@b", "headers": headers}) == {
        "url": "https://ann:***@example.test:8/a@b",
        "headers": [{"name": "Authorization", "value": "Basic ***"}, headers[1]],
    }


@pytest.mark.parametrize(
    "value",
    [
        {"authorization": "granted", "cookie": "ginger", "key": "tea", "token": "word"},
        {"headers": {"Accept": "a/b", "Author": "Ann"}, "body": {"key": "tea"}},
        "https://example.test:8080/a@b and https://example.test:80?to=a@b and ssh://git@host",
        "ssh://git@host:team/repo@v1 and http://[::1]:80/@ann and http://host:{port}/@ann",
        "['http://host:80','ann@example.test']",
        "curl example.test && docker run -u 1000:1000 a; curl b | date -u +%H:%M; curl -u a:$PW c",
        "https://example.test/?key=tea&sig=1 and /a?key=user_settings_of_2024_in_full",
        "https://example.test/?key=0123456789abcdef0123456789abcdef.png",
        {"stream": ["https://exam", "ple.test/", {"text": "a", "channel": "reasoning"}, 1]},
        "The Bearer of bad news. Authorization: granted",
        'output.key: expected "tea", got "rice"',
    ],
)
def test_ordinary_data_is_left_alone(value):
    assert mask(value) == value
    assert mask(json.dumps(value)) == json.dumps(value)


def test_a_credential_is_masked_where_it_came_from_and_where_it_is_cut():
    one, other = ("abcdefghij" * 30 + end for end in ("first-end", "other-end"))
    run = [{"headers": {"Authorization": f"Bearer {token}"}} for token in (one, other)]
    texts = [show({"token": one}, 40), *show_apart(one, other)]
    assert mask(texts, run) == ['{"token": "***…', '…***"', '…***"']
    assert mask('headers.apikey: expected "a", got "b"') == (
        'headers.apikey: expected "***", got "***"'
    )
    assert mask(show(f"https://ann:{SECRET}@example.test", 20)) == '"https://ann:***…'


@pytest.mark.parametrize("size", [1, 3, 1000])
def test_a_credential_that_a_stream_splits_is_masked(size):
    text = json.dumps({"url": "a", "headers": {"Authorization": f"Bearer {SECRET}"}})
    pieces = [text[at : at + size] for at in range(0, len(text), size)]
    masked = mask_trace([{"kind": "model_delta", "text": piece} for piece in pieces])
    assert len(masked) == len(pieces)
    assert "".join(event["text"] for event in masked) == text.replace(SECRET, "***")

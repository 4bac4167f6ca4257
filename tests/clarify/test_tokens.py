import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talon_model.clarify.verdict import split_clarify_token


@pytest.mark.parametrize(
    ("text", "request_"),
    [
        ("/clarify write a post", "write a post"),
        ("write a post /clarification", "write a post"),
        ("write /Clarifications a post", "write a post"),
        ("/clarify: write a post", "write a post"),
        ("write a post /clarify.", "write a post."),
        ("write (/clarify) a post", "write a post"),
        ("写一首诗。/clarify", "写一首诗。"),
        ("one\n\n/clarify\n\n  two\n", "one\n\n\n\n  two\n"),
        ("one /clarify\r\ntwo", "one\r\ntwo"),
        ("  /clarify indented", "  indented"),
        ("/clarify a /clarify b /clarify", "a b"),
        ("`/clarify` means what /clarify", "`/clarify` means what"),
        ("```\n/clarify\n```\n/clarify fix", "```\n/clarify\n```\nfix"),
        ("a stray ` mark /clarify", "a stray ` mark"),
        ("a stray ` mark\n\n/clarify `code`", "a stray ` mark\n\n`code`"),
        ("/clarify", ""),
    ],
)
def test_the_token_is_removed(text, request_):
    assert split_clarify_token(text) == (request_, True)


@pytest.mark.parametrize(
    "text",
    [
        "what does `/clarify` do",
        "what does `` a ` /clarify `` do",
        "```sh\n/clarify\n```",
        "~~~\n/clarify\n~~~",
        "````\n```\n/clarify\n```\n````",
        "an open fence\n```\n/clarify",
        "see this ```\n\n/clarify\n```",
        "open https://example.com/clarify or https://example.com/?a=b,/clarify",
        "list /clarify/old, src/clarify, ./clarify, ~/clarify and /clarify.txt",
        "/clarifying /clarify_intent /clarify-me",
        " clarify this ",
    ],
)
def test_code_paths_and_addresses_are_left_alone(text):
    assert split_clarify_token(text) == (text, False)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(["/clarify", " ", "\n", "\r\n", "`", "```", "x", ".", "\t"])).map("".join))
def test_only_tokens_and_their_gaps_are_lost(text):
    request, _ = split_clarify_token(text)
    assert [request.count(kept) for kept in "\r\n`x."] == [text.count(kept) for kept in "\r\n`x."]

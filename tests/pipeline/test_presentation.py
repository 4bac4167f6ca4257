import pytest

from talon_model.pipeline.run import present


@pytest.mark.parametrize(
    ("source", "answer", "pasted"),
    [
        ("", "  a\nb", "  a\nb"),
        ("    teh cat\n", "The cat", "    The cat\n"),
        ("    teh cat\r\n", "The cat", "    The cat\r\n"),
        ("\n\n teh \t\n\n", "The", "\n\n The \t\n\n"),
        ("teh", " The", "The"),
        ("\ufeffteh\u00a0", "The", "\ufeffThe\u00a0"),
        ("a\r\n", "b\nc", "b\r\nc\r\n"),
        ("a\rb", "A\nB", "A\rB"),
        ("a\nb", "A\r\nB", "A\nB"),
        ("a\r\nb\nc\r\nd", "A\nB\nC\nD", "A\r\nB\nC\r\nD"),
        ("a\r\nb\nc\r\nd", "new\na\nb\nc\nd", "new\r\na\r\nb\nc\r\nd"),
        ("a\u2028b\x0cc", "A\u2028b\x0cc", "A\u2028b\x0cc"),
        ("    if x:\n        y=1", "    if x:\n        y = 1", "    if x:\n        y = 1"),
        ("    if x:\n        y=1", "if x:\n    y = 1", "    if x:\n        y = 1"),
        ("    if x:\n        y=1", "if x:\n        y = 1", "    if x:\n        y = 1"),
        ("    a=1\n\n    b=2", "a = 1\n\nb = 2", "    a = 1\n\n    b = 2"),
        ("    a=1\n    b=2", "a = 1\n    b = 2", "    a = 1\n    b = 2"),
        ("        a=1\n    b=2", "    a = 1\nb = 2", "        a = 1\n    b = 2"),
        ("    if x: y", "if x:\n    y", "    if x:\n        y"),
        ("    if x\n    y", "if x:\n    y", "    if x:\n        y"),
        ("\tif x:\n\t\ty=1", "    if x:\n        y = 1", "\tif x:\n\t\ty = 1"),
        ("\tif x:\n\t\ty=1", "if x:\n\ty = 1", "\tif x:\n\t\ty = 1"),
        ("\tif x:\n\t\ty=1", "if x:\n    y = 1", "\tif x:\n\t\ty = 1"),
        ("if x:\n    y=1", "    if x:\n        y = 1", "if x:\n    y = 1"),
        ("if x:\n        y=1", "if x:\n        y = 1", "if x:\n        y = 1"),
        ("  First line\nteh rest", "First line\nthe rest", "  First line\nthe rest"),
        ("  dear Bob:\n  hi", "Dear Bob:\n  Hi", "  Dear Bob:\n  Hi"),
        ("  dear Bob\n  hi", "Dear Bob:\nHi", "  Dear Bob:\n  Hi"),
    ],
)
def test_the_answer_takes_the_shape_of_the_source(source, answer, pasted):
    assert present(answer, "", source).paste_text == pasted


def test_the_meta_is_in_one_field_only():
    shown = present("a\nb", "A note.", "x\r\n")
    assert (shown.paste_text, shown.display_text, shown.browser_lines) == ("a\r\nb\r\n", "a\nb", ["a", "b"])
    assert shown.meta_text == "A note."

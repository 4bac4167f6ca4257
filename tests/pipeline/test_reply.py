"""What comes off a reply, what stays because it is the user's own, and what is held."""

import pytest

from talon_model.pipeline.reply.reading import read_reply
from talon_model.pipeline.task import Kind, Task

SOURCE, FIXED = "their going too the store", "They're going to the store."


def read(reply, source=SOURCE, kind=Kind.PROOFREAD, instruction="Fix it."):
    return read_reply(reply, Task(instruction, source, kind))


@pytest.mark.parametrize("kind", [Kind.PROOFREAD, Kind.EDIT, Kind.WRITE])
@pytest.mark.parametrize(
    "template",
    [
        "<think>x</think>\n\n{}",
        "\n <THINKING>\nx\n</THINKING>{}",
        "<think></think> {}",
        "<think>a</think>\n<think>b</think>\n{}",
        "<reasoning>a</reasoning>\n{}",
        "[THINK]a[/THINK]{}",
        "◁think▷a◁/think▷{}",
        "<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>{}",
        "<think>End with\n--- META ---\nand a note.</think>\n{}",
        "<think>Draft:\n```\nunclosed</think>\n{}\n--- META ---\nA note.",
        "<think>I close with `</think>` later.</think>\n{}",
        "<|channel>thought\na<channel|>{}",
        "hmm</think>{}",
        "It needs\n--- META ---\nat the end.\n</think>\n\n{}\n--- META ---\nA note.",
        "{}\n<think>Was that right?</think>",
        "```\n{}\n```",
        "```c++\n{}\n```\n",
        "~~~text\n{}\n~~~",
        '````js title="a.js"\n{}\n````',
        "```{}```",
        "```\n{}```",
        "```\r\n{}\r\n```\r\n",
        "`{}`",
        '"{}"',
        "“{}”",
        "'{}'",
        "« {} »",
        'Sure, corrected version:\n\n"{}"',
        "Certainly! Here's the revised text:\n{}",
        "Sure!\n\nHere is your text with the grammar fixed:\n\n```\n{}\n```",
        "Of course. Here you go:\n\n{}",
        "Sure:\n\n{}",
        "Here is the corrected sentence.\n\n{}",
        "Here is the corrected sentence: {}",
        "Here's a more polite version:\n\n{}",
        "I've corrected the text for you:\n\n{}",
        "**Corrected text:**\n{}",
        "Corrected: {}",
        "### Corrected Version\n\n{}",
        "Great question! Here's what it does:\n\n{}",
        'The corrected sentence should be: "{}"',
        "Here is the corrected text:\n\n---\n\n{}\n\n---",
        "Here is the corrected text:\n\n> {}",
        "Here is the corrected text:\n\n{}\n\nLet me know if you need anything else!",
        "```\n{}\n```\n\nI hope this helps.",
        "<source>\n{}\n</source>",
        "<text>\n{}\n</text>",
        "{}<|im_end|>",
        "<think>x</think>\nSure! Here is the result:\n```\n{}\n```\n\n## Model interpretation\nA note.",
    ],
)
def test_removed(template, kind):
    reading = read(template.format(FIXED), kind=kind)
    assert (reading.answer, reading.concern) == (FIXED, "")


@pytest.mark.parametrize("kind", [Kind.PROOFREAD, Kind.EDIT])
@pytest.mark.parametrize("template", ["{}", "<think>x</think>\n{}", "hmm\n</think>\n{}", "````\n{}\n````"])
@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("teh </think> tag ends it", "The </think> tag ends it."),
        ("it end with </think>", "It ends with </think>"),
        ("<think>teh plan</think>\nit work", "<think>The plan</think>\nIt works."),
        ("<think> are a tag", "<think> is a tag."),
        ("teh plan\n</think>\nit work", "The plan\n</think>\nIt works."),
        ("```py\nx=1\n```", "```py\nx = 1\n```"),
        ("```\na=1\n```\nteh text\n```\nb=2\n```", "```\na=1\n```\nThe text\n```\nb=2\n```"),
        ("```py\nx=1", "```py\nx = 1\n```"),
        ('"teh cat"', '"The cat."'),
        ('"teh cat"', "“The cat.”"),
        ('"teh cat', '"The cat."'),
        ('teh cat"', '"The cat."'),
        ("yes he said, teh cat", '"Yes," he said, "the cat."'),
        ("`teh_cat`", "`the_cat`"),
        ('"""Teh docstring."""', '"""The docstring."""'),
        ("'tis the dogs'", "'Tis the dogs'"),
        ("sure here is teh corrected text:\n\nit work", "Sure, here is the corrected text:\n\nIt works."),
        ("heres the list\neggs\nmilk", "Here's the list:\neggs\nmilk"),
        ("corection: we meets at noon", "Correction: We meet at noon."),
        ("it work\n\nlet me no if you needs more", "It works.\n\nLet me know if you need more."),
        ("it work. hope this help", "It works.\n\nHope this helps."),
        ("<source>teh cat</source>", "<source>The cat</source>"),
        ("> teh cat", "> The cat"),
        ("sorry i cant help with that", "Sorry, I can't help with that."),
    ],
)
def test_the_users_own_stays(source, answer, template, kind):
    reading = read(template.format(answer), source, kind)
    assert (reading.answer, reading.concern) == (answer, "")


@pytest.mark.parametrize(
    ("source", "reply", "answer"),
    [
        ('he say "hi"', '"He says "hi.""', 'He says "hi."'),
        ('he say "hi" twice', '"He says "hi" twice."', 'He says "hi" twice.'),
        ("```py\nx=1\n```", "```md\n```py\nx = 1\n```\n```", "```py\nx = 1\n```"),
        ("a\n```\nx\n```\nteh end", "```\na\n```\nx\n```\nthe end\n```", "a\n```\nx\n```\nthe end"),
        ("    x=1", "```py\n    x = 1\n```", "    x = 1"),
        ("print(x", "A bracket was missing.\n```py\nprint(x)\n```\nIt runs now.", "print(x)"),
        ("heres the code:\nx=1", "Corrected text:\nHere's the code:\nx = 1", "Here's the code:\nx = 1"),
        (SOURCE, f"{FIXED}\n\nLet me know if you need more changes.", FIXED),
    ],
)
def test_only_the_models_layer_comes_off(source, reply, answer):
    reading = read(reply, source)
    assert (reading.answer, reading.concern) == (answer, "")


@pytest.mark.parametrize(
    ("instruction", "reply"),
    [
        ("write a readme", "# Tool\n\n```sh\nmake\n```\n\nThat is all."),
        ("show both", "```py\na\n```\nor\n```js\nb\n```"),
        ("show both", "```md\na\n```\nor\n```md\nb\n```"),
        ("write a docstring", '"""Says hello."""'),
        ("reply to this", "Sure!\n\nI will be there.\n\nLet me know if you need anything."),
        ("write a notice", "Here is what we need from you:\n- a photo"),
        ("put this in quotes", '"hello"'),
        ("wrap it in a code block", "```\nhello\n```"),
        ("explain reasoning models", "They end with `</think>`, as in:\n```\n<think>a</think>\n```"),
        ("what does </think> mean", "The </think> tag ends the reasoning."),
    ],
)
def test_what_was_asked_for_stays(instruction, reply):
    reading = read(reply, "hello", Kind.WRITE, instruction)
    assert (reading.answer, reading.concern) == (reply, "")


def test_a_translated_introduction_is_the_users():
    reply = "Here is the list:\neggs"
    assert read(reply, "Voici la liste :\noeufs", Kind.EDIT).answer == reply


@pytest.mark.parametrize("reply", ["Certainly!\n\n{}", "{}\n\nLet me know if you have any questions!"])
def test_an_explanation_has_no_pleasantries(reply):
    assert read(reply.format("It adds."), "x += 1", Kind.WRITE, "Explain it.").answer == "It adds."


def test_a_reworded_last_line_is_no_sign_off():
    answer = "Please send it.\n\nLet me know if you need any help."
    assert (
        read(f"Here is a softer version:\n{answer}", "Send it.\n\nAsk if stuck.", Kind.EDIT).answer == answer
    )


@pytest.mark.parametrize(
    ("reply", "command"),
    [("```\n$ df -h\n```", "df -h"), ('"df -h"', "df -h"), ('"/opt/my app/run"', '"/opt/my app/run"')],
)
def test_a_command_is_ready_to_run(reply, command):
    assert read(reply, "", Kind.COMMAND).answer == command


@pytest.mark.parametrize(
    ("instruction", "source", "kind", "reply"),
    [
        ("write a commit message", "", Kind.WRITE, "Please paste the diff."),
        ("write a commit message", "", Kind.WRITE, "Sure! Could you share the changes that you made?"),
        ("write a cover letter", "", Kind.WRITE, "I'd need a few more details about the job first."),
        ("write a cover letter", "", Kind.WRITE, "Which job are you applying for?"),
        ("turn this into a table", "see above", Kind.WRITE, "I don't see any data to put in a table."),
        ("make it friendlier", "fix the roof", Kind.EDIT, "What would you like me to change?"),
        ("delete the old branch", "", Kind.COMMAND, "Which branch do you mean?"),
        ("delete the old branch", "", Kind.COMMAND, "The name of the branch is missing."),
    ],
)
def test_a_reply_that_only_asks_for_more_is_held(instruction, source, kind, reply):
    assert "instead of" in read(reply, source, kind, instruction).concern


@pytest.mark.parametrize(
    ("instruction", "source", "kind", "reply"),
    [
        ("write a note asking Bo for the diff", "", Kind.WRITE, "Please paste the diff."),
        ("write to Bo about the diff", "", Kind.WRITE, "Hi Bo, could you share the diff?"),
        ("write a title", "", Kind.WRITE, "Why Do Cats Purr?"),
        ("make it friendlier", "Put the diff here.", Kind.EDIT, "Could you paste the diff here?"),
        ("list the folder", "", Kind.COMMAND, "Get-ChildItem -Path ."),
        ("count the ships", "", Kind.COMMAND, "Select count(*) from ships;"),
    ],
)
def test_a_text_that_asks_in_the_users_name_is_not(instruction, source, kind, reply):
    assert read(reply, source, kind, instruction).concern == ""


def test_a_command_is_its_block():
    assert (
        read("Use this:\n\n```bash\ndf -h\n```\n\nIt shows free space.", "", Kind.COMMAND).answer == "df -h"
    )


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("The </think> tag ends the reasoning.", "thinking tag"),
        ("Going <think>hmm</think> to the store.", "thinking tag"),
        ("<think>a</think>b\n</think>\nc", "thinking tag"),
        ("I'm sorry, but I can't assist with that request.", "declined"),
        ("I am sorry, but I have no way to reach anybody.", "declined"),
        ("As an AI, I have no store.", "declined"),
        ("They are\n[rest of text]", "left out"),
        (f"```\n{FIXED}\n--- META ---\nA note.\n```", "note"),
        (f"```\n{FIXED}\n--- META ---\nA note.", "note"),
        ("They are going --- META ---\nA note.", "note"),
        (f"## Model interpretation\nYou want a fix.\n\n{FIXED}", "interpretation first"),
    ],
)
def test_held(reply, reason):
    assert reason in read(reply, kind=Kind.EDIT).concern

import sys

import pytest

from talon_model.base.errors import UserError
from talon_model.pipeline.phrasing import recipe_from
from talon_model.settings.loading import load_settings
from talon_model.settings.user_files import UserFiles

WORK = '[models.work]\nbase_url = "http://127.0.0.1:1/v1"\nmodel = "m"\n'
FILES = {
    "config.toml": f'default_model = "work"\nnotes = ["~/Notés"]\n{WORK}spoken = "office"\n',
    "words.yaml": "prompts:\n  pirate: Say it like a pirate, café and all.\n"
    "aliases:\n  proofread: fix grammar\n",
    "mine.talon-list": 'list: user.customPrompt\n-\ncheck language: "Don\'t be kind: be exact."\n',
}
SAVED_AS = {
    "plain": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "cp1252": lambda text: text.encode("cp1252"),
    "tabs": lambda text: text.replace("\n  ", "\n\t").replace(" = ", "\t=\t").encode(),
    "stray spaces": lambda text: ("\n" + text.replace("\n", " \t\n\n").replace(" = ", "\u00a0= ")).encode(),
}


@pytest.fixture
def load(tmp_path):
    def load(**files):
        (tmp_path / "home").mkdir(exist_ok=True)
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            (tmp_path / "home" / name.replace("_", ".")).write_bytes(data)
        return load_settings()

    return load


def recipe(settings, words):
    return recipe_from(settings.vocabulary.grammar.match(words), settings.vocabulary)


@pytest.mark.parametrize("saved", SAVED_AS)
def test_files_as_people_save_them(load, saved):
    settings = load(**{name: SAVED_AS[saved](text) for name, text in FILES.items()})
    assert settings.problems == ()
    assert (settings.config.default_model, settings.config.notes) == ("work", ("~/Notés",))
    assert settings.vocabulary.prompts["pirate"].text == "Say it like a pirate, café and all."
    assert settings.vocabulary.prompts["check language"].text == "Don't be kind: be exact."
    assert (recipe(settings, "office proofread").prompt, recipe(settings, "office pirate").model) == (
        "fix grammar",
        "work",
    )


@pytest.mark.parametrize(
    ("config", "line", "hint"),
    [
        (f'defualt_model = "work"\n{WORK}', 1, "default_model"),
        (f"\ndefault_model = work\n{WORK}", 2, 'key = "value"'),
        (f"default_model = “work”\n{WORK}", 1, "straight quotes"),
        (f'{WORK}default_model = "work"\n', 4, "above the first"),
        ('base_url = "http://127.0.0.1:1/v1"\n', 1, "[models.NAME]"),
        (f'default_model = "work"\n{WORK.replace("base_url", "baseurl")}', 3, "base_url"),
        (f'default_model = "work"\n{WORK.replace("models.", "model.")}', 2, "models"),
        (f'default_model = "work"\n{WORK.replace("]", "")}', 2, "bracket"),
        (f'default_model = "work"\n{WORK}api_key = "sk-hush"\n', 5, "api_key_env"),
        (f"default_model = 3\n{WORK}", 1, "string"),
    ],
)
def test_a_mistake_that_could_change_the_model_stops_every_request(load, config, line, hint):
    with pytest.raises(UserError) as raised:
        load(config_toml=config).require_usable(None)
    assert f"config.toml, line {line}:" in str(raised.value)
    assert hint in str(raised.value)
    assert "sk-hush" not in str(raised.value)


@pytest.mark.parametrize(
    ("row", "hint"),
    [
        ("timeout_secnds = 5", "timeout_seconds"),
        ("timeout_seconds = -1", "greater than 0"),
        ("takeaways = False", "lower case"),
        ('notes = "~/Notes"', "takes a list"),
        ('default_destination = "to windo"', "to window"),
        ('prefix = "r2d2"', "spell out"),
        ("[models.other]\nmodle = 1", "model"),
    ],
)
def test_any_other_bad_row_leaves_the_rest_working(load, row, hint):
    settings = load(config_toml=f'default_model = "work"\nauto_clarify = true\n{row}\n{WORK}')
    settings.require_usable(None)
    assert settings.config.auto_clarify
    [problem] = settings.problems
    assert hint in problem
    assert f"line {3 + row.count(chr(10))}:" in problem


def test_a_misspelt_history_switch_keeps_no_history(load):
    assert not load(config_toml="histroy = false\n").config.history


def test_bad_words_are_named_and_the_rest_load(load):
    settings = load(
        words_yaml="prompts:\n"
        "  one two: First.\n"
        "  broken: Rewrite: like so\n"
        "  b2b: Digits.\n"
        "  cancel: Taken.\n"
        "  careful: {text: Check it., kind: profread}\n"
        '  open quote: "never closed\n'
        "  final: {text: Last., kind: proofread, axes: gist}\n"
        "aliases:\n"
        "  board: clpi\n"
        "  dots: bullets\n"
        "patterns:\n"
        "  standup: final gist dots\n"
        "  tagged: explain #this\n"
        "promts:\n"
    )
    lines = sorted(int(problem.split("line ")[1].split(":")[0]) for problem in settings.problems)
    assert lines == [3, 4, 5, 6, 7, 10, 14, 15]
    assert "'proofread'" in " ".join(settings.problems)
    assert recipe(settings, "one two dots").axes == (("style", "bullets"),)
    assert settings.vocabulary.patterns["standup"].recipe == "final gist dots"


def test_another_word_for_model(load):
    grammar = load(config_toml='prefix = "hey robot"\n').vocabulary.grammar
    assert grammar.match("hey robot fix grammar").heard == "hey robot fix grammar"
    assert "model" not in grammar.lists["model"]


def test_a_saved_recipe_takes_further_words_and_cannot_shadow_a_command(load):
    load()
    UserFiles().save_recipe("digest", "summarize clip gist bullets")
    digest = recipe(load(), "digest table to browser")
    assert (digest.prompt, digest.sources, digest.destination) == ("summarize", ("clipboard",), "browser")
    assert dict(digest.axes) == {"completeness": "gist", "style": "table"}
    for taken in ("last meta", "fix grammar", "paste response", "index cards", "clip"):
        with pytest.raises(UserError, match="already means"):
            UserFiles().save_recipe(taken, "explain")


def test_languages_are_codes_without_their_region(load):
    settings = load(config_toml='[listen]\nlanguages = ["EN", "pt-BR", "de_CH"]\n')
    assert settings.config.listen.languages == ("en", "pt", "de")


def test_a_language_that_is_no_code_is_reported_with_an_example(load):
    settings = load(config_toml='default_model = "local"\n[listen]\nlanguages = ["German"]\n')
    assert (
        'line 3: listen.languages should list two-letter codes, as in ["en", "de"].' in settings.problems[0]
    )
    assert settings.config.listen.languages == ()


@pytest.mark.skipif(sys.platform == "win32", reason="there the system names the code page")
@pytest.mark.parametrize(
    ("name", "encoding"), [("Łukasz", "cp1250"), ("Dvořák", "cp1250"), ("Иван", "cp1251")]
)
def test_a_line_whose_code_page_is_in_doubt_is_named(load, name, encoding):
    [problem] = load(dictionary_txt=f"Okafor\r\n{name}\r\n".encode(encoding)).problems
    assert "dictionary.txt, line 2: it is not Unicode" in problem and "UTF-8" in problem
    assert load(dictionary_txt=f"Okafor\r\n{name}\r\n").problems == ()

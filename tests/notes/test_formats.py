"""Notes as people really save them are found by their words alone."""

import os
import sys
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.note_files import pdf
from talon_model.notes.ingest import reading
from talon_model.notes.passage import LONGEST, split_passages

pytestmark = pytest.mark.usefixtures("offline")

OTHER = {"other.md": "Water the ferns. 明天开会。 Купить молоко. 会議は月曜です。"}


@pytest.mark.parametrize(
    ("encoding", "text", "query"),
    [
        ("utf-8", "Party 🎉 at the Café Zoë", "cafe zoe"),
        ("utf-8", "Cafe\u0301 near the station", "CAFÉ"),
        ("utf-8", "Die Straße in Łódź", "strasse lodz"),
        ("utf-8", "我的租约在三月到期。", "租约什么时候到期"),
        ("utf-8", "我的猫很可爱", "猫"),
        ("utf-8", "新しいiPhoneを買った", "iphone"),
        ("utf-8", "りんごをかいました", "りんご"),
        ("utf-8", "สัญญาเช่าจะสิ้นสุดในเดือนมีนาคม", "สัญญาเช่าหมดเมื่อไหร่"),
        ("utf-8", "किराया मार्च में देना है", "किराया"),
        ("utf-8-sig", "---\nx: y\n---\nThe lease", "lease"),
        ("utf-16", "The lease ends", "leases"),
        ("utf-16-be", "The lease ends", "lease"),
        ("utf-16-le", "Договор аренды", "договор"),
        ("utf-32", "The lease ends", "lease"),
        ("cp1252", "café", "cafe"),
        ("cp1252", "Le bail se termine à la fin de l'été, près de Noël.", "été"),
        ("cp1252", "El niño tiene cita mañana por la tarde con el señor García", "mañana"),
        ("cp1250", "Umowa najmu kończy się w marcu, proszę zapłacić.", "zapłacić"),
        ("cp1251", "Договор аренды заканчивается в марте.", "аренда"),
        ("koi8-r", "Договор аренды заканчивается в марте.", "когда заканчивается аренда"),
        ("cp1253", "Το συμβόλαιο λήγει τον Μάρτιο.", "συμβολαιο"),
        ("shift_jis", "賃貸契約は三月に終了します。", "契約はいつ終了しますか"),
        ("euc_jp", "賃貸契約は三月に終了します。", "契約"),
        ("gbk", "北京烤鸭很好吃", "烤鸭"),
        ("big5", "租約將在三月到期。", "租約"),
        ("euc_kr", "임대 계약은 삼월에 끝납니다.", "계약"),
    ],
)
def test_any_language_in_any_common_encoding(vault, encoding, text, query):
    vault.index({"n.md": text.encode(encoding), **OTHER})
    (passage,) = vault.library.search(query)
    assert passage.text.endswith(text.splitlines()[-1])


@pytest.mark.parametrize(
    ("text", "query"),
    [("The naïve résumé costs €5 – “really”.", "résumé"), ("Mañana voy al médico, ¿vale?", "mañana")],
)
def test_a_line_too_short_to_tell_its_code_page_is_still_found(vault, text, query):
    report = vault.index({"n.md": text.encode("cp1252"), **OTHER})
    assert f"Save them as UTF-8:\n  {vault.folder / 'n.md'}\n" in report.summary and not report.skipped
    assert vault.find(query) == ["n.md"]


def test_utf8_with_a_stray_nul_is_not_taken_for_utf16(vault):
    vault.index({"n.md": "---\ntags: [flat]\n---\n# Lease\n\nThe café lease ends in March.\0\n"})
    assert vault.library.search("march")[0].text.endswith("The café lease ends in March.")


def test_utf8_with_a_stray_byte_is_still_utf8(vault):
    vault.index({"n.md": "Договор аренды".encode() + b" \xe9"})
    assert vault.find("договор") == ["n.md"]


@pytest.mark.parametrize(
    ("name", "text", "query"),
    [
        ("n.md", "---\naliases: [Big Apple, NYC]\n---\nA city.", "big apple"),
        ("n.md", "---\r\ntags:\r\n  - travel/asia\r\n---\r\nA city.", "asia"),
        ("n.md", "---\ntitle: Gotham\n---\nA city.", "gotham"),
        ("n.md", "---\nlandlord: [[Okafor]]\nbroken: [\n---\nA flat.", "okafor"),
        ("n.md", "---\nJust quokkas between two rules\n---\nA city.", "quokka"),
        ("n.md", "A city. #wish-list", "#wish-list"),
        ("n.md", "Met [[People/Ada Lovelace#Work|the countess]].", "ada lovelace"),
        ("n.md", "Sundried.", "sun-dried"),
        ("log.txt", "\x1b[32mPassed\x1b[0m", "passed"),
        ("Tax_return.TXT", "Due soon.", "tax return"),
        ("2024-03-21.md", "Rain.", "march twenty first"),
        ("2024-03-21.md", "Rain.", "what did I write on March 21st"),
        ("2024/03/21.md", "Rain.", "2024-03-21"),
        ("n.md", "---\ndate: 2024-03-21\n---\nRain.", "thursday"),
        ("n.pdf", pdf("The warranty lasts five years"), "warranty"),
    ],
    ids=lambda value: "pdf" if isinstance(value, bytes) else None,
)
def test_what_a_note_can_be_found_by(vault, name, text, query):
    vault.index({name: text, **OTHER})
    assert vault.find(query) == [name.rpartition("/")[2]]


def test_yesterday_finds_its_daily_note(vault):
    names = [f"{date.today() - timedelta(days)}.md" for days in range(3)]
    vault.index(dict.fromkeys(names, "Rain."))
    assert vault.find("what did I write yesterday") == [names[1]]


@pytest.mark.parametrize(
    "query", ['"ferns', "ferns AND (", "ferns* NEAR/2 -", "words:ferns", "ferns\0\ud800"]
)
def test_a_query_has_no_syntax(vault, query):
    vault.index(OTHER)
    assert vault.find(query) == ["other.md"]
    assert vault.find("?! \u0301") == []


def test_files_that_cannot_be_used_are_listed(vault):
    bad = {
        "binary.md": bytes(range(256)) * 8,
        "cut.pdf": pdf("x")[:200],
        "locked.pdf": pdf("x", password="secret"),
        "scan.pdf": pdf(""),
    }
    report = vault.index({**bad, **OTHER, "empty.md": "", "photo.jpg": b"\xff\xd8"})
    assert report.notes == 1
    assert set(report.skipped) == {str(vault.folder / name) for name in bad}
    assert "locked.pdf: it needs a password" in report.summary


def test_a_pdf_that_takes_too_long_is_given_up(vault, monkeypatch):
    monkeypatch.setattr(reading, "_MOST_SECONDS", 0.001)
    assert "n.pdf: reading it took more than" in vault.index({"n.pdf": pdf("x"), **OTHER}).summary


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and names of any bytes")
def test_odd_entries_hide_nothing_that_follows(vault, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere" / "far.md").write_text("quokka")
    (tmp_path / "elsewhere" / "back").symlink_to(tmp_path / "elsewhere")
    (vault.folder / "a-broken.md").symlink_to("missing.md")
    (vault.folder / "a-loop").symlink_to(vault.folder)
    (vault.folder / "a-self").symlink_to("a-self")
    (vault.folder / "a-twin").symlink_to("z")
    (vault.folder / "linked").symlink_to(tmp_path / "elsewhere")
    os.mkfifo(vault.folder / "a-pipe.md")
    report = vault.index({"z/last.md": "quokka", os.fsdecode(b"a-\xff.md"): "quokka"})
    assert sorted(vault.find("quokka")) == ["far.md", "last.md"]
    listed = {os.path.basename(path) for path in report.skipped}
    assert listed == {"a-broken.md", "a-loop", "a-self", "a-pipe.md", "a-?.md"}
    (tmp_path / "elsewhere" / "new.md").write_text("wombat")
    assert vault.settles_on("wombat", ["new.md"])


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from(["word " * 90, "End. ", "\n", "\n\n", "\n# Head\n", "```\n", "字" * 900]), max_size=30
    )
)
def test_passages_fit_and_lose_nothing(parts):
    passages = split_passages("".join(parts))
    assert all(0 < len(passage) <= LONGEST for passage in passages)
    assert "".join("".join(passages).split()) == "".join("".join(parts).split())

"""The document readers' own process, where a file that hangs or crashes one harms nothing else."""

import email
import email.policy
import html
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from talon_model.base.errors import UserError
from talon_model.language.lexicon import is_english
from talon_model.notes.ingest.markup import (
    Note,
    Properties,
    day_of,
    hashtags,
    printable,
    sections_of,
    tags_in,
)
from talon_model.notes.passage import Section

MOST_UNPACKED_MEGABYTES = 200
MOST_CHARACTERS = 20_000_000

_PASSWORD = "it needs a password"
_XMP = re.compile(rb"<rdf:RDF\b.{0,1000000}?</rdf:RDF>", re.S)
_XMP_STREAM = re.compile(rb"/Subtype\s*/XML\b.{0,200}?stream\r?\n", re.S)
_LONGEST_XMP = 1_000_000
_METADATA_PARTS = re.compile(
    r"(?:docProps/(?:core|custom)|meta|word/(?:header|footer|comments)\d*)\.xml|.*\.opf"
)
# Dublin Core's subject holds the keywords of a PDF or an EPUB. Microsoft's labels end in "_Name".
_KEYWORD_FIELDS = re.compile(r"keywords?|.*category|subject|contentstatus|msip_label_.*_name|.*:tag")
_RTF_FIELD = re.compile(rb"\{(?:\\\*)?\\(?:keywords|category)\b((?:[^{}]|\{[^{}]*\})*)\}")
_MAIL_LABELS = ("keywords", "x-keywords", "x-label", "x-gmail-labels", "x-mozilla-keys", "sensitivity")
_MESSAGE_START = re.compile(rb"^From \S+ .*\d\d:\d\d.*\n", re.M)
# An asterisk of the text's own is escaped only where it could be taken for one of a pair.
_EMPHASIS = re.compile(r"(?<![\\*])(\*{1,3})(?=\S)((?:\\.|[^*\\\n])++)(?<=\S)\1")
_ESCAPE = re.compile(r"\\([^\w\s]|_)")
_CODE = re.compile(r"(^```.*\n(?s:.*?)^```|(?<![\\`])`[^`\n]+`)", re.M)
# PDFium puts this in place of a hyphen and the line's end after it.
_BROKEN_WORD = re.compile(r"(?<!\w)(\w*+)\ufffe\s*(\w*)")


class Unreadable(UserError):
    """Its message says why, to follow a file's name."""


def convert(path: Path, reader: str) -> Note:
    readers = {"pdf": read_pdf, "office": read_office, "html": _read_html, "message": _read_message}
    try:
        note = _read_mailbox(path) if reader == "mailbox" else readers[reader](path)
    except RecursionError as error:
        raise Unreadable("it is nested too deeply") from error
    except OSError as error:
        raise Unreadable(f"it cannot be read: {error.strerror or error}") from error
    if sum(len(section.text) for section in note.sections) > MOST_CHARACTERS:
        raise Unreadable(f"it holds more than {MOST_CHARACTERS:,} characters")
    values = "\n".join(value for _, value in note.properties)
    # An office file's title and dates are often those of the template that it was made from.
    kept = [pair for pair in note.properties if reader != "office" or pair[0] == "keywords"]
    return replace(note, properties=kept, tags=note.tags | tags_in(note.properties) | hashtags(values))


def read_pdf(path: Path) -> Note:
    import pypdfium2

    data = path.read_bytes()
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            keywords = document.get_metadata_value("Keywords")
            pages = [_page_text(page) for page in document]
    except pypdfium2.PdfiumError as error:
        locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise Unreadable(_PASSWORD if locked else "it is not a readable PDF") from error
    if not any(map(str.strip, pages)):
        raise Unreadable("it has no text, only images")
    # PDFium does not give XMP, so it is looked for in the bytes.
    packets = _XMP.findall(data)
    for start in _XMP_STREAM.finditer(data):
        with suppress(zlib.error):  # it is not compressed
            packed = data[start.end() : start.end() + _LONGEST_XMP]
            packets.append(zlib.decompressobj().decompress(packed, _LONGEST_XMP))
    properties = [("keywords", keywords), *(pair for xmp in packets for pair in _xmp_keywords(xmp))]
    pages = list(map(printable, _rejoined(pages)))
    sections = [Section(text, page=number) for number, text in enumerate(pages, 1)]
    return Note(sections, properties, hashtags("\n".join(pages)))


def _rejoined(pages: list[str]) -> list[str]:
    """A hyphen at a line's end goes, unless the document or the dictionary shows that it belongs."""
    unbroken = _BROKEN_WORD.sub(" ", " ".join(pages)).casefold()
    words = Counter(re.findall(r"\w+", unbroken))
    compounds = Counter(re.findall(r"\b(?=(\w+-\w+))", unbroken))

    def mended(found: re.Match[str]) -> str:
        head, tail = found.groups()
        joined, hyphenated = head + tail, f"{head}-{tail}"
        if (as_one := words[joined.casefold()]) or compounds[hyphenated.casefold()]:
            return joined if as_one >= compounds[hyphenated.casefold()] else hyphenated
        begins_anew = not joined.isalpha() or (tail[:1].isupper() and not head.isupper())
        is_compound = is_english(head.lower()) and is_english(tail.lower()) and not is_english(joined.lower())
        return hyphenated if begins_anew or is_compound else joined

    return [_BROKEN_WORD.sub(mended, page) for page in pages]


def read_office(path: Path) -> Note:
    """Goes by the content, since many a .doc is RTF inside."""
    try:
        import anydoc
    except ModuleNotFoundError as error:
        raise Unreadable("its reader, firecrawl-anydoc, is not installed on this system") from error

    data = path.read_bytes()
    try:
        _refuse_if_it_swells(data)
        kind = anydoc.format_from_bytes(data) or anydoc.format_from_path(path)
        if kind == "pdf":
            return read_pdf(path)
        # Any other value of `ocr` would upload the file.
        text = anydoc.to_markdown_bytes(data, kind, ocr="reject")
        properties = list(_office_properties(data))
    except anydoc.EncryptedError as error:
        raise Unreadable(_PASSWORD) from error
    except anydoc.ResourceLimitError as error:
        raise Unreadable("it unpacks to more than can be read safely") from error
    except (anydoc.ConvertError, zipfile.BadZipFile, ElementTree.ParseError) as error:
        raise Unreadable(f"it is damaged, or is not a {path.suffix} file") from error
    return _from_markdown(re.sub(r"<a id=[^>]*></a>", "", text), properties)


def _read_html(path: Path) -> Note:
    return _from_markdown(*_from_html(path.read_bytes()))


def _read_message(path: Path) -> Note:
    section, properties = _message(path.read_bytes())
    return Note([section], [("title", section.heading), *properties])


def _read_mailbox(path: Path) -> Note:
    return Note([_message(data)[0] for data in _MESSAGE_START.split(path.read_bytes()) if data.strip()])


def _from_markdown(markdown: str, properties: Properties) -> Note:
    text = printable(markdown)
    sections = [Section(_bare(each.text), _bare(each.heading), day=each.day) for each in sections_of(text)]
    return Note(sections, properties, hashtags(_bare(text)), written=text, layout="converted")


def _page_text(page: Any) -> str:
    with closing(page), closing(page.get_textpage()) as text:
        return str(text.get_text_range())


def _xmp_keywords(packet: bytes) -> Iterator[tuple[str, str]]:
    """By pattern, since a packet's prefixes may be declared outside it, and writers get its XML wrong."""
    text = packet.decode(errors="replace")
    fields = r"""<(pdf:Keywords|dc:subject)\b[^>]*>(.*?)</\1>|pdf:Keywords=(["'])(.*?)\3"""
    for _, element, _, attribute in re.findall(fields, text, re.S):
        yield from (("keywords", html.unescape(item)) for item in re.split("<[^>]*>", element or attribute))


def _refuse_if_it_swells(data: bytes) -> None:
    """An archive that understates its size meets anydoc's own limits instead."""
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED_MEGABYTES * 1_000_000:
                raise Unreadable(f"it unpacks to more than {MOST_UNPACKED_MEGABYTES} MB")


def _office_properties(data: bytes) -> Iterator[tuple[str, str]]:
    import anydoc
    import olefile

    if data.startswith(olefile.MAGIC):
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            summary = file.get_metadata()
        for value, page in ((summary.keywords, summary.codepage), (summary.category, summary.codepage_doc)):
            encoding = {1200: "utf-16-le", 10000: "mac-roman"}.get(page, f"cp{(page or 1252) & 0xFFFF}")
            yield "keywords", value.decode(encoding, "replace") if isinstance(value, bytes) else value or ""
    elif zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name in filter(_METADATA_PARTS.fullmatch, archive.namelist()):
                yield from _xml_properties(archive.read(name))
    else:
        for field in _RTF_FIELD.findall(data):
            yield "keywords", _bare(anydoc.to_markdown_bytes(rb"{\rtf1\ansi " + field + b"}", "rtf"))


def _xml_properties(source: bytes) -> Iterator[tuple[str, str]]:
    for element in ElementTree.fromstring(source).iter():
        # A property that the user made up has its name in an attribute.
        own_name = next((value for key, value in element.items() if key.rpartition("}")[2] == "name"), "")
        name = (own_name or element.tag.rpartition("}")[2]).casefold()
        is_summary = name == "subject" and b"<package" not in source  # only in an EPUB is it a keyword
        if not is_summary:
            yield _property(name, "".join(element.itertext()))


def _property(name: str, value: str) -> tuple[str, str]:
    return "keywords" if _KEYWORD_FIELDS.fullmatch(name) else name, value.strip()


def _from_html(source: bytes | str) -> tuple[str, Properties]:
    from bs4 import BeautifulSoup, Comment
    from markdownify import MarkdownConverter

    page = BeautifulSoup(source, "html.parser")
    properties = [("title", page.title.get_text())] if page.title else []
    for meta in page.find_all("meta"):
        name = str(meta.get("name") or meta.get("property") or "").casefold()
        properties.append(_property(name.rpartition(".")[2], str(meta.get("content", ""))))
    # Blogs mark their tags with rel, and Word keeps a page's keywords in a comment.
    properties += [("tags", link.get_text()) for link in page.select("a[rel~=tag], a[rel~=category]")]
    properties += [("keywords", value) for value in re.findall("<o:(?:Keywords|Category)>([^<]*)", str(page))]
    properties += [("comment", str(text)) for text in page.descendants if isinstance(text, Comment)]
    for unseen in page.find_all(["title", "script", "style", "template", "svg", "nav"]):
        unseen.extract()
    formatting = ["a", "img", "b", "strong", "i", "em"]
    converter = MarkdownConverter(heading_style="atx", strip=formatting, escape_misc=True)
    return converter.convert_soup(page), properties


def _message(data: bytes) -> tuple[Section, Properties]:
    """Its attachments are named, and not read."""
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
    if not message.keys():
        raise Unreadable("it is not an e-mail")
    properties = [("keywords", str(value)) for name in _MAIL_LABELS for value in message.get_all(name, ())]
    with suppress(ValueError):
        properties.append(("date", parsedate_to_datetime(str(message["date"])).date().isoformat()))
    lines = [f"{name}: {message[name]}" for name in ("Subject", "From", "To", "Cc") if message[name]]
    lines += [f"Attached: {name}" for each in message.iter_attachments() if (name := each.get_filename())]
    text = ""
    if isinstance(body := message.get_body(("plain", "html")), EmailMessage):
        body.set_param("charset", body.get_content_charset("utf-8"))
        try:
            text = body.get_content()
        except LookupError:
            text = f"(The text is in {body.get_content_charset()}, which cannot be read.)"
        if body.get_content_subtype() == "html":
            markdown, in_page = _from_html(text)
            text = _bare(markdown)
            properties += [(name, value) for name, value in in_page if name in ("keywords", "tags")]
    text, subject = printable("\n".join([*lines, "", text])), printable(str(message["subject"] or ""))
    return Section(text, subject, None, day_of(properties), tags_in(properties) | hashtags(text)), properties


def _bare(markdown: str) -> str:
    """Marks that only format would stand between the words of a passage. Code has none."""
    pieces = _CODE.split(markdown)
    pieces[::2] = [_ESCAPE.sub(r"\1", _EMPHASIS.sub(r"\2", prose)) for prose in pieces[::2]]
    return "".join(pieces)

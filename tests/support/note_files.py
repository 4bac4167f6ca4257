"""Small documents of the kinds that people keep beside their notes."""

import io
import zipfile
from email.message import EmailMessage

import pypdf
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from support.system import ROOT

# boiler.html and diary.html, and what LibreOffice saved them as.
SAVED = ROOT / "tests/notes/saved"

_OPEN_XML = "http://schemas.openxmlformats.org"


def pdf(*pages, password=None, keywords="", xmp=None):
    writer = pypdf.PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for text in pages:
        page = writer.add_blank_page(600, 300)
        fonts = DictionaryObject({NameObject("/F"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        content = StreamObject()
        lines = " T* ".join(f"({line}) Tj" for line in text.split("\n"))
        content.set_data(f"BT /F 12 Tf 14 TL 10 200 Td {lines} ET".encode())
        page.replace_contents(content)
    writer.add_metadata({"/Keywords": keywords})
    if xmp:
        writer.xmp_metadata = xmp
    if password:
        writer.encrypt(password)
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


def docx(text, properties=""):
    parts = {
        "word/document.xml": f'<w:document xmlns:w="{_OPEN_XML}/wordprocessingml/2006/main">'
        f"<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body></w:document>",
        "docProps/core.xml": "<cp:coreProperties "
        f'xmlns:cp="{_OPEN_XML}/package/2006/metadata/core-properties">'
        f"{properties}</cp:coreProperties>",
    }
    file = io.BytesIO()
    with (
        zipfile.ZipFile(SAVED / "boiler.docx") as saved,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in saved.namelist():
            new.writestr(name, parts.get(name) or saved.read(name))
    return file.getvalue()


def mail(text, subtype="plain", charset="utf-8", **headers):
    message = EmailMessage()
    for name, value in ({"From": "ada@example.com", "Subject": "News"} | headers).items():
        message[name] = value
    message.set_content(text, subtype, charset)
    return message.as_bytes()


def spreadsheet(*rows):
    cell = '<t:table-cell o:value-type="string"><x:p>{}</x:p></t:table-cell>'
    body = "".join(f"<t:table-row>{''.join(map(cell.format, row))}</t:table-row>" for row in rows)
    names = {"o": "office", "t": "table", "x": "text"}
    spaces = " ".join(
        f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for short, name in names.items()
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml",
            f'<o:document-content {spaces}><o:body><o:spreadsheet><t:table t:name="Sheet">{body}</t:table>'
            "</o:spreadsheet></o:body></o:document-content>",
        )
    return file.getvalue()

"""PDF libraries whose licences suit MIT, compared on speed and on the words that they give back.

Cranfield's abstracts (Cleverdon) are set in two justified, hyphenated columns by LibreOffice, so the right
text is known. Other PDFs may be named, to be timed too. It needs `soffice` and the `benchmarks` extra.
"""

import argparse
import re
import subprocess
import tempfile
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path
from xml.sax.saxutils import escape

import pypdf
from notes_search import read_cranfield
from pdfminer.high_level import extract_text

from talon_model.notes.ingest.converting_process import read_pdf

ABSTRACTS = 150
NAMESPACES = {"office": "office", "style": "style", "text": "text", "fo": "xsl-fo-compatible"}
PAGE = """<?xml version="1.0" encoding="UTF-8"?>
<office:document {namespaces} office:mimetype="application/vnd.oasis.opendocument.text">
<office:automatic-styles>
<style:style style:name="P" style:family="paragraph">
<style:paragraph-properties fo:text-align="justify" fo:margin-bottom="3mm"/></style:style>
<style:style style:name="S" style:family="section"><style:section-properties>
<style:columns fo:column-count="2" fo:column-gap="8mm"/></style:section-properties></style:style>
</office:automatic-styles>
<office:body><office:text><text:section text:style-name="S" text:name="all">{paragraphs}</text:section>
</office:text></office:body></office:document>"""


def rejoined(text: str) -> str:
    """The others leave a line's last hyphen in, so they get the usual remedy."""
    return re.sub(r"(?<=\w)[-\xad] ?\n+(?=\w)", "", text)


READERS = {
    "PDFium, as we use it": lambda path: "\n".join(page.text for page in read_pdf(path).sections),
    "pypdf": lambda path: "\n".join(page.extract_text() for page in pypdf.PdfReader(path).pages),
    "pdfminer.six": extract_text,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("others", type=Path, nargs="*")
    arguments = parser.parse_args()
    abstracts = list(read_cranfield(arguments.data / "cranfield")[0].values())[:ABSTRACTS]
    texts = [" ".join(abstract.split()) for abstract in abstracts]
    wanted = word_pairs(" ".join(texts))
    with tempfile.TemporaryDirectory() as scratch:
        known = typeset(texts, Path(scratch))
        read_pdf(known)  # so that no reader's import is timed
        for name, read in READERS.items():
            started = time.process_time()
            text, *_ = map(read, [known, *arguments.others])
            seconds = time.process_time() - started
            shares = [(word_pairs(each) & wanted).total() / wanted.total() for each in (text, rejoined(text))]
            print(f"{name}: {seconds:.2f} s, word pairs right {shares[0]:.1%} ({shares[1]:.1%} rejoined)")


def typeset(texts: list[str], folder: Path) -> Path:
    # Soft hyphens stand in for a hyphenation dictionary, which may not be installed.
    breakable = (re.sub(r"(?<![a-z])([a-z]{4})(?=[a-z]{4})", "\\1\xad", escape(text)) for text in texts)
    page = PAGE.format(
        namespaces=" ".join(
            f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
            for prefix, name in NAMESPACES.items()
        ),
        paragraphs="".join(f'<text:p text:style-name="P">{text}</text:p>' for text in breakable),
    )
    (folder / "known.fodt").write_text(page, "utf-8")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "known.fodt"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / "known.pdf"


def word_pairs(text: str) -> Counter[tuple[str, str]]:
    """Neighbouring words, so that a broken word and a wrong order both count against a reader."""
    return Counter(pairwise(re.findall(r"\w+", text)))


if __name__ == "__main__":
    main()

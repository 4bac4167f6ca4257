"""Text as editors and clipboards hand it over."""


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n")


def same_text(one: str, other: str) -> bool:
    """They convert line endings on the way in and out."""
    return unix_lines(one) == unix_lines(other)


def as_windows_html(fragment: str) -> str:
    """Windows' clipboard wants a header that says, in bytes, where the fragment is."""
    header = (
        "Version:0.9\r\nStartHTML:{:010}\r\nEndHTML:{:010}\r\nStartFragment:{:010}\r\nEndFragment:{:010}\r\n"
    )
    before, after = "<html><body><!--StartFragment-->", "<!--EndFragment--></body></html>"
    start = len(header.format(0, 0, 0, 0))
    first = start + len(before)
    last = first + len(fragment.encode("utf-8", "replace"))
    return header.format(start, last + len(after), first, last) + before + fragment + after


def without_windows_header(html: str) -> str:
    return html[html.find("<") :] if html.startswith("Version:") else html


def letters(text: str) -> str:
    """What is left of a text whatever an editor does to its spaces and marks."""
    return "".join(filter(str.isalnum, text))
